"""Naming the games of one strategy under one rule set."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from pipeline._store.labels import find_label
from sim import Rules, Strategy


class Side(NamedTuple):
    """Labels, as in the views."""

    rules: str
    strategy: str


def strategy_label(connection: DuckDBPyConnection, strategy: Strategy | str) -> str:
    stored = connection.execute("select strategy from strategies").fetchall()
    return find_label([label for (label,) in stored], strategy)


def side_of(connection: DuckDBPyConnection, rules: Rules | str, strategy: Strategy | str) -> Side:
    return Side(Rules.parse(rules).label, strategy_label(connection, strategy))
