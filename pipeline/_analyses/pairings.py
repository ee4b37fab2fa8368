"""Naming the games that an analysis is about, by their labels in the views."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.queries import run_query
from pipeline._store import find_label
from sim import Rules
from sim._strategies import StrategySpec

#: None means every stored rule set or strategy.
SomeRules: TypeAlias = Rules | str | None
SomeStrategy: TypeAlias = StrategySpec | None

MAIN_GAMES = ("forty-thieves", "robie")


class Pairing(NamedTuple):
    """The games of one strategy under one rule set."""

    rules: str
    strategy: str


def strategy_label(connection: DuckDBPyConnection, strategy: StrategySpec) -> str:
    stored = connection.execute("select strategy from strategies").fetchall()
    return find_label([label for (label,) in stored], strategy)


def find_pairing(
    connection: DuckDBPyConnection, rules: Rules | str, strategy: StrategySpec
) -> Pairing:
    return Pairing(Rules.parse(rules).label, strategy_label(connection, strategy))


def stored_pairings(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> list[Pairing]:
    """The pairings that have stored games, with the most played rule sets first."""
    labels = {
        "rules": rules and Rules.parse(rules).label,
        "strategy": strategy and strategy_label(connection, strategy),
    }
    return [Pairing(*row) for row in run_query(connection, "pairings", **labels).iter_rows()]


def as_lists(pairings: Iterable[Pairing]) -> dict[str, list[str]]:
    """The parameters `$rule_sets` and `$strategies`, which let a query skip all other files."""
    columns = list(zip(*pairings, strict=True)) or [(), ()]
    return {"rule_sets": sorted(set(columns[0])), "strategies": sorted(set(columns[1]))}


def in_order(frame: pl.DataFrame, pairings: Iterable[Pairing]) -> pl.DataFrame:
    """The rows of these pairings, one pairing after another."""
    order = pl.DataFrame(list(pairings), dict.fromkeys(Pairing._fields, pl.String), orient="row")
    return order.join(frame, on=Pairing._fields, maintain_order="left_right")


def with_peeks(connection: DuckDBPyConnection, frame: pl.DataFrame) -> pl.DataFrame:
    """Insert `peeks` after `strategy`. It says whether the strategy sees hidden cards."""
    peeking = connection.execute("select strategy from strategies where peeks").fetchall()
    marks = frame["strategy"].is_in([label for (label,) in peeking]).alias("peeks")
    return frame.clone().insert_column(frame.columns.index("strategy") + 1, marks)
