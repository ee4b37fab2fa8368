"""Playing ranges of seeds, for the pipeline and the benchmarks."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from sim._engine import Lines, Table, filled, new_lines, new_table
from sim._rules import Rules
from sim._strategies.strategy import Strategy

#: A batch ends with the game that passes this many moves, which bounds memory whatever the rules.
BATCH_MOVES = 1 << 18
_BATCH_GAMES = 1 << 12


#: A strategy's kernel takes a table, a first seed and the `Lines` to fill. It returns the number of
#: games played.
Player = Callable[[Table, int, Lines], int]


class Batch(NamedTuple):
    """The games of consecutive seeds."""

    seeds: range
    lines: Lines


def compiled_player(rules: Rules, strategy: Strategy, **extras: Any) -> Player:
    module = import_module(f"sim._strategies.players.{strategy.name}")
    return partial(
        module.play, module.new_player(rules, strategy.parameters | strategy._content | extras)
    )


def shard_size(rules: Rules, strategy: Strategy) -> int:
    """How many games go in a shard, so that it takes no more than seconds to play.

    A whole shard is held in memory, and redeals make games longer.
    """
    return max(_games_per_shard(rules, strategy) // (2 if rules.redeals else 1), 1)


def _games_per_shard(rules: Rules, strategy: Strategy) -> int:
    mixes_suits = rules.build != "suit" and rules.decks > 1
    return strategy._shard_games // (strategy._kind.mixed_suit_slowdown if mixes_suits else 1)


def play_batches(
    rules: Rules, strategy: Strategy, seeds: range, log: bool = False, **extras: Any
) -> Iterator[Batch]:
    """Play the seeds in batches.

    `extras` are added to the strategy's parameters, such as games already `known` or trial
    `weights`.
    """
    # Slow strategies hand back a few games at a time, so that a caller can stop on time.
    most = min(max(_games_per_shard(rules, strategy) // 100, 1) ** 2, _BATCH_GAMES)
    play = compiled_player(rules, strategy, **extras)
    table = new_table(rules)
    while seeds:
        room = new_lines(len(seeds[:most]), BATCH_MOVES if most > 1 else 0, log)
        games = play(table, seeds.start, room)
        yield Batch(seeds[:games], filled(room, games))
        seeds = seeds[games:]


def compile_strategy(strategy: Strategy) -> None:
    """Compile or load a strategy's kernel, by playing no games."""
    compiled_player(Rules(), strategy)(new_table(Rules()), 0, new_lines(0))
