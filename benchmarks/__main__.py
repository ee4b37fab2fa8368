"""Print every figure as it is measured."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.engine import REPEATS, Yardstick, engine_figures
from benchmarks.measure import Figure
from benchmarks.runs import help_figures, run_figures, starter_figures
from pipeline._run.workers import usable_cores


def main(
    quick: Annotated[bool, typer.Option("--quick", help="Small sizes, under a minute.")] = False,
    yardstick: Annotated[
        Path | None,
        typer.Option(
            envvar="THIEVES_YARDSTICK",
            exists=True,
            dir_okay=False,
            help="A program, or its C source, whose output starts with its moves per CPU second.",
        ),
    ] = None,
) -> None:
    """Measure speed, memory and size. The full set needs 5 GB of temporary disk."""
    print(f"Forty Thieves on {usable_cores()} cores")
    with tempfile.TemporaryDirectory(prefix="thieves-benchmarks-") as scratch:
        for name, value, unit, beside in _figures(quick, yardstick, Path(scratch)):
            print(f"{name:44} {value:9,.2f} {unit:14} {beside}".rstrip(), flush=True)


def _figures(quick: bool, program: Path | None, scratch: Path) -> Iterator[Figure]:
    yardstick = Yardstick(program, scratch)
    yield from engine_figures(30_000 if quick else 300_000, yardstick)
    yield from help_figures()
    for deals, repeats in [(200_000, 1)] if quick else [(1_000_000, REPEATS), (10_000_000, 1)]:
        yield from run_figures(deals, repeats, scratch, yardstick)
    if not quick:
        yield from starter_figures(scratch)


if __name__ == "__main__":
    typer.run(main)
