"""One run of a study, from the plan to the record of how it ended."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil, inf
from typing import Any, NamedTuple

from pipeline._errors import RunError, StoreError
from pipeline._store import Folder, Run, Snapshot, Writer, decided_games, open_writer
from pipeline._study import MAX_POSTMORTEMS, Request, Study
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.control_games import control_jobs
from pipeline._tasks.running.plan import extended, missing_games, rounds_played, shards_of
from pipeline._workers import Job, Pool, TimeLimit, compile_jobs
from sim import Strategy

#: A timed run stops when the disk has no more than this left.
RESERVE_BYTES = 200 * 10**6
_GRACE_SECONDS = 2  # after the time is up, for workers to hand in what they have
_POSTMORTEM_SHARE = 0.1  # the part of a timed run that is reserved for post-mortems


class RunLimits(NamedTuple):
    """How far a run goes."""

    onwards: bool = False  # continue after the seeds already played, instead of the study's seeds
    endless: bool = False  # keep adding rounds of the study's deals, instead of adding just one
    seconds: float = inf


def wanted_games(study: Study, limits: RunLimits, snapshot: Snapshot) -> list[Request]:
    if not limits.onwards:
        return study.requests
    rounds = None if limits.endless else rounds_played(study.requests, snapshot) + 1
    return extended(study.requests, rounds)


def run_study(
    study: Study, folder: Folder, pool: Pool, limits: RunLimits, reporter: Reporter
) -> tuple[Run, list[Request]]:
    """Store the missing games, then the post-mortems. Returns the run and the requested games."""
    deadline = time.monotonic() + limits.seconds
    with open_writer(folder) as writer:
        wanted = wanted_games(study, limits, writer.before)
        missing = missing_games(wanted, writer.before)
        writer.register((request.rules, request.strategy) for request in missing)
        counts = (None if limits.endless else _games(games) for games in (wanted, missing))
        run = writer.begin(study.name, next(counts), next(counts), pool.size)
        runner = _Runner(writer, run, pool, reporter)
        try:
            reserved = _POSTMORTEM_SHARE * limits.seconds if study.postmortems and missing else 0
            runner.play(study.requests, missing, deadline - reserved if deadline < inf else inf)
            runner.examine(study, limits, deadline)
        except BaseException as error:
            status = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
            with suppress(OSError):  # on a full disk, the first error is the one to report
                writer.finish(runner.run, status, str(error) or None)
            raise
        return writer.finish(runner.run, "finished"), wanted


def _games(requests: Sequence[Request]) -> int:
    return sum(len(request.seeds) for request in requests)


@dataclass
class _Runner:
    writer: Writer
    run: Run
    pool: Pool
    reporter: Reporter

    def play(self, asked: Sequence[Request], missing: Sequence[Request], deadline: float) -> None:
        run, last = self.run, deadline + _GRACE_SECONDS
        list(self.pool.results(compile_jobs(request.strategy for request in missing), last))
        self._check_controls(asked, last)
        if not missing:
            return
        heading = f"Run {run.run}: playing until the time is up."
        if run.games_asked is not None and run.games_planned is not None:
            stored = run.games_asked - run.games_planned
            heading = f"Run {run.run}: playing {run.games_planned:,} games"
            heading += f" ({stored:,} more are already stored)." if stored else "."
        with self.reporter.counting(heading, _games(missing), deadline) as advance:
            for shard, contents in self.pool.results(self._play_jobs(missing, deadline), last):
                if not shard.games:  # the time ran out during its first game
                    continue
                self.writer.stage(shard, contents)
                self.writer.add(shard)
                advance(shard.games)
                if deadline < inf:
                    self._check_room()

    def examine(self, study: Study, limits: RunLimits, deadline: float) -> None:
        if not study.postmortems:
            return
        from pipeline._tasks.running.postmortem_plan import (  # late: DuckDB is slow to load
            plan_postmortems,
            postmortem_jobs,
        )

        snapshot = Snapshot.take(self.writer.folder)
        rounds = max(ceil(rounds_played(study.requests, snapshot)), 1) if limits.onwards else 1
        samples = [
            i._replace(games=min(i.games * rounds, MAX_POSTMORTEMS)) for i in study.postmortems
        ]
        batches = plan_postmortems(samples, snapshot)
        if not (games := sum(len(batch.games) for batch in batches)):
            return
        solver = Strategy.parse(
            f"solver+deep={any(batch.request.effort.deep for batch in batches)}"
        )
        list(self.pool.results(compile_jobs([solver]), deadline))
        heading = f"Run {self.run.run}: examining {games:,} lost games."
        with self.reporter.counting(heading, games, deadline) as advance:
            jobs = postmortem_jobs(batches, self.run.run, deadline)
            for number, done, content in self.pool.results(jobs, deadline + _GRACE_SECONDS):
                (rules, strategy, *_), (first, *_) = batches[number]
                if done:
                    self.writer.add_postmortems(self.run, rules, strategy, first.seed, content)
                    self.run = replace(self.run, postmortems=self.run.postmortems + done)
                    advance(done)

    def _check_controls(self, asked: Sequence[Request], deadline: float) -> None:
        jobs = control_jobs(asked, self.writer.before, self.run.run)
        if change := next(filter(None, list(self.pool.results(jobs, deadline))), None):
            raise RunError(
                f"CONTROL GAME CHANGED: {change}, yet its version is the same. New games would not "
                "match the stored ones, so none was played. Undo the change, raise the strategy's "
                "version, or use another store."
            )

    def _check_room(self) -> None:
        folder = self.writer.folder
        if shutil.disk_usage(folder.root).free < RESERVE_BYTES:
            raise StoreError(
                f"The disk of {folder} is nearly full, so the run stopped early. Finished games "
                f"are kept. Make room with: {folder.command('prune', '--older-than', '7d')}"
            )

    def _play_jobs(self, requests: Sequence[Request], deadline: float) -> Iterator[Job]:
        writer, stored = self.writer, self.writer.before.by_pairing()
        staging = writer.folder.staging if self.pool.is_local else None
        for rules, strategy, seeds, keeps, _ in shards_of(requests):
            if (seconds := deadline - time.monotonic()) <= 0:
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
            blank = replace(writer.blank_shard(self.run, rules, strategy, seeds), keeps=keeps)
            yield Job(
                f"playing seeds {seeds[0]} to {seeds[-1]} of {rules} with {strategy}",
                "pipeline._tasks.running.shard_jobs:play_shard",
                (rules, strategy, blank, staging, extras, seconds),
            )
