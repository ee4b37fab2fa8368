"""Verdicts on the usual advice and sayings."""

from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.advice.claim_tests import ClaimTest, all_claim_tests
from pipeline._analyses.advice.settling import how_to_settle
from pipeline._statistics import Interval, critical_z, more_needed

_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(("topic", "claim", "rules", "strategy", "test", "verdict", "unit"), pl.String),
    "count": pl.Int64,
    **dict.fromkeys(("effect", "effect_at_most", "low", "high"), pl.Float64),
    "more_needed": pl.Int64,
    "seeds": pl.List(pl.Int64),
    "command": pl.String,
    "obstacle": pl.String,
    "compared": pl.List(pl.String),
}


def claims(connection: DuckDBPyConnection) -> pl.DataFrame:
    """One row for each `claim` and `test`: `supported`, `contradicted` or `not settled`.

    `strategy` is the player that was tested. `compared` lists the one or two strategies whose
    games were used. Of two, the claim says that the first wins more.

    The `effect`, in its `unit`, is over `count` deals or games. Where the solver left some
    undecided, it may be anything up to `effect_at_most`. The intervals from `low` to `high` are
    widened so that all hold at once 95% of the time. A claim that is not settled has a
    `command` that is likely to settle it, or else the `obstacle` that keeps any from doing so.
    Where its effect shows how many more deals it takes, that is `more_needed`.
    """
    tests = list(all_claim_tests(connection))
    z = critical_z(len(tests))
    rows = []
    for test in tests:
        row = test._asdict() | test.pairing._asdict() | _judged(test, z)
        row["compared"] = list(test.strategies)
        if row["verdict"] == "not settled":
            row |= how_to_settle(connection, test, row.get("more_needed"))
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
    if row["verdict"] == "not settled" and verdict(effect, test.target) != "not settled":
        # The interval narrows with the root of the count, until it clears the nearest limit.
        gap = min(abs(end - limit) for end in effect for limit in test.target)
        slack = max(effect[0] - interval[0], interval[1] - effect[1])
        variance = evidence.count * (slack / z) ** 2
        needed = more_needed(pl.lit(gap), pl.lit(variance), pl.lit(evidence.count), z)
        row["more_needed"] = pl.select(needed).item()
    return row
