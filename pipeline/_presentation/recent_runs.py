"""What the last runs did, and anything about them that someone should look at."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import movements, run_history
from pipeline._presentation.numbers import counted
from pipeline._store import Run, Snapshot
from pipeline._tasks import Status, status_of


class Alert(NamedTuple):
    kind: str  # "run", "refused", "store", "budget" or "moved"
    message: str


class RecentRuns(NamedTuple):
    runs: pl.DataFrame  # of `run_history`
    movements: pl.DataFrame
    alerts: list[Alert]
    status: Status

    def summary(self) -> dict[str, Any]:
        """Plain values for a program that sends alerts."""
        started = pl.col("started").dt.replace_time_zone("UTC").dt.to_string("iso:strict")
        return {
            "ok": not self.alerts,
            "alerts": [alert._asdict() for alert in self.alerts],
            "new_games": sum(self.runs["games_played"]),
            "stored_games": self.status.stored_games,
            "stored_bytes": self.status.stored_bytes,
            "ended_by": self.status.ended_by,
            "runs": self.runs.with_columns(started).to_dicts(),
            "moved": self.movements.filter("moved").to_dicts(),
        }


def read_night(connection: DuckDBPyConnection, snapshot: Snapshot, last_runs: int) -> RecentRuns:
    runs, status = snapshot.last_runs(last_runs), status_of(snapshot)
    numbers = [run.run for run in runs]
    moved = movements(connection, min(numbers, default=1))
    alerts = [*_about_runs(runs)]
    alerts += [Alert("refused", status.refused)] if status.refused else []
    alerts += [Alert("store", status.warning)] if status.warning else []
    if count := moved["moved"].sum():
        alerts.append(
            Alert("moved", f"{counted(int(count), 'win rate')} moved by more than chance.")
        )
    history = run_history(connection).filter(pl.col("run").is_in(numbers))
    return RecentRuns(history, moved, alerts, status)


def _about_runs(runs: Sequence[Run]) -> Iterator[Alert]:
    for run in runs:
        if run.status not in ("finished", "running"):
            yield Alert("run", f"Run {run.run}: {run.status}. {run.error or ''}".strip())
        elif run.ended_by == "size":
            yield Alert(
                "budget", f"Run {run.run} ended because the store had reached its size limit."
            )
        elif run.failure:
            yield Alert("run", f"Run {run.run} ran out of time before it finished any game.")
        if run.files_damaged:
            damage = counted(run.files_damaged, "faulty file")
            yield Alert("store", f"Run {run.run} found {damage}. The disk may be failing.")
