"""A comparison of two players in words."""

from collections.abc import Mapping
from typing import Any


def verdict_in_words(row: Mapping[str, Any], first: str, second: str) -> str:
    if row["settled"]:
        return f"Settled: {first if row['difference'] > 0 else second} wins more often."
    if row["more_deals"]:
        return f"Not settled: a gap of this size needs about {row['more_deals']:,} more deals."
    return "Not settled: neither side has won more often."
