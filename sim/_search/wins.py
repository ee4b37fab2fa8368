"""Setting up a hunt for a win, and reading its line."""

import tomllib
import zlib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from sim._codes import MAX_CARDS, STOCK, WASTE
from sim._engine.record import Array
from sim._position import Position
from sim._search.hunt import hunt, new_grounds
from sim._search.score import Weights

#: By name, a weight with a full stock and with an empty one.
Style = dict[str, list[int]]

#: The widest layer, at about 1 kB a position, and the longest trail, at 8 bytes.
MAX_WIDTH = 150_000
_MAX_TRAIL = 20_000_000
_MOST_PASSES = 4
_LEAST_LAST_WIDTH = 400


class Hunt(NamedTuple):
    steps: list[int]  # to the position with most cards home
    positions: int
    most_home: int


@cache
def load_style(name: str) -> Style:
    return tomllib.loads(files("sim._search").joinpath(f"weights/{name}.toml").read_text("utf-8"))


def style_for(position: Position, attempt: int) -> Style:
    """The weights tuned for games of this kind; after the first attempt, shaken a little."""
    rules = position.rules
    name = "open" if sum(rules.column_depths) <= rules.columns else "dealt"
    style = load_style("cycling" if rules.redeals == "unlimited" else name)
    if attempt == 0:
        return style

    def shaken(key: str, weight: int) -> int:
        percent = 70 + zlib.crc32(f"{attempt} {key}".encode()) % 61
        return weight if key.startswith("need_") else weight * percent // 100

    return {key: [shaken(key, weight) for weight in pair] for key, pair in style.items()}


def goes_round(position: Position) -> bool:
    return position.rules.redeals == "unlimited" and position.rules.spaces != "refill"


def layers_of(position: Position) -> int:
    rules, board = position.rules, position._board
    stock, waste = int(board.height[STOCK]), int(board.height[WASTE])
    if goes_round(position):
        return 1 + stock + waste
    redeals = (
        rules.redeals - int(board.redeals_used) if isinstance(rules.redeals, int) else _MOST_PASSES
    )
    turns_a_pass = -(-(stock + waste) // rules.draw) + 1
    return 1 + -(-stock // rules.draw) + min(redeals, _MOST_PASSES - 1) * turns_a_pass


def hunt_win(position: Position, style: Style, width: int, budget: int) -> Hunt:
    layers = layers_of(position)
    width = min(width, MAX_WIDTH, _MAX_TRAIL // layers)
    last_width = min(max(4 * width, _LEAST_LAST_WIDTH), 3 * MAX_WIDTH)
    grounds = new_grounds(width, last_width, layers)
    grounds.plan.goes_round = goes_round(position)
    grounds.plan.budget = budget
    node = hunt(position._board, position._hidden, _schedule(position, style), grounds)
    steps = []
    while node:
        node, step = grounds.trail[node].tolist()
        steps.append(step)
    return Hunt(steps[::-1], int(grounds.plan.positions), int(grounds.plan.most_home))


def _schedule(position: Position, style: Style) -> Array:
    """The weights for each height of the stock, between their two ends."""
    full = max(position.rules.cards - sum(position.rules.column_depths), 1)
    left = np.minimum(np.arange(MAX_CARDS + 1), full)[:, None]
    early, late = np.array([style[name] for name in Weights.dtype.names or ()]).T
    blended = (early * left + late * (full - left)) // full
    return blended.astype(np.int32).view(Weights.dtype)[:, 0]
