"""The claims, each with its test. docs/analyses.md gives the reasons for them."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from pipeline._analyses.paired import paired_counts
from pipeline._analyses.pairings import MAIN_GAMES, Pairing, find_pairing, strategy_label
from pipeline._analyses.queries import EXAMPLES, run_query
from pipeline._analyses.rates.win_rates import win_rates
from pipeline._statistics import Difference, Evidence, Interval, Median, Share
from sim import Rules, Strategy
from sim._strategies import BUILT_INS, LEVELS

_POSITIVE = (0, inf)
_ABOUT_HALF = (0.4, 0.6)
_MOST = (0.5, inf)
SOME_FORTY_CARDS = (30, 50)
_A_GREAT_DEAL = (0.1, inf)
_LADDER = ("greedy", "tips", LEVELS["average"].strategy, "planner", "expert")
_PEEKS = {"1": "the next card", "3": "the next 3 cards", "10": "the next 10 cards"}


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
    first_deals: int  # how many to ask for when there are none
    needs_postmortems: bool = False


def all_claim_tests(connection: DuckDBPyConnection) -> Iterator[ClaimTest]:
    for rules in MAIN_GAMES:
        yield from _tips(connection, rules, "tips", 200_000)
        yield from _tips(connection, rules, "planner", 5000)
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
    first_deals: int
    target: Interval = _POSITIVE


def _tips(
    connection: DuckDBPyConnection, rules: str, player: str, first_deals: int
) -> Iterator[ClaimTest]:
    changes = [
        Change(
            name,
            f"It pays to {tip.meaning}".replace("to don't", "not to"),
            "We played the same deals with and without this tip, and compared the wins.",
            Strategy.parse(f"{player}+{name}=true").label,
            Strategy.parse(f"{player}+{name}=false").label,
            first_deals,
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
        2000,
    )
    peeks = (
        Change(
            f"peek_{cards}",
            f"Peeking at {words}, by drawing and pressing Undo, wins more games",
            f"We played the same deals with planner as it is, and with planner seeing {words}.",
            f"planner+peek={cards}",
            "planner",
            2000,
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
        500,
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
            change.first_deals,
        )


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
            200 if strategy.startswith("expert") else 2000,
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
        2000,
    )


def _lost_early(connection: DuckDBPyConnection) -> ClaimTest:
    pairing, rules = find_pairing(connection, "forty-thieves", "planner"), Rules()
    examined = run_query(connection, "drawn_after", **pairing._asdict())
    bounds = (examined[f"{end}_drawn_after"].to_list() for end in ("least", "most"))
    return ClaimTest(
        "lost_early",
        "A lost game was usually lost some forty cards before it ended",
        pairing,
        "We counted the cards that planner drew after a game could no longer be won. The claim "
        "holds if the median is from 30 to 50.",
        "cards",
        SOME_FORTY_CARDS,
        Median(next(bounds), next(bounds), rules.cards - sum(rules.column_depths)),
        examined.filter(examined["least_drawn_after"] >= SOME_FORTY_CARDS[0])["seed"][
            :EXAMPLES
        ].to_list(),
        (pairing.strategy,),
        300,
        needs_postmortems=True,
    )
