"""`thieves export`."""

import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from pipeline._cli.options import Data, Overwrite, RuleSet, WorkerCount, check_writable
from pipeline._cli.output import print_table, say
from pipeline._errors import RunError
from pipeline._export.files import WRITERS
from sim import InputError, Rules
from sim._spelling import match_name, read_count, read_seed

MAX_DEALS = 100_000


def export(
    rules: RuleSet = "forty-thieves",
    deals: Annotated[str, typer.Option(metavar="N", help="How many to find.")] = "20",
    grade: Annotated[
        list[str] | None,
        typer.Option(metavar="G", help="Keep only easy, medium or hard. May be repeated."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .csv, .json or .parquet file. Default: print them."),
    ] = None,
    first_seed: Annotated[str, typer.Option(metavar="K", help="Where to start looking.")] = "0",
    budget: Annotated[
        str, typer.Option(metavar="N", help="The solver's positions for each deal.")
    ] = "300k",
    overwrite: Overwrite = False,
    workers: WorkerCount = None,
    data: Data = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="F", help="table, csv, json or parquet. Default: as FILE ends."
        ),
    ] = None,
) -> None:
    """Write deals that are proved winnable, each graded, with its layout and a solution."""
    from pipeline._cli.progress import show_progress
    from pipeline._export.search import GRADES, MAX_BARREN_SEEDS, find_deals
    from pipeline._run.pools import open_pool

    rule_set, wanted = Rules.parse(rules), read_count(deals, "--deals", MAX_DEALS)
    grades = [match_name(name, GRADES, "grade") for name in grade or GRADES]
    start, limit, kind = read_seed(first_seed), read_count(budget, "--budget"), _kind(out, form)
    if out:
        check_writable(out, overwrite)

    records: list[dict[str, Any]] = []
    shortfall = f"{MAX_BARREN_SEEDS:,} seeds in a row gave none. Try other grades or rules"
    try:
        with (
            open_pool(workers) as pool,
            show_progress(f"Looking for deals of {rule_set}.", wanted, unit="deals") as advance,
        ):
            for record in islice(find_deals(rule_set, grades, start, limit, pool), wanted):
                records.append(record)
                advance(1)
    except KeyboardInterrupt:
        shortfall = "the search was interrupted"
    if records:
        _write(records, kind, out)
    if len(records) < wanted:
        raise RunError(f"Only {len(records):,} of {wanted:,} deals were found: {shortfall}.")


def _kind(out: Path | None, form: str | None) -> str:
    kind = match_name(form, ["table", *WRITERS], "format") if form else None
    if out is None and kind == "parquet":
        raise InputError("Parquet cannot be printed. Add --out deals.parquet.")
    if out is None:
        return kind or "table"
    kind = kind or out.suffix.lower().lstrip(".")
    if kind not in WRITERS:
        raise InputError(f"{out} needs a format. End its name in .csv, .json or .parquet.")
    return kind


def _write(records: list[dict[str, Any]], kind: str, out: Path | None) -> None:
    from pipeline._store.folder import replace_file

    if out:
        replace_file(out, WRITERS[kind](records))
        tally = Counter(record["grade"] for record in records)
        say(f"Wrote {out}: {', '.join(f'{count:,} {grade}' for grade, count in tally.items())}.")
    elif kind == "table":
        print_table(
            ["seed", "grade", "won by", "solver's positions", "moves"],
            (
                [
                    r["seed"],
                    r["grade"],
                    " ".join(r["won_by"]),
                    r["solver_positions"],
                    len(r["moves"]),
                ]
                for r in records
            ),
        )
        say("For the layouts and solutions, add --out deals.csv.")
    else:
        sys.stdout.write(WRITERS[kind](records).decode())
