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
from pipeline._store import (
    Folder,
    Run,
    Shard,
    Snapshot,
    Writer,
    decided_games,
    open_writer,
    postmortem_name,
)
from pipeline._study import MAX_POSTMORTEMS, PostmortemRequest, Request, Study
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.control_games import control_job, control_shards
from pipeline._tasks.running.disk_budget import DiskBudget
from pipeline._tasks.running.housekeeping import check_shards, check_share, merge_small_files
from pipeline._tasks.running.plan import (
    Rounds,
    before_next_look,
    game_shares,
    missing_games,
    rounds_played,
    shards_of,
    wanted_games,
)
from pipeline._tasks.running.play_jobs import play_job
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
        runner = _Runner(study, rounds, writer, pool, reporter)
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
        self, study: Study, rounds: Rounds, writer: Writer, pool: Pool, reporter: Reporter
    ) -> None:
        self._study, self._rounds, self._writer = study, rounds, writer
        self._pool, self._reporter = pool, reporter
        writer.register((request.rules, request.strategy) for request in study.requests)
        self._by_precision = [request for request in study.requests if request.until]
        first_plan = wanted_games(study.requests, rounds, writer.before)
        self._counted = [request for request in first_plan if not request.until]
        is_open_ended = self._by_precision or rounds is Rounds.ENDLESS
        asked, planned = (
            None if is_open_ended else _games(g) for g in (first_plan, self._missing())
        )
        self.run = writer.begin(study.name, asked, planned, pool.size)
        self._budget = DiskBudget(writer, study.max_bytes)
        has_users_code = any(request.strategy.name == PYTHON for request in study.requests)
        # A game that is under way when the time is up must either end or be found stuck.
        self._grace = _GRACE_SECONDS + game_seconds(study) * has_users_code
        self._unexamined = 0

    def wanted(self) -> list[Request]:
        return self._counted + wanted_games(self._by_precision, Rounds.FIRST, self._writer.before)

    def work(self, deadline: float) -> None:
        self._look_after_store(is_start=True)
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
        self._look_after_store(is_start=False)
        self._raise_any_failure()

    def _missing(self) -> list[Request]:
        """A strategy that got stuck plays no more, except the games before the one that it hit."""
        missing = missing_games(self.wanted(), self._writer.before)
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
            shares = {self._writer.keys(*key): share for key, share in game_shares(missing).items()}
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
            self._writer.refresh()

    def _heading(self, missing: Sequence[Request]) -> str:
        asked, games = self.run.games_asked, _games(missing)
        if self._rounds is Rounds.ENDLESS and self._counted:
            return f"Run {self.run.run}: playing until the time is up."
        playing = f"Run {self.run.run}: playing {counted(games, 'game')}"
        if asked is None:
            return f"{playing}, then seeing if more are needed."
        return playing + f" ({asked - games:,} more are already stored)" * (asked > games) + "."

    def _play_jobs(self, requests: Sequence[Request], deadline: float) -> Iterator[Job]:
        writer, stored = self._writer, self._writer.before.by_pairing()
        staging = writer.folder.staging if self._pool.is_local else None
        stuck_before = len(self._pool.stuck)
        for rules, strategy, seeds, keeps, *_ in shards_of(requests):
            seconds = deadline - time.monotonic()
            if seconds <= 0 or self._budget.spent or len(self._pool.stuck) > stuck_before:
                return
            extras: dict[str, Any] = {}
            if strategy.name == "solver":  # it reuses games decided at other budgets
                alike = (rules, strategy.name, strategy.version)
                shards = (
                    (player, shard)
                    for (r, player), played in stored.items()
                    if (r, player.name, player.version) == alike
                    for shard in played
                )
                extras["known"] = decided_games(writer.folder, shards, seeds, strategy)
                extras["progress"] = TimeLimit(seconds)
            keys = writer.keys(rules, strategy)
            blank = Shard(*keys, seeds.start, len(seeds), self.run.run, keeps=keeps)
            yield play_job(rules, strategy, blank, writer.catalog, staging, extras, seconds)

    def _examine(self, deadline: float) -> None:
        if not self._study.postmortems or self._budget.spent:
            return
        from pipeline._tasks.running.postmortem_plan import (  # late: DuckDB is slow to load
            plan_postmortems,
            postmortem_jobs,
        )

        batches = plan_postmortems(self._postmortem_samples(), self._writer.before)
        if not (games := sum(len(batch.games) for batch in batches)):
            return
        self._unexamined, is_deep = games, any(batch.request.effort.deep for batch in batches)
        list(self._pool.results(compile_jobs([Strategy.parse(f"solver+deep={is_deep}")]), deadline))
        heading = f"Run {self.run.run}: examining {counted(games, 'lost game')}."
        with self._reporter.counting(heading, games, deadline) as advance:
            jobs = postmortem_jobs(batches, self.run.run, deadline)
            affordable = takewhile(lambda _: not self._budget.spent, jobs)
            for number, done, content in self._pool.results(affordable, deadline + _GRACE_SECONDS):
                (rules, strategy, *_), (first, *_) = batches[number]
                if not self._budget.take(len(content)):
                    self._budget.spent = True
                elif done:
                    keys = self._writer.keys(rules, strategy)
                    self._writer.folder.write(
                        postmortem_name(keys, first.seed, self.run.run), content
                    )
                    self.run = replace(self.run, postmortems=self.run.postmortems + done)
                    self._unexamined -= done
                    advance(done)

    def _postmortem_samples(self) -> list[PostmortemRequest]:
        """They grow with each round that is played."""
        rounds, counted = 1, [request for request in self._study.requests if not request.until]
        if self._rounds is not Rounds.FIRST:
            rounds = max(ceil(rounds_played(counted, self._writer.before)), 1)
        samples = self._study.postmortems
        return [s._replace(games=min(s.games * rounds, MAX_POSTMORTEMS)) for s in samples]

    def _look_after_store(self, is_start: bool) -> None:
        """Earlier runs' shards are merged at the start, and this run's own at the end.

        So a run's shards hold only its own games for as long as it is the latest.
        """
        writer, pool, reporter = self._writer, self._pool, self._reporter
        if is_start and self._study.seconds < inf:
            self.run = check_share(writer, self.run, pool, reporter)
        self._budget.take(0)
        shards = Snapshot.take(writer.folder).shards
        mergeable = [shard for shard in shards if is_start or shard.run == self.run.run]
        self.run = merge_small_files(writer, self.run, mergeable, pool, reporter, self._budget.room)
        if is_start:
            writer.refresh()
            self._budget.measure()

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
        if self.run.files_damaged and (after := self._writer.refresh()).lost:
            raise StoreError(f"This run found damaged files. {after.warning}")

    def _check_controls(self, deadline: float) -> None:
        stuck = {stuck.job.strategy for stuck in self._pool.stuck}
        asked = [request for request in self._study.requests if request.strategy not in stuck]
        writer, folder = self._writer, self._writer.folder
        chosen = control_shards(asked, writer.before, self.run.run)
        self.run = check_shards(writer, self.run, [*chosen.values()], self._pool, self._reporter)
        jobs = (
            control_job(folder, *pairing, shard)
            for pairing, shard in chosen.items()
            if folder.has(shard.name("games"))
        )
        if change := next(filter(None, list(self._pool.results(jobs, deadline))), None):
            raise RunError(
                f"CONTROL GAME CHANGED: {change}, although its version is the same. New games "
                "would not be comparable with the stored ones, so none was played. Undo the "
                "change, raise the strategy's version, or use another store."
            )

    def _check_room(self) -> None:
        folder = self._writer.folder
        if folder.free_bytes() < RESERVE_BYTES:
            raise StoreError(
                f"The disk of {folder} is nearly full, so the run stopped early. Finished games "
                f"are kept. Make room with: {folder.command('prune', '--older-than', '7d')}"
            )
