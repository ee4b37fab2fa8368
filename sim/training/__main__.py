"""Make a shipped network from nothing, by its recipe: `python -m sim.training in-suit`."""

import os
from pathlib import Path

import typer

from sim.parsing.values import match_name
from sim.training.trainer import Trainer, shipped_recipes


def main(name: str, threads: int = os.cpu_count() or 1) -> None:
    """Its progress is kept in NAME.training, and the same command goes on from there."""
    recipes = shipped_recipes()
    recipe, saved = recipes[match_name(name, recipes, "network")], Path(f"{name}.training")
    trainer, rounds = Trainer(recipe, None, saved), len(recipe.rounds())
    for wins in trainer.train(threads):
        rates = (f"{rate:.1%} of {game}" for game, rate in wins.items())
        print(f"round {trainer.rounds_done}/{rounds}: won", *rates, flush=True)
    recipe.network.file.write_bytes(trainer.network_file)
    saved.unlink(missing_ok=True)


if __name__ == "__main__":
    typer.run(main)
