"""`pipeline.design`: searching for rules that meet a goal. It needs no store.

Every single change to the base game is tried first. Their effects then predict those of two and
three changes, and the most promising are tried next. Each candidate plays a few deals, and more
for as long as it may meet the goal. One that seems to must show it again on fresh deals, since the
best of many samples is flattered by luck. Only those fresh deals are reported.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import combinations, islice, product
from math import inf, log, log1p
from typing import Any, NamedTuple

import polars as pl

from pipeline import clock
from pipeline.study.amounts import read_range, read_shares, read_time_limit
from pipeline.study.loading import values_to_vary
from pipeline.tasks.progress import Reporter
from pipeline.tasks.workbench.trials import (
    BRIEF_SOLVER,
    Tally,
    play_trial,
    share_interval,
    solve_trial,
)
from pipeline.wording import argument, counted
from pipeline.workers.jobs import Pool, TimeUpError, in_pieces, load_players, map_jobs
from pipeline.workers.pools import open_pool
from sim import InputError, Rules
from sim.cards import MAX_PLIES
from sim.parsing.specs import format_value
from sim.parsing.values import match_name
from sim.rules import changed_options, varied
from sim.solving.limits import Progress, SearchLimits
from sim.strategies.registry import FAIR_LEVELS

SECONDS = 100
MAX_VALUES = 100  # of all the options together
_MOST_CHANGES = 3
_ENOUGH = 3  # rule sets, if one of them surely meets the goal
_AT_A_TIME = 12  # candidates
#: Where nearly every deal is to be winnable, the quick search proves that soonest.
_NEARLY_ALL, _QUICK_SOLVER = 0.85, SearchLimits(400_000)
_GAMES_A_JOB, _SOLVED_A_JOB = 250, 4
_LENGTH_WEIGHT = 4  # a length that is off by a quarter counts about like one more change
Changes = tuple[tuple[str, Any], ...]
_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("rules", "changes", "fit"), pl.String),
    "games": pl.Int64,
    **dict.fromkeys(("win_rate", "low", "high"), pl.Float64),
    **dict.fromkeys(("win_moves", "solved_deals"), pl.Int64),
    **dict.fromkeys(("winnable", "winnable_low", "winnable_high"), pl.Float64),
}


class _Stage(NamedTuple):
    """The sizes of sample at which a candidate is judged. No run reaches these seeds by itself."""

    first_seed: int
    games: Sequence[int]
    solved: Sequence[int]

    def seeds(self, count: int) -> range:
        return range(self.first_seed, self.first_seed + count)


_SCREENING = _Stage(2 * 10**12, (120, 400, 1000), (8, 16, 32))
_CONFIRMING = _Stage(3 * 10**12, (1500, 3000, 6000), (60, 120, 240))


class Span(NamedTuple):
    low: float
    high: float

    def miss(self, value: float) -> float:
        return max(self.low - value, value - self.high, 0)

    def fit(self, tally: Tally) -> str | None:
        """How the share won fits: `sure`, `likely`, `possible`, or None if it does not."""
        low, high = tally.interval()
        if tally and self.low <= low and high <= self.high:
            return "sure"
        if high < self.low or low > self.high:
            return None
        won, lost = (tally.count(result) / max(tally.total(), 1) for result in ("won", "lost"))
        return "possible" if self.miss(won) or self.miss(1 - lost) else "likely"


class Goal(NamedTuple):
    level: str
    win_rate: Span
    winnable: Span | None = None
    length: Span | None = None

    @classmethod
    def read(cls, level: object, win_rate: object, winnable: object, length: object) -> "Goal":
        rate = _read_shares(win_rate, "win_rate")
        if winnable is not None and not isinstance(winnable, list | tuple):
            with suppress(ValueError):  # one number is the least that will do
                least = float(str(winnable).strip(" %+"))
                winnable = (least, 100 if least > 1 or "%" in str(winnable) else 1)
        share = None if winnable is None else _read_shares(winnable, "winnable")
        if share and share.high < rate.low:
            raise InputError(
                f"No player wins more deals than can be won. Lower {argument('win_rate')}, or "
                f"raise {argument('winnable')}."
            )
        goal = cls(match_name(level, FAIR_LEVELS, "level"), rate, share)
        if length is None:
            return goal
        moves = read_range(length, argument("length"), MAX_PLIES, "150-250")
        return goal._replace(length=Span(*moves))

    @property
    def limits(self) -> SearchLimits:
        low, high = self.winnable or (1, 1)
        return _QUICK_SOLVER if low >= _NEARLY_ALL and high == 1 else BRIEF_SOLVER


def _read_shares(value: object, name: str) -> Span:
    low, high = read_shares(value, argument(name))
    if low == high:
        raise InputError(f"{argument(name)} needs a range with some room in it, like 20-30.")
    return Span(low, high)


@dataclass
class _Candidate:
    rules: Rules
    changes: int  # how many
    played: Tally = field(default_factory=Tally)
    solved: Tally = field(default_factory=Tally)


class _Figures(NamedTuple):
    """As logarithms of odds and of moves, since the effects of changes roughly add up in those."""

    winning: float
    winnable: float | None
    length: float | None

    @classmethod
    def of(cls, candidate: _Candidate) -> "_Figures":
        played, solved = (
            _log_odds((tally.count("won") + 0.5) / (tally.total() + 1))
            for tally in (candidate.played, candidate.solved)
        )
        moves = candidate.played.win_moves
        return cls(played, solved if candidate.solved else None, log1p(moves) if moves else None)

    def with_all(self, variants: Iterable["_Figures"]) -> "_Figures":
        """A prediction for the changes of these variants together."""
        sums: list[Any] = [
            None if own is None else own + sum(other - own for other in others if other is not None)
            for own, *others in zip(self, *variants, strict=True)
        ]
        return _Figures(*sums)


def _log_odds(share: float) -> float:
    return log((share + 0.001) / (1.001 - share))


def design(
    rules: Rules | str = "forty-thieves",
    *,
    level: str = "average",
    win_rate: str | Sequence[float],
    winnable: str | float | Sequence[float] | None = None,
    length: str | Sequence[int] | None = None,
    vary: str | Iterable[str] | Mapping[str, Any] = (),
    time_limit: float | str | timedelta = SECONDS,
    workers: int | None = None,
    progress: bool = True,
) -> pl.DataFrame:
    """One row for each variant of `rules` found to meet a goal, best first, as `thieves design`.

    The goal is a `level`'s `win_rate`, such as "20-30" or (0.2, 0.3). It may add the `winnable`
    share, as a range or a least value, and a range for the `length` of the level's usual win.
    `vary` names the options that may change, as for `run`. By default, all may.

    Each row has its `rules`, their `changes`, the `win_rate` in so many `games` with a 95% interval
    from `low` to `high`, and the median `win_moves`. Of `solved_deals`, the share `winnable` is
    proved so, with an interval from `winnable_low` to `winnable_high`. The `fit` is `sure` if these
    intervals lie within the goal, and `likely` if only the figures do.
    """
    goal, reporter = Goal.read(level, win_rate, winnable, length), Reporter(progress)
    search = Search(Rules.parse(rules), goal, vary)
    seconds = read_time_limit(time_limit, argument("time_limit"))
    with open_pool(workers) as pool, suppress(KeyboardInterrupt):
        search.load_players(pool)
        reporter.say(f"Trying changes to {search.base}, for up to {seconds:,g} s.")
        with reporter.searching() as report:
            list(search.run(pool, seconds, report))
    reporter.say(search.summary())
    return search.results()


class Search:
    def __init__(self, base: Rules, goal: Goal, vary: Any = ()) -> None:
        self.base, self._goal = base, goal
        self._values = values_to_vary(base, vary)
        if sum(map(len, self._values.values())) > MAX_VALUES:
            raise InputError(
                f"A search can try {MAX_VALUES} values. Give {argument('vary')} fewer."
            )
        self._screened: dict[Rules, _Candidate] = {}
        self._confirmed: list[_Candidate] = []
        self._deadline, self._seconds = inf, inf

    @property
    def tried(self) -> int:
        return sum(bool(candidate.played) for candidate in self._screened.values())

    def load_players(self, pool: Pool) -> None:
        solver = ["strong", f"solver+deep={self._goal.limits.deep}"] * bool(self._goal.winnable)
        load_players(pool, ((self.base, player) for player in (self._goal.level, *solver)))

    def run(self, pool: Pool, seconds: float, progress: Progress) -> Iterator[pl.DataFrame]:
        """Yield the results whenever there are more."""
        self._pool, self._progress = pool, progress
        self._deadline, self._seconds = clock.now() + seconds, seconds
        with suppress(TimeUpError):
            for batch in self._batches():
                for candidate in self._survivors(batch, _SCREENING):
                    if self._has_enough(candidate.changes):
                        break
                    self._confirmed += self._survivors(
                        [_Candidate(candidate.rules, candidate.changes)], _CONFIRMING
                    )
                    yield self.results()
                if self._has_enough(_MOST_CHANGES):
                    return

    def _has_enough(self, changes: int) -> bool:
        """Whether a further rule set with this many changes is not needed."""
        fits = [self._fit(each) for each in self._confirmed if each.changes <= changes]
        return len(fits) >= _ENOUGH and "sure" in fits

    def _batches(self) -> Iterator[list[_Candidate]]:
        singles = list(self._new_candidates([(), *self._combinations(1)]))
        yield singles
        if self._goal.winnable and self._goal.limits is _QUICK_SOLVER:
            self._solve(singles, _SCREENING, _SCREENING.solved[0])
        base = _Figures.of(self._screened[self.base])
        figures = {
            change: _Figures.of(self._screened[rules])
            for (change,) in self._combinations(1)
            if (rules := self._changed((change,)))
        }

        def cost(changes: Changes) -> float:
            return len(changes) + self._miss(base.with_all(figures.get(c, base) for c in changes))

        larger = (each for n in range(2, _MOST_CHANGES + 1) for each in self._combinations(n))
        waiting = self._new_candidates(sorted(larger, key=cost))
        while batch := list(islice(waiting, _AT_A_TIME)):
            yield batch

    def _combinations(self, size: int) -> Iterator[Changes]:
        for options in combinations(self._values, size):
            for values in product(*(self._values[option] for option in options)):
                yield tuple(zip(options, values, strict=True))

    def _changed(self, changes: Changes) -> Rules | None:
        try:
            return varied(self.base, dict(changes))
        except InputError:  # these values do not go together
            return None

    def _new_candidates(self, all_changes: Iterable[Changes]) -> Iterator[_Candidate]:
        for changes in all_changes:
            if (rules := self._changed(changes)) and rules not in self._screened:
                yield self._screened.setdefault(rules, _Candidate(rules, len(changes)))

    def _miss(self, figures: _Figures) -> float:
        """How far these are from the goal. Among those that meet it, its middle is best."""
        goal, odds = self._goal, Span(*map(_log_odds, self._goal.win_rate))
        miss = odds.miss(figures.winning) + abs(figures.winning - sum(odds) / 2) / 10
        if goal.winnable and figures.winnable is not None:
            miss += Span(*map(_log_odds, goal.winnable)).miss(figures.winnable) / 2
        if goal.length and figures.length is not None:
            miss += _LENGTH_WEIGHT * Span(*map(log1p, goal.length)).miss(figures.length)
        return miss

    def _survivors(self, candidates: list[_Candidate], stage: _Stage) -> list[_Candidate]:
        """Those that meet the goal on this stage's deals, best first.

        A candidate gets more deals only while it is unclear whether it does.
        """
        goal, left = self._goal, candidates
        for games, deals in zip(stage.games, stage.solved, strict=True):
            self._play([c for c in left if goal.win_rate.fit(c.played) != "sure"], stage, games)
            left = [c for c in left if goal.win_rate.fit(c.played)]
            if share := goal.winnable:
                self._solve([c for c in left if share.fit(c.solved) != "sure"], stage, deals)
                left = [c for c in left if share.fit(c.solved) and _may_be_proved(c.solved, share)]
        return sorted((c for c in left if self._fit(c)), key=self._rank)

    def _play(self, candidates: list[_Candidate], stage: _Stage, games: int) -> None:
        tallies, level = {c.rules: c.played for c in candidates}, self._goal.level
        self._extend(tallies, play_trial, level, stage.seeds(games), _GAMES_A_JOB)

    def _solve(self, candidates: list[_Candidate], stage: _Stage, deals: int) -> None:
        tallies, limits = {c.rules: c.solved for c in candidates}, self._goal.limits
        self._extend(tallies, solve_trial, limits, stage.seeds(deals), _SOLVED_A_JOB)

    def _extend(
        self,
        tallies: Mapping[Rules, Tally],
        trial: Callable[..., Tally],
        player: object,
        seeds: range,
        in_a_job: int,
    ) -> None:
        """Until each tally covers these seeds."""
        calls = [
            (rules, player, part)
            for rules, tally in tallies.items()
            for part in in_pieces(seeds[tally.total() :], in_a_job)
        ]
        jobs = map_jobs(self._pool, trial, calls, "trying {}".format, deadline=self._deadline)
        for (rules, *_), found in jobs:
            tallies[rules].update(found)
            self._report()
        self._report()

    def _report(self) -> None:
        if (left := self._deadline - clock.now()) <= 0:
            raise TimeUpError
        words = f"tried {counted(self.tried, 'rule set')}, and found {len(self._confirmed)}"
        self._progress(words, max(1 - left / self._seconds, 0))

    def _fit(self, candidate: _Candidate) -> str | None:
        """`sure`, `likely`, or None if any figure misses the goal."""
        goal = self._goal
        fits = {goal.win_rate.fit(candidate.played)}
        fits |= {goal.winnable.fit(candidate.solved)} if goal.winnable else set()
        if goal.length and goal.length.miss(candidate.played.win_moves or -1):
            return None
        return "sure" if fits == {"sure"} else "likely" if fits <= {"sure", "likely"} else None

    def _rank(self, candidate: _Candidate) -> tuple[int, float]:
        return candidate.changes, self._miss(_Figures.of(candidate))

    def results(self) -> pl.DataFrame:
        rows = []
        for each in sorted(self._confirmed, key=lambda c: (self._fit(c) != "sure", self._rank(c))):
            played, solved, changes = each.played, each.solved, self._changes_text(each)
            winnable = (solved.win_rate, *solved.interval()) if solved else (None, None, None)
            rows.append(
                (
                    *(each.rules.label, changes, self._fit(each)),
                    *(played.total(), played.win_rate, *played.interval(), played.win_moves),
                    *(solved.total(), *winnable),
                )
            )
        return pl.DataFrame(rows, _COLUMNS, orient="row")

    def _changes_text(self, candidate: _Candidate) -> str:
        changes = changed_options(self.base, candidate.rules).items()
        return " ".join(f"{option}={format_value(value)}" for option, value in changes)

    def summary(self) -> str:
        """What was tried, and if nothing was found, what came nearest."""
        is_late = clock.now() >= self._deadline
        words = f"Tried {counted(self.tried, 'rule set')}{' before the time ran out' * is_late}."
        played = [candidate for candidate in self._screened.values() if candidate.played]
        if self._confirmed or not played:
            return words
        nearest = min(played, key=lambda each: self._miss(_Figures.of(each)))
        games, solved = nearest.played, nearest.solved
        words += (
            f" The nearest was {nearest.rules}, where {self._goal.level} won {games.win_rate:.0%} "
            f"of {counted(games.total(), 'deal')}"
        )
        if self._goal.length and games.win_moves:
            words += f", usually in {games.win_moves} moves"
        proved = f", and {solved.count('won')} of {solved.total()} were proved winnable"
        unconfirmed = " There was no time to confirm that." * (is_late and bool(self._fit(nearest)))
        return f"{words}{proved * bool(solved)}.{unconfirmed}"


def _may_be_proved(tally: Tally, span: Span) -> bool:
    """A deal that the solver leaves unknown never counts in a candidate's favour."""
    won = tally.count("won")
    return share_interval(won, won, tally.total())[1] >= span.low
