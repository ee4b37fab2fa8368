"""Print every figure as it is measured."""

import tempfile
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.analyses import analysis_figures
from benchmarks.deep import DEALS, deep_figures, line_figures, postmortem_figures
from benchmarks.many_shards import many_shard_figures
from benchmarks.measure import REPEATS, Figure
from benchmarks.own_games import difficulty_figures, import_figures
from benchmarks.pages import page_figures
from benchmarks.players import player_figures
from benchmarks.reviews import review_figures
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
    # These take long, and are measured only when they are named.
    growth = "growth"
    difficulty = "difficulty"
    more_shards = "more-shards"
    verdicts = "verdicts"
    deep = "deep"
    postmortems = "postmortems"
    reviews = "reviews"
    solvitaire = "solvitaire"


_USUAL_PARTS = list(Part)[: list(Part).index(Part.growth)]


def main(
    quick: Annotated[
        bool, typer.Option("--quick", help="Use small sizes, to check that it works.")
    ] = False,
    solvitaire: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A Solvitaire program, to compare with."),
    ] = None,
    journal: Annotated[
        Path | None,
        typer.Option(
            file_okay=False, help="Keep the deep parts' results here, to resume with the same code."
        ),
    ] = None,
    only: Annotated[list[Part] | None, typer.Option(help="Measure just these parts.")] = None,
) -> None:
    """Measure speed, memory and size. The usual parts need 4 GB of temporary disk."""
    print(f"On {usable_cores()} cores; Forty Thieves unless another game is named")
    with tempfile.TemporaryDirectory(prefix="thieves-benchmarks-") as folder:
        games, scratch = 100_000 if quick else 10_000_000, Path(folder)
        parts = {
            Part.runs: _run_figures(quick, scratch),
            Part.players: player_figures(quick),
            Part.analyses: analysis_figures(games, scratch),
            Part.pages: page_figures(games, quick, scratch),
            Part.imports: import_figures([games // 100], scratch),
            Part.scale: scale_figures(quick, scratch),
            Part.shards: many_shard_figures(500 if quick else 2000, scratch),
            Part.solver: _solver_figures(
                ["robie"] if quick else GAMES, 6 if quick else 100, scratch
            ),
            Part.growth: _growth_figures(games, scratch),
            Part.difficulty: difficulty_figures(6 if quick else 400),
            Part.more_shards: many_shard_figures(20_000, scratch),
            Part.verdicts: chain(_solver_figures(GAMES, 1000, scratch / "more"), memory_figures()),
            Part.deep: _deep_figures(quick, journal or scratch),
            Part.postmortems: postmortem_figures(2 if quick else 40, journal or scratch),
            Part.reviews: review_figures(2 if quick else 60, journal or scratch),
            Part.solvitaire: peer_figures(solvitaire, 3 if quick else 50, scratch),
        }
        for part in only or _USUAL_PARTS:
            for name, value, unit, note in parts[part]:
                print(f"{name:52} {value:9,.2f} {unit:14} {note}".rstrip(), flush=True)


def _run_figures(quick: bool, scratch: Path) -> Iterator[Figure]:
    yield from help_figures()
    yield from run_figures(*(100_000, 1) if quick else (1_000_000, REPEATS), scratch)
    if not quick:
        yield from starter_figures(scratch)


def _growth_figures(games: int, scratch: Path) -> Iterator[Figure]:
    """What a run and an import cost at ten times their usual size."""
    small, large = (list(run_figures(n, 1, scratch)) for n in (games // 10, games))
    yield from [*large, *growth_figures(small, large)]
    yield from import_figures([games // 10], scratch)


def _solver_figures(games: Sequence[str], deals: int, scratch: Path) -> Iterator[Figure]:
    for rules in games:
        yield from verdict_figures(rules, deals, scratch)
    yield from late_figures(min(deals, 100))


def _deep_figures(quick: bool, journal: Path) -> Iterator[Figure]:
    yield from line_figures()
    for rules, deals in ({"forty-thieves": 2} if quick else DEALS).items():
        yield from deep_figures(rules, deals, journal)


if __name__ == "__main__":
    typer.run(main)
