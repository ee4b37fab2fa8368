"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim import InputError
from sim._built_ins import DEFAULT_CONFLICTS
from sim._solver.requests import Effort
from sim._spelling import read_count

if TYPE_CHECKING:
    from pipeline._store.folder import Folder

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


def read_effort(budget: str, deep: bool, conflicts: str | None) -> Effort:
    limit = DEFAULT_CONFLICTS if conflicts is None else read_count(conflicts, "--conflicts")
    return Effort(read_count(budget, "--budget"), deep or conflicts is not None, limit)


def existing_store(data: str | None) -> "Folder":
    from pipeline._store.folder import Folder

    folder = Folder(data)
    folder.check()
    if not folder.marker.exists():
        raise InputError(f"There is no store at {folder}. Check --data, or start one: thieves run")
    return folder


def check_writable(out: Path, overwrite: bool, flag: str = "--out") -> None:
    """Refuse an `--out` before the work is done rather than after."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give {flag} the name of a file.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent}. Make it, or change {flag}.")
    if out.exists() and not overwrite:
        raise InputError(f"{out} exists. Change {flag}, or add --overwrite to replace it.")
