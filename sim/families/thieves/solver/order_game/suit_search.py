"""Sets of one suit's arrangements, and how each event of the order game changes them."""

from collections.abc import Iterable, Sequence

import numpy as np

from sim.cards import MAX_RANKS, WASTE
from sim.compile.record import Array
from sim.families.thieves.solver.order_game import arrangements as rearranging
from sim.families.thieves.solver.order_game.arrangements import (
    BASE,
    IN_SPACE,
    ON_HOST,
    ON_IGNORED,
    SPACES_USED,
)
from sim.families.thieves.solver.order_game.game import NEVER, OrderGame, Run

LARGEST_SET = 1 << 15
_POOL_SIZE = 1 << 21  # 150 MB, of which most searches touch very little


class PoolFullError(Exception):
    """A search has made more arrangements than there is memory for."""


def base_of(run: Run) -> int:
    """What a column's run stands on."""
    return IN_SPACE if run.move == NEVER else ON_HOST + run.copy


class SuitSearch:
    """A set is an array of arrangements' numbers. It lasts until the next `restart`."""

    def __init__(self, game: OrderGame) -> None:
        self.pool = rearranging.new_pool(_POOL_SIZE, LARGEST_SET)
        rules = self.rules = self.pool.rules
        for option in ("ranks", "decks", "groups", "take_back"):
            rules[option] = getattr(game.rules, option)  # type: ignore[index]
        rules.fills_spaces[:] = [game.fills_spaces(rank) for rank in range(MAX_RANKS + 1)]
        self._spaces = self.pool.arrangements["home"][:, SPACES_USED]
        self.limit = 0
        self.arrangements_found = 0  # in all sets, including those that are forgotten

    def restart(self, limit: int, ignored: Sequence[int] = (0,) * (MAX_RANKS + 1)) -> None:
        """Forget every set. New ones are cut short at `limit`, which is a power of two."""
        self.limit = self.pool.step.limit = limit
        self.pool.step.stored = self.rules.finished = 0
        self.rules.ignored[:] = ignored

    def only(self, home: Iterable[int], runs: Iterable[tuple[int, int, int]]) -> Array:
        """One arrangement, from the ranks that are home and each run's base, top and bottom rank.

        It also has the ignored cards, as parents.
        """
        number = self.pool.step.stored
        self.pool.words[number] = 0
        self.pool.moves[number] = rearranging.NO_PARENT, 0, 0, 0
        self.pool.step.stored += 1
        arrangement = self.pool.arrangements[number]
        by_rank = [[ON_IGNORED * BASE + r] * n for r, n in enumerate(self.rules.ignored.tolist())]
        counts = [0] * (MAX_RANKS + 1)
        for base, high, low in runs:
            by_rank[high].append(base * BASE + low)
            counts[SPACES_USED] += base == IN_SPACE
        for rank in home:
            counts[rank] += 1
        arrangement["runs"] = [[*sorted(row, reverse=True), 0, 0, 0][:3] for row in by_rank]
        arrangement["home"] = counts
        return np.array([number], np.int32)

    def place_anywhere(
        self, bare: Array, placed: Sequence[int], spaces: int, bottom_ranks: Iterable[int]
    ) -> Array:
        counts, ranks = np.array(placed, np.int64), sum({1 << rank for rank in bottom_ranks})
        self._make_room(sum(placed))
        return self._found(
            rearranging.place_anywhere(self.pool, int(bare[0]), spaces, counts, ranks)
        )

    def rearrange(self, members: Array, spaces: int, mover: Run | None = None) -> Array:
        """Every arrangement that moving placed cards reaches.

        Those that let `mover` move are looked for first.
        """
        self._make_room()
        clears = mover is not None and mover.pile != WASTE and not self.rules.groups
        host = (mover.high, base_of(mover)) if mover and clears else (0, 0)
        return self._found(rearranging.rearrange(self.pool, members, spaces, *host))

    def move(self, members: Array, spaces: int, mover: Run) -> Array:
        self._make_room()
        base = 0 if mover.pile == WASTE else base_of(mover)
        return self._found(
            rearranging.make_first_move(self.pool, members, spaces, mover.high, base)
        )

    def uncover(self, members: Array, run: Run) -> Array:
        self._make_room()
        code = base_of(run) * BASE + run.low
        return self._found(rearranging.add_run(self.pool, members, run.high, code))

    def best(self, members: Array) -> Array:
        """The whole set, or if it is over half the limit, the best few by cards home and spaces."""
        if 2 * len(members) <= self.limit:
            return members
        home = self.pool.arrangements["home"][members].astype(int)
        merits = home[:, 1:].sum(axis=1) - 2 * MAX_RANKS * home[:, SPACES_USED]
        return members[np.argsort(-merits, kind="stable")[: self.limit // 8]]

    def spaces(self, members: Array) -> Array:
        """How many spaces each member uses."""
        return self._spaces[members]

    def _make_room(self, sets: int = 1) -> None:
        if self.pool.step.stored + sets * self.limit + 2 > _POOL_SIZE:
            raise PoolFullError

    def _found(self, size: int) -> Array:
        self.arrangements_found += size
        return self.pool.found[:size].copy()
