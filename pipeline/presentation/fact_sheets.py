"""A game's fact sheet in words, and the table of a search for rules."""

from collections.abc import Sequence
from math import floor, log10

from pipeline.presentation.cells import (
    TOO_FEW,
    Column,
    Row,
    as_winnability,
    is_too_wide,
    number_column,
    one_decimal,
    text_column,
    whole_percent,
)
from pipeline.presentation.findings import plain_meaning, winnable_headline
from pipeline.presentation.names import describe_changes
from sim.families import CAUSES
from sim.strategies.registry import FAIR_LEVELS

_TOO_FEW_YET = f"{TOO_FEW.capitalize()}."
#: The levels whose games may stand for the usual ones, from the most typical.
_TYPICAL = ("average", "strong", "casual", "beginner")


def _with_interval(rate: float | None, low: float, high: float) -> str:
    if rate is None or is_too_wide(low, high):
        return TOO_FEW
    return "{} ({} to {})".format(*map(one_decimal, (rate, low, high)))


def win_rate_text(row: Row) -> str:
    return _with_interval(row["win_rate"], row["low"], row["high"])


def games_won(row: Row) -> str:
    """How many of its games a level wins, in round figures.

    >>> [games_won({"win_rate": rate, "high": 0.0038}) for rate in (0.134, 0.0021, 0)]
    ['13% of games', 'about 1 game in 500', 'fewer than 1 game in 200']
    """
    if row["win_rate"] >= 0.01:
        return f"{whole_percent(row['win_rate'])} of games"
    if row["win_rate"]:
        return f"about 1 game in {float(format(1 / row['win_rate'], '.1g')):,.0f}"
    unit = 10 ** floor(log10(1 / row["high"]))  # rounded down, so as to claim no more than is known
    return f"fewer than 1 game in {floor(1 / row['high'] / unit) * unit:,}"


def facts(sheet: Sequence[Row]) -> dict[str, str]:
    """By heading, the sentences about the rows of `describe`."""
    levels = {row["level"]: row for row in sheet}
    typical = [levels[level] for level in _TYPICAL]
    return {
        "Difficulty": _difficulty(levels["average"]),
        "Winnable deals": _winnable(levels["perfect"]),
        "Skill": _skill(levels["beginner"], levels["strong"]),
        "Length": _length(next((row for row in typical if row["win_moves"]), None)),
        "Commonest dead end": _dead_end(next((row for row in typical if row["dead_end"]), None)),
    }


def fair_levels(sheet: Sequence[Row]) -> list[Row]:
    return [row for row in sheet if row["level"] in FAIR_LEVELS]


def _difficulty(average: Row) -> str:
    if is_too_wide(average["low"], average["high"]):
        return _TOO_FEW_YET
    return f"{average['difficulty'].capitalize()}. An average player wins {games_won(average)}."


def _winnable(perfect: Row) -> str:
    if not perfect["games"]:
        return _TOO_FEW_YET
    headline = winnable_headline(as_winnability(perfect))
    return f"{headline.figure} {headline.sentence}"


def _skill(beginner: Row, strong: Row) -> str:
    if any(is_too_wide(row["low"], row["high"]) for row in (beginner, strong)):
        return _TOO_FEW_YET
    gain = max(round(100 * (strong["win_rate"] - beginner["win_rate"])), 0)
    more = {0: "about as often as", 1: "1 more game in 100 than"}
    return (
        f"Skill matters {strong['skill']}. A strong player wins "
        f"{more.get(gain, f'{gain} more games in 100 than')} a beginner."
    )


def _length(level: Row | None) -> str:
    if level is None:
        return "Too few games have been won to say."
    return f"A win usually takes about {level['win_moves']:,} moves, draws included."


def _dead_end(level: Row | None) -> str:
    if level is None:
        return "No game has been lost yet."
    cause = CAUSES[level["dead_end"]]
    share = whole_percent(level["dead_end_share"])
    return f"{cause.title}, in {share} of losses. {plain_meaning(level['dead_end'])}"


def design_columns(base: str) -> dict[str, Column]:
    """For the rows of `design`."""

    def winnable(row: Row) -> str:
        shares = row["winnable"], row["winnable_low"], row["winnable_high"]
        return _with_interval(*shares) if row["solved_deals"] else ""

    return {
        "rules": text_column("rules"),
        "win rate": Column(win_rate_text, "win_rate"),
        "winnable": Column(winnable, "winnable"),
        "moves in a win": number_column("win_moves"),
        "fit": text_column("fit"),
        "what changes": Column(lambda row: describe_changes(base, row["rules"]) or "Nothing."),
    }


DESIGN_NOTE = (
    "These figures are from fresh deals, which played no part in the search. The brackets hold 95% "
    'intervals. A fit is "sure" if whole intervals meet the goal, and "likely" if only the '
    "estimates do."
)
