"""The kinds of column that an analysis's table can have."""

from collections.abc import Callable, Mapping
from math import ceil, floor
from typing import Any, NamedTuple

from rich.filesize import decimal

from pipeline._presentation.numbers import percent, points, share_of, whole_percent
from pipeline._tasks import duration
from sim._codes import CAUSES

Row = Mapping[str, Any]


class Column(NamedTuple):
    text: Callable[[Row], str]
    sorted_by: str | None = None  # the field to sort by, where the text would sort wrongly


def _optional(name: str, show: Callable[[Any], str]) -> Column:
    return Column(lambda row: "" if row.get(name) is None else show(row[name]), name)


def text_column(name: str) -> Column:
    return _optional(name, str)


def number_column(name: str, form: str = ",") -> Column:
    return _optional(name, lambda value: format(value, form))


def rate_column(name: str) -> Column:
    return _optional(name, percent)


def duration_column(name: str) -> Column:
    return _optional(name, duration)


def size_column(name: str) -> Column:
    return _optional(name, decimal)


def lookup_column(name: str, texts: Mapping[Any, str]) -> Column:
    return _optional(name, texts.__getitem__)


def range_column(low: str = "low", high: str = "high") -> Column:
    def text(row: Row) -> str:
        ends = [] if row[low] is None else [percent(row[low]), percent(row[high])]
        return " to ".join(dict.fromkeys(ends))  # once, if both are the same

    return Column(text, low)


def share_column(part: str, whole: str) -> Column:
    return Column(lambda row: share_of(row[part], row[whole]))


def seeds_column(name: str = "seeds", between: str = " ") -> Column:
    """Empty where a row has ids in place of seeds, or the other way round."""
    return Column(lambda row: between.join(map(str, row.get(name, [])[:3])))


def mean_column(name: str, ends: str, sign: str = "") -> Column:
    """A mean, with the half-width of the interval whose upper end is `<ends>_high`."""

    def text(row: Row) -> str:
        high = row[f"{ends}_high"]
        return f"{row[name]:{sign}z.1f}" + ("" if high is None else f" ±{high - row[name]:.1f}")

    return Column(text, name)


def whole_percents(low: float | None, high: float) -> str:
    """A range of shares, rounded outwards.

    >>> whole_percents(0.667, 0.671), whole_percents(0.999, 0.999)
    ('66% to 68%', '99.9%')
    """
    if low is None:
        return ""
    low, high = round(100 * low, 6), round(100 * high, 6)
    return whole_percent(low / 100) if low == high else f"{floor(low)}% to {ceil(high)}%"


def winnable_text(row: Row) -> str:
    if not row["solved_deals"]:
        return ""
    share = whole_percents(row["winnable_at_least"], row["winnable_at_most"])
    interval = whole_percents(row["winnable_low"], row["winnable_high"])
    return f"{share} of {row['solved_deals']:,} ({interval})"


def change_text(row: Row) -> str:
    return "{} ({} to {})".format(*points(row["change"], row["change_low"], row["change_high"]))


def settled_text(row: Row) -> str:
    more = f", ~{row['more_deals']:,} more deals" if row["more_deals"] else ""
    return "yes" if row["settled"] else f"no{more}"


def player_text(row: Row) -> str:
    return row["strategy"] + (" (sees hidden cards)" if row["peeks"] else "")


def claim_effect(row: Row) -> str:
    """A claim's effect, with its interval."""
    if not row["count"]:
        return "no games"
    values = [row[name] for name in ("effect", "effect_at_most", "low", "high")]
    if row["unit"] == "difference":
        texts, unit = points(*values), " points"
    elif row["unit"] == "share":
        texts, unit = list(map(percent, values)), ""
    else:
        texts, unit = [f"{value:g}" for value in values], " cards"
    seen = texts[0] if values[0] == values[1] else f"{texts[0]} to {texts[1]}"
    return f"{seen}{unit} ({texts[2]} to {texts[3]})"


def claim_finding(row: Row) -> str:
    """A claim's effect. A small one is also given as 1 deal in so many."""
    if not row["count"] or row["unit"] != "difference":
        return claim_effect(row)
    size = abs(row["effect"])
    seldom = f", or about 1 deal in {float(f'{1 / size:.1g}'):,.0f}" if 0 < size < 0.005 else ""
    return f"{claim_effect(row)}{seldom}"


# Columns that many analyses have, by heading.
GAMES = {"games": number_column("games")}
LOSSES = {"losses": number_column("losses")}
INTERVAL = {"95% interval": range_column()}
RATE = {"win rate": rate_column("win_rate")} | INTERVAL
SHARE = {"share": rate_column("share")} | INTERVAL
CAUSE = {"key card": lookup_column("cause", {k: c.title.lower() for k, c in CAUSES.items()})}
