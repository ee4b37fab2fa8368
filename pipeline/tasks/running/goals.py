"""What a run works on next.

Each figure that a run is to improve is a *goal*: a pairing's win rate, or what its lost games
show. First every goal gets the games that were asked for, with all of them about equally far along.
After that, the time goes to the roughest figures, allowing for what each has cost so far.
"""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

from pipeline.statistics.sample_sizes import can_reach, margin_for_sampling, next_sample
from pipeline.store.manifest import Snapshot
from pipeline.store.shards import Shard, gaps, total_bytes
from pipeline.study.requests import ExaminationRequest, Request
from pipeline.study.schema import MAX_EXAMINED
from pipeline.tasks.running.examining import LostGame, unexamined_games
from pipeline.tasks.running.plan import onwards_from, unbroken
from pipeline.workers.jobs import code_of
from sim import Strategy
from sim.strategies.playing import shard_size

_USUAL_MARGIN = 0.002  # by which a goal with no precision of its own is ranked
_FINEST_FOR_LOSSES = 0.01
#: A rate near 0 or 1 is soon precise, but its difference from another rate is not.
_LEAST_VARIANCE = 0.1
_FEW_GAMES = 4  # added to a sample's size, so that an empty one is not infinitely rough
_BYTES_A_SECOND = 10**6  # disk space counts as time at this rate
_JOB_SECONDS = 3  # about, for a full shard
_FIRST_JOB = 1 / 10  # of a full shard
_LARGEST_JOB = 20_000
_EXAMINING_SECONDS, _QUICK_POSTMORTEMS_A_JOB, _LOSSES_A_QUERY = 6, 5, 20

#: Of two goals, the one with the lower rank goes first.
Rank = tuple[bool, float]


class Goal(ABC):
    request: Request | ExaminationRequest

    def __init__(self, asked: int, until: float | None, importance: float, grows: bool) -> None:
        #: With a precision and no number of deals, a study asks for one deal, which means none.
        self.asked = 0 if until and asked == 1 else asked
        self.until, self._importance, self._grows = until, importance, grows
        self.begun = 0  # games that are stored or under way
        self.stored = 0

    @property
    @abstractmethod
    def code(self) -> object:
        """Stands for the compiled code that its jobs need."""

    @property
    def rank(self) -> Rank:
        """A figure's squared interval shrinks in proportion to the time spent on it.

        So dividing by that time would make the sum of the squares least. Squaring once more
        favours the roughest figures, which matter most to a reader.
        """
        if self.begun < self.asked:
            return False, self.begun / self.asked
        games, margin = self.begun + _FEW_GAMES, (self.until or _USUAL_MARGIN) / self._importance
        roughness = self._variance / games / margin**2
        return True, -(roughness**2) / (games * self._cost)

    def has_work(self, snapshot: Snapshot) -> bool:
        return self.begun < self.wanted

    @property
    @abstractmethod
    def wanted(self) -> int:
        """How many games it should have, as far as the results so far show."""

    @property
    @abstractmethod
    def _variance(self) -> float: ...

    @property
    @abstractmethod
    def _cost(self) -> float:
        """Of one game, in seconds."""


