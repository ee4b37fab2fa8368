"""Numbers as text, and the kinds of column that a table can have. All front ends share them."""

import re
from collections.abc import Callable, Mapping, Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple

from rich.filesize import decimal

from pipeline.wording import duration, player_name
from sim.families import CAUSES

Row = Mapping[str, Any]

TOO_FEW, NOT_KNOWN = "too few games yet", "not known"
#: A share says nothing if its interval is wider than the first, and is rough beyond the second.
_TOO_WIDE, _ROUGH = 0.5, 0.1


def is_too_wide(low: float, high: float) -> bool:
    return high - low > _TOO_WIDE


def is_rough(low: float, high: float) -> bool:
    return high - low > _ROUGH


def percent(rate: float) -> str:
    """A rate to three significant digits, and never rounded to 0% or 100%.

    >>> percent(0.00144), percent(0.25221), percent(0.99996), percent(0)
    ('0.144%', '25.2%', '99.996%', '0%')
    """
    if rate in (0, 1):
        return f"{rate:.0%}"
    short_of_all = float(f"{100 * (1 - rate):.6g}")  # without the subtraction's rounding error
    decimals = max(2 - floor(log10(100 * rate)), -floor(log10(short_of_all)))
    return f"{rate:.{decimals}%}"


def whole_percent(rate: float) -> str:
    """A rate to the nearest percent, unless that would pass for "never" or "always".

    >>> whole_percent(0.666), whole_percent(0.999), whole_percent(0.004), whole_percent(1)
    ('67%', '99.9%', '0.400%', '100%')
    """
    return f"{rate:.0%}" if 0.01 <= rate <= 0.99 else percent(rate)


def percents(rates: Sequence[float]) -> list[str]:
    """Rates that stand together, with one precision, and never rounded to 0% or 100%.

    >>> percents([0.0002, 0.13, 0.88]), percents([0.0006, 0.013])
    (['<0.1%', '13.0%', '88.0%'], ['0.06%', '1.30%'])
    """
    decimals = 2 if 0 < max(rates, default=0) < 0.02 else 1
    least = 10 ** -(decimals + 2)

    def text(rate: float) -> str:
        if 0 < rate < least / 2:
            return f"<{least:.{decimals}%}"
        return f">{1 - least:.{decimals}%}" if 1 - least / 2 <= rate < 1 else f"{rate:.{decimals}%}"

    return list(map(text, rates))


def one_decimal(rate: float) -> str:
    """For a cell that is written without regard to the others."""
    return percents([rate, 1])[0]


def points(*differences: float) -> list[str]:
    """Differences of rates in percentage points, with enough decimals to tell the last two apart.

    >>> points(0.0312, 0.021, 0.0409), points(0, -0.0004, 0.0004)
    (['+3.1', '+2.1', '+4.1'], ['+0.000', '-0.040', '+0.040'])
    """
    width = 100 * abs(differences[-1] - differences[-2])
    decimals = min(max(1 - floor(log10(width)), 1), 6) if width else 1
    return [f"{100 * difference:+.{decimals}f}" for difference in differences]


def change(difference: float, low: float, high: float) -> str:
    return "{} points ({} to {})".format(*points(difference, low, high))


def share_of(part: int, whole: int) -> str:
    """A share with no more digits than the counts can support.

    >>> share_of(2, 100), share_of(1, 30_000), share_of(181, 1000), share_of(99, 100)
    ('2%', '1 in 30,000', '18.1%', '99%')
    """
    if 0 < part < 10 and whole >= 10_000:
        return f"{part} in {whole:,}"
    return (whole_percent if whole <= 100 else percent)(part / whole)


def rate_of(rate: float, whole: int) -> str:
    """Like `share_of`, from a rate."""
    return share_of(round(rate * whole), whole)


