"""The claims, each with its test. docs/analyses.md gives the reasons for them."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from pipeline._analyses.paired import paired_counts
from pipeline._analyses.pairings import MAIN_GAMES, Pairing, stored_pairings
from pipeline._analyses.queries import EXAMPLES, run_query
from pipeline._analyses.rates.win_rates import win_rates
from pipeline._statistics import Difference, Evidence, Interval, Median, Share
from sim import Rules
from sim._strategies import BUILT_INS

_POSITIVE = (0, inf)
_ABOUT_HALF = (0.4, 0.6)
_MOST = (0.5, inf)
SOME_FORTY_CARDS = (30, 50)
_A_GREAT_DEAL = (0.1, inf)
_LADDER = ("greedy", "tips", "planner+effort=1", "planner", "expert")


class ClaimTest(NamedTuple):
    topic: str
    claim: str
    pairing: Pairing  # whose games it is about
    test: str
    unit: str  # of the effect: a `difference` of rates, a `share`, or `cards`
    target: Interval  # the claim holds if the true effect lies inside
    evidence: Evidence
    seeds: list[int]
    strategies: Sequence[str]  # whose games it needs
    first_deals: int  # how many to ask for when there are none
    solver: str | None = None  # `verdicts` or `postmortems`, if it needs those too


def all_claim_tests(connection: DuckDBPyConnection) -> Iterator[ClaimTest]:
    for rules in MAIN_GAMES:
        yield from _tips(connection, rules)
    yield from _robie_half(connection)
    yield _skill(connection)
    yield _lost_early(connection)
    for rules in MAIN_GAMES:
        yield _tapping(connection, rules)
    for rules in MAIN_GAMES:
        yield _knowing(connection, rules)


def _tips(connection: DuckDBPyConnection, rules: str) -> Iterator[ClaimTest]:
    tips, heeding = BUILT_INS["tips"].parameters, Pairing(rules, "tips")
    ignoring = [Pairing(rules, f"tips+{name}=false") for name in tips]
    rows = paired_counts(connection, ignoring, heeding).iter_rows(named=True)
    for (name, tip), row in zip(tips.items(), rows, strict=True):
        yield ClaimTest(
            name,
            f"It pays to {tip.meaning}".replace("to don't", "not to"),
            heeding,
            "We played the same deals with and without this tip, and compared the wins of tips.",
            "difference",
            _POSITIVE,
            Difference(row["deals"], row["second_only"], row["first_only"]),
            row["second_seeds"],
            ("tips", row["strategy"]),
            200_000,
        )


def _robie_half(connection: DuckDBPyConnection) -> Iterator[ClaimTest]:
    rates = {row["strategy"]: row for row in win_rates(connection, "robie").iter_rows(named=True)}
    for strategy in _LADDER:
        row = rates.get(strategy, {"games": 0, "wins": 0, "won_seeds": []})
        yield ClaimTest(
            "robie_half",
            "Robie is won about half the time",
            Pairing("robie", strategy),
            "The claim holds for a player that wins from 40% to 60% of the deals.",
            "share",
            _ABOUT_HALF,
            Share(row["games"], row["wins"], row["wins"]),
            row["won_seeds"],
            (strategy,),
            200 if strategy == "expert" else 2000,
        )


def _skill(connection: DuckDBPyConnection) -> ClaimTest:
    strong, weak = Pairing("robie", "planner"), Pairing("robie", "greedy")
    [row] = paired_counts(connection, [strong], weak).to_dicts()
    return ClaimTest(
        "robie_skill",
        "Skill counts for more than luck in Robie",
        strong,
        "The claim holds if planner wins and greedy loses on more than half of the deals.",
        "share",
        _MOST,
        Share(row["deals"], row["first_only"], row["first_only"]),
        row["first_seeds"],
        ("planner", "greedy"),
        2000,
    )


def _lost_early(connection: DuckDBPyConnection) -> ClaimTest:
    pairing, rules = Pairing("forty-thieves", "planner"), Rules()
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
        "postmortems",
    )


def _tapping(connection: DuckDBPyConnection, rules: str) -> ClaimTest:
    tapping = Pairing(rules, "tap")
    [row] = paired_counts(connection, [Pairing(rules, "tips")], tapping).to_dicts()
    return ClaimTest(
        "tapping",
        "Tapping cards costs wins against choosing their places",
        tapping,
        "We played the same deals with tap and with tips, which chooses where cards go. The claim "
        "holds if tips wins more.",
        "difference",
        _POSITIVE,
        Difference(row["deals"], row["first_only"], row["second_only"]),
        row["first_seeds"],
        ("tips", "tap"),
        20_000,
    )


def _knowing(connection: DuckDBPyConnection, rules: str) -> ClaimTest:
    pairing = Pairing(
        rules, "expert" if stored_pairings(connection, rules, "expert") else "planner"
    )
    [row] = run_query(connection, "knowing", examples=EXAMPLES, **pairing._asdict()).to_dicts()
    return ClaimTest(
        "knowing",
        "Knowing the stock, as endless undo allows, is worth a great deal",
        pairing,
        "The claim holds if our best fair player loses more than 10% of all deals although they "
        "can be won with every card known.",
        "share",
        _A_GREAT_DEAL,
        Share(row["deals"], row["surely"], row["possibly"]),
        row["seeds"],
        (pairing.strategy,),
        300,
        "verdicts",
    )
