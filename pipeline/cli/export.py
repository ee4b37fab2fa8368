"""`thieves export`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import pipeline
from pipeline.cli.options import Budget, Data, Deep, Overwrite, RuleSet, WorkerCount
from pipeline.cli.output import print_table
from pipeline.errors import RunError
from pipeline.wording import say
from sim import InputError
from sim.parsing.values import match_name


def export(
    rules: RuleSet = "forty-thieves",
    deals: Annotated[
        str | None,
        typer.Option(metavar="N", help="How many deals to find. Default: 20, or a year's."),
    ] = None,
    from_date: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="DATE",
            help="Make a calendar of daily deals that starts on this date, such as 2027-03-01.",
        ),
    ] = None,
    rise: Annotated[
        str,
        typer.Option(
            metavar="PERIOD",
            help="Whether a calendar's difficulty rises through the year or through each week.",
        ),
    ] = "year",
    grade: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GRADE",
            help="Keep only deals of this grade: easy, medium or hard. May be repeated.",
        ),
    ] = None,
    difficulty: Annotated[
        str,
        typer.Option(
            metavar="RANGE",
            help="Keep only deals whose difficulty is in this range, such as 40-70.",
        ),
    ] = "0-100",
    sort: Annotated[
        str,
        typer.Option(
            metavar="ORDER", help="Sort by seed, or by difficulty with the easiest first."
        ),
    ] = "seed",
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The .csv, .json or .parquet file to write. Default: print the deals.",
        ),
    ] = None,
    first_seed: Annotated[str, typer.Option(metavar="SEED", help="The first seed to try.")] = "0",
    budget: Budget = None,
    deep: Deep = None,
    overwrite: Overwrite = False,
    workers: WorkerCount = None,
    data: Data = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="One of table, csv, json and parquet. Default: the extension of FILE.",
        ),
    ] = None,
) -> None:
    """Find winnable deals, each with a difficulty and a solution."""
    from pipeline.tasks.exporting import DEAL_WRITERS

    kind = match_name(form, ["table", *DEAL_WRITERS], "format") if form else None
    if out is None and kind == "parquet":
        raise InputError("Parquet cannot be printed. Add --out deals.parquet.")
    result = pipeline.export(
        rules,
        deals=deals,
        grades=grade or (),
        difficulty=difficulty,
        sort=sort,
        out=out,
        format=kind if out else None,
        first_seed=first_seed,
        budget=budget,
        deep=deep,
        overwrite=overwrite,
        workers=workers,
        from_date=from_date,
        rise=rise,
    )
    records = [] if out else result.deals.to_dicts()
    if records and kind in DEAL_WRITERS:
        sys.stdout.write(DEAL_WRITERS[kind](records).decode())
    elif records:
        _print_deals(records)
    if result.shortfall:
        raise RunError(result.shortfall)


def _print_deals(records: list[dict[str, Any]]) -> None:
    dates = ["date"] * ("date" in records[0])
    print_table(
        [*dates, "seed", "grade", "won by", "solver's positions", "moves", "difficulty"],
        (
            [
                *(str(r[key]) for key in dates),
                r["seed"],
                r["grade"],
                " ".join(r["won_by"]),
                r["solver_positions"],
                len(r["moves"]),
                r["difficulty"],
            ]
            for r in records
        ),
    )
    say("For the layouts and solutions, add --out deals.csv.")
