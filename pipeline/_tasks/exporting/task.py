"""`pipeline.export`."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from pipeline._argument_names import argument
from pipeline._store import replace_file
from pipeline._study import read_percent_range
from pipeline._tasks.arguments import check_writable
from pipeline._tasks.exporting.files import DEAL_WRITERS, deals_frame
from pipeline._tasks.exporting.search import GRADES, MAX_SEEDS_WITHOUT_A_DEAL, Wanted, find_deals
from pipeline._tasks.progress import Reporter
from pipeline._workers import open_pool
from sim import InputError, Rules
from sim._parsing import Count, match_name, one_or_many, read_count, read_flag, read_path, read_seed

MAX_DEALS = 100_000
ORDERS = ("seed", "difficulty")


@dataclass(frozen=True)
class ExportResult:
    """The `deals` that were found, and the file that they were written to, if any."""

    deals: pl.DataFrame
    out: Path | None
    shortfall: str | None  # why there are fewer than were asked for


def export(
    rules: Rules | str = "forty-thieves",
    *,
    deals: Count = 20,
    grades: str | Iterable[str] = (),
    difficulty: str | Sequence[float] = "0-100",
    sort: str = "seed",
    out: str | os.PathLike[str] | None = None,
    format: str | None = None,
    first_seed: int | str = 0,
    budget: Count = "300k",
    overwrite: bool = False,
    workers: int | None = None,
    progress: bool = True,
) -> ExportResult:
    """Find winnable deals, each with a grade and a solution, as `thieves export` does.

    `difficulty` keeps the deals in a range, such as "40-70" or (40, 70), and `sort` is `seed` or
    `difficulty`.

    `out` is a file to write them to. `format` is csv, json or parquet, and defaults to the file's
    extension. An interrupted search keeps the deals that it has found.
    """
    rule_set, wanted = Rules.parse(rules), read_count(deals, argument("deals"), MAX_DEALS)
    kept = [match_name(name, GRADES, "grade") for name in one_or_many(grades) or GRADES]
    chosen, order = (
        Wanted(kept, read_percent_range(difficulty, argument("difficulty"))),
        match_name(sort, ORDERS, "order"),
    )
    start, limit = read_seed(first_seed), read_count(budget, argument("budget"))
    file, reporter = None if out is None else read_path(out, "out"), Reporter(progress)
    kind, overwrite = _file_format(file, format), read_flag(overwrite, "overwrite")
    if file:
        check_writable(file, overwrite)
    records: list[dict[str, Any]] = []
    reason = (
        f"{MAX_SEEDS_WITHOUT_A_DEAL:,} seeds in a row gave no such deal. Ask for other grades, "
        "difficulties or rules"
    )
    heading = f"Looking for deals of {rule_set}."
    try:
        with (
            open_pool(workers) as pool,
            reporter.counting(heading, wanted, unit="deals") as advance,
        ):
            for record in islice(find_deals(rule_set, chosen, start, limit, pool), wanted):
                records.append(record)
                advance(1)
    except KeyboardInterrupt:
        reason = "the search was interrupted"
    records.sort(key=lambda record: record[order])
    if file and records:
        replace_file(file, DEAL_WRITERS[kind](records))
        counts = Counter(record["grade"] for record in records)
        reporter.say(f"Wrote {file}: {', '.join(f'{n:,} {grade}' for grade, n in counts.items())}.")
    shortfall = f"Only {len(records):,} of {wanted:,} deals were found: {reason}."
    return ExportResult(
        deals_frame(records),
        file if records else None,
        shortfall if len(records) < wanted else None,
    )


def _file_format(file: Path | None, format: str | None) -> str:
    if format is not None:
        return match_name(format, DEAL_WRITERS, "format of a file")
    kind = file.suffix.lower().lstrip(".") if file else "csv"
    if kind not in DEAL_WRITERS:
        raise InputError(f"{file} needs a format. End its name in .csv, .json or .parquet.")
    return kind
