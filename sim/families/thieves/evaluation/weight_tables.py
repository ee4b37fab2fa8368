"""Tables of weights for the score. `score.Weights` says what each weight counts."""

import tomllib
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from sim.rules import Rules

#: By name, a weight with a full stock and with an empty one.
WeightTable = dict[str, list[int]]

ONE = 256  # fractions are in 256ths, so that every machine gets the same scores
MAX_WEIGHT = 10_000  # which keeps any score within 30 bits


def is_fraction_weight(weight: str) -> bool:
    return weight.startswith("need_")


def weight_limits(weight: str) -> tuple[int, int]:
    return (0, ONE) if is_fraction_weight(weight) else (-MAX_WEIGHT, MAX_WEIGHT)


def game_kind(rules: Rules) -> str:
    """The kind of game: `cycling`, `open` or `dealt`. Each kind has its own weights."""
    if rules.redeals == "unlimited":
        return "cycling"
    return "open" if sum(rules.column_depths) <= rules.columns else "dealt"


def fair_weights(kind: str) -> WeightTable:
    """The shipped weights of `planner` and `expert` for a kind of game."""
    return _shipped(f"fair/{kind}")["weights"]


def solver_weights(kind: str) -> WeightTable:
    """The shipped weights of the solver's beam search for a kind of game."""
    return _shipped(f"solver/{kind}")


def shaken_weights(weight_table: WeightTable, number: int) -> WeightTable:
    """The weights, each changed by up to 30%. The same `number` always gives the same changes."""

    def shaken(key: str, weight: int) -> int:
        percent = 70 + zlib.crc32(f"{number} {key}".encode()) % 61
        return weight if is_fraction_weight(key) else weight * percent // 100

    return {key: [shaken(key, weight) for weight in pair] for key, pair in weight_table.items()}


@cache
def _shipped(name: str) -> dict[str, Any]:
    path = Path(__file__).with_name("weights") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def weight_matters(weight: str, rules: Rules) -> bool:
    """Whether a fair player's weight can change a game under these rules."""
    if weight == "face_down":
        return any(rules.column_face_down)
    if "cell" in weight:
        return rules.cells > 0
    if weight == "to_be_redealt":
        return rules.redeals != 0
    ordered = weight.startswith("waste") or weight == "fits_near_top"
    return not (ordered and rules.redeals == "unlimited")
