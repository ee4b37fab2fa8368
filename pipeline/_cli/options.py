"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from pipeline._workers import MAX_WORKERS
from sim._solver import DEFAULT_CONFLICTS


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


Data = Annotated[
    str | None,
    typer.Option("--data", metavar="DIR", help="The store. Default: THIEVES_DATA, else data."),
]
OutputFormat = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
WorkerCount = Annotated[
    int | None,
    typer.Option(
        "--workers", metavar="N", min=1, max=MAX_WORKERS, help="Processes. Default: one a core."
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead."),
]
RuleSet = Annotated[
    str, typer.Option("--rules", metavar="R", help="A rule set, such as robie+redeals=1.")
]
Deep = Annotated[
    bool,
    typer.Option("--deep", help="Where the budget gives no verdict, go on with slower methods."),
]
Conflicts = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help=f"The SAT solver's limit. Implies --deep. Default: {DEFAULT_CONFLICTS:,}.",
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")]
