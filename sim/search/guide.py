"""The players and the solver of a family that has a network, and implements `guided_search`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from sim.cards import MAX_PLIES, STOCK
from sim.compile.jit import routine
from sim.compile.record import copy_of
from sim.engine.columns import Columns, cards_laid
from sim.engine.interface import Hidden, blank_hidden, height
from sim.engine.loop import Table, Turn
from sim.engine.positions import apply_to_board, list_single_moves
from sim.errors import InputError
from sim.family import ALL, Solver
from sim.log import Lines
from sim.parsing.values import MAX_COUNT
from sim.position import Position
from sim.rules import Rules
from sim.search.complete_search import Workspace, key_start, search_completely
from sim.search.guided_players import (
    Peeker,
    Plan,
    Planner,
    TipsPlayer,
    new_habit,
    play_by_habit,
    play_by_plan,
    play_by_tips,
    play_peeking,
)
from sim.search.guided_search import Search, new_search, play_out
from sim.search.network import Network, NetworkKind, read_network
from sim.search.shortening import shortened, without_detours
from sim.solving.limits import (
    DEEP_BUDGET_FACTOR,
    Progress,
    SearchLimits,
    SearchResult,
    Watcher,
    unwatched,
    watched,
    watcher_for,
)
from sim.solving.verdicts import solve

_NODES_AN_EFFORT = 3  # a search's effort is in nodes, and a player's is in units of this many
_ROOM = 8  # for nodes, as a multiple of the effort
_LEAST_ROOM = 3000  # which lets any player look hard before it gives up
_RESCUE_EFFORT, _RESCUE_ROOM = 6, 100  # of the short search with which `tips` ends
_STEPS_A_NODE = 8  # about how many positions are counted for each
_SEARCHES_A_GAME, _MOST_STEPS = 100, 4000
#: The solver's effort in each try. The last is used again and again.
_TRIES = (6, 25, *(100 * 6**number // 5**number for number in range(30)))
# It also tries a proof, every few tries, and each time with twice the room.
_FIRST_PROOF, _TRIES_A_PROOF = 20_000, 4


class Player(NamedTuple):
    new_player: Callable[[Rules, Mapping[str, Any]], Any]
    play: Callable[[Any, Table, int, Lines], int]


def _by_habit(name: str) -> Player:
    return Player(lambda rules, parameters: new_habit(name), play_by_habit)


@dataclass(frozen=True)
class Guide:
    network_file: Path
    inputs: int  # how many the network has
    new_scratch: Callable[[], Any]  # for the family's `list_inputs`
    own_limits: Mapping[str, int]  # the fields of `Limits` that suit the family

    random, tap, greedy = map(_by_habit, ("random", "tap", "greedy"))

    @property
    def tips(self) -> Player:
        def new_player(rules: Rules, parameters: Mapping[str, Any]) -> TipsPlayer:
            return TipsPlayer(
                new_habit("tips"),
                self.new_planner(rules, _RESCUE_EFFORT, room=_RESCUE_ROOM),
            )

        return Player(new_player, play_by_tips)

    @property
    def planner(self) -> Player:
        return Player(self._new_player, _play)

    expert = planner  # with more effort

    @cached_property
    def solver(self) -> Solver:
        return Solver(
            self._decide, _refuse_clauses, lambda _: False, _steps_to_moves, shortened, _compile
        )

    def network_kind(self, rules: Rules) -> NetworkKind:
        scratch = self.new_scratch()
        return NetworkKind(self.network_file, self.inputs, scratch, judges_unseen_draws=True)

    def new_planner(
        self,
        rules: Rules,
        effort: int,
        network: Network | None = None,
        room: int = 0,
        **limits: int,
    ) -> Planner:
        network = read_network(self.network_file) if network is None else network
        limits = {**self.own_limits, "effort": effort, **limits}
        room = room or max(_ROOM * effort, _LEAST_ROOM)
        board = rules.family.engine.new_board(rules)
        search = new_search(board, network, self.new_scratch(), room, **limits)
        return Planner(search, blank_hidden(), Plan.new(), np.empty(room, np.int32))

    def _new_player(self, rules: Rules, given: Mapping[str, Any]) -> Planner | Peeker:
        cards = rules.cards if given.get("peek") == ALL else given.get("peek", 0)
        limits = {name: given.get(name, 0) for name in ("taps", "variation")}
        network = read_network(given.get("network") or self.network_file)
        planner = self.new_planner(
            rules, _NODES_AN_EFFORT * given["effort"], network, depth=cards, **limits
        )
        return Peeker(planner, cards, Hidden.new()) if cards else planner

    def _decide(
        self, position: Position, limits: SearchLimits, progress: Progress | None
    ) -> SearchResult:
        """Play the game again and again with every card known, each time a little differently and
        with more effort. Between those tries, search for a proof that it cannot be won.

        The budget only cuts that short. So a verdict reached within one budget is reached in the
        same way within any larger one.
        """
        if position.won:
            return SearchResult("winnable", [], 0)
        budget = limits.budget * (DEEP_BUDGET_FACTOR if limits.deep else 1)
        watcher = watcher_for(progress, budget, "positions")
        best: list[int] = []
        spent, most_home, may_prove = 0, -1, True

        def watch(positions: int) -> None:
            watcher(spent + positions)

        for number in count():
            doublings, rest = divmod(number, _TRIES_A_PROOF)
            effort, limit = _TRIES[min(number, len(_TRIES) - 1)], budget - spent
            search = self.new_planner(position.rules, effort, budget=limit, variation=number).search
            steps, home = _try_to_win(position, search, watch)
            spent += int(search.limits.positions)
            if home == position.rules.cards:
                return SearchResult("winnable", steps, spent)
            if home > most_home:
                best, most_home = steps, home
            if may_prove and rest == 0 and spent < budget:
                size = min(_FIRST_PROOF << doublings, MAX_COUNT)
                proof = search_completely(position, size, budget - spent, watch)
                spent, may_prove = spent + proof.positions, proof.positions >= size
                if proof.lost:
                    return SearchResult("unwinnable", best, spent)
                if proof.steps and len(_steps_to_moves(position, proof.steps)) < MAX_PLIES:
                    return SearchResult("winnable", proof.steps, spent)
            if spent >= budget:
                break
        return SearchResult("unknown", best, spent)


def _try_to_win(position: Position, search: Search, watcher: Watcher) -> tuple[list[int], int]:
    """The steps of one game, and how many cards they send home."""
    board, line = copy_of(position._board), np.empty(_MOST_STEPS, np.int32)
    size = _STEPS_A_NODE * _SEARCHES_A_GAME * int(search.limits.effort)
    run = partial(play_out, board, position._hidden, search, line)
    length = watched(run, size, search.limits, search.limits, watcher)
    return line[:length].tolist(), int(board.home)


def _play(player: Planner | Peeker, table: Table, first_seed: int, lines: Lines) -> int:
    if isinstance(player, Peeker):
        return play_peeking(player._replace(hidden=table.hidden), table, first_seed, lines)
    return play_by_plan(player, table, first_seed, lines)


@routine
def write_columns(board: Columns, hidden: Hidden, pruning: int, workspace: Workspace) -> int:
    """A board's key for the complete search.

    The cards that are left say which are home. Only Crescent's foundations that have met could have
    those in several ways, and each way can be reached from the others.
    """
    key, end = workspace.seen.key_bytes, key_start(workspace)
    key[end], key[end + 1] = height(board, STOCK), board.redeals_used
    for column in range(board.columns):
        key[end + 2 + column] = height(board, column)
    end += 2 + board.columns
    for index in range(cards_laid(board)):
        key[end + index] = board.laid[index]
    return end + cards_laid(board)


def _steps_to_moves(position: Position, steps: Sequence[int]) -> list[int]:
    board, turn, line = copy_of(position._board), Turn.new(), []
    for step in steps:
        line += turn.plan[: list_single_moves(board, step, turn.plan, turn.moves)].tolist()
        apply_to_board(board, position._hidden, step)
    return without_detours(position, line)


def _refuse_clauses(
    position: Position, limits: SearchLimits, progress: Progress | None
) -> NoReturn:
    raise InputError(
        f"A loss of {position.rules} is proved by a complete search, which has no clauses."
    )


def _compile(rules: Rules, deep: bool) -> None:
    start = Position.deal(rules, 0)
    search_completely(start, 1, 1, unwatched)
    _steps_to_moves(start, [move._code for move in start.legal_moves()[-1:]])
    solve(start, 1)
