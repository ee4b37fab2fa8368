"""`review`, which tells a mistake from bad luck."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np

from sim.compile.record import Array
from sim.errors import InputError
from sim.game import Game, positions_along, require_game
from sim.moves import Move
from sim.position import Position
from sim.reviewing.chances import chance, corrected_odds
from sim.reviewing.judge import Judge, Plan, guesses
from sim.reviewing.mistakes import LEAST_COST, Mistake, Suspect, confirmed, without_repeats
from sim.solving.limits import Progress, SearchLimits
from sim.solving.verdicts import decide, require_progress
from sim.view import View

MOST_MOVES = 5000
_PLAYOUTS = 400  # for the chances, spread over the game
#: Beyond these log odds, which are about one chance in 20, a playout tells less.
_NEARLY_DECIDED, _SHARE_IF_NEARLY_DECIDED = 3, 0.3


@dataclass(frozen=True)
class Luck:
    """The cards that one move showed, and how much they changed the chance of winning."""

    ply: int  # how many moves had been made before it
    cards: list[str]
    change: float


@dataclass(frozen=True)
class Review:
    #: At each ply, the chance that `planner` would win from there, seeing what this player saw.
    chances: list[float]
    mistakes: list[Mistake]
    #: Each is None unless it changed the chance by 5 points or more.
    luckiest: Luck | None
    unluckiest: Luck | None
    #: `won`, or what lost the game: `deal`, `mistake` or `luck`.
    outcome: str

    @property
    def summary(self) -> str:
        """The outcome in one sentence."""
        if self.outcome == "won":
            return "The game was won."
        if self.outcome == "deal":
            return "The deal could not be won, even with every card known."
        if self.outcome == "luck":
            cards = ", and the cards fell badly" if self.unluckiest else ""
            return f"No move was a clear mistake{cards}."
        worst = max(self.mistakes, key=lambda mistake: mistake.cost)
        if worst.move is None:
            return f"The game was left with a chance of {worst.cost:.0%} still to play for."
        return f"The game was lost after a mistake, which cost {100 * worst.cost:.0f} points."


class _Step(NamedTuple):
    """A position of the game, and the move that the player made there."""

    position: Position
    move: Move | None  # which is None at the end
    shows_a_card: bool
    plan: Plan


def review(game: Game, *, progress: Progress | None = None) -> Review:
    """Judge a game from only the cards that its player had seen at each move."""
    *_, last = checked_drafts(game, progress)
    return last


def checked_drafts(game: Game, progress: Progress | None) -> Iterator[Review]:
    require_game(game)
    require_progress(progress)
    if len(game.moves) > MOST_MOVES:
        raise InputError(
            f"That game has {len(game.moves):,} moves, and a review takes at most "
            f"{MOST_MOVES:,}. Choose a shorter one."
        )
    return drafts(game, progress)


def drafts(
    game: Game, progress: Progress | None, verdict: Callable[[], str] | None = None
) -> Iterator[Review]:
    """Ever fuller reviews, of which only the last has an `outcome`.

    `verdict` gives the solver's on the deal. Without it, the solver is asked only if the player saw
    every card, since its answer would otherwise depend on the order of the others.
    """
    stage = "finding the best move at each turn", 0.0
    judge = Judge(game.start.rules, lambda: progress and progress(*stage))
    steps = _steps(judge, game.start, list(map(Move, game.moves)))
    yield Review(_chances(judge, steps, 0)[0].round(4).tolist(), [], None, None, "")

    stage = "playing on from each turn", 0.1
    before, after = _chances(judge, steps, _PLAYOUTS)
    yield Review(before.round(4).tolist(), [], None, None, "")

    stage = "testing the moves that may be mistakes", 0.4
    mistakes = without_repeats(list(confirmed(judge, _suspects(steps, before, after))))
    for mistake in mistakes:
        # Its cost rests on far more playouts than the chance does, and no more could be lost.
        ply, cost = mistake.ply, mistake.cost
        before[ply] = max(before[ply], cost) if mistake.move else cost
        after[ply] = before[ply] - cost
    lucks = [luck for luck in _lucks(steps, before, after) if abs(luck.change) >= LEAST_COST]
    found = Review(
        chances=before.round(4).tolist(),
        mistakes=mistakes,
        luckiest=max((x for x in lucks if x.change > 0), key=lambda x: x.change, default=None),
        unluckiest=min((x for x in lucks if x.change < 0), key=lambda x: x.change, default=None),
        outcome="",
    )
    yield found

    if not verdict and len(set(View.of(steps[-1].position).unseen)) <= 1:
        verdict = partial(_verdict, game.start, progress)
    yield replace(found, outcome=_outcome(steps, mistakes, verdict))


def _verdict(start: Position, progress: Progress | None) -> str:
    return decide(start, SearchLimits.read(None, None, None), progress).verdict


def _steps(judge: Judge, start: Position, moves: list[Move]) -> list[_Step]:
    positions = positions_along(start, moves)
    steps, plan = [], judge.plan(start)
    for move, (before, after) in zip(moves, pairwise(positions), strict=True):
        shows_a_card = judge.shows_a_card(before, after)
        steps.append(_Step(before, move, shows_a_card, plan))
        goes_to_plan = plan.moves[:1] == [move] and not shows_a_card
        plan = Plan(plan.moves[1:], plan.odds) if goes_to_plan else judge.plan(after)
    steps.append(_Step(positions[-1], None, False, plan))
    # The planner can miss a win. If it finds one after the player's move, that move wins too.
    for ply in reversed(range(len(moves))):
        step, later = steps[ply], steps[ply + 1].plan
        if step.plan.odds < later.odds == math.inf and not step.shows_a_card:
            steps[ply] = step._replace(plan=Plan([moves[ply], *later.moves], math.inf))
    return steps


def _chances(judge: Judge, steps: list[_Step], budget: int) -> tuple[Array, Array]:
    """The chance before each move, and the chance after it but before any card that it shows."""
    # A turn ends with a move that shows a card.
    turns = np.array([*accumulate((step.shows_a_card for step in steps[:-1]), initial=0)])
    odds = np.array([step.plan.odds for step in steps])
    is_open = np.isfinite(odds)
    wins, playouts = np.zeros(len(steps)), np.zeros(len(steps), int)
    first_plies = np.flatnonzero(is_open)[np.unique(turns[is_open], return_index=True)[1]]
    for ply in first_plies:
        share = 1 if abs(odds[ply]) < _NEARLY_DECIDED else _SHARE_IF_NEARLY_DECIDED
        playouts[ply] = math.ceil(share * budget / len(first_plies))
        wins[ply] = sum(
            map(judge.wins, islice(guesses(steps[ply].position, "chance"), playouts[ply]))
        )
    # The moves that show a card are judged along with the positions, but have no playouts.
    showing = [ply for ply, step in enumerate(steps) if step.shows_a_card]
    move_odds = [judge.odds_of(s.position, s.move) for s in steps if s.move and s.shows_a_card]
    corrected = corrected_odds(
        np.append(odds[is_open], move_odds),
        np.append(turns[is_open], turns[showing]),
        np.pad(wins[is_open], (0, len(showing))),
        np.pad(playouts[is_open], (0, len(showing))),
    )
    odds[is_open], move_odds_corrected = np.split(corrected, [is_open.sum()])
    before = chance(odds)
    after = np.append(before[1:], steps[-1].position.won)
    after[showing] = chance(move_odds_corrected)
    return before, after


def _suspects(steps: list[_Step], before: Array, after: Array) -> list[Suspect]:
    suspects = []
    for ply, (position, move, shows_a_card, plan) in enumerate(steps):
        if plan.moves and plan.moves[0] != move and before[ply] >= LEAST_COST and after[ply] < 1:
            is_certain = (
                plan.odds == math.inf
                and not shows_a_card
                and (move is None or steps[ply + 1].plan.odds == -math.inf)
            )
            loss = before[ply] - after[ply]
            suspects.append(Suspect(loss, ply, position, move, plan.moves, is_certain))
    return suspects


def _lucks(steps: list[_Step], before: Array, after: Array) -> list[Luck]:
    def unseen(ply: int) -> Counter[str]:
        return Counter(View.of(steps[ply].position).unseen)

    return [
        Luck(
            ply,
            [*(unseen(ply) - unseen(ply + 1)).elements()],
            round(float(before[ply + 1] - after[ply]), 4),
        )
        for ply, step in enumerate(steps)
        if step.shows_a_card
    ]


def _outcome(steps: list[_Step], mistakes: list[Mistake], verdict: Callable[[], str] | None) -> str:
    if steps[-1].position.won:
        return "won"
    had_a_sure_win = any(step.plan.odds == math.inf for step in steps)
    if verdict and not had_a_sure_win and verdict() == "unwinnable":
        return "deal"
    return "mistake" if mistakes else "luck"
