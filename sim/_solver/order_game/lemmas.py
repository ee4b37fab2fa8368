"""Facts about what one suit cannot do, each proved by a complete search of that suit alone.

A lemma describes a stretch of a game: a few events of one suit in a given order, and the most
spaces left to the suit between them. It says that the last event cannot happen.

Argument. The search starts from the opening position, or from every arrangement that the stretch's
first event allows. It makes every move that the spaces allow. So by induction, throughout any real
line that fits the description, its set contains the real arrangement without the ignored cards. If
the set becomes empty, no real line fits. A search that is cut short proves nothing.
"""

from typing import NamedTuple

from sim._codes import MAX_RANKS
from sim._compile import Array
from sim._solver.order_game.game import NEVER, Run
from sim._solver.order_game.suit_search import PoolFullError, SuitSearch, base_of

FIRST_MOVE = -1  # in place of an event's `dips_to`
ANY_PAUSE = -3  # in place of a dip's `move`, when the lemma holds for a dip in any pause


class Event(NamedTuple):
    """A first move, or a *dip*: a time in the pause before it when the suit uses few spaces."""

    move: int
    dips_to: int
    #: The most spaces left to the suit since the last event. The first event has none.
    allowed: int

    @property
    def is_dip(self) -> bool:
        return self.dips_to != FIRST_MOVE


class Lemma(NamedTuple):
    suit: int
    events: tuple[Event, ...]  # the first is a dip, or else the move START
    earlier: frozenset[int]  # first moves that are made before the first event
    later: frozenset[int]  # first moves that are not made before the last event


class Cards(NamedTuple):
    """The cards of a suit as a stretch begins, and what its first moves do to them."""

    ignored: list[int]  # by rank
    home: list[int]  # ranks
    runs: list[Run]  # uncovered, and with their highest card still in place
    placed: list[int]  # by rank, counting also the cards that are home or in those runs
    movers: dict[int, Run]
    uncovered: dict[int, Run]


def new_counts() -> list[int]:
    return [0] * (MAX_RANKS + 1)


def is_impossible(search: SuitSearch, cards: Cards, events: tuple[Event, ...], limit: int) -> bool:
    """Whether a complete search shows that these events cannot all happen."""
    search.restart(limit, cards.ignored)
    try:
        members = _opening_set(search, cards, events[0])
        for move, dips_to, allowed in events[1:]:
            if len(members) >= limit:
                return False
            mover = cards.movers.get(move) if dips_to == FIRST_MOVE else None
            members = search.rearrange(members, allowed, mover)
            if len(members) >= limit:
                return False
            if dips_to != FIRST_MOVE:
                members = members[search.spaces(members) <= dips_to]
            elif mover:
                members = search.move(members, allowed, mover)
            if dips_to == FIRST_MOVE and move in cards.uncovered:
                members = search.uncover(members, cards.uncovered[move])
            if not len(members):
                return True
    except PoolFullError:
        return False
    return False


def _opening_set(search: SuitSearch, cards: Cards, first: Event) -> Array:
    if not first.is_dip:
        return search.only(cards.home, ((base_of(run), run.high, run.low) for run in cards.runs))
    hosts = [(base_of(run), run.high, run.high) for run in cards.runs if run.move != NEVER]
    bottom_ranks = [run.high for run in cards.runs if run.move == NEVER]
    return search.place_anywhere(search.only((), hosts), cards.placed, first.dips_to, bottom_ranks)
