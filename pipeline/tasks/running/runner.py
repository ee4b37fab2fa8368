"""One run of a study, from the plan to the record of how it ended."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from math import ceil, inf
from typing import Any

from pipeline import clock
from pipeline.errors import RunError
from pipeline.store.places import Folder
from pipeline.store.run_records import Run
from pipeline.store.shards import Shard, total_bytes
from pipeline.store.writer import Writer, open_writer
from pipeline.study.requests import PostmortemRequest, Request, Study
from pipeline.study.schema import MAX_POSTMORTEMS
from pipeline.tasks.progress import Reporter
from pipeline.tasks.running.budgets import DiskBudget, TimeBudget
from pipeline.tasks.running.examining import examine_batches, plan_postmortems
from pipeline.tasks.running.plan import (
    Rounds,
    before_next_look,
    game_shares,
    missing_games,
    rounds_played,
    shards_of,
    wanted_games,
)
from pipeline.tasks.running.playing import (
    check_controls,
    control_shards,
    decided_games,
    describe_shard,
    play_shard,
)
from pipeline.tasks.upkeep.checking import check_shards, due_tonight, spare_files
from pipeline.tasks.upkeep.repairing import repair_store
from pipeline.tasks.upkeep.shrinking import small_merges
from pipeline.wording import argument, counted
from pipeline.workers.jobs import Call, Pool, TimeLimit, load_players, map_jobs
from sim import Rules, Strategy


def run_study(
    study: Study, rounds: Rounds, folder: Folder, pool: Pool, reporter: Reporter, time: TimeBudget
) -> tuple[Run, list[Request]]:
    """Store the missing games, then the post-mortems. Returns the run and the requested games."""
    with open_writer(folder) as writer:
        runner = _Runner(study, rounds, writer, folder, pool, reporter, time)
        try:
            runner.work()
        except BaseException as error:
            status = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
            with suppress(OSError):  # on a full disk, the first error is the one to report
                writer.finish(runner.run, status, str(error) or None)
            raise
        return writer.finish(runner.run, "finished"), runner.wanted()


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
        time: TimeBudget,
    ) -> None:
        self._study, self._rounds, self._writer = study, rounds, writer
        self._folder, self._pool, self._reporter, self._time = folder, pool, reporter, time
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
        self._disk = DiskBudget(writer, folder, study.max_bytes)
        self._unexamined = 0

    def wanted(self) -> list[Request]:
        return self._counted + wanted_games(self._by_precision, Rounds.FIRST, self._writer.store)

    def work(self) -> None:
        time, pool = self._time, self._pool
        self._repair()
        # Earlier runs' shards are merged at the start, and this run's own at the end. So a run's
        # shards hold only its own games for as long as it is the latest.
        self._disk.merge(lambda shard: shard.name not in self._faulty, self._reporter)
        missing = self._missing()
        load_players(pool, (request[:2] for request in missing), time.end + time.grace)
        stuck = {stuck.pairing[1] for stuck in pool.stuck}
        controls = {
            pairing: shard
            for pairing, shard in self._controls().items()
            if pairing[1] not in stuck and shard.name not in self._faulty
        }
        check_controls(pool, self._folder, controls, time.end + time.grace)

        games_end, verdicts_end = time.stages(any(map(_waits_its_turn, missing)))
        self._play(games_end, deep=False)
        self._play(verdicts_end, deep=True)
        self._examine()
        for deep in (False, True):  # with any time that was reserved and not needed
            self._play(time.end, deep)
        self.run = replace(self.run, ended_by=self._ending())
        self._disk.merge(lambda shard: shard.run == self.run.run, self._reporter)
        self._raise_any_failure()

    def _controls(self) -> dict[tuple[Rules, Strategy], Shard]:
        return control_shards(self._study.requests, self._writer.store, self.run.run)

    def _missing(self) -> list[Request]:
        """A strategy that got stuck plays no more, except the games before the one that it hit."""
        missing = missing_games(self.wanted(), self._writer.store)
        for stuck in self._pool.stuck:
            rules, strategy = stuck.pairing
            missing = [
                request._replace(seeds=request.seeds[: max(stuck.seed - request.seeds.start, 0)])
                if request.strategy == strategy
                else request
                for request in missing
                if request.strategy != strategy or request.rules == rules
            ]
        return [request for request in missing if request.seeds]

    def _play(self, deadline: float, deep: bool) -> None:
        """Plan and play until nothing is missing. Results can show that more games are needed."""
        while clock.now() < deadline and not self._disk.spent:
            missing = before_next_look([r for r in self._missing() if _waits_its_turn(r) == deep])
            if not missing:
                return
            calls, last = self._shard_calls(missing, deadline), deadline + self._time.grace
            shares, heading = game_shares(missing), self._heading(missing)
            with self._reporter.counting(heading, _games(missing), deadline) as advance:
                for call, files in map_jobs(
                    self._pool, play_shard, calls, describe_shard, deadline=last
                ):
                    shard = self._writer.stage(files)
                    # It has no games if the time ran out during its first.
                    if shard.games and (admitted := self._disk.admit(shard)):
                        self._writer.add((admitted, {}))
                        advance(shard.games, shard.games * shares[call[:2]])
                    if deadline < inf:
                        self._disk.check_disk()
            self._writer.flush()

    def _heading(self, missing: Sequence[Request]) -> str:
        asked, games = self.run.games_asked, _games(missing)
        if self._rounds is Rounds.ENDLESS and self._counted:
            return f"Run {self.run.run}: playing until the time is up."
        playing = f"Run {self.run.run}: playing {counted(games, 'game')}"
        if asked is None:
            return f"{playing}, then seeing if more are needed."
        return playing + f" ({asked - games:,} more are already stored)" * (asked > games) + "."

    def _shard_calls(self, requests: Sequence[Request], deadline: float) -> Iterator[Call]:
        writer = self._writer
        staging = self._folder.staging if self._pool.is_local else None
        stuck_before = len(self._pool.stuck)
        for rules, strategy, seeds, keeps, *_ in shards_of(requests):
            seconds = deadline - clock.now()
            if seconds <= 0 or self._disk.spent or len(self._pool.stuck) > stuck_before:
                return
            extras: dict[str, Any] = {}
            if strategy.gives_verdicts:
                extras["known"] = decided_games(writer.store, rules, strategy, seeds)
                extras["progress"] = TimeLimit(seconds)
            keys = writer.catalog.add(rules, strategy)
            blank = Shard(*keys, seeds.start, len(seeds), self.run.run, keeps=keeps)
            yield rules, strategy, blank, writer.catalog.identity(keys), staging, extras, seconds

    def _examine(self) -> None:
        if not self._study.postmortems or self._disk.spent:
            return
        batches = plan_postmortems(self._postmortem_samples(), self._writer.store)
        if not (games := sum(len(batch.games) for batch in batches)):
            return
        self._unexamined, time, run = games, self._time, self.run.run
        solvers = ((b.request.rules, f"solver+deep={b.request.effort.deep}") for b in batches)
        load_players(self._pool, set(solvers), time.end)
        affordable = takewhile(lambda _: not self._disk.spent, batches)
        heading = f"Run {run}: examining {counted(games, 'lost game')}."
        with self._reporter.counting(heading, games, time.end) as advance:
            for files in examine_batches(self._pool, affordable, self._writer.catalog, run, time):
                if not self._disk.take(total_bytes([files[0]])):
                    self._disk.spent = True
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

    def _repair(self) -> None:
        """Repair the known faults, and any in the files that this run will read or is to check."""
        writer, store = self._writer, self._writer.store
        faults, due = store.known_faults(), []
        if self._study.seconds < inf:
            faults, due = faults + spare_files(self._folder), due_tonight(store)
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

    def _ending(self) -> str:
        if self._disk.spent:
            return "size"
        if self._missing() or self._unexamined:
            return "time"
        return "precise" if self._by_precision else "done"

    def _raise_any_failure(self) -> None:
        earliest = sorted(self._pool.stuck, key=lambda stuck: -stuck.seed)
        if stuck := {stuck.pairing[1]: str(stuck) for stuck in earliest}:
            raise RunError(
                f"{' '.join(stuck.values())} It was stopped, and the other games were played and "
                f"kept. Fix the strategy, or give it more time with {argument('game_limit')}."
            )