class Column(NamedTuple):
    text: Callable[[Row], str]
    #: The field or the function that gives the figure shown, where the text would sort wrongly.
    figure: str | Callable[[Row], Any] | None = None
    #: For a column of rates or their intervals, those of a row. It may have none.
    rates: Callable[[Row], Sequence[float]] | None = None

    def texts(self, rows: Sequence[Row]) -> list[str]:
        """Its cells, in which all of its rates have one precision."""
        rates = [self.rates(row) if self.rates else () for row in rows]
        written = iter(percents([rate for some in rates for rate in some]))
        cells = (" to ".join(dict.fromkeys(next(written) for _ in some)) for some in rates)
        return [cell or self.text(row) for cell, row in zip(cells, rows, strict=True)]

    def sort_key(self, row: Row) -> Any:
        """None for a cell that shows no figure."""
        if (text := self.text(row)) in ("", TOO_FEW, NOT_KNOWN):
            return None
        if self.figure is None:
            return text
        return row[self.figure] if isinstance(self.figure, str) else self.figure(row)


def _optional(name: str, show: Callable[[Any], str]) -> Column:
    return Column(lambda row: "" if row.get(name) is None else show(row[name]), name)


def text_column(name: str) -> Column:
    return _optional(name, str)


def number_column(name: str, form: str = ",") -> Column:
    return _optional(name, lambda value: format(value, form))


def rate_column(name: str) -> Column:
    column = _optional(name, percent)
    return column._replace(rates=lambda row: [row[name]] if column.text(row) else [])


def duration_column(name: str) -> Column:
    return _optional(name, duration)


def size_column(name: str) -> Column:
    return _optional(name, decimal)


def lookup_column(name: str, texts: Mapping[Any, str]) -> Column:
    return _optional(name, texts.__getitem__)


def range_column(low: str = "low", high: str = "high") -> Column:
    def ends(row: Row) -> list[float]:
        is_shown = row[low] is not None and not is_too_wide(row[low], row[high])
        return [row[low], row[high]] if is_shown else []

    def text(row: Row) -> str:
        written = " to ".join(dict.fromkeys(map(percent, ends(row))))  # once, if both are the same
        return "" if row[low] is None else written or TOO_FEW

    return Column(text, low, ends)


def share_column(part: str, whole: str) -> Column:
    def share(row: Row) -> float:
        return row[part] / row[whole]

    return Column(lambda row: share_of(row[part], row[whole]), share, lambda row: [share(row)])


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


def bounded_share(least: float | None, most: float) -> str:
    """A share of deals, some of which may be unknown.

    >>> bounded_share(0.667, 0.671), bounded_share(0.4, 0.98), bounded_share(0, 1)
    ('67%', 'at least 40%', 'not known')
    """
    if least is None:
        return ""
    if most - least <= 0.01:
        return whole_percent(least)
    if not is_rough(least, most):
        return whole_percents(least, most)
    return f"at least {whole_percent(least)}" if least else NOT_KNOWN


def bounded_column(least: str = "at_least", most: str = "at_most") -> Column:
    return Column(lambda row: bounded_share(row[least], row[most]), least)


def as_winnability(perfect: Row) -> Row:
    """A fact sheet's row for the level `perfect`, with the columns of `winnability` added."""
    deals, won, unknown = perfect["games"], perfect["wins"], perfect["unknown"]
    counts = {"deals": deals, "winnable": won, "unwinnable": deals - won - unknown}
    shares = {"at_least": won / deals, "at_most": (won + unknown) / deals} if deals else {}
    return {**perfect, **counts, **shares}


def winnable_share(row: Row, prefix: str = "") -> str:
    """From the columns `at_least`, `at_most`, `low` and `high`.

    A sample that went all one way does not show that every deal would.

    >>> winnable_share({"at_least": 0, "at_most": 0, "low": 0, "high": 0.324})
    'under 33%'
    >>> winnable_share({"at_least": 0, "at_most": 0.01, "low": 0, "high": 0.054})
    'under 6%'
    """
    least, most, low, high = (row[prefix + end] for end in ("at_least", "at_most", "low", "high"))
    if is_too_wide(low, high - (most - least)):
        return TOO_FEW
    if least == 0 and most <= 0.01:
        return f"under {ceil(100 * high)}%"
    return f"over {floor(100 * low)}%" if least == 1 else bounded_share(least, most)


