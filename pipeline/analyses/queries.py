"""What every analysis does: naming the games that it is about, and running its SQL file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.statistics.intervals import game_weights
from pipeline.store.labels import IMPORTED, find_label, is_import
from pipeline.store.places import Folder
from pipeline.store.views import explaining_damage
from sim import Rules
from sim.parsing.values import require_type
from sim.strategies.strategy import StrategySpec

EXAMPLES = 8  # how many example seeds each row of an analysis lists
_FILES = {path.stem: path for path in Path(__file__).parent.rglob("*.sql")}
#: None means every stored rule set or strategy. Imports count only where they are named.
SomeRules: TypeAlias = Rules | str | None
SomeStrategy: TypeAlias = StrategySpec | None
MAIN_GAMES = ("forty-thieves", "robie")
#: The games that the nightly study plays, with their variants.
BASE_GAMES = (*MAIN_GAMES, "spider-2-suits", "spider", "crescent")


def sql_text(name: str) -> str:
    return _FILES[name].read_text(encoding="utf-8")


def run_query(connection: DuckDBPyConnection, name: str, /, **parameters: Any) -> pl.DataFrame:
    """The result of the SQL file of this name."""
    return run_sql(connection, sql_text(name), parameters)


def run_sql(connection: DuckDBPyConnection, sql: str, parameters: Any = None) -> pl.DataFrame:
    """In a query, `_either` stands for the private views of its `$strategy` or `$strategies`.

    Those are the imported games' views for an import, and otherwise the strategies' games'.
    pipeline/store/sql/either_kind.sql describes them.
    """
    named = parameters or {}
    is_imported = any(map(is_import, [named.get("strategy"), *named.get("strategies", ())]))
    sql = sql.replace("_either.", "_imports." if is_imported else "_store.")
    with explaining_damage():
        return connection.sql(sql, params=parameters).pl()


def store_command(connection: DuckDBPyConnection, *words: str) -> str:
    """A `thieves` command on the store that a connection shows."""
    [(folder,)] = connection.execute("select _store.folder()").fetchall()
    return Folder(folder).command(*words)


def require_connection(value: object) -> None:
    advice = 'a connection to a store, such as pipeline.connect("data")'
    require_type(value, DuckDBPyConnection, "The first argument", advice)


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


_GROUP = [*Pairing._fields, "player"]


def with_weights(
    connection: DuckDBPyConnection, rows: pl.DataFrame, value: str, column: str | None = None
) -> pl.DataFrame:
    """Add `weight`, which is how much of an independent game each of a row's games is worth.

    `value` is SQL over a game, its post-mortem and what it was `lost_to` by its review. It is null
    for a game that the row is not about. A row gives the share of games whose value is the one in
    its `column`. With no `column`, it is about the mean of the value.
    """
    pairings = [Pairing(*row) for row in rows.select(Pairing._fields).unique().iter_rows()]
    if not any(is_import(pairing.strategy) for pairing in pairings):
        return rows.with_columns(weight=1.0)
    by_player = "player" in rows.columns and rows["player"].count() > 0
    sql = sql_text("repeats").format(value=value, group="player" if by_player else "null::varchar")
    games = run_sql(connection, sql, as_lists(pairings))
    if column is None:
        weights = game_weights(games, _GROUP, pl.col("value"))
    else:
        weights = pl.concat(
            game_weights(games, _GROUP, pl.col("value") == one).with_columns(
                pl.lit(one, rows.schema[column]).alias(column)
            )
            for one in rows[column].unique()
        )
    keys = [key for key in weights.columns if key != "weight" and key in rows.columns]
    weights = weights.select(*keys, "weight")
    return rows.join(weights, keys, "left", nulls_equal=True, maintain_order="left")
