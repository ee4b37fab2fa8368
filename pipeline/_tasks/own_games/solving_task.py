"""`pipeline.solve_deals`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from pipeline._tasks.arguments import read_effort
from pipeline._tasks.own_games.record_fields import Skipped, read_deal, read_label, skipped
from pipeline._tasks.own_games.record_files import open_records
from pipeline._tasks.progress import Reporter
from pipeline._workers import Job, compile_jobs, open_pool, read_workers
from sim import InputError, Position, Rules, Strategy
from sim._parsing import Count, read_path
from sim._solver import DEFAULT_BUDGET

MAX_DEALS = 100_000
_COLUMNS: dict[str, Any] = {
    "id": pl.String,
    "verdict": pl.String,
    "difficulty": pl.Float64,
    "moves": pl.List(pl.String),
    "positions": pl.Int64,
}


@dataclass(frozen=True)
class SolvedDeals:
    """A row for each deal, in the order of the file. `ok` says whether every deal has one."""

    ok: bool
    deals: pl.DataFrame
    faults: list[Skipped]  # the deals that could not be read
    not_reached: int  # how many were left when the work was interrupted


def solve_deals(
    file: str | os.PathLike[str],
    rules: Rules | str = "forty-thieves",
    *,
    budget: Count = DEFAULT_BUDGET,
    deep: bool = False,
    conflicts: Count | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> SolvedDeals:
    """Give each deal of a file its `verdict`, `difficulty` and winning `moves`.

    This is `thieves solve --deals`. After Ctrl-C, it returns the deals that it has finished.
    """
    path, rule_set, reporter = read_path(file, "file"), Rules.parse(rules), Reporter(progress)
    effort, workers = read_effort(budget, deep, conflicts), read_workers(workers)
    deals, faults = _read_deals(path, rule_set, reporter)
    jobs = (
        Job(f"solving {deal_id}", f"{__package__}.solving_job:solve_deal", (n, start, effort))
        for n, (deal_id, start) in enumerate(deals)
    )
    players = [f"solver+deep={effort.deep}", "planner"] if deals else []
    rows: dict[int, dict[str, Any]] = {}
    try:
        with open_pool(workers) as pool:
            list(pool.results(compile_jobs(map(Strategy.parse, players))))
            with reporter.counting(f"Solving {path}.", len(deals), unit="deals") as advance:
                for number, row in pool.results(jobs):
                    rows[number] = {"id": deals[number][0], **row}
                    advance(1)
    except KeyboardInterrupt:
        if not rows:
            raise
    frame, left = pl.DataFrame([rows[n] for n in sorted(rows)], _COLUMNS), len(deals) - len(rows)
    return SolvedDeals(not (faults or left), frame, faults, left)


def _read_deals(
    path: Path, rules: Rules, reporter: Reporter
) -> tuple[list[tuple[str, Position]], list[Skipped]]:
    """A deal with no id is known by its seed, or else by its line."""
    deals: list[tuple[str, Position]] = []
    faults: list[Skipped] = []
    notes: list[str] = []
    with open_records(path) as (records, _):
        for record in records:
            if len(deals) + len(faults) == MAX_DEALS:
                raise InputError(f"{path} has over {MAX_DEALS:,} deals. Split it into several.")
            try:
                start, seed = read_deal(rules, record, notes)
                known_by = record.fields.get("id", f"line {record.line}" if seed is None else seed)
                deals.append((read_label(known_by, "id"), start))
            except InputError as error:
                faults.append(skipped(record, error))
    if not (deals or faults):
        raise InputError(f"{path} has no deals in it.")
    for note in dict.fromkeys(notes):
        reporter.say(f"For some deals: {note}")
    return deals, faults
