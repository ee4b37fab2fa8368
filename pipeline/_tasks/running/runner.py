"""One run of a study, from the plan to the record of how it ended."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from math import ceil, inf
from typing import Any

from pipeline._argument_names import argument
from pipeline._errors import RunError, StoreError
from pipeline._plurals import counted
from pipeline._store import READERS_SECONDS, Folder, Run, Shard, Writer, open_writer, total_bytes
from pipeline._study import MAX_POSTMORTEMS, PostmortemRequest, Request, Study
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.control_games import control_job, control_shards
from pipeline._tasks.running.disk_budget import DiskBudget
from pipeline._tasks.running.plan import (
    Rounds,
    before_next_look,
    game_shares,
    missing_games,
    rounds_played,
    shards_of,
    wanted_games,
)
from pipeline._tasks.running.play_jobs import decided_games, play_job
from pipeline._tasks.upkeep.checking import check_shards, due_tonight, spare_files
from pipeline._tasks.upkeep.merging import merge_shards, small_merges
from pipeline._workers import GAME_SECONDS, Job, Pool, TimeLimit, compile_jobs
from sim import Strategy
from sim._strategies import PYTHON

#: A timed run stops when the disk has no more than this left.
RESERVE_BYTES = 200 * 10**6
_GRACE_SECONDS = 2  # after the time is up, for workers to hand in what they have
_LEAST_GAME_SECONDS = 5
# The parts of a timed run that are reserved for deep verdicts and for post-mortems.
_DEEP_SHARE, _POSTMORTEM_SHARE = 0.2, 0.1


def run_study(
    study: Study, rounds: Rounds, folder: Folder, pool: Pool, reporter: Reporter, deadline: float
) -> tuple[Run, list[Request]]:
    """Store the missing games, then the post-mortems. Returns the run and the requested games."""
    with open_writer(folder) as writer:
        runner = _Runner(study, rounds, writer, folder, pool, reporter)
        try:
            runner.work(deadline)
        except BaseException as error:
            status = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
            with suppress(OSError):  # on a full disk, the first error is the one to report
                writer.finish(runner.run, status, str(error) or None)
            raise
        return writer.finish(runner.run, "finished"), runner.wanted()


def game_seconds(study: Study) -> float:
    """How long a user's strategy may take over one game. A short run leaves time for the others."""
    return study.game_seconds or min(GAME_SECONDS, max(study.seconds / 2, _LEAST_GAME_SECONDS))


def _games(requests: Sequence[Request]) -> int:
    return sum(len(request.seeds) for request in requests)


def _waits_its_turn(request: Request) -> bool:
    """Deep verdicts are so slow that they would take all the time if ranked by precision."""
    return bool(request.until) and request.strategy._is_deep


