"""One run of a study, from the plan to the record of how it ended."""

import operator
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from pipeline import clock
from pipeline.errors import RunError
from pipeline.store.catalog import Import
from pipeline.store.places import Folder
from pipeline.store.run_records import Run
from pipeline.store.shards import Shard, ShardFiles
from pipeline.store.writer import Writer, open_writer
from pipeline.study.requests import Request, Study
from pipeline.tasks.progress import Reporter
from pipeline.tasks.running.budgets import DiskBudget, TimeBudget
from pipeline.tasks.running.examining import describe_examining, examine
from pipeline.tasks.running.goals import Agenda, Examinations, Games, Goal
from pipeline.tasks.running.plan import game_shares, missing_games, planned, unbroken
from pipeline.tasks.running.playing import (
    check_controls,
    control_shards,
    decided_games,
    describe_shard,
    play_shard,
)
from pipeline.tasks.upkeep.checking import check_shards, due_for_checking, spare_files
from pipeline.tasks.upkeep.repairing import repair_store
from pipeline.tasks.upkeep.shrinking import small_merges
from pipeline.wording import argument, counted
from pipeline.workers.jobs import Call, Pool, Stuck, TimeLimit, load_players, map_jobs
from sim import Rules, Strategy

_MERGE_SECONDS = 600  # how often a run with no fixed end merges its small shards
_DESCRIPTIONS: dict[Any, Any] = {play_shard: describe_shard, examine: describe_examining}


class Outcome(NamedTuple):
    run: Run
    games: list[Request]  # all that it asked for or grew to, including those stored before
    held_back: list[Request]  # those that unknown deals kept from their precision


def run_study(
    study: Study, onwards: bool, folder: Folder, pool: Pool, reporter: Reporter, time: TimeBudget
) -> Outcome:
    with open_writer(folder) as writer:
        runner = _Runner(study, onwards, writer, folder, pool, reporter, time)
        try:
            runner.work()
        except BaseException as error:
            is_interrupt = isinstance(error, KeyboardInterrupt)
            with suppress(OSError):  # on a full disk, the first error is the one to report
                if is_interrupt and study.is_until_stopped:
                    writer.finish(replace(runner.run, ended_by="stopped"), "finished")
                else:
                    status = "interrupted" if is_interrupt else "failed"
                    writer.finish(runner.run, status, str(error) or None)
            raise
        return Outcome(writer.finish(runner.run, "finished"), runner.wanted(), runner.held_back())


def _games(requests: Sequence[Request]) -> int:
    return sum(len(request.seeds) for request in requests)


