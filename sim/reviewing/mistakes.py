"""Finding mistakes. The network proposes them, and paired playouts decide."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from sim.moves import Move
from sim.position import Position
from sim.reviewing.judge import Judge, guesses

#: A move that costs less than this is not called a mistake.
LEAST_COST = 0.05
#: Some are tried however small a loss the network sees, since it can be blind under unusual rules.
_FEWEST_SUSPECTS, _MOST_SUSPECTS, _LEAST_SUSPECTED = 3, 10, 0.02
#: The first few playouts choose what to measure. The cost comes only from the fresh ones that
#: follow, so that the choice cannot inflate it.
_FIRST_PAIRS, _FRESH_PAIRS = 30, 200
_WORTH_MEASURING, _MOST_MEASURED = 0.04, 5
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
    likeliest = sorted(suspects, key=lambda suspect: -suspect.loss)[:_MOST_SUSPECTS]
    promise = {}
    for index, suspect in enumerate(likeliest):
        if suspect.is_certain:
            yield Mistake(suspect.ply, suspect.move, suspect.better, 1.0, 1.0, 1.0)
        elif index < _FEWEST_SUSPECTS or suspect.loss >= _LEAST_SUSPECTED:
            promise[index] = (suspect.loss + measure(judge, suspect, _FIRST_PAIRS).cost) / 2
    for index in sorted(promise, key=lambda index: -promise[index])[:_MOST_MEASURED]:
        if promise[index] >= _WORTH_MEASURING:
            mistake = measure(judge, likeliest[index], _FRESH_PAIRS)
            if mistake.low > 0 and mistake.cost >= LEAST_COST:
                yield mistake


def measure(judge: Judge, suspect: Suspect, pairs: int) -> Mistake:
    """Play on with and without the move, on the same shuffles of the unseen cards."""
    thrown_away = gained = 0
    for guess in islice(guesses(suspect.position, f"{pairs} pairs"), pairs):
        wins_with_it = suspect.move is not None and judge.wins(guess.play(suspect.move))
        difference = judge.wins(guess) - wins_with_it
        thrown_away, gained = thrown_away + (difference > 0), gained + (difference < 0)
    # This is Agresti and Min's interval, which adds half a pair to each of the four outcomes.
    middle, differing = (thrown_away - gained) / (pairs + 2), thrown_away + gained + 1
    margin = _Z * math.sqrt(differing - (pairs + 2) * middle**2) / (pairs + 2)
    cost = (thrown_away - gained) / pairs
    return Mistake(
        suspect.ply, suspect.move, suspect.better, cost, middle - margin, min(middle + margin, 1)
    )


def without_repeats(mistakes: list[Mistake]) -> list[Mistake]:
    """In order of play. A move that was missed on several turns counts once, where it cost most."""
    by_cost = sorted(mistakes, key=lambda mistake: (mistake.cost, mistake.ply))
    by_missed_move = {m.better[0] if m.better[0].card else m.ply: m for m in by_cost}
    return sorted(by_missed_move.values(), key=lambda mistake: mistake.ply)
