"""Finding stored games of the solver that a run with other settings can reuse."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

from pipeline._store.folder import Folder
from pipeline._store.schema import unpack_line
from pipeline._store.shard_files import read_rows, sound_content
from pipeline._store.shards import Shard
from sim import Strategy
from sim._codes import VERDICTS


def decided_games(
    folder: Folder, shards: Iterable[tuple[Strategy, Shard]], seeds: range, solver: Strategy
) -> dict[int, tuple[str, int, list[int]]]:
    """Find games that solvers with other settings decided, and `solver` would play identically."""
    decided = {}
    for player, shard in shards:
        if shard.overlaps(seeds) and sound_content(folder, shard, "games"):
            limit = _shared_positions(player.parameters, solver.parameters)
            rows = read_rows(folder, shard, "games", ["seed", "verdict", "positions", "line"])
            for row in rows.slice(max(seeds.start - shard.first_seed, 0), len(seeds)).to_pylist():
                verdict = VERDICTS[row["verdict"]]
                if row["seed"] in seeds and verdict != "unknown" and row["positions"] < limit:
                    decided[row["seed"]] = verdict, row["positions"], unpack_line(row["line"])
    return decided


def _shared_positions(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> float:
    """For how many positions a later solver repeats the search of an earlier one."""
    goes_as_deep = later["deep"] and later["conflicts"] >= earlier["conflicts"]
    if earlier["deep"] and goes_as_deep and earlier["budget"] == later["budget"]:
        return inf
    return min(earlier["budget"], later["budget"]) if earlier["deep"] else later["budget"]
