"""One run of a study, from the plan to the record of how it ended."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from math import ceil, inf
from typing import Any, NamedTuple

from pipeline._errors import RunError, StoreError
from pipeline._run.controls import control_jobs
from pipeline._run.deadline import TimeLimit
from pipeline._run.jobs import Job, Pool, compile_jobs
from pipeline._run.plan import extended, missing_games, rounds_played, shards_of
from pipeline._store.folder import Folder
from pipeline._store.reading import decided_games
from pipeline._store.runs import Run
from pipeline._store.snapshot import Snapshot
from pipeline._store.writer import Writer, open_writer
from pipeline._study.schema import MAX_POSTMORTEMS
from pipeline._study.study import Request, Study
from sim import Strategy

#: From a heading, a count of games and a deadline to a context in which to report games done.
Progress = Callable[[str, int, float], AbstractContextManager[Callable[[int], None]]]

#: A timed run stops when the disk has no more than this left.
RESERVE_BYTES = 200 * 10**6
_GRACE_SECONDS = 2  # after the time is up, for workers to hand in what they have
_POSTMORTEM_SHARE = 0.1  # of a timed run


class Extent(NamedTuple):
    """How far a run goes."""

    onwards: bool = False  # from the seeds already played, rather than over the study's own
    endless: bool = False  # round after round, rather than one
    seconds: float = inf


def wanted_games(study: Study, extent: Extent, snapshot: Snapshot) -> list[Request]:
    if not extent.onwards:
        return study.requests
    rounds = None if extent.endless else rounds_played(study.requests, snapshot) + 1
    return extended(study.requests, rounds)


def run_study(
    study: Study, folder: Folder, pool: Pool, extent: Extent, progress: Progress
) -> tuple[Run, list[Request]]:
    """Store the games that are lacking, then the post-mortems. Returns the games wanted too."""
    deadline = time.monotonic() + extent.seconds
    with open_writer(folder) as writer:
        wanted = wanted_games(study, extent, writer.before)
        missing = missing_games(wanted, writer.before)
        writer.register((request.rules, request.strategy) for request in missing)
        counts = (None if extent.endless else _games(games) for games in (wanted, missing))
        run = writer.begin(study.name, next(counts), next(counts), pool.size)
        running = _Running(writer, run, pool, progress)
        try:
            reserved = _POSTMORTEM_SHARE * extent.seconds if study.inquests and missing else 0
            running.play(study.requests, missing, deadline - reserved if deadline < inf else inf)
            running.examine(study, extent, deadline)
        except BaseException as error:
            status = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
            with suppress(OSError):  # on a full disk, the first error is the one to report
                writer.finish(running.run, status, str(error) or None)
            raise
        return writer.finish(running.run, "finished"), wanted


def _games(requests: Sequence[Request]) -> int:
    return sum(len(request.seeds) for request in requests)


@dataclass
class _Running:
    writer: Writer
    run: Run
    pool: Pool
    progress: Progress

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
        with self.progress(heading, _games(missing), deadline) as advance:
            for shard, contents in self.pool.results(self._play_jobs(missing, deadline), last):
                if not shard.games:  # the time ran out during its first game
                    continue
                self.writer.stage(shard, contents)
                self.writer.add(shard)
                advance(shard.games)
                if deadline < inf:
                    self._check_room()

    def examine(self, study: Study, extent: Extent, deadline: float) -> None:
        if not study.inquests:
            return
        from pipeline._run.inquests import case_jobs, open_cases  # which waits for DuckDB

        snapshot = Snapshot.take(self.writer.folder)
        rounds = max(ceil(rounds_played(study.requests, snapshot)), 1) if extent.onwards else 1
        samples = [i._replace(games=min(i.games * rounds, MAX_POSTMORTEMS)) for i in study.inquests]
        cases = open_cases(samples, snapshot)
        if not (games := sum(len(case.games) for case in cases)):
            return
        solver = Strategy.parse(f"solver+deep={any(case.inquest.effort.deep for case in cases)}")
        list(self.pool.results(compile_jobs([solver]), deadline))
        heading = f"Run {self.run.run}: examining {games:,} lost games."
        with self.progress(heading, games, deadline) as advance:
            jobs = case_jobs(cases, self.run.run, deadline)
            for number, done, content in self.pool.results(jobs, deadline + _GRACE_SECONDS):
                (rules, strategy, *_), (first, *_) = cases[number]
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
                "version, or use another --data folder."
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
                "pipeline._run.shard:play_shard",
                (rules, strategy, blank, staging, extras, seconds),
            )
