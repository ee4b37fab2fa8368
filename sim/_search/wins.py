"""Setting up a hunt for a win, and reading its line."""

import tomllib
import zlib
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from sim._codes import STOCK, WASTE
from sim._position import Position
from sim._search.frontier import ROOT, new_frontier
from sim._search.hunt import Plan, hunt
from sim._search.terms import schedule
from sim._search.watching import Watcher, unwatched, watched
from sim._styles import Style, is_fraction, kind_of

#: The limits of memory: a layer takes about 4 kB a position, a trail 8 bytes a step.
MAX_WIDTH = 100_000
_MAX_TRAIL = 20_000_000
_MOST_PASSES = 4
_POSITIONS_A_NODE = 3  # about how many are looked at for each that is expanded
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
    style = load_style(kind_of(position.rules))
    if attempt == 0:
        return style

    def shaken(key: str, weight: int) -> int:
        percent = 70 + zlib.crc32(f"{attempt} {key}".encode()) % 61
        return weight if is_fraction(key) else weight * percent // 100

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


def hunt_win(
    position: Position, style: Style, width: int, budget: int, watcher: Watcher = unwatched
) -> Hunt:
    layers = layers_of(position)
    width = min(width, MAX_WIDTH, _MAX_TRAIL // layers)
    last_width = min(max(4 * width, _LEAST_LAST_WIDTH), 3 * MAX_WIDTH)
    plan = Plan.new(width=width, last_width=last_width, layers=layers, budget=budget)
    frontier = new_frontier(last_width, carried=width, nodes=layers * width)
    frontier.search.goes_round = goes_round(position)
    cores = np.zeros(1 << (4 * width).bit_length(), np.int32)
    weights = schedule(position.rules, style)
    search = partial(hunt, position._board, position._hidden, weights, plan, frontier, cores)
    node = watched(search, _POSITIONS_A_NODE * layers * width, frontier.search, plan, watcher)
    steps = []
    while node != ROOT:
        node, step = frontier.trail[node].tolist()
        steps.append(step)
    return Hunt(steps[::-1], int(frontier.search.positions), int(plan.most_home))
