"""Making shards from games whose moves are known. No strategy has to play them again.

Importing, rebuilding move rows, repairing and converting old files all do this.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from pipeline.errors import StoreError
from pipeline.store.games import start_of
from pipeline.store.parquet import SCHEMAS, game_rows, move_rows
from pipeline.store.shard_files import Identity, handed_in, new_shard
from pipeline.store.shards import EVERY_GAME, Shard, ShardFiles, keeping_order
from sim import InputError, Rules
from sim.log import GameLog, RecordedGame
from sim.strategies.playing import Batch
from sim.strategies.recorded import check, followed, logged

GAMES_AT_ONCE = 2000
_OF_A_STRATEGY = ("seed", "run", "verdict", "positions")
_OF_A_PERSON = (
    *("id", "player", "seed", "position", "actions", "fingerprint"),
    *("undos", "peeked", "abandoned", "auto_finished"),
)


def own_columns(shard: Shard) -> list[str]:
    """The columns of a `games` file from which a replay can work out all the others."""
    return [*(_OF_A_PERSON if shard.imported else _OF_A_STRATEGY), "line"]


def fingerprint(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:7])


def logged_rows(blank: Shard, games: Sequence[RecordedGame], own: pa.Table) -> dict[str, pa.Table]:
    """By table, the rows of these games. `own` has the columns that their moves cannot tell."""
    lines = logged(games)
    game_of_move = np.repeat(np.arange(len(games)), np.diff(lines.offsets))
    keys = own.select([blank.game_column]).take(game_of_move)
    parts = {
        "games": (own, game_rows(Batch(range(len(games)), lines), blank.run)),
        "moves": (keys, move_rows(lines.rows)),
    }
    tables = {}
    for table, (given, found) in parts.items():
        schema = SCHEMAS[blank.schema_name(table)]
        columns = [(given if n in given.column_names else found)[n] for n in schema.names]
        tables[table] = pa.table(columns, schema.names).cast(schema)
    if not blank.keeps:
        del tables["moves"]
    elif blank.keeps < EVERY_GAME:
        is_kept = keeping_order(np.array(own["seed"].to_pylist())) < blank.keeps
        tables["moves"] = tables["moves"].filter(is_kept[game_of_move])
    return tables


def shard_of_parts(
    blank: Shard, parts: Sequence[dict[str, pa.Table]], identity: Identity
) -> ShardFiles:
    """From some results of `logged_rows`."""
    return new_shard(blank, {t: pa.concat_tables(p[t] for p in parts) for t in parts[0]}, identity)


def replayed_shard(
    rules: Rules, shard: Shard, own: pa.Table, identity: Identity, staging: Path | None = None
) -> ShardFiles | None:
    """Make a shard's files again from its `own_columns`. None if a game's moves are not legal."""
    blank, parts = replace(shard.blank(), cpu_seconds=shard.cpu_seconds), []
    for first in range(0, len(own), GAMES_AT_ONCE):
        rows = own.slice(first, GAMES_AT_ONCE)
        try:
            games = recorded_games(rules, rows)
        except (InputError, ValueError, LookupError):
            return None
        if shard.imported:
            rows = rows.append_column("deal", [[fingerprint(g.start.to_text()) for g in games]])
        parts.append(logged_rows(blank, games, rows))
    return handed_in(shard_of_parts(blank, parts, identity), staging)


def shard_of_stored_rows(
    rules: Rules, shard: Shard, own: pa.Table, identity: Identity, read_from: Shard
) -> ShardFiles:
    """Like `replayed_shard`, but an illegal move is reported as damage to `read_from`."""
    if not (files := replayed_shard(rules, shard, own, identity)):
        raise StoreError(f"{read_from.name} has an illegal move. Run thieves verify on this store.")
    return files


def recorded_games(rules: Rules, rows: pa.Table) -> list[RecordedGame]:
    """Check the moves of some rows of a `games` file."""
    columns = [name for name in ("seed", "position", "line") if name in rows.column_names]
    logs = [
        GameLog(
            start_of(rules, None, row["position"])._layout if row["seed"] is None else row["seed"],
            np.frombuffer(row["line"], "<u2").astype(np.uint16),
        )
        for row in rows.select(columns).to_pylist()
    ]
    return list(map(check, followed(rules, logs), (log.actions for log in logs)))


def named_by_content(shard: Shard, games: list[pa.Table]) -> Shard:
    """A blank shard for these imported games, with the hash that it keeps in every copy."""
    columns = ["id", "fingerprint", "auto_finished"]
    name = fingerprint(*(rows.select(columns).to_pydict() for rows in games))
    return shard.blank(range(name, name + sum(map(len, games))))
