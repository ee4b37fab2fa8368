"""Following what a person did, with its undos, dragged runs and unlogged finish."""

import numpy as np

from sim.cards import (
    CARD_CODES,
    DRAW,
    MAX_LEGAL_MOVES,
    MAX_PLIES,
    NO_MOVE,
    REDEAL,
    STOCK,
    UNDO,
    WASTE,
)
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into
from sim.compile.record import Array, Record, field
from sim.engine.codes import is_foundation, target_of
from sim.engine.interface import (
    Board,
    Dealer,
    Hidden,
    apply_move,
    arrange,
    automatic_move,
    carries,
    deal,
    height,
    is_legal,
    is_won,
    list_piles,
    move_home,
    single_moves,
    stock_move,
    unseen_count,
)
from sim.log import NO_DEAL, Finish

_MOST_SINGLE_MOVES = 256  # into which one dragged run is expanded
_NO_FINISH, _WITH_STOCK = int(Finish.NONE), int(Finish.WITH_STOCK)


class Scratch(Record):
    ends: Array = field(np.int32, MAX_PLIES + 2)  # the plies after each action that stands
    moves: Array = field(np.uint16, MAX_LEGAL_MOVES)
    tasks: Array = field(np.int64, _MOST_SINGLE_MOVES)
    copies: Array = field(np.int64, CARD_CODES)


class Played(Record):
    """One game. The fields after `actions` are filled in."""

    seed: int = field(np.int64)  # or NO_DEAL
    redeals_used: int = field(np.int64)
    finish: int = field(np.int64)
    actions: int = field(np.int64)  # how many it has
    legal: int = field(np.int64)  # how many were followed, up to the first illegal one
    plies: int = field(np.int64)  # in the line that stands after them
    undos: int = field(np.int64)
    peeked: bool = field(np.bool_)  # whether a move that showed a new card was undone
    abandoned: bool = field(np.bool_)
    won: bool = field(np.bool_)
    auto_finished: bool = field(np.bool_)


@kernel
def follow_games(
    dealer: Dealer,
    games: Array,
    piles: Array,
    boards: Array,
    hidden: Array,
    actions: Array,
    lines: Array,
    steps: Array,
    scratch: Scratch,
) -> int:
    """Set out each game from its seed or its row of `piles`, and follow its part of `actions`.

    The lines go end to end in `lines`. Returns how many games there was room for. `steps` has a
    board for each action of the longest game, and two more.
    """
    read = written = 0
    for index in range(len(games)):
        if written + MAX_PLIES > len(lines):
            return index
        game = games[index]
        if game.seed == NO_DEAL:
            arrange(boards[index], hidden[index], piles[index], game.redeals_used, scratch.copies)
        else:
            deal(boards[index], hidden[index], dealer, game.seed)
            list_piles(boards[index], hidden[index], piles[index])
        copy_into(steps[0], boards[index])
        own = actions[read : read + game.actions]
        _follow(game, steps, hidden[index], own, lines[written:], scratch)
        read, written = read + game.actions, written + game.plies
    return len(games)


@inline
def _follow(
    game: Played, boards: Array, hidden: Hidden, actions: Array, line: Array, scratch: Scratch
) -> None:
    step = scratch.ends[0] = 0
    logs_moves_home = False
    for action in actions:
        logs_moves_home |= is_foundation(target_of(action))
    for action in actions:
        if action == UNDO:
            if step == 0:
                break
            step, game.undos = step - 1, game.undos + 1
            game.peeked |= unseen_count(boards[step + 1]) < unseen_count(boards[step])
        else:
            ply, singles = scratch.ends[step], _as_single_moves(boards[step], action, scratch)
            if singles == 0 or ply + singles > MAX_PLIES:
                break
            copy_into(boards[step + 1], boards[step])
            step += 1
            for index in range(singles):
                apply_move(boards[step], hidden, scratch.moves[index])
                line[ply + index] = scratch.moves[index]
            ply += singles
            while not logs_moves_home and ply < MAX_PLIES and automatic_move(boards[step]):
                line[ply] = automatic_move(boards[step])
                apply_move(boards[step], hidden, line[ply])
                ply += 1
            scratch.ends[step] = ply
        game.legal += 1

    game.plies, game.won = scratch.ends[step], is_won(boards[step])
    if game.finish != _NO_FINISH and game.legal == game.actions and not game.won:
        copy_into(boards[step + 1], boards[step])
        end = _send_all_home(boards[step + 1], hidden, line, game.plies, game.finish == _WITH_STOCK)
        if is_won(boards[step + 1]):
            game.plies, game.won, game.auto_finished = end, True, True
    game.abandoned = not game.won and _could_go_on(boards[step], line[: game.plies])


@inline
def _as_single_moves(board: Board, action: int, scratch: Scratch) -> int:
    """Put the action's legal moves in `scratch.moves`, and count them. It may have none."""
    if is_legal(board, action, scratch.moves):
        scratch.moves[0] = action
        return 1
    matches = 0
    for index in range(carries(board, scratch.moves)):
        matches += scratch.moves[index] == action
    return single_moves(board, action, scratch.moves, scratch.tasks) if matches else 0


@routine
def _send_all_home(board: Board, hidden: Hidden, line: Array, ply: int, with_stock: bool) -> int:
    """Go on with the line as far as moves home will take it, and return its new length."""
    redeals = 0  # since a card last went home
    while ply < MAX_PLIES and redeals < 2 and not is_won(board):
        move = move_home(board)
        redeals *= move == NO_MOVE
        if move == NO_MOVE and with_stock:
            move = stock_move(board)
        if move == NO_MOVE:
            break
        redeals += move == REDEAL
        apply_move(board, hidden, move)
        line[ply], ply = move, ply + 1
    return ply


@inline
def _could_go_on(board: Board, line: Array) -> bool:
    """Whether a card could go home, or the stock could be turned to some purpose.

    A redeal of the waste has a purpose unless the last pass moved no card.
    """
    if move_home(board) != NO_MOVE or height(board, STOCK) > 0:
        return True
    ply = len(line)
    while ply and line[ply - 1] == DRAW:
        ply -= 1
    was_idle = (ply == 0 or line[ply - 1] == REDEAL) and height(board, WASTE) > 0
    return stock_move(board) == REDEAL and not was_idle
