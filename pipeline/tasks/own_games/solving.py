"""`pipeline.solve_deals`."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from pipeline.tasks.own_games.fields import Skipped, read_deal, read_label, skipped
from pipeline.tasks.own_games.records import Record, open_records
from pipeline.tasks.progress import Reporter
from pipeline.workers.jobs import load_players, map_jobs
from pipeline.workers.pools import open_pool, read_workers
from sim import InputError, Position, Rules, play
from sim.parsing.text_files import reading_as
from sim.parsing.values import Count, read_path
from sim.solving.limits import SearchLimits
from sim.solving.verdicts import decide, shortened, solution_of
from sim.strategies.difficulties import GRADING_PLAYERS, difficulty

MAX_DEALS = 100_000
_COLUMNS: dict[str, Any] = {
    "id": pl.String,
    "verdict": pl.String,
    "difficulty": pl.Float64,
    "moves": pl.List(pl.String),
    "positions": pl.Int64,
}


class _Deal(NamedTuple):
    line: int
    id: str
    start: Position


@dataclass(frozen=True)
class SolvedDeals:
    """A row for each deal, in the order of the file. `ok` says whether every deal has one."""

    ok: bool
    deals: pl.DataFrame
    faults: list[Skipped]  # the deals that could not be read
    not_reached: int  # how many were left when the work was interrupted


def solve_deals(
    file: str | os.PathLike[str],
    rules: Rules | str | None = None,
    *,
    budget: Count | None = None,
    deep: bool | None = None,
    conflicts: Count | None = None,
    workers: int | None = None,
    progress: bool = True,
    encoding: str | None = None,
) -> SolvedDeals:
    """Give each deal of a file its `verdict`, `difficulty` and winning `moves`.

    This is `thieves solve --deals`. The default `rules` are those that the first deal names, or
    else Forty Thieves. After Ctrl-C, it returns the deals that it has finished.
    """
    path, reporter = read_path(file, "file"), Reporter(progress)
    rule_set = None if rules is None else Rules.parse(rules)
    limits, workers = SearchLimits.read(budget, deep, conflicts), read_workers(workers)
    with reading_as(encoding):
        deals, faults = _read_deals(path, rule_set, reporter)
    calls = ((deal, limits) for deal in deals)
    players = [*GRADING_PLAYERS, f"solver+deep={limits.deep}"]
    rows: dict[int, dict[str, Any]] = {}
    try:
        with open_pool(workers) as pool:
            load_players(pool, ((deal.start.rules, name) for deal in deals[:1] for name in players))
            with reporter.counting(f"Solving {path}.", len(deals), unit="deals") as advance:
                for (deal, _), row in map_jobs(pool, _solve_deal, calls, "solving {0.id}".format):
                    rows[deal.line] = row
                    advance(1)
    except KeyboardInterrupt:
        if not rows:
            raise
    frame, left = pl.DataFrame([rows[n] for n in sorted(rows)], _COLUMNS), len(deals) - len(rows)
    return SolvedDeals(not (faults or left), frame, faults, left)


def _within_limit(records: Iterator[Record], path: Path) -> Iterator[Record]:
    yield from islice(records, MAX_DEALS)
    if next(records, None):
        raise InputError(f"{path} has over {MAX_DEALS:,} deals. Split it into several.")


def _read_deals(
    path: Path, rules: Rules | None, reporter: Reporter
) -> tuple[list[_Deal], list[Skipped]]:
    """A deal with no id is known by its seed, or else by its line."""
    deals: list[_Deal] = []
    faults: list[Skipped] = []
    notes: list[str] = []
    with open_records(path) as (records, _):
        # Counting is many times quicker than reading the deals, but a pipe cannot be read twice.
        if path.is_file():
            with open_records(path) as (counted, _):
                deque(_within_limit(counted, path), maxlen=0)
        for record in _within_limit(records, path):
            try:
                if record.fault:
                    raise InputError(record.fault)
                rules = rules or Rules.parse(record.fields.get("rules", "forty-thieves"))
                deal, line = read_deal(rules, record, notes), f"line {record.line}"
                if isinstance(deal, int):
                    start, known_by = Position.deal(rules, deal), record.fields.get("id", deal)
                else:
                    start = Position.from_dict(rules, deal.to_dict())
                    known_by = record.fields.get("id", line)
                deals.append(_Deal(record.line, read_label(known_by, "id"), start))
            except InputError as error:
                faults.append(skipped(record, error))
    if not (deals or faults):
        raise InputError(f"{path} has no deals in it.")
    for note in dict.fromkeys(notes):
        reporter.say(f"For some deals: {note}")
    return deals, faults


def _solve_deal(deal: _Deal, limits: SearchLimits) -> dict[str, Any]:
    start = deal.start
    found = solution_of(start, decide(start, limits))
    verdict, moves = found.verdict, found.moves
    if verdict == "unknown" and (game := play(start, "planner")).won:
        verdict, moves = "winnable", shortened(start, game.moves)
    return {
        "id": deal.id,
        "verdict": verdict,
        "difficulty": None if verdict == "unwinnable" else difficulty(start),
        "moves": list(map(str, moves)),
        "positions": found.positions,
    }
