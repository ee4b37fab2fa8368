"""`thieves report`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline._cli.options import Data, Overwrite, check_writable
from pipeline._cli.output import say
from sim import InputError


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
    from pipeline._report.charts import estimates
    from pipeline._report.page import chart_files, is_report, render
    from pipeline._store.folder import Folder, replace_file
    from pipeline._store.snapshot import Snapshot
    from pipeline._store.views import explaining_damage, open_views

    check_writable(out, overwrite or is_report(out))  # yesterday's report may be replaced
    folder = Folder(data)
    snapshot = Snapshot.take(folder)
    with explaining_damage(), open_views(snapshot) as connection:
        if not connection.execute("from runs limit 1").fetchall():
            raise InputError(f"Nothing has run in {folder}. Start with: {folder.command('run')}")
        drawn = list(estimates(connection))
        files = {out: render(connection, runs, drawn, snapshot.loss)}
    if charts:
        files |= {charts / name: picture for name, picture in chart_files(drawn).items()}
    for path in files:
        check_writable(path, overwrite or is_report(path), "--out" if path == out else "--charts")
    for path, content in files.items():
        replace_file(path, content.encode())
    say(f"Wrote {out}" + (f", and {len(drawn)} charts in {charts}." if charts else "."))
