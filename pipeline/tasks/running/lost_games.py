"""`pipeline.postmortem` and `pipeline.review`, which examine a pairing's stored lost games."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from pipeline.analyses.imported import imported_fatal_moves, imported_postmortem_outcomes
from pipeline.analyses.losses import fatal_moves, loss_timing, postmortem_outcomes
from pipeline.analyses.queries import run_query
from pipeline.analyses.reviews import costly_mistakes, review_outcomes
from pipeline.store.labels import import_label, is_import, unknown_import, without_version
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder, Where
from pipeline.store.views import viewing
from pipeline.study.requests import ExaminationRequest, Study
from pipeline.study.schema import MAX_EXAMINED
from pipeline.tasks.progress import Reporter
from pipeline.tasks.running.run import play_missing
from pipeline.wording import argument, counted, player_name
from sim import InputError, Rules
from sim.parsing.values import Count, read_count
from sim.solving.limits import POSTMORTEM_BUDGET, SearchLimits
from sim.strategies.strategy import StrategySpec


@dataclass(frozen=True)
class PostmortemResult:
    """How many games were examined, and the analyses of all this pairing's stored post-mortems."""

    rules: str | None  # None for an import, whose games may have several rule sets
    strategy: str
    examined: int  # by this call
    unfinished: int  # post-mortems that a deep search might finish
    postmortem_outcomes: pl.DataFrame
    fatal_moves: pl.DataFrame
    loss_timing: pl.DataFrame


def postmortem(
    rules: Rules | str = "forty-thieves",
    strategy: StrategySpec = "planner",
    *,
    games: Count = 50,
    budget: Count | None = None,
    deep: bool | None = None,
    conflicts: Count | None = None,
    data: Where = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> PostmortemResult:
    """Find and store the point at which each game was lost, as `thieves postmortem` does.

    It takes the strategy's first `games` lost games in order of seed, and skips any that have
    already been examined at least as thoroughly. The strategy `imported:NAME` stands for the games
    of an import, under all its rule sets.
    """
    limits, folder = SearchLimits.read(budget, deep, conflicts, POSTMORTEM_BUDGET), Folder(data)
    rule_set, label, study = _study("postmortems", rules, strategy, games, folder, progress, limits)
    done = play_missing(study, folder, Reporter(progress), workers, scheduler).run
    with viewing(folder) as connection:
        unfinished = run_query(connection, "unfinished_postmortems", rules=rule_set, strategy=label)
        frames = [
            analysis(connection, rule_set, label)
            for analysis in (postmortem_outcomes, fatal_moves, loss_timing)
        ]
    return PostmortemResult(rule_set, label, done.postmortems, unfinished.item(), *frames)


@dataclass(frozen=True)
class ReviewResult:
    """How many games were reviewed, and the analyses of all this pairing's stored reviews."""

    rules: str | None  # None for an import, whose games may have several rule sets
    strategy: str
    reviewed: int  # by this call
    review_outcomes: pl.DataFrame
    costly_mistakes: pl.DataFrame


def review(
    rules: Rules | str = "forty-thieves",
    strategy: StrategySpec = "tips",
    *,
    games: Count = 20,
    data: Where = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> ReviewResult:
    """Review a strategy's first lost `games` and store the reviews, as `thieves review` does.

    It skips those that already have one. The strategy `imported:NAME` stands for an import.
    """
    limits, folder = SearchLimits(POSTMORTEM_BUDGET, deep=True), Folder(data)
    rule_set, label, study = _study("reviews", rules, strategy, games, folder, progress, limits)
    done = play_missing(study, folder, Reporter(progress), workers, scheduler).run
    with viewing(folder) as connection:
        frames = [each(connection, rule_set, label) for each in (review_outcomes, costly_mistakes)]
    return ReviewResult(rule_set, label, done.reviews, *frames)


def _study(
    kind: str,
    rules: Rules | str,
    strategy: StrategySpec,
    games: Count,
    folder: Folder,
    progress: bool,
    limits: SearchLimits,
) -> tuple[str | None, str, Study]:
    """The labels of the rule set and the strategy, and a study that examines their losses."""
    count, snapshot = read_count(games, argument("games"), MAX_EXAMINED), Snapshot.take(folder)
    label = snapshot.catalog.label_of(strategy)
    rule_set = None if is_import(label) else Rules.parse(rules).label
    requests = [
        ExaminationRequest(played, source, kind, count, limits)
        for played, source in snapshot.by_pairing
        if source.label == label and rule_set in (None, played.label)
    ]
    if rule_set:
        _check_losses(snapshot, rule_set, label, requests, count, Reporter(progress))
    elif not requests:
        raise unknown_import(label, [source.label for _, source in snapshot.by_pairing])
    return rule_set, label, Study(None, [], requests)


def _check_losses(
    snapshot: Snapshot,
    rules: str,
    label: str,
    requests: list[ExaminationRequest],
    games: int,
    reporter: Reporter,
) -> None:
    shards = [s for r in requests for s in snapshot.by_pairing[r.rules, r.strategy]]
    played, place = sum(shard.games for shard in shards), snapshot.place
    losses = played - sum(shard.wins for shard in shards)
    pairing = "--rules", rules, "--strategy", player_name(without_version(label))
    more = place.command("run", *pairing, "--deals", str(played + 10 * games))
    if not losses:
        raise InputError(
            f"{place} has no game lost by {player_name(label)} under {rules}. Play some: {more}"
        )
    if losses < games:
        reporter.say(f"The store has only {counted(losses, 'lost game')}. For more: {more}")


@dataclass(frozen=True)
class ImportedPostmortemResult:
    """How many games this call examined, and the analyses of all the import's post-mortems."""

    examined: int
    imported_postmortem_outcomes: pl.DataFrame
    imported_fatal_moves: pl.DataFrame


def postmortem_imported(
    name: str, *, data: Where = None, **options: Any
) -> ImportedPostmortemResult:
    """`postmortem` for the games of an import. It takes the same keyword arguments."""
    examined = postmortem(strategy=import_label(name), data=data, **options).examined
    with viewing(Folder(data)) as connection:
        outcomes = imported_postmortem_outcomes(connection, name)
        return ImportedPostmortemResult(examined, outcomes, imported_fatal_moves(connection, name))
