"""The engine for Python code, which works on one position at a time."""

import struct
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from sim.cards import (
    CARD_CODES,
    DRAW,
    MAX_LEGAL_MOVES,
    MAX_PLIES,
    STOCK,
    UNKNOWN,
    WASTE,
    unpack_move,
)
from sim.compile.record import Array
from sim.families.thieves.engine.board import Board, Hidden
from sim.families.thieves.engine.piles import PILES_BYTES
from sim.families.thieves.engine.recorded import Played, Scratch, follow_games
from sim.families.thieves.engine.single import (
    apply_to_board,
    arrange_board,
    deal_board,
    follow_line,
    list_board,
    list_carries,
    list_moves,
)
from sim.families.thieves.engine.tables import blank_hidden, new_board, new_dealer, new_table
from sim.families.thieves.formats.layout import Layout, by_name
from sim.families.thieves.players.script import log_lines
from sim.families.thieves.players.tap import place
from sim.family import Engine
from sim.log import NO_DEAL, GameLog, RecordedGame
from sim.moves import Move, move_from_code
from sim.position import Position
from sim.rules import Rules


def to_board(rules: Rules, layout: Layout) -> tuple[Board, Hidden]:
    board, hidden, piles = new_board(rules), Hidden.new(), np.frombuffer(_piles(layout), np.uint8)
    arrange_board(board, hidden, piles, layout.redeals_used, np.empty(CARD_CODES, np.int64))
    return board, hidden


def to_layout(board: Board, hidden: Hidden) -> Layout:
    columns = list_board(board, hidden, piles := np.empty(PILES_BYTES, np.uint8))
    return _layout(piles, columns, int(board.redeals_used))


def _piles(layout: Layout) -> bytearray:
    piles = bytearray(layout.face_down)
    for cards in (*layout.tableau, layout.foundations, layout.waste, layout.stock[::-1]):
        piles.append(len(cards))
        piles.extend(cards)
    return piles.ljust(PILES_BYTES, b"\0")


def _layout(listed: Array, columns: int, redeals: int) -> Layout:
    numbers, piles, at = tuple(listed.tobytes()), [], columns
    for _ in range(columns + 3):
        piles.append(numbers[at + 1 : (at := at + 1 + numbers[at])])
    *tableau, home, waste, stock = piles
    return Layout(tuple(tableau), numbers[:columns], by_name(home), waste, stock[::-1], redeals)


def tapped_moves(position: Position) -> list[Move]:
    """One legal move for each card that has any, and the turn of the stock."""
    chosen: dict[tuple[str | None, str], Move] = {}
    for move in position.legal_moves():  # a card's move home is listed before its others
        if (move.card, move.source) not in chosen:
            card, source, _ = unpack_move(move._code)
            goes_to_column = move.target.startswith("t")
            best = move_from_code(place(position._board, source, card)) if goes_to_column else move
            chosen[move.card, move.source] = best
    return list(chosen.values())


def _deal(rules: Rules, seed: int) -> tuple[Board, Hidden]:
    board, hidden = new_board(rules), Hidden.new()
    deal_board(new_dealer(rules), seed, board, hidden)
    return board, hidden


def _listed(lister: Callable[[Board, Array], int], board: Board) -> list[int]:
    codes = np.empty(MAX_LEGAL_MOVES, np.uint16)
    return codes[: lister(board, codes)].tolist()


def _after_move(before: Board, hidden: Hidden, move: int) -> Board:
    apply_to_board(board := Board.copy_of(before), hidden, move)
    return board


def _after_line(before: Board, hidden: Hidden, line: Sequence[int]) -> tuple[Board, int]:
    board, scratch = Board.copy_of(before), np.empty(MAX_LEGAL_MOVES, np.uint16)
    return board, follow_line(board, hidden, np.array(line, np.uint16), scratch)


def _follow(rules: Rules, logs: Sequence[GameLog]) -> list[RecordedGame]:
    games, piles = np.zeros(len(logs), Played.dtype), bytearray()
    starts: list[Any] = [log.start for log in logs]
    games["seed"] = [start if isinstance(start, int) else NO_DEAL for start in starts]
    games["redeals_used"] = [getattr(start, "redeals_used", 0) for start in starts]
    games["finish"] = [log.finish for log in logs]
    games["actions"] = [len(log.actions) for log in logs]
    for start in starts:
        piles += bytes(PILES_BYTES) if isinstance(start, int) else _piles(start)
    rows = np.frombuffer(piles, np.uint8).reshape(-1, PILES_BYTES)
    boards, hidden = np.empty(len(logs), Board.dtype), np.zeros(len(logs), Hidden.dtype)
    boards[:] = new_board(rules)
    actions = np.concatenate([log.actions for log in logs])
    lines = np.empty(2 * len(actions) + 2 * MAX_PLIES, np.uint16)
    steps = np.empty(games["actions"].max() + 2, Board.dtype)
    done = follow_games(
        new_dealer(rules), games, rows, boards, hidden, actions, lines, steps, Scratch.new()
    )
    followed, end = [], 0
    for index, (*_, legal, plies, undos, peeked, abandoned, won, finished) in enumerate(
        games[:done].tolist()
    ):
        start, end = Position(rules, boards[index], hidden[index]), end + plies
        is_seed = isinstance(starts[index], int)
        start._layout = _layout(rows[index], rules.columns, 0) if is_seed else starts[index]
        line = lines[end - plies : end]
        followed.append(RecordedGame(start, line, legal, undos, peeked, abandoned, won, finished))
    return followed + (_follow(rules, logs[done:]) if done < len(logs) else [])


def _shows_unknown(before: Board, move: int, after: Board) -> bool:
    return bool((move == DRAW and not before.redeals_used) or after.showing[UNKNOWN])


def _in_sight(board: Board) -> bytes:
    return struct.pack("<qqB", board.tops, board.wanted, board.top[WASTE] % CARD_CODES)


def _out_of_reach(board: Board) -> int:
    return int(board.height[STOCK]) + int(board.height[WASTE]) + sum(board.face_down.tolist())


ENGINE = Engine(
    deal=_deal,
    to_board=to_board,
    to_layout=to_layout,
    copy=Board.copy_of,
    legal_moves=partial(_listed, list_moves),
    carries=partial(_listed, list_carries),
    after_move=_after_move,
    after_line=_after_line,
    follow=_follow,
    tapped_moves=tapped_moves,
    blank_hidden=cache(blank_hidden),
    shows_unknown=_shows_unknown,
    in_sight=_in_sight,
    out_of_reach=_out_of_reach,
    new_table=new_table,
    log_lines=log_lines,
)
