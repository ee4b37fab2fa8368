"""Tune one of the solver's weight files: `python -m benchmarks.tune_solver dealt forty-thieves`.

CMA-ES starts from the file and rewrites it after each generation. Every generation plays new deals,
from seeds above 2^62, far from any that figures are reported on.
"""

from pathlib import Path
from statistics import mean

import numpy as np
import typer

from pipeline.tasks.tuning import Optimiser, merit
from sim import Position
from sim.families.thieves import evaluation
from sim.families.thieves.evaluation.weight_tables import WeightTable, solver_weights
from sim.families.thieves.solver.beam import find_win
from sim.parsing.values import FIRST_TUNING_SEED


def main(
    name: str, rules: list[str], generations: int = 40, width: int = 50, deals: int = 40
) -> None:
    start = solver_weights(name)
    optimiser = Optimiser(start, start, population=48, seed=0, step=0.7)
    path = Path(evaluation.__file__).with_name("weights") / "solver" / f"{name}.toml"
    for generation in range(generations):
        first = FIRST_TUNING_SEED + generation * deals
        positions = [Position.deal(rules[n % len(rules)], first + n) for n in range(deals)]
        merits = [_merit(positions, weight_table, width) for weight_table in optimiser.ask()]
        optimiser.tell(merits)
        lines = (f"{key} = {pair}\n" for key, pair in optimiser.best.items())
        path.write_text("".join(lines), encoding="utf-8")
        print(f"generation {generation + 1}: mean merit {mean(merits):.3f}", flush=True)


def _merit(positions: list[Position], weight_table: WeightTable, width: int) -> float:
    shares = [
        find_win(p, weight_table, width, budget=2**62).most_home / p.rules.cards for p in positions
    ]
    return merit(np.array(shares))


if __name__ == "__main__":
    typer.run(main)
