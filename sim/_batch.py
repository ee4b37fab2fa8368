"""Playing ranges of seeds, for the pipeline and the benchmarks."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import NamedTuple

import numpy as np

from sim._engine.facts import Facts
from sim._engine.log import Rows, log_games
from sim._engine.loop import Lines, Table
from sim._engine.record import Array
from sim._engine.tables import new_lines, new_table
from sim._rules import Rules
from sim._strategy import Strategy

#: A batch ends with the game that passes this many moves, which bounds memory whatever the rules.
BATCH_MOVES = 1 << 18
_BATCH_GAMES = 1 << 14


class Batch(NamedTuple):
    """The games of consecutive seeds."""

    seeds: range
    lines: Lines


def compiled_player(rules: Rules, strategy: Strategy) -> Callable[[Table, int, Lines], int]:
    """The strategy's kernel, from a table, a first seed and room for lines to the games played."""
    module = import_module(f"sim._players.{strategy.name}")
    return partial(module.play, module.new_player(rules, strategy.parameters))


def play_batches(rules: Rules, strategy: Strategy, seeds: range) -> Iterator[Batch]:
    play, table = compiled_player(rules, strategy), new_table(rules)
    while seeds:
        room = new_lines(len(seeds[:_BATCH_GAMES]), BATCH_MOVES)
        games = play(table, seeds.start, room)
        moves = room.moves[: room.offsets[games]]
        yield Batch(seeds[:games], Lines(moves, room.offsets[: games + 1], room.endings[:games]))
        seeds = seeds[games:]


def log_batch(rules: Rules, batch: Batch) -> tuple[Rows, Array]:
    """A row for each move, and the `Facts` of each game."""
    moves = len(batch.lines.moves)
    small = (np.empty(moves, np.uint8) for _ in Rows._fields[2:])
    rows = Rows(np.empty(moves, np.int64), np.empty(moves, np.uint16), *small)
    facts = np.zeros(len(batch.seeds), Facts.dtype)
    log_games(new_table(rules), batch.seeds.start, batch.lines, rows, facts)
    return rows, facts


def compile_strategy(strategy: Strategy) -> None:
    """Compile or load a strategy's kernel, by playing no games."""
    compiled_player(Rules(), strategy)(new_table(Rules()), 0, new_lines(0))


def compile_log() -> None:
    log_batch(Rules(), Batch(range(0), new_lines(0)))
