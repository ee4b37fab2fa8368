"""Naming the games that an analysis is about, by their labels in the views."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses import ask
from pipeline._store.labels import find_label
from sim import Rules, Strategy

#: None stands for all that are stored.
SomeRules: TypeAlias = Rules | str | None
SomeStrategy: TypeAlias = Strategy | str | None

MAIN_GAMES = ("forty-thieves", "robie")


class Side(NamedTuple):
    """The games of one strategy under one rule set."""

    rules: str
    strategy: str


def strategy_label(connection: DuckDBPyConnection, strategy: Strategy | str) -> str:
    stored = connection.execute("select strategy from strategies").fetchall()
    return find_label([label for (label,) in stored], strategy)


def side_of(connection: DuckDBPyConnection, rules: Rules | str, strategy: Strategy | str) -> Side:
    return Side(Rules.parse(rules).label, strategy_label(connection, strategy))


def stored_sides(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> list[Side]:
    """Those that have games, the most played rule sets first."""
    labels = {
        "rules": rules and Rules.parse(rules).label,
        "strategy": strategy and strategy_label(connection, strategy),
    }
    return [Side(*row) for row in ask(connection, "sides", **labels).iter_rows()]


def as_lists(sides: Iterable[Side]) -> dict[str, list[str]]:
    """The parameters `$rule_sets` and `$strategies`, by which a query skips all other files."""
    columns = list(zip(*sides, strict=True)) or [(), ()]
    return {"rule_sets": sorted(set(columns[0])), "strategies": sorted(set(columns[1]))}


def in_order(frame: pl.DataFrame, sides: Iterable[Side]) -> pl.DataFrame:
    """The rows of these sides, one side after another."""
    order = pl.DataFrame(list(sides), dict.fromkeys(Side._fields, pl.String), orient="row")
    return order.join(frame, on=Side._fields, maintain_order="left_right")


def with_peeks(connection: DuckDBPyConnection, frame: pl.DataFrame) -> pl.DataFrame:
    """With `peeks` after `strategy`: whether it sees hidden cards."""
    peeking = connection.execute("select strategy from strategies where peeks").fetchall()
    marks = frame["strategy"].is_in([label for (label,) in peeking]).alias("peeks")
    return frame.clone().insert_column(frame.columns.index("strategy") + 1, marks)
