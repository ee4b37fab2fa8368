"""Playing one game from a position, or a range of seeds in batches."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from sim.cards import ENDINGS, MAX_PLIES
from sim.game import Game
from sim.log import NO_DEAL, Lines, filled, new_lines
from sim.moves import Move, move_from_code
from sim.position import Position, require_position
from sim.rules import Rules
from sim.strategies.strategy import Strategy, check_applies, unstored_function
from sim.view import View

#: A batch ends with the game that passes this many moves, which bounds memory whatever the rules.
BATCH_MOVES = 1 << 18
_BATCH_GAMES = 1 << 12
#: A strategy's kernel takes a table, a first seed and the `Lines` to fill. It returns the number of
#: games played.
Player = Callable[[Any, int, Lines], int]
Chooser = Callable[[View, list[Move]], Move | str | None]


class Batch(NamedTuple):
    """The games of consecutive seeds."""

    seeds: range
    lines: Lines


def compiled_player(rules: Rules, strategy: Strategy, **extras: Any) -> Player:
    check_applies(rules, strategy)
    if strategy._kind.is_compiled:
        module = rules.family.player(strategy.name)
    else:
        module = import_module(f"sim.strategies.{strategy.name}")
    player = module.new_player(rules, strategy.parameters | strategy._content | extras)

    def play_games(table: Any, first_seed: int, lines: Lines) -> int:
        table.turn.patience = strategy._kind.patience * rules.cards
        return module.play(player, table, first_seed, lines)

    return play_games


def shard_size(rules: Rules, strategy: Strategy) -> int:
    """How many games go in a shard, so that it takes no more than seconds to play.

    A whole shard is held in memory, so it has fewer games if they are long.
    """
    return max(_games_per_shard(rules, strategy) // (2 if rules.long_games else 1), 1)


def _games_per_shard(rules: Rules, strategy: Strategy) -> int:
    slowdown = strategy._kind.many_moves_slowdown if rules.many_moves else 1
    searches_briefly = strategy._kind.many_moves_slowdown > 1  # as `tips` and `planner` do
    slowdown *= rules.family.search_slowdown if searches_briefly else 1
    return strategy._shard_games // slowdown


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
    table = rules.family.engine.new_table(rules)
    while seeds:
        room = new_lines(len(seeds[:most]), BATCH_MOVES if most > 1 else 0, log)
        games = play(table, seeds.start, room)
        yield Batch(seeds[:games], filled(room, games))
        seeds = seeds[games:]


def compile_strategy(rules: Rules, strategy: Strategy) -> None:
    """Compile or load a strategy's kernel, by playing no games."""
    compiled_player(rules, strategy)(rules.family.engine.new_table(rules), 0, new_lines(0))


def play(position: Position, strategy: Strategy | str | Chooser) -> Game:
    """Play from any position to the end. From a deal, this is the very game that a run logs.

    The strategy may also be a function, from a `View` and the legal moves to a move or None.

    >>> game = play(Position.deal("forty-thieves", 42), "greedy")
    >>> game.positions()[-1].won == game.won
    True
    """
    require_position(position)
    chosen = unstored_function(strategy) if callable(strategy) else Strategy.parse(strategy)
    lines, _ = play_with(compiled_player(position.rules, chosen), position)
    return Game(position, first_line(lines), ENDINGS[lines.endings[0]])


def first_line(lines: Lines) -> list[Move]:
    return list(map(move_from_code, lines.moves[: lines.offsets[1]].tolist()))


def play_with(player: Player, position: Position, least_unseen: int = 0) -> tuple[Lines, Position]:
    """One game's line and its final position.

    Play stops at the end of the plan that leaves fewer than `least_unseen` cards unseen.
    """
    engine = position.rules.family.engine
    board = engine.copy(position._board)
    table = engine.new_table(position.rules)._replace(board=board, hidden=position._hidden)
    table.turn.least_unseen = least_unseen
    player(table, NO_DEAL, lines := new_lines(1))
    return lines, Position(position.rules, board, position._hidden)


#: A function that takes a starting position and its seed. It returns legal moves, and any fields of
#: `Facts` that the log cannot work out.
LineSource = Callable[[Position, int], tuple[Sequence[int], dict[str, int]]]


def play_scripts(
    line_source: LineSource, rules: Rules, table: Any, first_seed: int, lines: Lines
) -> int:
    """Like a strategy's kernel: play seeds until `lines` is full, and count the games."""
    log_lines = rules.family.engine.log_lines
    if not len(lines.endings):
        log_lines([], [], table, lines)  # which compiles it
    games = 0
    while games < len(lines.endings) and lines.offsets[games] + MAX_PLIES <= len(lines.moves):
        if first_seed == NO_DEAL:
            seed, start = first_seed, Position(rules, table.board, table.hidden)
        else:
            seed, start = first_seed + games, Position.deal(rules, first_seed + games)
        line, facts = line_source(start, seed)
        one = slice(games, games + 1)
        room = lines._replace(
            offsets=lines.offsets[games:], endings=lines.endings[one], facts=lines.facts[one]
        )
        log_lines([start], [np.array(line, np.uint16)], table, room)
        room.rows.seed[room.offsets[0] : room.offsets[1]] = seed
        for name, value in facts.items():
            room.facts[name] = value
        games += 1
    return games