class Games(Goal):
    request: Request

    def __init__(self, request: Request, snapshot: Snapshot, grows: bool) -> None:
        super().__init__(len(request.seeds), request.until, request.importance, grows)
        self.request, self._shard_size = request, shard_size(request.rules, request.strategy)
        self._seeds = onwards_from(request) if grows or request.until else request.seeds
        self._wins = self._unknown = self._counted = self._timed = 0
        self._seconds = 0.0
        shards = snapshot.by_pairing.get(request[:2], [])
        self._gaps = list(gaps(self._seeds, shards))
        self.stored = self.begun = len(unbroken(request, snapshot)[: len(self._seeds)])
        for shard in (shard for shard in shards if shard.overlaps(self._seeds)):
            self._count(shard)

    @property
    def wanted(self) -> int:
        if not self.until:
            return len(self._seeds)
        margin = margin_for_sampling(self.until, self.unknown_share)
        needed = next_sample(round(self._rate * self.stored), self.stored, margin)
        return min(max(needed, self.asked), len(self._seeds))

    @property
    def code(self) -> object:
        return code_of(self.request.rules, self.request.strategy)

    @property
    def unknown_share(self) -> float:
        return self._unknown / max(self._counted, 1)

    @property
    def is_held_back(self) -> bool:
        """Whether unknown deals keep it from its precision."""
        return bool(self.until) and not can_reach(self.until or 0, self.unknown_share)

    def take(self) -> range:
        """The seeds of its next shard. Past those that were asked for, shards start small."""
        size, end = self._shard_size, self.asked
        if self.begun >= self.asked:
            affordable = min(_JOB_SECONDS / self._cost, max(_LARGEST_JOB, size))
            size = max(int(min(max(self.begun // 2, _FIRST_JOB * size), affordable)), 1)
            end = self.wanted
        seeds = self._gaps[0][: min(size, end - self.begun)]
        self._gaps[:1] = filter(None, [self._gaps[0][len(seeds) :]])
        self.begun = self._gaps[0].start - self._seeds.start if self._gaps else len(self._seeds)
        return seeds

    def add(self, shard: Shard) -> None:
        self._count(shard)
        self.stored += shard.games

    def _count(self, shard: Shard) -> None:
        self._counted += shard.games
        self._wins, self._unknown = self._wins + shard.wins, self._unknown + shard.unknown
        if shard.cpu_seconds:
            self._timed += shard.games
            self._seconds += shard.cpu_seconds + total_bytes([shard]) / _BYTES_A_SECOND

    @property
    def _rate(self) -> float:
        return self._wins / self._counted if self._counted else 0.5

    @property
    def _variance(self) -> float:
        return max(self._rate * (1 - self._rate), _LEAST_VARIANCE)

    @property
    def _cost(self) -> float:
        return (self._seconds + _JOB_SECONDS / self._shard_size) / (self._timed + 1)


class Examinations(Goal):
    """Its games are the first losses of a pairing. Those that need no work count as stored."""

    request: ExaminationRequest
    _variance, _cost = 0.25, _EXAMINING_SECONDS

    def __init__(self, request: ExaminationRequest, grows: bool) -> None:
        until = request.until and max(request.until, _FINEST_FOR_LOSSES)
        super().__init__(request.games, until, request.importance, grows)
        self.request = request
        self._waiting: list[tuple[int, LostGame]] = []  # each with its place among the losses
        self._listed = 0

    @property
    def wanted(self) -> int:
        if self.until:
            return max(next_sample(self.stored // 2, self.stored, self.until), self.asked)
        return MAX_EXAMINED if self._grows else self.asked

    def has_work(self, snapshot: Snapshot) -> bool:
        """This may look in the store for more lost games."""
        shards = snapshot.by_pairing.get(self.request[:2], [])
        losses = min(sum(shard.games - shard.wins for shard in shards), self.wanted)
        while not self._waiting and self._listed < losses:
            examined = snapshot.of_kind(self.request.kind)
            done = sum(shard.games for shard in examined if shard.keys == shards[0].keys)
            count = min(max(self.asked, done, self._listed + _LOSSES_A_QUERY), losses)
            found = unexamined_games(snapshot, self.request, count)
            self._waiting = [(place, game) for place, game in found if place >= self._listed]
            self.stored += count - self._listed - len(self._waiting)
            self.begun = self._waiting[0][0] if self._waiting else count
            self._listed = count
        return bool(self._waiting)

    @property
    def code(self) -> object:
        return code_of(self.request.rules, Strategy.parse("solver"))

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def is_unfinished(self) -> bool:
        return self.stored < self._listed

    def take(self) -> list[LostGame]:
        is_quick = self.request.kind == "postmortems" and not self.request.limits.deep
        size = _QUICK_POSTMORTEMS_A_JOB if is_quick else 1
        taken, self._waiting = self._waiting[:size], self._waiting[size:]
        self.begun = self._waiting[0][0] if self._waiting else self._listed
        return [game for _, game in taken]


class Agenda:
    """Goals in a heap, since a study may have thousands."""

    def __init__(self, goals: Iterable[Goal]) -> None:
        self._numbers = {goal: number for number, goal in enumerate(goals)}
        self._heap = sorted((goal.rank, number, goal) for goal, number in self._numbers.items())
        self._idle: set[Goal] = set()

    def first(self, snapshot: Snapshot, must_wait: Callable[[Goal], bool]) -> Goal | None:
        """The most pressing goal that has work. One that `must_wait` is chosen only if all do."""
        passed, chosen = [], None
        while self._heap and not chosen:
            rank, number, goal = heapq.heappop(self._heap)
            if not goal.has_work(snapshot):
                self._idle.add(goal)
            elif rank != goal.rank:
                heapq.heappush(self._heap, (goal.rank, number, goal))
            else:
                passed.append((rank, number, goal))
                chosen = None if must_wait(goal) else goal
        for entry in passed:
            heapq.heappush(self._heap, entry)
        return chosen or next((goal for *_, goal in passed), None)

    def look_again(self, changed: Goal) -> None:
        """New games may show that their own goal needs more, or give another losses to examine."""
        for goal in [g for g in self._idle if g is changed or isinstance(g, Examinations)]:
            self._idle.remove(goal)
            heapq.heappush(self._heap, (goal.rank, self._numbers[goal], goal))
