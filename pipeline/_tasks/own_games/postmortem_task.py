"""`pipeline.postmortem_imported`."""

import zlib
from dataclasses import dataclass
from typing import Any

import polars as pl
import pyarrow as pa

from pipeline._analyses import (
    game_of_row,
    imported_fatal_moves,
    imported_postmortem_outcomes,
    known_of_row,
    run_query,
)
from pipeline._argument_names import argument
from pipeline._store import (
    IMPORTED_SCHEMAS,
    Folder,
    Where,
    open_writer,
    parquet_file,
    stored_batches,
    unknown_import,
    viewing,
)
from pipeline._study import MAX_POSTMORTEMS
from pipeline._tasks.arguments import existing_store, read_effort
from pipeline._tasks.own_games.record_fields import read_label
from pipeline._tasks.progress import Reporter
from pipeline._workers import Job, compile_jobs, open_pool, read_workers
from sim import Strategy
from sim._parsing import Count, read_count
from sim._solver import POSTMORTEM_BUDGET

_GAMES_A_FILE = 20


@dataclass(frozen=True)
class ImportedPostmortemResult:
    """How many games this call examined, and the analyses of all the import's post-mortems."""

    examined: int
    imported_postmortem_outcomes: pl.DataFrame
    imported_fatal_moves: pl.DataFrame


def postmortem_imported(
    name: str,
    *,
    games: Count = 50,
    budget: Count = POSTMORTEM_BUDGET,
    deep: bool = False,
    conflicts: Count | None = None,
    data: Where = None,
    workers: int | None = None,
    progress: bool = True,
) -> ImportedPostmortemResult:
    """Find and store where a sample of an import's lost games were lost.

    This is `thieves postmortem --imported`. It skips games that have been examined as thoroughly.
    """
    name, count = read_label(name, "name"), read_count(games, argument("games"), MAX_POSTMORTEMS)
    effort, workers = read_effort(budget, deep, conflicts), read_workers(workers)
    folder, reporter = existing_store(data), Reporter(progress)
    with open_writer(folder, "postmortem"):
        homes = {b.rules.label: b.folder for b in stored_batches(folder)[0] if b.name == name}
        if not homes:
            raise unknown_import(name, (batch.name for batch in stored_batches(folder)[0]))
        limits = {"budget": effort.budget, "conflicts": effort.conflicts if effort.deep else 0}
        with viewing(folder) as connection:
            rows = run_query(connection, "unexamined_imports", name=name, games=count, **limits)
        for (rules,), part in rows.group_by("rules", maintain_order=True):
            jobs = (
                Job(
                    f"examining {row['id']}",
                    f"{__package__}.postmortem_job:examine",
                    (row["id"], game_of_row(row), known_of_row(row), effort),
                )
                for row in part.iter_rows(named=True)
            )
            done: list[dict[str, Any]] = []
            try:
                with (
                    open_pool(workers) as pool,
                    reporter.counting(f"Examining lost games of {rules}.", len(part)) as advance,
                ):
                    list(pool.results(compile_jobs([Strategy.parse(f"solver+deep={effort.deep}")])))
                    for found in pool.results(jobs):
                        done.append(found)
                        advance(1)
                        if len(done) == _GAMES_A_FILE:
                            _store(folder, homes[rules], done)
            finally:
                _store(folder, homes[rules], done)
    with viewing(folder) as connection:
        outcomes = imported_postmortem_outcomes(connection, name)
        return ImportedPostmortemResult(len(rows), outcomes, imported_fatal_moves(connection, name))


def _store(folder: Folder, batch_folder: str, rows: list[dict[str, Any]]) -> None:
    """Write the rows to a file, and empty the list."""
    if rows:
        table = pa.Table.from_pylist(rows, IMPORTED_SCHEMAS["imported_postmortems"])
        content = parquet_file("imported_postmortems", [table])
        folder.write(f"{batch_folder}/postmortems-{zlib.crc32(content):08x}.parquet", content)
        rows.clear()
