"""The usual advice and sayings, each with its test and verdict. See docs/analyses.md."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.paired import paired_counts
from pipeline.analyses.queries import (
    EXAMPLES,
    MAIN_GAMES,
    Pairing,
    find_pairing,
    run_query,
    store_command,
    strategy_label,
)
from pipeline.analyses.rates import win_rates
from pipeline.statistics.evidence import Difference, Evidence, Interval, Median, Share
from pipeline.statistics.intervals import critical_z, more_needed
from pipeline.store.labels import without_version
from pipeline.wording import as_person
from sim import Rules, Strategy
from sim.strategies.registry import BUILT_INS, FAIR_LEVELS, LEVELS

_POSITIVE = (0, inf)
_ABOUT_HALF = (0.4, 0.6)
_MOST = (0.5, inf)
SOME_FORTY_CARDS = (30, 50)
_A_GREAT_DEAL = (0.1, inf)
#: An effect on the win rate of under one deal in a thousand is too small to matter.
NEGLIGIBLE = 0.001
_ENOUGH_UNCHANGED = 1000  # games, to say that a tip changes none
_LADDER = {
    "greedy": "a player who never looks ahead",
    **{LEVELS[level].strategy: as_person(LEVELS[level].strategy) for level in FAIR_LEVELS},
    "expert": "an expert",
}
_PEEKS = {"1": "the next card", "3": "the next 3 cards", "10": "the next 10 cards"}
_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(("topic", "claim", "rules", "strategy", "test", "verdict", "unit"), pl.String),
    "count": pl.Int64,
    **dict.fromkeys(("effect", "effect_at_most", "low", "high"), pl.Float64),
    "more_needed": pl.Int64,
    "seeds": pl.List(pl.Int64),
    "command": pl.String,
    "compared": pl.List(pl.String),
    "player": pl.String,
}


class ClaimTest(NamedTuple):
    topic: str
    claim: str
    pairing: Pairing  # whose games it is about
    test: str
    unit: str  # of the effect: a `difference` of rates, a `share`, or `cards`
    target: Interval  # the claim holds if the true effect lies inside
    evidence: Evidence
    seeds: list[int]
    strategies: Sequence[str]  # whose games it needs; of two, the first should win more
    changes_no_move: bool = False


def all_claim_tests(connection: DuckDBPyConnection) -> Iterator[ClaimTest]:
    for rules in MAIN_GAMES:
        yield from _tips(connection, rules, "tips")
        yield from _tips(connection, rules, "planner")
    yield from _robie_half(connection)
    yield _skill(connection)
    yield _lost_early(connection)
    for rules in MAIN_GAMES:
        yield from _changes_to_planner(connection, rules)


class Change(NamedTuple):
    """A claim that a player wins more one way than another, which differs in just one thing."""

    topic: str
    claim: str
    test: str
    better: str  # the strategy that should win more
    worse: str
    target: Interval = _POSITIVE


def _tips(connection: DuckDBPyConnection, rules: str, player: str) -> Iterator[ClaimTest]:
    changes = [
        Change(
            name,
            f"It pays to {tip.meaning}".replace("to don't", "not to"),
            "We played the same deals with and without this tip, and compared the wins.",
            Strategy.parse(f"{player}+{name}=true").label,
            Strategy.parse(f"{player}+{name}=false").label,
        )
        for name, tip in BUILT_INS["tips"].parameters.items()
        if name in BUILT_INS[player].parameters
    ]
    return _compared(connection, Pairing(rules, player), changes)


def _changes_to_planner(connection: DuckDBPyConnection, rules: str) -> Iterator[ClaimTest]:
    tapping = Change(
        "tapping",
        "Tapping cards costs wins against choosing their places",
        "We played the same deals with planner as it is, and with planner sending each card only "
        "where a tap would. The claim holds if it wins more when it may choose.",
        "planner",
        "planner+taps=true",
    )
    peeks = (
        Change(
            f"peek_{cards}",
            f"Peeking at {words}, by drawing and pressing Undo, wins more games",
            f"We played the same deals with planner as it is, and with planner seeing {words}.",
            f"planner+peek={cards}",
            "planner",
        )
        for cards, words in _PEEKS.items()
    )
    knowing = Change(
        "knowing",
        "Knowing the stock, as endless undo allows, is worth a great deal",
        "We played the same deals with planner as it is, and with planner seeing the whole stock. "
        "The claim holds if that adds more than 10 points to its win rate.",
        "planner+peek=all",
        "planner",
        _A_GREAT_DEAL,
    )
    return _compared(connection, Pairing(rules, "planner"), [tapping, *peeks, knowing])


def _compared(
    connection: DuckDBPyConnection, plain: Pairing, changes: Sequence[Change]
) -> Iterator[ClaimTest]:
    """One side of each change must be the `plain` player."""
    # The newest stored version of the player stands on both sides.
    name, stored = plain.strategy, strategy_label(connection, plain.strategy)
    plain = plain._replace(strategy=stored)
    changes = [
        c._replace(better=c.better.replace(name, stored, 1), worse=c.worse.replace(name, stored, 1))
        for c in changes
    ]
    changed = [c.worse if c.better == plain.strategy else c.better for c in changes]
    counts = paired_counts(connection, [plain._replace(strategy=name) for name in changed], plain)
    for change, row in zip(changes, counts.iter_rows(named=True), strict=True):
        is_plain_better = change.better == plain.strategy
        better, worse = ("second", "first") if is_plain_better else ("first", "second")
        yield ClaimTest(
            change.topic,
            change.claim,
            plain,
            change.test,
            "difference",
            change.target,
            Difference(row["deals"], row[f"{better}_only"], row[f"{worse}_only"]),
            row[f"{better}_seeds"],
            (change.better, change.worse),
            changes_no_move=_changes_no_move(connection, plain.rules, change, row),
        )


def _changes_no_move(
    connection: DuckDBPyConnection, rules: str, change: Change, counts: dict[str, Any]
) -> bool:
    if counts["deals"] < _ENOUGH_UNCHANGED or counts["first_only"] or counts["second_only"]:
        return False
    sides = {"rules": rules, "strategy": change.better, "other": change.worse}
    return not run_query(connection, "changed_lines", **sides).item()


def _robie_half(connection: DuckDBPyConnection) -> Iterator[ClaimTest]:
    rates = {row["strategy"]: row for row in win_rates(connection, "robie").iter_rows(named=True)}
    for strategy in (strategy_label(connection, name) for name in _LADDER):
        row = rates.get(strategy, {"games": 0, "wins": 0, "won_seeds": []})
        yield ClaimTest(
            "robie_half",
            "Robie is won about half the time",
            Pairing("robie", strategy),
            "The claim holds for a player that wins from 40% to 60% of the deals.",
            "share",
            _ABOUT_HALF,
            Share(row["games"], row["wins"]),
            row["won_seeds"],
            (strategy,),
        )


def _skill(connection: DuckDBPyConnection) -> ClaimTest:
    strong, weak = (find_pairing(connection, "robie", name) for name in ("planner", "greedy"))
    [row] = paired_counts(connection, [strong], weak).to_dicts()
    return ClaimTest(
        "robie_skill",
        "Skill counts for more than luck in Robie",
        strong,
        "The claim holds if planner wins and greedy loses on more than half of the deals.",
        "share",
        _MOST,
        Share(row["deals"], row["first_only"]),
        row["first_seeds"],
        (strong.strategy, weak.strategy),
    )


def _lost_early(connection: DuckDBPyConnection) -> ClaimTest:
    pairing, rules = find_pairing(connection, "forty-thieves", "planner"), Rules()
    examined = run_query(connection, "drawn_after", **pairing._asdict())
    least, most = (examined[f"{end}_drawn_after"].to_list() for end in ("least", "most"))
    return ClaimTest(
        "lost_early",
        "A lost game was usually lost some forty cards before it ended",
        pairing,
        "In the games that planner lost by a fatal move, we counted the cards that it drew after "
        "that move. The claim holds if the median is from 30 to 50.",
        "cards",
        SOME_FORTY_CARDS,
        Median(least, most, rules.cards - sum(rules.column_depths)),
        examined.filter(examined["least_drawn_after"] >= SOME_FORTY_CARDS[0])["seed"][
            :EXAMPLES
        ].to_list(),
        (pairing.strategy,),
    )


def claims(connection: DuckDBPyConnection) -> pl.DataFrame:
    """One row for each `claim` and `test`, with its `verdict`.

    That is `supported`, `contradicted`, `no effect`, `too small to matter` or `not settled`.
    `strategy` is the one that was tested, and `player` the kind of player that it stands for.
    `compared` lists the one or two strategies whose games were used. Of two, the claim says that
    the first wins more.

    The `effect`, in its `unit`, is over `count` deals or games. Where the solver left some
    undecided, it may be anything up to `effect_at_most`. The intervals from `low` to `high` are
    widened so that all hold at once 95% of the time. A claim that is not settled has the `command`
    that plays more games, and where its effect shows how many more it takes, `more_needed`.
    """
    tests = list(all_claim_tests(connection))
    z, refine = critical_z(len(tests)), store_command(connection, "refine")
    rows = []
    for test in tests:
        row = test._asdict() | test.pairing._asdict() | _judged(test, z)
        row["compared"] = list(test.strategies)
        row["player"] = _LADDER[without_version(test.pairing.strategy)]
        row["command"] = refine if row["verdict"] == "not settled" else None
        rows.append([row.get(name) for name in _SCHEMA])
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def verdict(interval: Interval, target: Interval) -> str:
    """Supported if the interval lies inside the target, and contradicted if wholly outside it."""
    (low, high), (least, most) = interval, target
    if least < low and high < most:
        return "supported"
    return "contradicted" if high < least or low > most else "not settled"


def _judged(test: ClaimTest, z: float) -> dict[str, Any]:
    evidence = test.evidence
    if not evidence.count:
        return {"verdict": "not settled", "count": 0}
    effect, interval = evidence.effect, evidence.interval(z)
    row = {"verdict": verdict(interval, test.target), "count": evidence.count}
    row |= dict(zip(("effect", "effect_at_most", "low", "high"), effect + interval, strict=True))
    is_about_any_gain = test.unit == "difference" and test.target == _POSITIVE
    if test.changes_no_move:
        row["verdict"] = "no effect"
    elif is_about_any_gain and max(map(abs, interval)) < NEGLIGIBLE:
        row["verdict"] = "too small to matter"
    gap = min(abs(end - limit) for end in effect for limit in test.target)
    gap = max(gap, NEGLIGIBLE - gap) if is_about_any_gain else gap
    if row["verdict"] == "not settled" and (
        is_about_any_gain or verdict(effect, test.target) != "not settled"
    ):
        # The interval narrows with the root of the count, until it clears the nearest limit.
        slack = max(effect[0] - interval[0], interval[1] - effect[1])
        variance = evidence.count * (slack / z) ** 2
        needed = more_needed(pl.lit(gap), pl.lit(variance), pl.lit(evidence.count), z)
        row["more_needed"] = pl.select(needed).item()
    return row
