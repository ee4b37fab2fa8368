"""Naming the games that an analysis is about, by their labels in the views."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.queries import run_query
from pipeline._store import IMPORTED, find_label, is_import
from sim import Rules
from sim._strategies import StrategySpec

#: None means every stored rule set or strategy. Imports count only where they are named.
SomeRules: TypeAlias = Rules | str | None
SomeStrategy: TypeAlias = StrategySpec | None

MAIN_GAMES = ("forty-thieves", "robie")


class Pairing(NamedTuple):
    """The games of one strategy, or of an import such as `imported:site`, under one rule set."""

    rules: str
    strategy: str


def strategy_label(connection: DuckDBPyConnection, strategy: StrategySpec) -> str:
    labels = "select strategy from strategies union select strategy from _imports.shards"
    return find_label([label for (label,) in connection.execute(labels).fetchall()], strategy)


def find_pairing(
    connection: DuckDBPyConnection, rules: SomeRules, strategy: StrategySpec
) -> Pairing:
    """With no `rules`, they are Forty Thieves, or for an import, those of most of its games."""
    if is_import(strategy) and (stored := stored_pairings(connection, rules, strategy)):
        return stored[0]
    label = MAIN_GAMES[0] if rules is None else Rules.parse(rules).label
    return Pairing(label, strategy_label(connection, strategy))


def stored_pairings(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> list[Pairing]:
    """The pairings that have stored games, with the most played rule sets first."""
    labels = {
        "rules": rules and Rules.parse(rules).label,
        "strategy": strategy and strategy_label(connection, strategy),
    }
    rows = run_query(connection, "pairings", every_import=IMPORTED, **labels)
    return [Pairing(*row) for row in rows.iter_rows()]


def as_lists(pairings: Iterable[Pairing], asked: SomeStrategy = None) -> dict[str, list[str]]:
    """The parameters `$rule_sets` and `$strategies`, which let a query skip all other files.

    If an import was `asked` for, the query is about imported games even with no pairings.
    """
    columns = list(zip(*pairings, strict=True)) or [(), (IMPORTED,) * is_import(asked)]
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


def finished(connection: DuckDBPyConnection, frame: pl.DataFrame) -> pl.DataFrame:
    """`with_peeks`, for an analysis that takes imports too. Their games are known by ids."""
    names = {
        name: name.replace("seeds", "ids")
        for name, kind in frame.schema.items()
        if name.endswith("seeds") and kind == pl.List(pl.String)
    }
    return with_peeks(connection, frame.drop("weight", strict=False).rename(names))
