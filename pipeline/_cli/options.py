"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

MAX_WORKERS = 256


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
RuleSet = Annotated[
    str, typer.Option("--rules", metavar="R", help="A rule set, such as robie+redeals=1.")
]