class _Runner:
    def __init__(
        self,
        study: Study,
        onwards: bool,
        writer: Writer,
        folder: Folder,
        pool: Pool,
        reporter: Reporter,
        time: TimeBudget,
    ) -> None:
        self._writer, self._folder, self._pool = writer, folder, pool
        self._reporter, self._time = reporter, time
        for request in study.requests:
            writer.catalog.add(request.rules, request.strategy)
        # A copy has no cached lists, which may omit shards that the catalog has only now named.
        writer.store = replace(writer.store)
        self._study = study = planned(study, onwards, writer.store)
        self._faulty: set[str] = set()  # files that this run could not repair
        self._is_open_ended = study.grows or any(request.until for request in study.requests)
        sizes = map(_games, (study.requests, missing_games(study.requests, writer.store)))
        asked, missing = (None, None) if self._is_open_ended else sizes
        self.run = writer.begin(study.name, asked, missing, pool.size)
        self._disk = DiskBudget(writer, folder, study)
        self._games: list[Games] = []
        self._examinations = [Examinations(sample, study.grows) for sample in study.examinations]
        self._under_way: dict[int, Goal] = {}  # by the identity of a job's blank shard
        self._agenda = Agenda([])
        #: For the compiled code of each job so far, whether no job with it has finished yet.
        self._is_loading: dict[object, bool] = {}

    def wanted(self) -> list[Request]:
        def grown(request: Request) -> Request:
            stored = unbroken(request, self._writer.store)
            is_longer = (request.until or self._study.grows) and len(stored) > len(request.seeds)
            return request._replace(seeds=stored) if is_longer else request

        return list(map(grown, self._study.requests))

    def held_back(self) -> list[Request]:
        return [goal.request for goal in self._games if goal.is_held_back]

    def work(self) -> None:
        time, pool, study = self._time, self._pool, self._study
        self._repair()
        # Earlier runs' shards are merged at the start, and this run's own at the end. So a run's
        # shards hold only its own games for as long as it is the latest.
        self._disk.merge(lambda shard: shard.name not in self._faulty, self._reporter)
        # A mistake in a user's file is best found before any game is played.
        own = [request[:2] for request in study.requests if request.strategy.origin]
        load_players(pool, own, time.end + time.grace)
        stuck = self._first_stuck()
        controls = {
            pairing: shard
            for pairing, shard in self._controls().items()
            if pairing[1] not in stuck and shard.name not in self._faulty
        }
        check_controls(pool, self._folder, controls, time.end + time.grace)

        if self._is_open_ended or study.seconds < inf:
            self._work_on(self._examinations)
        else:  # an examination starts from what the games prove, so it waits for them all
            self._work_on([])
            self._work_on(self._examinations)
        self.run = replace(self.run, ended_by=self._ending())
        self._merge_own()
        self._raise_any_failure()

    def _first_stuck(self) -> dict[Strategy | None, Stuck]:
        """For each strategy that got stuck, the game with the lowest seed."""
        lowest_last = sorted(self._pool.stuck, key=lambda stuck: -stuck.seed)
        return {stuck.pairing[1]: stuck for stuck in lowest_last}

    def _merge_own(self) -> None:
        self._disk.merge(lambda shard: shard.run == self.run.run, self._reporter)

    def _controls(self) -> dict[tuple[Rules, Strategy], Shard]:
        return control_shards(self._study.requests, self._writer.store, self.run.run)

    def _set_goals(self, examinations: Sequence[Examinations]) -> None:
        """A strategy that got stuck plays no more, except the games before the one that it hit."""
        self._writer.flush()
        study, earliest = self._study, self._first_stuck()
        # Of two requests for one pairing, only the later can grow without meeting the other.
        last = {request[:2]: request for request in study.requests}
        self._games = []
        for request in study.requests:
            grows = study.grows and last[request[:2]] is request
            if hit := earliest.get(request.strategy):
                before = range(request.seeds.start, min(hit.seed, request.seeds.stop))
                if hit.pairing != request[:2] or not before:
                    continue
                request, grows = request._replace(seeds=before, until=None), False
            self._games.append(Games(request, self._writer.store, grows))
        self._agenda = Agenda([*self._games, *examinations])

    def _work_on(self, examinations: Sequence[Examinations]) -> None:
        """Until nothing is wanted. The results of the last jobs can show that more games are."""
        self._set_goals(examinations)
        if not self._next_goal():
            return
        missing = missing_games([goal.request for goal in self._games], self._writer.store)
        shares, store = game_shares(missing), self._writer.store
        lost = 0 if missing else sum(goal.waiting for goal in examinations if goal.has_work(store))
        heading, end = self._heading(_games(missing), lost), self._time.end
        total = None if self._is_open_ended else _games(missing) or lost
        with self._reporter.counting(heading, total, end) as advance:
            while clock.now() < end and not self._disk.spent and self._next_goal():
                calls, last = self._calls(), end + self._time.grace
                for call, files in map_jobs(
                    self._pool, operator.call, calls, _describe, deadline=last
                ):
                    games = self._take_in(call, files)
                    share = shares.get(call[1:3], 0) * games if call[0] is play_shard else 0
                    advance(games * (call[0] is play_shard or not missing), share or None)
                self._set_goals(examinations)
                if self._is_open_ended and self._pool.is_local and clock.now() < end:
                    self._merge_own()

    def _heading(self, games: int, lost: int) -> str:
        run, asked = f"Run {self.run.run}", self.run.games_asked
        if asked is None:
            return f"{run}: playing more games wherever the figures are roughest."
        if not games:
            return f"{run}: examining {counted(lost, 'lost game')}."
        stored = f" ({asked - games:,} more are already stored)" * (asked > games)
        return f"{run}: playing {counted(games, 'game')}{stored}."

    def _next_goal(self) -> Goal | None:
        """While one worker compiles a strategy, the others do something else if they can."""
        return self._agenda.first(self._writer.store, lambda g: self._is_loading.get(g.code, False))

    def _calls(self) -> Iterator[Call]:
        """Each is a function with its arguments."""
        writer, stuck = self._writer, len(self._pool.stuck)
        staging = self._folder.staging if self._pool.is_local else None
        pause = clock.now() + _MERGE_SECONDS if self._is_open_ended else inf
        while clock.now() < min(self._time.end, pause) and not self._disk.spent:
            if len(self._pool.stuck) > stuck or not (goal := self._next_goal()):
                return
            self._is_loading.setdefault(goal.code, True)
            rules, source, seconds = *goal.request[:2], self._time.end - clock.now()
            keys = writer.catalog.add(rules, source)
            identity = writer.catalog.identity(keys)
            if isinstance(goal, Examinations):
                blank = Shard(*keys, 0, 0, self.run.run, isinstance(source, Import))
                self._under_way[id(blank)] = goal
                yield examine, rules, goal.take(), blank, goal.request, identity, seconds
                continue
            assert isinstance(goal, Games)
            seeds, strategy, extras = goal.take(), goal.request.strategy, dict[str, Any]()
            if strategy.gives_verdicts:
                extras["known"] = decided_games(writer.store, rules, strategy, seeds)
                extras["progress"] = TimeLimit(seconds)
            blank = Shard(*keys, seeds.start, len(seeds), self.run.run, keeps=goal.request.keeps)
            self._under_way[id(blank)] = goal
            yield play_shard, rules, strategy, blank, identity, staging, extras, seconds

    def _take_in(self, call: Call, files: ShardFiles | None) -> int:
        """Store a job's result, which is empty if the time ran out. Returns its count of games."""
        goal = self._under_way.pop(id(call[3]))
        self._is_loading[goal.code] = False
        if self._is_open_ended or self._time.end < inf:
            self._disk.check_disk()
        if files is None:
            return 0
        shard = self._writer.stage(files)
        if not (shard.games and (admitted := self._disk.admit(shard))):
            return 0
        self._writer.add((admitted, {}))
        if isinstance(goal, Games):
            goal.add(admitted)
        else:
            goal.stored += shard.games
            examined = {shard.kind: getattr(self.run, shard.kind) + shard.games}
            self.run = replace(self.run, **examined)
        self._agenda.look_again(goal)
        return shard.games

    def _repair(self) -> None:
        """Repair the known faults, and any in the files that this run will read or is to check."""
        writer, store = self._writer, self._writer.store
        faults, due = store.known_faults(), []
        if self._study.seconds < inf:
            faults, due = faults + spare_files(self._folder), due_for_checking(store)
            self.run = replace(self.run, files_checked=sum(len(shard.files) for shard in due))
        due += self._controls().values()
        due += (shard for group in small_merges(store.identified) for shard in group)
        problems = dict(check_shards(self._folder, due) + faults)
        if not problems:
            return
        for name, problem in problems.items():
            self._reporter.say(f"Warning: {name} is {problem}. This run will replace it if it can.")
        self.run = replace(self.run, files_damaged=len(problems))
        players = (request.strategy for request in self._study.requests)
        lost = repair_store(writer, problems.items(), self._pool, players)
        self._faulty = {shard.name for shard in lost}
        if not lost:
            self._reporter.say("The store is repaired.")

    def _ending(self) -> str:
        if self._disk.spent:
            return "size"
        unplayed = (goal.has_work(self._writer.store) for goal in self._games)
        if any(unplayed) or any(goal.is_unfinished for goal in self._examinations):
            return "time"
        is_precise = any(goal.until for goal in self._games) and not self.held_back()
        return "precise" if is_precise else "done"

    def _raise_any_failure(self) -> None:
        if stuck := " ".join(map(str, self._first_stuck().values())):
            raise RunError(
                f"{stuck} It was stopped, and the other games were played and "
                f"kept. Fix the strategy, or give it more time with {argument('game_limit')}."
            )


def _describe(function: object, *arguments: object) -> str:
    return _DESCRIPTIONS[function](*arguments)
