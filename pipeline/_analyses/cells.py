"""The figures of a row as text, alike in the terminal and on the dashboard."""

from collections.abc import Callable, Mapping
from math import ceil, floor
from typing import Any

from pipeline._percent import percent, points

Row = Mapping[str, Any]
Cell = Callable[[Row], str]


def text_cell(name: str) -> Cell:
    return lambda row: "" if row[name] is None else str(row[name])


def number_cell(name: str, form: str = ",") -> Cell:
    return lambda row: "" if row[name] is None else format(row[name], form)


def rate_cell(name: str) -> Cell:
    return lambda row: "" if row[name] is None else percent(row[name])


def rates_cell(low: str = "low", high: str = "high") -> Cell:
    return lambda row: "" if row[low] is None else f"{percent(row[low])} to {percent(row[high])}"


def winnable_cell(row: Row) -> str:
    if not row["solved_deals"]:
        return ""
    share = share_range(row, "winnable_at_least", "winnable_at_most")
    return f"{share} of {row['solved_deals']:,} ({_winnable_interval(row)})"


def rate_and_winnable(row: Row) -> str:
    """A player's win rate, with the interval for the share of winnable deals if there is one."""
    winnable = f", winnable {_winnable_interval(row)}" if row["solved_deals"] else ""
    return percent(row["win_rate"]) + winnable


def _winnable_interval(row: Row) -> str:
    return share_range(row, "winnable_low", "winnable_high")


def share_range(row: Row, low_column: str, high_column: str) -> str:
    """In whole percents, rounded outwards."""
    if row[low_column] is None:
        return ""
    low, high = (round(100 * row[column], 6) for column in (low_column, high_column))
    return f"{low:.0f}%" if low == high else f"{floor(low)}% to {ceil(high)}%"


def base_winnable_cell(row: Row) -> str:
    return share_range(row, "base_winnable_at_least", "base_winnable_at_most")


def part_cell(name: str) -> Cell:
    return lambda row: percent(row[name] / row["losses"])


def seeds_cell(name: str = "seeds") -> Cell:
    return lambda row: " ".join(map(str, row[name][:3]))


def change_cell(row: Row) -> str:
    return "{} ({} to {})".format(*points(row["change"], row["change_low"], row["change_high"]))


def mean_cell(name: str, ends: str, sign: str = "") -> Cell:
    def cell(row: Row) -> str:
        high = row[f"{ends}_high"]
        return f"{row[name]:{sign}.1f}" + ("" if high is None else f" ±{high - row[name]:.1f}")

    return cell


def interaction_cell(row: Row) -> str:
    return "" if row["interaction"] is None else f"{100 * row['interaction']:+.1f}"


def settled_cell(row: Row) -> str:
    more = f", ~{row['more_deals']:,} more deals" if row["more_deals"] else ""
    return "yes" if row["settled"] else f"no{more}"


def player(row: Row) -> str:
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
