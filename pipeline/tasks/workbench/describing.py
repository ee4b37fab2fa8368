"""`pipeline.describe`: the figures of one game's fact sheet."""

import tempfile
from collections.abc import Iterator, Mapping
from datetime import timedelta
from functools import partial
from itertools import groupby
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.queries import run_query
from pipeline.errors import StoreError
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder, Where
from pipeline.store.views import viewing
from pipeline.study.amounts import read_time_limit
from pipeline.study.requests import Request, Study
from pipeline.tasks.progress import Reporter
from pipeline.tasks.running.budgets import TimeBudget
from pipeline.tasks.running.run_loop import run_study
from pipeline.tasks.workbench.trials import (
    BRIEF_SOLVER,
    PERFECT,
    Outcome,
    Tally,
    play_trial,
    solve_trial,
)
from pipeline.wording import argument, duration
from pipeline.workers.jobs import Pool, load_players
from pipeline.workers.pools import open_pool
from sim import Rules, Strategy
from sim.solving.limits import Progress, work_seconds
from sim.strategies.playing import compile_strategy, shard_size
from sim.strategies.registry import FAIR_LEVELS, LEVELS

#: By level, how its games ended.
Tallies = dict[str, Tally]
#: A fact sheet is finished when each level's win rate is known to within this much.
_MARGINS = dict.fromkeys(FAIR_LEVELS, 0.01) | {PERFECT: 0.03}
#: Each word for a game's difficulty, with the least that an average player wins of such a game.
_DIFFICULTIES = {"very easy": 0.9, "easy": 0.6, "medium": 0.25, "hard": 0.05, "very hard": 0}
#: Likewise for how much skill matters, by how much more a strong player wins than a beginner.
_SKILLS = {"a great deal": 0.2, "somewhat": 0.05, "little": -1}
_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("rules", "level", "strategy"), pl.String),
    **dict.fromkeys(("games", "wins", "unknown"), pl.Int64),
    **dict.fromkeys(("win_rate", "low", "high"), pl.Float64),
    "is_precise": pl.Boolean,
    "win_moves": pl.Int64,
    "dead_end": pl.String,
    "dead_end_share": pl.Float64,
    **dict.fromkeys(("difficulty", "skill"), pl.String),
}
_LONG_SECONDS = 120  # with less time than this, the solver soon gives up on a hard deal
_FIRST_GAMES = 20
_UNSTORED_SEEDS = 4 * 10**12  # and upwards, so that no deal of a store is counted again
_SOLVERS_SHARE = 3  # times as much time as each fair level gets


def describe(
    rules: Rules | str = "forty-thieves",
    *,
    time_limit: float | str | timedelta = "20s",
    data: Where = None,
    workers: int | None = None,
    progress: bool = True,
) -> pl.DataFrame:
    """One row for each `level` of play, as `thieves describe` prints them.

    It first plays and stores the games that the figures most need, for up to `time_limit`. So each
    call gives finer figures, until every row `is_precise`.

    `win_rate` is the level's share of `wins` in its `games`, with a 95% interval from `low` to
    `high`. For the level `perfect`, it is the share of deals that are proved winnable, and the
    interval allows for the `unknown` ones. `win_moves` is the median length of a win, and
    `dead_end` is the commonest cause of loss, with its `dead_end_share` of the losses. The words in
    `difficulty` and `skill` are about the game, so they are the same in every row.
    """
    rule_set, seconds = Rules.parse(rules), read_time_limit(time_limit, argument("time_limit"))
    folder, reporter = Folder(data), Reporter(progress)
    tallies = _tallies_in(folder, rule_set)
    rough = [level for level, tally in tallies.items() if not _is_precise(level, tally)]
    with open_pool(workers) as pool:
        play = partial(_after_playing, rule_set, rough, seconds, pool, reporter)
        try:
            tallies = play(folder) if rough else tallies
        except StoreError as error:
            reporter.say(f"The new games will not be kept, for this reason: {error}")
            with tempfile.TemporaryDirectory() as spare:
                fresh = play(Folder(spare))
            tallies = {name: max(tallies[name], fresh[name], key=Tally.total) for name in LEVELS}
    return fact_sheet(rule_set, tallies)


