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
_SOME_FORTY = (30, 50)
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
    command: Sequence[str]  # that supplies games for it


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


def _run(rules: str, *strategies: str, deals: str) -> list[str]:
    flags = (word for strategy in strategies for word in ("--strategy", strategy))
    return ["run", "--rules", rules, *flags, "--deals", deals]


def _tips(connection: DuckDBPyConnection, rules: str) -> Iterator[ClaimTest]:
    tips, heeding = BUILT_INS["tips"].parameters, Pairing(rules, "tips")
    ignoring = [Pairing(rules, f"tips+{name}=false") for name in tips]
    rows = paired_counts(connection, ignoring, heeding).iter_rows(named=True)
    for (name, tip), row in zip(tips.items(), rows, strict=True):
        yield ClaimTest(
            name,
            f"It pays to {tip.meaning}".replace("to don't", "not to"),
            heeding,
            f"The win rate of tips, less that of {row['strategy']}, is above 0.",
            "difference",
            _POSITIVE,
            Difference(row["deals"], row["second_only"], row["first_only"]),
            row["second_seeds"],
            _run(rules, "tips", row["strategy"], deals="200k"),
        )


def _robie_half(connection: DuckDBPyConnection) -> Iterator[ClaimTest]:
    rates = {row["strategy"]: row for row in win_rates(connection, "robie").iter_rows(named=True)}
    for strategy in _LADDER:
        row = rates.get(strategy, {"games": 0, "wins": 0, "won_seeds": []})
        yield ClaimTest(
            "robie_half",
            "Robie is won about half the time",
            Pairing("robie", strategy),
            f"The win rate of {strategy} is from 40% to 60%.",
            "share",
            _ABOUT_HALF,
            Share(row["games"], row["wins"], row["wins"]),
            row["won_seeds"],
            _run("robie", strategy, deals="100" if strategy == "expert" else "2k"),
        )


def _skill(connection: DuckDBPyConnection) -> ClaimTest:
    strong, weak = Pairing("robie", "planner"), Pairing("robie", "greedy")
    [row] = paired_counts(connection, [strong], weak).to_dicts()
    return ClaimTest(
        "robie_skill",
        "Skill counts for more than luck in Robie",
        strong,
        "On over half of deals the player decides the result: planner wins and greedy loses.",
        "share",
        _MOST,
        Share(row["deals"], row["first_only"], row["first_only"]),
        row["first_seeds"],
        _run("robie", "planner", "greedy", deals="2k"),
    )


def _lost_early(connection: DuckDBPyConnection) -> ClaimTest:
    pairing, rules = Pairing("forty-thieves", "planner"), Rules()
    examined = run_query(connection, "drawn_after", **pairing._asdict())
    bounds = (examined[f"{end}_drawn_after"].to_list() for end in ("least", "most"))
    return ClaimTest(
        "lost_early",
        "A lost game was usually lost some forty cards before it ended",
        pairing,
        "The median lost game of planner drew 30 to 50 more cards once it could not be won.",
        "cards",
        _SOME_FORTY,
        Median(next(bounds), next(bounds), rules.cards - sum(rules.column_depths)),
        examined.filter(examined["least_drawn_after"] >= _SOME_FORTY[0])["seed"][
            :EXAMPLES
        ].to_list(),
        ["postmortem", "--rules", pairing.rules, "--strategy", pairing.strategy, "--games", "200"],
    )


def _tapping(connection: DuckDBPyConnection, rules: str) -> ClaimTest:
    tapping = Pairing(rules, "tap")
    [row] = paired_counts(connection, [Pairing(rules, "tips")], tapping).to_dicts()
    return ClaimTest(
        "tapping",
        "Tapping cards costs wins against choosing their places",
        tapping,
        "The win rate of tips, which chooses without searching, less that of tap, is above 0.",
        "difference",
        _POSITIVE,
        Difference(row["deals"], row["first_only"], row["second_only"]),
        row["first_seeds"],
        _run(rules, "tips", "tap", deals="20k"),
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
        f"Over 10% of deals can be won with every card known, yet are lost by {pairing.strategy}.",
        "share",
        _A_GREAT_DEAL,
        Share(row["deals"], row["surely"], row["possibly"]),
        row["seeds"],
        _run(rules, pairing.strategy, "solver", deals="200"),
    )
