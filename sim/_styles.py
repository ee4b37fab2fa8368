"""Styles of play: the weights of a score. `sim._search.terms` says what each one counts."""

from functools import cache
from pathlib import Path

from sim._rules import Rules
from sim._text_files import read_toml

#: By name, a weight with a full stock and with an empty one.
Style = dict[str, list[int]]

ONE = 256  # fractions are in 256ths, so that every machine gets the same scores
MAX_WEIGHT = 10_000  # which keeps any score within 30 bits


def is_fraction(weight: str) -> bool:
    return weight.startswith("need_")


def limits(weight: str) -> tuple[int, int]:
    return (0, ONE) if is_fraction(weight) else (-MAX_WEIGHT, MAX_WEIGHT)


def kind_of(rules: Rules) -> str:
    """The kind of game, of which each has weights of its own."""
    if rules.redeals == "unlimited":
        return "cycling"
    return "open" if sum(rules.column_depths) <= rules.columns else "dealt"


@cache
def fair_style(kind: str) -> Style:
    """The shipped weights of `planner` and `expert`."""
    return read_toml(Path(__file__).with_name("_players") / "weights" / f"{kind}.toml")["weights"]


def matters(weight: str, rules: Rules) -> bool:
    """Whether a fair player's weight can change a game under these rules."""
    if weight == "face_down":
        return any(rules.column_face_down)
    if weight == "to_be_redealt":
        return rules.redeals != 0
    ordered = weight.startswith("waste") or weight == "fits_near_top"
    return not (ordered and rules.redeals == "unlimited")