def percent_column(text: Callable[[Row], str]) -> Column:
    """For texts such as "over 88% of 30", which are sorted by their first percentage."""
    return Column(text, lambda row: float(re.findall(r"([\d.]+)%", text(row))[0]))


def winnable_text(row: Row) -> str:
    """The share with the size of its sample, unless there is no figure to give.

    >>> ends = {"at_least": 0, "at_most": 0.2, "low": 0, "high": 0.4}
    >>> winnable_text({"solved_deals": 20} | {f"winnable_{end}": x for end, x in ends.items()})
    'not known'
    """
    if not row["solved_deals"]:
        return ""
    share = winnable_share(row, "winnable_")
    return share if share in (TOO_FEW, NOT_KNOWN) else f"{share} of {row['solved_deals']:,}"


def change_text(row: Row) -> str:
    if is_too_wide(row["change_low"], row["change_high"]):
        return TOO_FEW
    return "{} ({} to {})".format(*points(row["change"], row["change_low"], row["change_high"]))


def settled_text(row: Row) -> str:
    more = f", ~{row['more_deals']:,} more deals" if row["more_deals"] else ""
    return "yes" if row["settled"] else f"no{more}"


def player_text(row: Row) -> str:
    return player_name(row["strategy"]) + (" (sees hidden cards)" if row["peeks"] else "")


def claim_effect(row: Row) -> str:
    """A claim's effect, with its interval."""
    if not row["count"]:
        return "no games"
    if row["verdict"] == "no effect":
        return "no move changed"
    if row["verdict"] == "not settled" and _says_nothing(row):
        return TOO_FEW
    values = [row[name] for name in ("effect", "effect_at_most", "low", "high")]
    if row["unit"] == "difference":
        texts, unit = points(*values), " points"
    elif row["unit"] == "share":
        texts, unit = list(map(percent, values)), ""
    else:
        texts, unit = [f"{value:g}" for value in values], " cards"
    seen = texts[0] if values[0] == values[1] else f"{texts[0]} to {texts[1]}"
    return f"{seen}{unit} ({texts[2]} to {texts[3]})"


def _says_nothing(claim: Row) -> bool:
    scale = 64 if claim["unit"] == "cards" else 1  # the stock of Forty Thieves
    return is_too_wide(claim["low"] / scale, claim["high"] / scale)


def claim_finding(row: Row) -> str:
    """A claim's effect. A small one is also given as 1 deal in so many."""
    if not row["count"] or row["unit"] != "difference":
        return claim_effect(row)
    size = abs(row["effect"])
    seldom = f", or about 1 deal in {float(f'{1 / size:.1g}'):,.0f}" if 0 < size < 0.005 else ""
    return f"{claim_effect(row)}{seldom}"


def claim_summary(rows: Sequence[Row]) -> str:
    """For which kinds of player a claim holds, from its rows for one game."""

    def players(*verdicts: str) -> str:
        found = [row["player"] for row in rows if row["verdict"] in verdicts]
        return " and ".join(filter(None, [", ".join(found[:-1]), *found[-1:]]))

    holds, fails = players("supported"), players("contradicted", "no effect", "too small to matter")
    if holds:
        return f"It holds for {holds}" + f", but not for {fails}" * bool(fails) + "."
    return f"It does not hold for {fails}." if fails else ""


# Columns that many analyses have, by heading.
GAMES = {"games": number_column("games")}
LOSSES = {"losses": number_column("losses")}
INTERVAL = {"95% interval": range_column()}
RATE = {"win rate": rate_column("win_rate")} | INTERVAL
SHARE = {"share": rate_column("share")} | INTERVAL
CAUSE = {"cause": lookup_column("cause", {k: c.title.lower() for k, c in CAUSES.items()})}
CAUSE_MEANING = {"meaning": lookup_column("cause", {k: c.meaning for k, c in CAUSES.items()})}