class _Runner:
    def __init__(
        self,
        study: Study,
        rounds: Rounds,
        writer: Writer,
        folder: Folder,
        pool: Pool,
        reporter: Reporter,
    ) -> None:
        self._study, self._rounds, self._writer = study, rounds, writer
        self._folder, self._pool, self._reporter = folder, pool, reporter
        for request in study.requests:
            writer.catalog.add(request.rules, request.strategy)
        writer.store = replace(writer.store)  # in case that has identified any of its shards
        self._faulty: set[str] = set()  # files that this run could not repair
        self._by_precision = [request for request in study.requests if request.until]
        first_plan = wanted_games(study.requests, rounds, writer.store)
        self._counted = [request for request in first_plan if not request.until]
        is_open_ended = self._by_precision or rounds is Rounds.ENDLESS
        asked, planned = (
            None if is_open_ended else _games(g) for g in (first_plan, self._missing())
        )
        self.run = writer.begin(study.name, asked, planned, pool.size)
        self._budget = DiskBudget(writer, folder, study.max_bytes)
        has_users_code = any(request.strategy.name == PYTHON for request in study.requests)
        # A game that is under way when the time is up must either end or be found stuck.
        self._grace = _GRACE_SECONDS + game_seconds(study) * has_users_code
        self._unexamined = 0

    def wanted(self) -> list[Request]:
        return self._counted + wanted_games(self._by_precision, Rounds.FIRST, self._writer.store)

    def work(self, deadline: float) -> None:
        self._check_and_repair()
        self._merge(self._writer.store.identified)
        missing = self._missing()
        strategies = (request.strategy for request in missing)
        list(self._pool.results(compile_jobs(strategies), deadline + self._grace))
        self._check_controls(deadline + self._grace)
        seconds = max(deadline - time.monotonic(), 0) if deadline < inf else 0
        for_postmortems = _POSTMORTEM_SHARE * seconds * bool(self._study.postmortems)
        for_verdicts = _DEEP_SHARE * seconds * any(map(_waits_its_turn, missing))
        self._play(deadline - for_postmortems - for_verdicts, deep=False)
        self._play(deadline - for_postmortems, deep=True)
        self._examine(deadline)
        for deep in (False, True):  # with any time that was reserved and not needed
            self._play(deadline, deep)
        self.run = replace(self.run, ended_by=self._ending())
        # Earlier runs' shards are merged at the start, and this run's own at the end. So a run's
        # shards hold only its own games for as long as it is the latest.
        self._merge([s for s in self._writer.store.identified if s.run == self.run.run])
        self._raise_any_failure()

    def _missing(self) -> list[Request]:
        """A strategy that got stuck plays no more, except the games before the one that it hit."""
        missing = missing_games(self.wanted(), self._writer.store)
        for job, seed, _ in self._pool.stuck:
            missing = [
                request._replace(seeds=range(request.seeds.start, min(request.seeds.stop, seed)))
                if request.strategy == job.strategy
                else request
                for request in missing
                if request.strategy != job.strategy or request.rules == job.rules
            ]
        return [request for request in missing if request.seeds]

    def _play(self, deadline: float, deep: bool) -> None:
        """Plan and play until nothing is missing. Results can show that more games are needed."""
        while time.monotonic() < deadline and not self._budget.spent:
            missing = before_next_look([r for r in self._missing() if _waits_its_turn(r) == deep])
            if not missing:
                return
            jobs = self._play_jobs(missing, deadline)
            shares = {
                self._writer.catalog.add(*key): share for key, share in game_shares(missing).items()
            }
            with self._reporter.counting(
                self._heading(missing), _games(missing), deadline
            ) as advance:
                for files in self._pool.results(jobs, deadline + self._grace):
                    shard = self._writer.stage(files)
                    # It has no games if the time ran out during its first.
                    if shard.games and (admitted := self._budget.admit(shard)):
                        self._writer.add((admitted, {}))
                        advance(shard.games, shard.games * shares[shard.keys])
                    if deadline < inf:
                        self._check_room()
            self._writer.flush()

    def _heading(self, missing: Sequence[Request]) -> str:
        asked, games = self.run.games_asked, _games(missing)
        if self._rounds is Rounds.ENDLESS and self._counted:
            return f"Run {self.run.run}: playing until the time is up."
        playing = f"Run {self.run.run}: playing {counted(games, 'game')}"
        if asked is None:
            return f"{playing}, then seeing if more are needed."
        return playing + f" ({asked - games:,} more are already stored)" * (asked > games) + "."

    def _play_jobs(self, requests: Sequence[Request], deadline: float) -> Iterator[Job]:
        writer = self._writer
        staging = self._folder.staging if self._pool.is_local else None
        stuck_before = len(self._pool.stuck)
        for rules, strategy, seeds, keeps, *_ in shards_of(requests):
            seconds = deadline - time.monotonic()
            if seconds <= 0 or self._budget.spent or len(self._pool.stuck) > stuck_before:
                return
            extras: dict[str, Any] = {}
            if strategy.gives_verdicts:
                extras["known"] = decided_games(writer.store, rules, strategy, seeds)
                extras["progress"] = TimeLimit(seconds)
            keys = writer.catalog.add(rules, strategy)
            blank = Shard(*keys, seeds.start, len(seeds), self.run.run, keeps=keeps)
            yield play_job(rules, strategy, blank, writer.catalog, staging, extras, seconds)

    def _examine(self, deadline: float) -> None:
        if not self._study.postmortems or self._budget.spent:
            return
        from pipeline._tasks.running.postmortem_plan import (  # late: DuckDB is slow to load
            plan_postmortems,
            postmortem_jobs,
        )

        batches = plan_postmortems(self._postmortem_samples(), self._writer.store)
        if not (games := sum(len(batch.games) for batch in batches)):
            return
        self._unexamined, is_deep = games, any(batch.request.effort.deep for batch in batches)
        list(self._pool.results(compile_jobs([Strategy.parse(f"solver+deep={is_deep}")]), deadline))
        heading = f"Run {self.run.run}: examining {counted(games, 'lost game')}."
        with self._reporter.counting(heading, games, deadline) as advance:
            jobs = postmortem_jobs(batches, self._writer.catalog, self.run.run, deadline)
            affordable = takewhile(lambda _: not self._budget.spent, jobs)
            for files in filter(None, self._pool.results(affordable, deadline + _GRACE_SECONDS)):
                if not self._budget.take(total_bytes([files[0]])):
                    self._budget.spent = True
                    continue
                self._writer.add(files)
                self.run = replace(self.run, postmortems=self.run.postmortems + files[0].games)
                self._unexamined -= files[0].games
                advance(files[0].games)
        self._writer.flush()

    def _postmortem_samples(self) -> list[PostmortemRequest]:
        """They grow with each round that is played."""
        rounds, counted = 1, [request for request in self._study.requests if not request.until]
        if self._rounds is not Rounds.FIRST:
            rounds = max(ceil(rounds_played(counted, self._writer.store)), 1)
        samples = self._study.postmortems
        return [s._replace(games=min(s.games * rounds, MAX_POSTMORTEMS)) for s in samples]

    def _check_and_repair(self) -> None:
        """Repair the known faults, and any in the files that this run will read or is to check."""
        writer, store = self._writer, self._writer.store
        faults, due = store.known_faults(), []
        if self._study.seconds < inf:
            faults, due = faults + spare_files(self._folder), due_tonight(store)
            self.run = replace(self.run, files_checked=sum(len(shard.files) for shard in due))
        due += control_shards(self._study.requests, store, self.run.run).values()
        due += (shard for group in small_merges(store.identified) for shard in group)
        problems = dict(check_shards(self._folder, due) + faults)
        if not problems:
            return
        from pipeline._tasks.upkeep.repairing import repair_store  # late: Numba is slow to load

        for name, problem in problems.items():
            self._reporter.say(f"Warning: {name} is {problem}. This run will replace it if it can.")
        self.run = replace(self.run, files_damaged=len(problems))
        players = (request.strategy for request in self._study.requests)
        lost = repair_store(writer, problems.items(), self._pool, players)
        self._faulty = {shard.name for shard in lost}

    def _merge(self, shards: Sequence[Shard]) -> None:
        names, budget = {shard.name for shard in shards} - self._faulty, self._budget
        budget.take(0)
        groups = small_merges(
            [shard for shard in self._writer.store.entries if shard.name in names]
        )
        with suppress(StoreError):  # which has noted a faulty file, so the run will end by failing
            merge_shards(self._writer, groups, READERS_SECONDS, self._reporter, budget.room)
        budget.measure()

    def _ending(self) -> str:
        if self._budget.spent:
            return "size"
        if self._missing() or self._unexamined:
            return "time"
        return "precise" if self._by_precision else "done"

    def _raise_any_failure(self) -> None:
        earliest = sorted(self._pool.stuck, key=lambda stuck: -stuck.seed)
        if stuck := {stuck.job.strategy: str(stuck) for stuck in earliest}:
            raise RunError(
                f"{' '.join(stuck.values())} It was stopped, and the other games were played and "
                f"kept. Fix the strategy, or give it more time with {argument('game_limit')}."
            )

    def _check_controls(self, deadline: float) -> None:
        stuck = {stuck.job.strategy for stuck in self._pool.stuck}
        asked = [request for request in self._study.requests if request.strategy not in stuck]
        chosen = control_shards(asked, self._writer.store, self.run.run)
        jobs = (
            control_job(self._folder, *pairing, shard)
            for pairing, shard in chosen.items()
            if shard.name not in self._faulty
        )
        if change := next(filter(None, list(self._pool.results(jobs, deadline))), None):
            raise RunError(
                f"CONTROL GAME CHANGED: {change}, although its version is the same. New games "
                "would not be comparable with the stored ones, so none was played. Undo the "
                "change, raise the strategy's version, or use another store."
            )

    def _check_room(self) -> None:
        folder = self._folder
        if folder.free_bytes() < RESERVE_BYTES:
            raise StoreError(
                f"The disk of {folder} is nearly full, so the run stopped early. Finished games "
                f"are kept. Make room with: {folder.command('prune', '--older-than', '7d')}"
            )
