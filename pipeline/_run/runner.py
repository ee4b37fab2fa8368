"""One run of a study, from the plan to the record of how it ended."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace

from pipeline._run.plan import missing_games, shards_of, solved_files
from pipeline._run.workers import Job, Workers, usable_cores
from pipeline._store.folder import Folder
from pipeline._store.runs import Run
from pipeline._store.snapshot import Snapshot
from pipeline._store.writer import Writer, open_writer
from pipeline._study.study import Request, Study
from sim import Strategy

#: From a heading and a count of games to a context in which to report each batch of them done.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


def _silent(heading: str, games: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda games: None)


def run_study(
    study: Study, folder: Folder, workers: int | None = None, progress: Progress = _silent
) -> Run:
    """Play and store the study's games that the store lacks, and then its post-mortems."""
    with open_writer(folder) as writer:
        missing = missing_games(study.requests, writer.before)
        writer.register((request.rules, request.strategy) for request in missing)
        planned = sum(len(request.seeds) for request in missing)
        run = writer.begin(study.name, study.games, planned, workers or usable_cores())
        try:
            with Workers(run.workers) as pool:
                if missing:
                    _play(missing, writer, run, pool, progress)
                for examined in _examine(study, writer, run, pool, progress):
                    run = replace(run, postmortems=run.postmortems + examined)
        except BaseException as error:
            status = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
            with suppress(OSError):  # on a full disk, the first error is the one to report
                writer.finish(run, status)
            raise
        return writer.finish(run, "finished")


def _play(
    missing: Sequence[Request], writer: Writer, run: Run, pool: Workers, progress: Progress
) -> None:
    list(pool.results(compile_jobs(request.strategy for request in missing)))
    stored = run.games_asked - run.games_planned
    heading = f"Run {run.run}: playing {run.games_planned:,} games"
    heading += f" ({stored:,} more are already stored)." if stored else "."
    with progress(heading, run.games_planned) as advance:
        for shard in pool.results(_play_jobs(missing, writer, run)):
            writer.add(shard)
            advance(shard.games)


def _examine(
    study: Study, writer: Writer, run: Run, pool: Workers, progress: Progress
) -> Iterator[int]:
    """Yields the count of games in each file of post-mortems, once it is stored."""
    if not study.inquests:
        return
    from pipeline._run.inquests import case_jobs, open_cases  # which waits for DuckDB

    cases = open_cases(study.inquests, Snapshot.take(writer.folder))
    games = sum(len(case.lines) for case in cases)
    if not games:
        return
    list(pool.results(compile_jobs([Strategy.parse("solver")])))
    with progress(f"Run {run.run}: examining {games:,} lost games.", games) as advance:
        for number, content in pool.results(case_jobs(cases, run.run)):
            inquest, lines = cases[number]
            writer.add_postmortems(run, inquest.rules, inquest.strategy, lines[0][0], content)
            advance(len(lines))
            yield len(lines)


def compile_jobs(strategies: Iterable[Strategy]) -> Iterator[Job]:
    """One worker compiles each kernel, for the others to load, and tries each user's file."""
    for name, strategy in {s.origin or s.name: s for s in strategies}.items():
        yield Job(f"loading {name}", "sim._batch:compile_strategy", (strategy,))


def _play_jobs(requests: Sequence[Request], writer: Writer, run: Run) -> Iterator[Job]:
    solved = solved_files(writer.before)
    for request in shards_of(requests):
        rules, strategy, seeds = request
        blank = writer.blank_shard(run, rules, strategy, seeds)
        yield Job(
            f"playing seeds {seeds[0]} to {seeds[-1]} of {rules} with {strategy}",
            "pipeline._run.shard:play_shard",
            (rules, strategy, blank, writer.folder.staging, solved(request)),
        )
