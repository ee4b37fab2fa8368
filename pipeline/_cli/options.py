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
    typer.Option(
        "--data",
        metavar="DIR",
        help="The folder that holds the stored games. Default: $THIEVES_DATA, or else data.",
    ),
]
OutputFormat = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
WorkerCount = Annotated[
    int | None,
    typer.Option(
        "--workers",
        metavar="N",
        min=1,
        max=MAX_WORKERS,
        help="How many worker processes to use. Default: one for each core.",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Use the workers of this Dask cluster, such as tcp://HOST:8786.",
    ),
]
RuleSet = Annotated[
    str,
    typer.Option(
        "--rules", metavar="RULES", help="The rule set, such as robie or robie+redeals=1."
    ),
]
Deep = Annotated[
    bool,
    typer.Option(
        "--deep", help="If the quick search cannot decide, continue with the slower deep solver."
    ),
]
Conflicts = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help="How much work the deep solver may do on a position, counted in SAT conflicts. "
        f"Implies --deep. Default: {DEFAULT_CONFLICTS:,}.",
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")]
