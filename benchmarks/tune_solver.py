"""Tune one of the solver's weight files: `python -m benchmarks.tune_solver dealt forty-thieves`.

CMA-ES starts from the file and rewrites it after each generation. Every generation plays new deals,
from seeds above 2^62, far from any that figures are reported on.
"""

import random
import time
from pathlib import Path
from statistics import mean

import numpy as np
import typer
from cmaes import SepCMA

import sim._search
from sim import Position
from sim._search.score import ONE
from sim._search.wins import Style, hunt_win, load_style

_POPULATION = 24


def main(
    name: str, rules: list[str], minutes: float = 10, width: int = 50, deals: int = 40
) -> None:
    start = load_style(name)
    origin = np.array(list(start.values()), float)
    scale = np.maximum(abs(origin).mean(axis=1, keepdims=True) / 3, 4)
    fractions = np.array([[key.startswith("need_")] for key in start])
    scale[fractions] = 20

    def style_at(point: np.ndarray) -> Style:
        values = (origin + scale * point.reshape(origin.shape)).round()
        values = np.where(fractions, values.clip(0, ONE), values).astype(int)
        return dict(zip(start, values.tolist(), strict=True))

    optimiser = SepCMA(np.zeros(origin.size), sigma=1.0, population_size=_POPULATION)
    path, began = Path(sim._search.__file__).with_name("weights") / f"{name}.toml", time.monotonic()
    centres = []
    while time.monotonic() - began < 60 * minutes:
        seeds = [random.randrange(2**62, 2**63) for _ in range(deals)]
        positions = [Position.deal(rules[n % len(rules)], seed) for n, seed in enumerate(seeds)]
        points = [optimiser.ask() for _ in range(_POPULATION)]
        merits = [mean(_merit(p, style_at(point), width) for p in positions) for point in points]
        optimiser.tell([(point, -merit) for point, merit in zip(points, merits, strict=True)])
        centres.append(np.mean(points, axis=0))
        settled = np.mean(centres[len(centres) // 2 :], axis=0)  # wins are noisy, so it wanders
        lines = (f"{key} = {pair}\n" for key, pair in style_at(settled).items())
        path.write_text("".join(lines), encoding="utf-8")
        print(f"generation {optimiser.generation}: mean merit {mean(merits):.3f}", flush=True)


def _merit(position: Position, style: Style, width: int) -> float:
    """Half for a win, and half for the most cards got home, which tells near misses apart."""
    found = hunt_win(position, style, width, budget=2**62)
    share = found.most_home / position.rules.cards
    return ((share == 1) + share) / 2


if __name__ == "__main__":
    typer.run(main)
