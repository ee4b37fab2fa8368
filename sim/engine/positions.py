"""The engine for Python code, which works on one position or one line of moves at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.cards import (
    CARD_CODES,
    MAX_COLUMNS,
    MAX_LEGAL_MOVES,
    MAX_PLIES,
    NO_MOVE,
    STOCK,
    WASTE,
    unpack_move,
)
from sim.compile.jit import inline, kernel
from sim.compile.primitives import copy_into, signed
from sim.compile.record import Array, Record, copy_of, field
from sim.engine.interface import (
    PILES_BYTES,
    Board,
    Dealer,
    Hidden,
    apply_move,
    arrange,
    best_column,
    blank_hidden,
    carries,
    deal,
    is_legal,
    legal_moves,
    list_piles,
    single_moves,
)
from sim.engine.loop import Table, Turn, new_dealer, play_games
from sim.engine.recorded import Played, Scratch, follow_games
from sim.formats.layout import Layout, by_name
from sim.log import NO_DEAL, GameLog, Lines, RecordedGame
from sim.moves import Move, move_from_code
from sim.position import Position
from sim.rules import Rules


@dataclass(frozen=True)
class Engine:
    """The rules of play. Moves are codes, and no method changes the board that it is given."""

    new_board: Callable[[Rules], Board]  # which knows its rules and holds no cards
    in_sight: Callable[[Board], bytes]  # some of the cards that can be played

    @cached_property
    def blank_hidden(self) -> Hidden:
        return blank_hidden()

    def copy(self, board: Board) -> Board:
        return copy_of(board)

    def deal(self, rules: Rules, seed: int) -> tuple[Board, Hidden]:
        board, hidden = self.new_board(rules), Hidden.new()
        deal_board(board, hidden, new_dealer(rules), seed)
        return board, hidden

    def to_board(self, rules: Rules, layout: Layout) -> tuple[Board, Hidden]:
        board, hidden = self.new_board(rules), Hidden.new()
        piles, scratch = np.frombuffer(_piles(layout), np.uint8), np.empty(CARD_CODES, np.int64)
        _arrange(board, hidden, piles, layout.redeals_used, scratch)
        return board, hidden

    def to_layout(self, rules: Rules, board: Board, hidden: Hidden) -> Layout:
        _list_piles(board, hidden, piles := np.zeros(PILES_BYTES, np.uint8))
        return _layout(rules, piles, int(board.redeals_used))

    def legal_moves(self, board: Board) -> list[int]:
        codes = np.empty(MAX_LEGAL_MOVES, np.uint16)
        return codes[: _legal_moves(board, codes)].tolist()

    def carries(self, board: Board) -> list[int]:
        """The moves of a whole run that are not legal, but that `follow` can make in parts."""
        codes = np.empty(MAX_LEGAL_MOVES, np.uint16)
        return codes[: _carries(board, codes)].tolist()

    def after_move(self, before: Board, hidden: Hidden, move: int) -> Board:
        """The move must be legal."""
        apply_to_board(board := copy_of(before), hidden, move)
        return board

    def after_line(self, before: Board, hidden: Hidden, line: Sequence[int]) -> tuple[Board, int]:
        """The board after a line's moves up to the first illegal one, and how many those are."""
        board, scratch = copy_of(before), np.empty(MAX_LEGAL_MOVES, np.uint16)
        return board, _follow_line(board, hidden, np.array(line, np.uint16), scratch)

    def tapped_moves(self, position: Position) -> list[Move]:
        """One legal move for each card that has any, and the turn of the stock."""
        chosen: dict[tuple[str | None, str], Move] = {}
        for move in position.legal_moves():  # which lists a card's best kind of move first
            between_cells = move.source[0] == move.target[0] == "c"
            if (move.card, move.source) not in chosen and not between_cells:
                card, source, target = unpack_move(move._code)
                if target < MAX_COLUMNS:
                    move = move_from_code(_best_column(position._board, source, card))
                chosen[move.card, move.source] = move
        return list(chosen.values())

    def unseen(self, board: Board) -> int:
        return sum(board.face_down.tolist()) + int(board.height[STOCK]) * (not board.redeals_used)

    def out_of_reach(self, board: Board) -> int:
        """How many cards are in the stock or the waste, or face down."""
        return int(board.height[STOCK]) + int(board.height[WASTE]) + sum(board.face_down.tolist())

    def new_table(self, rules: Rules) -> Table:
        return Table(new_dealer(rules), self.new_board(rules), Hidden.new(), Turn.new())

    def follow(self, rules: Rules, logs: Sequence[GameLog]) -> list[RecordedGame]:
        """The games that people's moves and undos make, each up to its first illegal one."""
        games, piles = np.zeros(len(logs), Played.dtype), bytearray()
        starts = [log.start for log in logs]
        games["seed"] = [start if isinstance(start, int) else NO_DEAL for start in starts]
        games["redeals_used"] = [getattr(start, "redeals_used", 0) for start in starts]
        games["finish"] = [log.finish for log in logs]
        games["actions"] = [len(log.actions) for log in logs]
        for start in starts:
            piles += bytes(PILES_BYTES) if isinstance(start, int) else _piles(start)
        rows, empty = np.frombuffer(piles, np.uint8).reshape(-1, PILES_BYTES), self.new_board(rules)
        boards, hidden = np.full(len(logs), empty), np.zeros(len(logs), Hidden.dtype)
        actions = np.concatenate([log.actions for log in logs])
        lines = np.empty(2 * len(actions) + 2 * MAX_PLIES, np.uint16)
        steps = np.empty(games["actions"].max() + 2, empty.dtype)
        done = follow_games(
            new_dealer(rules), games, rows, boards, hidden, actions, lines, steps, Scratch.new()
        )
        followed, end = [], 0
        for index, (*_, legal, plies, undos, peeked, abandoned, won, finished) in enumerate(
            games[:done].tolist()
        ):
            start, end = Position(rules, boards[index], hidden[index]), end + plies
            is_seed = isinstance(starts[index], int)
            start._layout = _layout(rules, rows[index], 0) if is_seed else starts[index]
            line = lines[end - plies : end]
            followed.append(
                RecordedGame(start, line, legal, undos, peeked, abandoned, won, finished)
            )
        return followed + (self.follow(rules, logs[done:]) if done < len(logs) else [])

    def log_lines(
        self, starts: Sequence[Position], scripts: Sequence[Array], table: Table, lines: Lines
    ) -> None:
        """Log a game from each start. `scripts` has their moves, which must be legal."""
        boards, hidden = (
            np.empty(len(starts), table.board.dtype),
            np.empty(len(starts), Hidden.dtype),
        )
        for index, start in enumerate(starts):
            boards[index], hidden[index] = start._board, start._hidden
        moves = np.concatenate([np.empty(0, np.uint16), *scripts])
        ends = np.cumsum([0, *map(len, scripts)])
        _log_each(boards, hidden, moves, ends, Script.new(), table, lines)


