"""`thieves report`."""

from pathlib import Path
from typing import Annotated

import typer

import pipeline
from pipeline._cli.options import Data, Overwrite
from pipeline._tasks import say


def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path(
        "report.html"
    ),
    runs: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many of the last runs are the night's.")
    ] = 1,
    charts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each chart there, as SVG.")
    ] = None,
    overwrite: Overwrite = False,
    data: Data = None,
) -> None:
    """Write one HTML file: the night's work, current estimates, and what moved beyond chance."""
    written = pipeline.report(out, runs=runs, charts=charts, overwrite=overwrite, data=data)
    say(f"Wrote {out}" + (f", and {len(written.charts)} charts in {charts}." if charts else "."))
