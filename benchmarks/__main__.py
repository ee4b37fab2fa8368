"""Print every figure as it is measured."""

import tempfile
from collections.abc import Iterator
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.analyses import analysis_figures
from benchmarks.deep import (
    BASELINE_DEALS,
    DEALS,
    baseline_figures,
    deep_figures,
    line_figures,
    postmortem_figures,
)
from benchmarks.engine import REPEATS, Yardstick, engine_figures
from benchmarks.many_shards import many_shard_figures
from benchmarks.measure import Figure
from benchmarks.own_games import difficulty_figures, import_figures
from benchmarks.pages import page_figures
from benchmarks.players import player_figures
from benchmarks.runs import growth_figures, help_figures, run_figures, starter_figures
from benchmarks.scale import scale_figures
from benchmarks.solver import GAMES, late_figures, memory_figures, verdict_figures
from benchmarks.solvitaire import peer_figures
from pipeline.workers.local import usable_cores


class Part(StrEnum):
    runs = "runs"
    players = "players"
    analyses = "analyses"
    pages = "pages"
    imports = "imports"
    scale = "scale"
    shards = "shards"
    solver = "solver"
    deep = "deep"
    postmortems = "postmortems"
    solvitaire = "solvitaire"


def main(
    quick: Annotated[
        bool, typer.Option("--quick", help="Small sizes, and no first start or post-mortems.")
    ] = False,
    yardstick: Annotated[
        Path | None,
        typer.Option(
            envvar="THIEVES_YARDSTICK",
            exists=True,
            dir_okay=False,
            help="A program, or its C source, whose output starts with its moves per CPU second.",
        ),
    ] = None,
    solvitaire: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A Solvitaire program, to compare with."),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(
            help="A command that prints a verdict on the Forty Thieves seed put after it."
        ),
    ] = None,
    journal: Annotated[
        Path | None,
        typer.Option(
            file_okay=False, help="Keep the deep parts' results here, to resume with the same code."
        ),
    ] = None,
    only: Annotated[list[Part] | None, typer.Option(help="Measure just these parts.")] = None,
) -> None:
    """Measure speed, memory and size. The full set needs 8 GB of temporary disk."""
    print(f"On {usable_cores()} cores; Forty Thieves unless another game is named")
    with tempfile.TemporaryDirectory(prefix="thieves-benchmarks-") as folder:
        games = 100_000 if quick else 10_000_000
        parts = {
            Part.runs: _run_figures(quick, yardstick, Path(folder)),
            Part.players: player_figures(quick),
            Part.analyses: analysis_figures(games, Path(folder)),
            Part.pages: page_figures(games, quick, Path(folder)),
            Part.imports: chain(
                import_figures([100] if quick else [100_000, 1_000_000], Path(folder)),
                difficulty_figures(6 if quick else 400),
            ),
            Part.scale: scale_figures(quick, Path(folder)),
            Part.shards: many_shard_figures(500 if quick else 20_000, Path(folder)),
            Part.solvitaire: peer_figures(solvitaire, 3 if quick else 50, Path(folder)),
            Part.solver: _solver_figures(quick, Path(folder)),
            Part.deep: _deep_figures(quick, baseline, journal or Path(folder)),
            Part.postmortems: iter(())
            if quick
            else postmortem_figures(40, journal or Path(folder)),
        }
        for part in only or parts:
            for name, value, unit, beside in parts[part]:
                print(f"{name:52} {value:9,.2f} {unit:14} {beside}".rstrip(), flush=True)


def _run_figures(quick: bool, program: Path | None, scratch: Path) -> Iterator[Figure]:
    yardstick = Yardstick(program, scratch)
    deals, repeats = (30_000, 1) if quick else (300_000, REPEATS)
    yield from engine_figures(deals, repeats, yardstick)
    yield from help_figures()
    if quick:
        yield from run_figures(100_000, 1, scratch, yardstick)
        return
    small = list(run_figures(1_000_000, REPEATS, scratch, yardstick))
    yield from small
    large = list(run_figures(10_000_000, 1, scratch, yardstick))
    yield from [*large, *growth_figures(small, large)]
    yield from starter_figures(scratch)


def _solver_figures(quick: bool, scratch: Path) -> Iterator[Figure]:
    for rules in ["robie"] if quick else GAMES:
        yield from verdict_figures(rules, 6 if quick else 1000, scratch)
    yield from late_figures(3 if quick else 100)
    if not quick:
        yield from memory_figures()


def _deep_figures(quick: bool, baseline: str | None, journal: Path) -> Iterator[Figure]:
    yield from line_figures()
    for rules, deals in ({"forty-thieves": 2} if quick else DEALS).items():
        yield from deep_figures(rules, deals, journal)
    yield from baseline_figures(baseline, 2 if quick else BASELINE_DEALS)


if __name__ == "__main__":
    typer.run(main)