def _after_playing(
    rules: Rules, levels: list[str], seconds: float, pool: Pool, reporter: Reporter, folder: Folder
) -> Tallies:
    """The fair levels and the solver take turns, or its hard deals would hold up every worker."""
    solver = PERFECT if seconds >= _LONG_SECONDS else f"solver+conflicts={BRIEF_SOLVER.conflicts}"
    players = {level: Strategy.parse(solver if level == PERFECT else level) for level in levels}
    load_players(pool, ((rules, player) for player in players.values()))  # before the time starts
    turns = [list(turn) for _, turn in groupby(levels, PERFECT.__eq__)]
    shares = [2 if PERFECT in turn else 1 for turn in turns]
    for turn, share in zip(turns, shares, strict=True):
        requests = [Request(rules, players[n], range(1), until=_MARGINS[n]) for n in turn]
        study = Study("describe", requests, seconds=seconds * share / sum(shares))
        doing = "Solving" if PERFECT in turn else "Playing"
        reporter.say(f"{doing} deals of {rules}, for up to {duration(study.seconds)}.")
        run_study(study, False, folder, pool, Reporter(False), TimeBudget(study))
    return _tallies_in(folder, rules)


def _tallies_in(folder: Folder, rules: Rules) -> Tallies:
    with viewing(Snapshot.take(folder)) as connection:
        return stored_tallies(connection, rules.label)


def stored_tallies(connection: DuckDBPyConnection, rules: str) -> Tallies:
    players = [LEVELS[level].strategy for level in FAIR_LEVELS]
    rows = run_query(connection, "outcomes", rules=rules, levels=FAIR_LEVELS, players=players)
    tallies = {level: Tally() for level in LEVELS}
    for level, result, moves, cause, games in rows.iter_rows():
        tallies[level][Outcome(result, moves, cause)] = games
    return tallies


def _is_precise(level: str, tally: Tally) -> bool:
    low, high = tally.interval()
    return high - low <= 2 * _MARGINS[level]


def fact_sheet(rules: Rules, tallies: Mapping[str, Tally]) -> pl.DataFrame:
    """The rows that `describe` returns."""
    beginner, average, strong = (tallies[n].win_rate for n in ("beginner", "average", "strong"))
    gain = None if beginner is None or strong is None else strong - beginner
    words = _word_for(average, _DIFFICULTIES), _word_for(gain, _SKILLS)
    rows = []
    for level, tally in tallies.items():
        causes = tally.causes
        cause = max(sorted(causes), key=causes.__getitem__, default=None)
        rows.append(
            (
                *(rules.label, level, LEVELS[level].strategy),
                *(tally.total(), tally.count("won"), tally.count("unknown")),
                *(tally.win_rate, *tally.interval(), _is_precise(level, tally), tally.win_moves),
                *(cause, cause and causes[cause] / causes.total(), *words),
            )
        )
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def _word_for(figure: float | None, words: Mapping[str, float]) -> str | None:
    return None if figure is None else next(w for w, least in words.items() if figure >= least)


def sharpen(sheets: Mapping[Rules, Tallies], progress: Progress) -> Iterator[float]:
    """Add to the tallies in this thread, a little at a time, and yield the seconds spent so far.

    The fair levels get equal time, and the solver more, so the quick figures are soon known.
    """
    spent = {(rules, level): 0.0 for level in LEVELS for rules in sheets}
    while rough := [key for key in spent if not _is_precise(key[1], sheets[key[0]][key[1]])]:
        rules, level = min(
            rough, key=lambda key: spent[key] / (_SOLVERS_SHARE if key[1] == PERFECT else 1)
        )
        tally, strategy = sheets[rules][level], Strategy.parse(level)
        if not spent[rules, level]:
            compile_strategy(rules, strategy)
        started, first = work_seconds(), _UNSTORED_SEEDS + tally.total()
        if level == PERFECT:
            found = solve_trial(rules, BRIEF_SOLVER, range(first, first + 1), progress)
        else:
            games = min(max(tally.total(), _FIRST_GAMES), max(shard_size(rules, strategy) // 8, 1))
            found = play_trial(rules, level, range(first, first + games))
        sheets[rules][level] = Tally(tally + found)  # whole, since another thread may be reading
        spent[rules, level] += work_seconds() - started
        yield sum(spent.values())
