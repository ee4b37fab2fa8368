"""The deals that the solver has already decided, so that a new budget goes to the rest."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow.parquet as pq

from pipeline._store.schema import unpack_line
from sim._codes import VERDICTS
from sim._players.solver import Solved


def decided_games(files: Iterable[Path], seeds: range, budget: int) -> dict[int, Solved]:
    """From `games` files of the solver, those that this budget would play in just the same way."""
    decided = {}
    for path in files:
        with pq.ParquetFile(path) as file:
            rows = file.read(["seed", "verdict", "positions", "line"]).to_pylist()
        for row in rows:
            verdict = VERDICTS[row["verdict"]]
            if row["seed"] in seeds and verdict != "unknown" and row["positions"] < budget:
                decided[row["seed"]] = Solved(verdict, row["positions"], unpack_line(row["line"]))
    return decided
