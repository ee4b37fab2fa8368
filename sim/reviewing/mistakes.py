"""Finding mistakes. The network proposes them, and paired playouts decide."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import NamedTuple

from sim.game import kind_of
from sim.moves import Move
from sim.position import Position
from sim.reviewing.judge import Judge, guesses
from sim.view import View

#: A move that costs less than this is not called a mistake.
LEAST_COST = 0.05
#: Some are tried however small a loss the network sees, since it can be blind under unusual rules.
_FEWEST_SUSPECTS, _MOST_SUSPECTS, _LEAST_SUSPECTED = 3, 10, 0.02
#: The first few playouts choose what to measure. The cost comes only from the fresh ones that
#: follow, so that the choice cannot inflate it.
_FIRST_PAIRS, _FRESH_PAIRS = 30, 200
_WORTH_MEASURING, _MOST_MEASURED = 0.04, 5
_PAIRS_A_LOOK = 50  # after each of these, a suspect that has cost nothing so far is cleared
_MOST_TURNS_A_MOVE = 2  # at which to suspect the same missed move
_Z = 1.96


@dataclass(frozen=True)
class Mistake:
    """A move that lowered the chance of winning by `cost`, whose 95% interval is `low` to `high`.

    All three are from 0 to 1.
    """

    ply: int  # how many moves had been made before it
    move: Move | None  # which is None if the mistake was to stop playing
    better: list[Move]  # up to the next move that shows a card
    cost: float
    low: float
    high: float
    kind: str  # of the move, as in the view `moves`, or `stop`
    aim: str  # what the better moves do: one of `sim.moves.AIMS`


class Suspect(NamedTuple):
    """A move that differs from the planner's."""

    loss: float  # of chance, by the network
    ply: int
    position: Position
    move: Move | None
    better: list[Move]
    is_certain: bool  # whether no unseen card could change the result of either


def confirmed(judge: Judge, suspects: list[Suspect]) -> Iterator[Mistake]:
    """Those that playouts show to be mistakes."""
    likeliest, promise = _likeliest(suspects), {}
    for index, suspect in enumerate(likeliest):
        if suspect.is_certain:
            yield _mistake(suspect, 1.0, 1.0, 1.0)
        elif index < _FEWEST_SUSPECTS or suspect.loss >= _LEAST_SUSPECTED:
            promise[index] = (suspect.loss + measure(judge, suspect, _FIRST_PAIRS).cost) / 2
    for index in sorted(promise, key=lambda index: -promise[index])[:_MOST_MEASURED]:
        if promise[index] >= _WORTH_MEASURING:
            mistake = measure(judge, likeliest[index], _FRESH_PAIRS)
            if mistake.low > 0 and mistake.cost >= LEAST_COST:
                yield mistake


def _likeliest(suspects: list[Suspect]) -> list[Suspect]:
    """A move that was missed on many turns must not crowd out the other suspects."""
    turns: Counter[Move | int] = Counter()
    kept = []
    for suspect in sorted(suspects, key=lambda suspect: -suspect.loss):
        turns[_missed_move(suspect)] += 1
        if turns[_missed_move(suspect)] <= _MOST_TURNS_A_MOVE:
            kept.append(suspect)
    return kept[:_MOST_SUSPECTS]


def _missed_move(found: Suspect | Mistake) -> Move | int:
    return found.better[0] if found.better[0].card else found.ply


def measure(judge: Judge, suspect: Suspect, most_pairs: int) -> Mistake:
    """Play on with and without the move, on the same shuffles of the unseen cards."""
    thrown_away = gained = pairs = 0
    for guess in islice(guesses(suspect.position, f"{most_pairs} pairs"), most_pairs):
        wins_with_it = suspect.move is not None and judge.wins(guess.play(suspect.move))
        difference, pairs = judge.wins(guess) - wins_with_it, pairs + 1
        thrown_away, gained = thrown_away + (difference > 0), gained + (difference < 0)
        if pairs % _PAIRS_A_LOOK == 0 and thrown_away <= gained:
            break
    # This is Agresti and Min's interval, which adds half a pair to each of the four outcomes.
    middle, differing = (thrown_away - gained) / (pairs + 2), thrown_away + gained + 1
    margin = _Z * math.sqrt(differing - (pairs + 2) * middle**2) / (pairs + 2)
    cost = (thrown_away - gained) / pairs
    return _mistake(suspect, cost, middle - margin, min(middle + margin, 1))


def _mistake(suspect: Suspect, cost: float, low: float, high: float) -> Mistake:
    _, ply, position, move, better, _ = suspect
    kind = kind_of(position, move)
    return Mistake(ply, move, better, cost, low, high, kind, _aim(position, better))


def _aim(position: Position, moves: list[Move]) -> str:
    """What the moves do before they turn the stock. A line that goes on to win is cut there too."""
    first_turn = next((n for n, move in enumerate(moves) if not move.card), len(moves))
    view, end = View.of(position), View.of(reduce(Position.play, moves[:first_turn], position))
    achieved = {
        "draw": first_turn == 0,
        "turn-up": sum(end.face_down) < sum(view.face_down),
        "space": end.spaces > view.spaces,
        "waste": len(end.waste) < len(view.waste),
        "home": end.home > view.home,
    }
    return next((aim for aim, is_so in achieved.items() if is_so), "rearrange")


def without_repeats(mistakes: list[Mistake]) -> list[Mistake]:
    """In order of play. A move that was missed on several turns counts once, where it cost most."""
    by_cost = sorted(mistakes, key=lambda mistake: (mistake.cost, mistake.ply))
    by_missed_move = {_missed_move(mistake): mistake for mistake in by_cost}
    return sorted(by_missed_move.values(), key=lambda mistake: mistake.ply)
