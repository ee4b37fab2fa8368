"""`thieves report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import pipeline
from pipeline._cli.options import Data, Overwrite
from pipeline._cli.output import print_object
from pipeline._tasks import say


class _Format(StrEnum):
    html = "html"
    json = "json"


def report(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page to write. Default: report.html.")
    ] = None,
    runs: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many of the latest runs to report on.")
    ] = 1,
    charts: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write each chart to this folder, as SVG."),
    ] = None,
    overwrite: Overwrite = False,
    data: Data = None,
    form: Annotated[
        _Format,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="With json, print a summary for alerts, and write a page only if --out is given.",
        ),
    ] = _Format.html,
) -> None:
    """Write an HTML report on the latest run.

    It shows what was played, the current estimates, and any win rate that changed by more than
    chance would explain.
    """
    page = out or (Path("report.html") if form == _Format.html else None)
    written = pipeline.report(page, runs=runs, charts=charts, overwrite=overwrite, data=data)
    if form == _Format.json:
        print_object(written.summary)
    files = [str(page)] * bool(page) + [f"{len(written.charts)} charts in {charts}"] * bool(charts)
    if files:
        say(f"Wrote {', and '.join(files)}.")
