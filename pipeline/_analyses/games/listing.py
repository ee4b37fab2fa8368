"""The games behind any figure of the dashboard, with their count."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.games.examples import ORDERS
from pipeline._analyses.pairings import Pairing
from pipeline._analyses.queries import run_sql, sql_text

_RIVALS_GAMES = "select seed from games where rules = $rival_rules and strategy = $rival_strategy"

#: By the name of a filter, its condition. That name is also the parameter that holds its value.
_CONDITIONS = {
    "won": "won = $won",
    "cause": "cause = $cause",
    "rank": "key_rank = $rank",
    "run": "run = $run",
    "seeds": "list_contains($seeds::bigint[], seed)",
    "ids": "list_contains($ids::varchar[], game)",
    "player": "coalesce(player, '') = $player",
    "last_home_stock": "last_home_stock = $last_home_stock",
    "last_space_stock": "last_space_stock = $last_space_stock",
    "outcome": "outcome = $outcome",
    "fatal_kind": "fatal_kind = $fatal_kind",
    "lost_at_least": "first_lost_ply is not null and least_drawn_after >= $lost_at_least",
    "lost_less_than": "most_drawn_after < $lost_less_than",
    "verdict": """seed in (
        select seed from verdicts where rules = $rules and sampled and verdict = $verdict)""",
    "place": """seed in (
        select seed from wanted_cards
        where rules = $rules and strategy = $strategy
            and place = $place and depth = $depth and seed <= $last_seed)""",
    "rival_rules": f"seed in ({_RIVALS_GAMES})",
    "rival_won": f"seed in ({_RIVALS_GAMES} and won = $rival_won)",
}
#: These only give further values to the conditions above.
_EXTRA_VALUES = ("depth", "last_seed", "rival_strategy")


class GameList(NamedTuple):
    count_of_all: int
    first_games: pl.DataFrame


def list_games(
    connection: DuckDBPyConnection,
    pairing: Pairing | None,
    filters: Mapping[str, Any],
    limit: int,
    order: str = "seed",
) -> GameList:
    """The games of a pairing, or of all the strategies, that pass every filter.

    `order` is one of `ORDERS`. The column `game` has each one's seed or id.
    """
    sql, parameters = _matching(pairing, filters)
    count = run_sql(connection, f"select count(*) from ({sql})", parameters).item()
    first = f"from ({sql}) order by {ORDERS[order]}, game, rules, strategy limit {int(limit)}"
    return GameList(count, run_sql(connection, first, parameters))


def causes_met(
    connection: DuckDBPyConnection, pairing: Pairing, filters: Mapping[str, Any]
) -> set[str | None]:
    """The causes of loss among those games, with None if any was won."""
    sql, parameters = _matching(pairing, filters)
    return set(run_sql(connection, f"select distinct cause from ({sql})", parameters)["cause"])


def rival_filters(rival: Pairing | None, won: bool | None = None) -> dict[str, Any]:
    """For the deals that the rival has played too, and perhaps only those that it won or lost."""
    if rival is None:
        return {}
    filters = {"rival_rules": rival.rules, "rival_strategy": rival.strategy}
    return filters | ({} if won is None else {"rival_won": won})


def _matching(pairing: Pairing | None, filters: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    sql = sql_text("listing").format(
        pairing="rules = $rules and strategy = $strategy" if pairing else "true",
        conditions=" and ".join(_CONDITIONS[name] for name in filters if name not in _EXTRA_VALUES)
        or "true",
    )
    return sql, {**(pairing._asdict() if pairing else {}), **filters}
