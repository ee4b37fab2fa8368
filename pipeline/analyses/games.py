"""Single games: those behind a figure, and the stored rows and proofs of each."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline.analyses.queries import (
    Pairing,
    SomeRules,
    find_pairing,
    run_query,
    run_sql,
    sql_text,
    with_peeks,
)
from pipeline.store.labels import is_import
from pipeline.store.parquet import unpack_moves
from sim import Rules
from sim.cards import MAX_RANKS, RANK_LETTERS
from sim.parsing.values import (
    match_name,
    one_or_many,
    read_count,
    read_flag,
    read_number,
    read_seed,
)
from sim.solving.limits import Known
from sim.strategies.strategy import StrategySpec

MAX_EXAMPLES = 100_000
ORDERS = {
    "seed": "game",
    "shortest": "moves",
    "longest": "moves desc",
    "most-home": "home desc",
    "fewest-home": "home",
    "random": "random()",
}
_RIVALS_GAMES = "select seed from games where rules = $rival_rules and strategy = $rival_strategy"
_REVIEWED = "select game from _either.reviews where rules = $rules and strategy = $strategy"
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
    "lost_to": f"game in ({_REVIEWED} and outcome = $lost_to)",
    "mistake": f"""game in (
        {_REVIEWED} and list_contains([[m.kind, m.aim] for m in mistakes], $mistake))""",
    "fatal_kind": "fatal_kind = $fatal_kind",
    "lost_at_least": "first_lost_ply is not null and least_drawn_after >= $lost_at_least",
    "lost_less_than": """last_winnable_ply is not null and first_lost_ply is not null
        and most_drawn_after < $lost_less_than""",
    "place": """seed in (
        select seed from wanted_cards
        where rules = $rules and strategy = $strategy
            and place = $place and depth = $depth and seed <= $last_seed)""",
    "rival_rules": f"seed in ({_RIVALS_GAMES})",
    "rival_won": f"seed in ({_RIVALS_GAMES} and won = $rival_won)",
}
#: These only give further values to the conditions above.
_EXTRA_VALUES = ("depth", "last_seed", "rival_strategy")
_GAMES = 50


def example_games(
    connection: DuckDBPyConnection,
    rules: SomeRules = None,
    strategy: StrategySpec = "tips",
    *,
    won: bool | None = None,
    cause: str | None = None,
    rank: int | str | None = None,
    seeds: Sequence[int] | None = None,
    order: str = "seed",
    games: int = 20,
) -> pl.DataFrame:
    """Rows of `games`: those that were `won` or not, or were lost to a `cause` or a key `rank`.

    `seeds` keeps just those deals. `order` is `seed`, `shortest`, `longest`, `most-home`,
    `fewest-home` or `random`. An imported game has its `id` in place of a `seed`.
    """
    pairing = find_pairing(connection, rules, strategy)
    parameters = pairing._asdict() | {
        "won": None if won is None else read_flag(won, "won"),
        "cause": cause and match_name(cause, Rules.parse(pairing.rules).family.causes, "cause"),
        "rank": None if rank is None else _read_rank(rank),
        "games": read_count(games, "games", MAX_EXAMPLES),
    }
    listed = ", ".join(str(read_seed(seed)) for seed in one_or_many(seeds)) or "null"
    among = "true" if seeds is None else f"seed in ({listed})"
    sql = sql_text("examples").format(among=among, order=ORDERS[match_name(order, ORDERS, "order")])
    key = "id" if is_import(parameters["strategy"]) else "seed"
    return with_peeks(connection, run_sql(connection, sql, parameters).rename({"game": key}))


def _read_rank(rank: int | str) -> int:
    letter = str(rank).strip().upper()
    if len(letter) == 1 and letter in RANK_LETTERS:
        return RANK_LETTERS.index(letter) + 1
    return read_number(rank, "A rank", 1, MAX_RANKS, ", or A, T, J, Q or K")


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

    `order` is one of `ORDERS`. The column `game` has each one's seed or id. The filter `verdict`
    stands alone. It gives one game for each such deal of the pairing's rules, whoever played it.
    """
    if pairing and "verdict" in filters:
        games = run_query(connection, "verdict_games", rules=pairing.rules, **filters)
        return GameList(len(games), games.head(limit))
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


def postmortem_row(
    connection: DuckDBPyConnection, rules: str, strategy: str, game: int | str
) -> dict[str, Any] | None:
    rows = run_query(connection, "one_postmortem", rules=rules, strategy=strategy, game=game)
    return next(rows.iter_rows(named=True), None)


def already_proved(
    connection: DuckDBPyConnection, rules: str, strategy: str, games: Sequence[int | str]
) -> dict[int | str, Known]:
    """By seed or id: the verdict on the deal, or better, what the game's last post-mortem found."""
    proved = dict.fromkeys(games, Known())
    rows = run_query(connection, "proved", rules=rules, strategy=strategy, games=list(games))
    for game, lost_ply, line, ply, ending, own in rows.iter_rows():
        if own:
            proved[game] = Known(ply, ending, lost_ply)
        elif line is not None:
            opening = unpack_moves(line)[:ply]
            proved[game] = Known(0, [*map(str, opening), *ending], lost_ply)
        else:
            proved[game] = Known(lost_ply=lost_ply)
    return proved


class ExampleFile(NamedTuple):
    games: int
    wins: int
    text: str  # JSON Lines


def example_file(connection: DuckDBPyConnection, pairing: Pairing) -> ExampleFile:
    """The pairing's first games, with the strategy as their `player`."""
    games = example_games(connection, *pairing, games=_GAMES)
    sql = sql_text("lines").format(seeds=", ".join(map(str, games["seed"])))
    records = (
        {
            "id": f"game-{seed}",
            "player": pairing.strategy,
            "seed": seed,
            "moves": " ".join(unpack_moves(line)),
        }
        for seed, line in sorted(run_sql(connection, sql, pairing._asdict()).rows())
    )
    text = "".join(f"{json.dumps(record)}\n" for record in records)
    return ExampleFile(len(games), len(games.filter(ending="won")), text)