def _piles(layout: Layout) -> bytearray:
    piles, stock = bytearray(layout.face_down), layout.stock[::-1]
    others = layout.foundations, layout.waste, stock, layout.cells, layout.king_foundations
    for cards in (*layout.tableau, *others):
        piles.append(len(cards))
        piles.extend(cards)
    return piles.ljust(PILES_BYTES, b"\0")


def _layout(rules: Rules, listed: Array, redeals: int) -> Layout:
    numbers, piles, at = tuple(listed.tobytes()), [], rules.columns
    for _ in range(rules.columns + 5):
        piles.append(numbers[at + 1 : (at := at + 1 + numbers[at])])
    *tableau, home, waste, stock, cells, kings = piles
    columns = tuple(tableau), numbers[: rules.columns]
    others = by_name(home), waste, stock[::-1], redeals, cells, by_name(kings)
    return Layout._make((rules.position_keys, *columns, *others))


@kernel
def deal_board(board: Board, hidden: Hidden, dealer: Dealer, seed: int) -> None:
    deal(board, hidden, dealer, seed)


@kernel
def _arrange(board: Board, hidden: Hidden, piles: Array, redeals: int, scratch: Array) -> None:
    arrange(board, hidden, piles, redeals, scratch)


@kernel
def _list_piles(board: Board, hidden: Hidden, piles: Array) -> None:
    list_piles(board, hidden, piles)


@kernel
def _legal_moves(board: Board, moves: Array) -> int:
    return legal_moves(board, moves)


@kernel
def _carries(board: Board, moves: Array) -> int:
    return carries(board, moves)


@kernel
def _best_column(board: Board, source: int, card: int) -> int:
    return best_column(board, source, card)


@kernel
def apply_to_board(board: Board, hidden: Hidden, move: int) -> None:
    apply_move(board, hidden, move)


@kernel
def list_single_moves(board: Board, move: int, moves: Array, tasks: Array) -> int:
    return single_moves(board, move, moves, tasks)


@kernel
def _follow_line(board: Board, hidden: Hidden, line: Array, moves: Array) -> int:
    for ply in range(len(line)):
        if not is_legal(board, line[ply], moves):
            return ply
        apply_move(board, hidden, line[ply])
    return len(line)


class Script(Record):
    """The moves of a game that was worked out beforehand, as a strategy that plays them."""

    length: int = field(np.int64)
    played: int = field(np.int64)
    moves: Array = field(np.uint16, MAX_PLIES)


@kernel
def _log_each(
    boards: Array,
    hidden: Array,
    moves: Array,
    ends: Array,
    script: Script,
    table: Table,
    lines: Lines,
) -> None:
    """Game `g` starts from `boards[g]`, and its moves are `moves[ends[g] : ends[g + 1]]`."""
    for game in range(len(boards)):
        copy_into(table.board, boards[game])
        copy_into(table.hidden, hidden[game])
        script.played, script.length = 0, ends[game + 1] - ends[game]
        for ply in range(script.length):
            script.moves[ply] = moves[ends[game] + ply]
        endings, facts = lines.endings[game : game + 1], lines.facts[game : game + 1]
        one = Lines(lines.moves, lines.offsets[game:], endings, lines.rows, facts)
        play_games(_next_move, script, table, NO_DEAL, one)


@inline
def _next_move(board: Board, script: Script, turn: Turn) -> int:
    script.played += 1
    return signed(script.moves[script.played - 1]) if script.played <= script.length else NO_MOVE
