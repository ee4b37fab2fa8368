"""`thieves tune` and `thieves train`, which each write a strategy file."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pipeline
from pipeline.cli.options import Data, Encoding, Format, OutputFormat, Overwrite, WorkerCount
from pipeline.cli.output import print_records, print_table
from pipeline.presentation.cells import change, percent
from pipeline.wording import say

if TYPE_CHECKING:
    from pipeline import TuneResult

Out = Annotated[Path, typer.Option(metavar="FILE", help="The strategy file to write.")]
TestDeals = Annotated[
    str, typer.Option(metavar="N", help="How many other deals to test the result on.")
]
FirstTestSeed = Annotated[
    str, typer.Option(metavar="SEED", help="The seed of the first test deal.")
]


def tune(
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RULES", help="The rule set to tune for. Repeat it to tune for a mix."
        ),
    ] = None,
    strategy: Annotated[
        str,
        typer.Option(
            metavar="STRATEGY",
            help="The strategy to start from: planner, expert or a strategy file.",
        ),
    ] = "planner",
    out: Out = Path("tuned.toml"),
    games: Annotated[
        str, typer.Option(metavar="N", help="How many games to play while tuning.")
    ] = "100k",
    deals: TestDeals = "5k",
    first_seed: FirstTestSeed = "0",
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Tune only this weight. May be repeated."),
    ] = None,
    step: Annotated[
        float,
        typer.Option(
            metavar="X",
            min=0.01,
            max=10,
            help="The size of the first changes to try. At 1, they are about a third of each "
            "weight.",
        ),
    ] = 0.7,
    trial: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=10**6, help="Change this number to tune on different deals."
        ),
    ] = 0,
    overwrite: Overwrite = False,
    workers: WorkerCount = None,
    encoding: Encoding = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Tune a strategy for a rule set, and save it as a strategy file."""
    result = pipeline.tune(
        rules or (),
        strategy,
        out=out,
        games=games,
        deals=deals,
        first_seed=first_seed,
        weights=weight or (),
        step=step,
        trial=trial,
        overwrite=overwrite,
        workers=workers,
    )
    _print_result(result, "tuned", form)


def train(
    rules: Annotated[
        str, typer.Option("--rules", metavar="RULES", help="The rule set to train for.")
    ] = "forty-thieves",
    out: Out = Path("trained.toml"),
    games: Annotated[str, typer.Option(metavar="N", help="How many games to learn from.")] = "50k",
    deals: TestDeals = "2k",
    first_seed: FirstTestSeed = "0",
    overwrite: Overwrite = False,
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Train a player for a rule set, and save it as a strategy file.

    If it is stopped, the same command goes on from where it had got to.
    """
    result = pipeline.train(
        rules,
        out=out,
        games=games,
        deals=deals,
        first_seed=first_seed,
        overwrite=overwrite,
        workers=workers,
    )
    _print_result(result, "trained", form)


def _print_result(result: "TuneResult", heading: str, form: Format) -> None:
    rows = result.comparison.to_dicts()
    if form == Format.table:
        _print_comparison(rows, heading)
    else:
        print_records(rows, form)
    command = ["thieves", "run", "--rules", rows[0]["rules"], "--strategy", str(result.out)]
    say(f"Play it with: {shlex.join(command)}")


def _print_comparison(rows: list[dict[str, Any]], heading: str) -> None:
    print_table(
        ["rules", "deals", "before", heading, "change (95% interval)", "settled"],
        (
            [
                row["rules"],
                f"{row['deals']:,}",
                percent(row["start_rate"]),
                percent(row["tuned_rate"]),
                change(row["difference"], row["low"], row["high"]),
                "yes" if row["settled"] else "no",
            ]
            for row in rows
        ),
    )
