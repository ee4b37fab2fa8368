"""Making a shard's files, and reading them back without DuckDB.

A file's footer says what its rows cannot: the rule set, the source, the time that the games took,
and the share of games that have move rows. So a shard can be listed again from its files alone.
"""

import json
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from zlib_ng.zlib_ng import crc32

from pipeline.store.damage import checked_content
from pipeline.store.parquet import UNREADABLE, open_parquet, parquet_file, rows_in
from pipeline.store.places import FORMAT, Place, staged_name, write_file
from pipeline.store.shards import WON_SEEDS, Shard, ShardFiles, StoredFile, count_kept
from sim.cards import VERDICTS

#: What `Catalog.identity` returns.
Identity = Mapping[str, Any]

_FOOTER_KEY = "thieves-lab"
_GROUP_ROWS = 1 << 18


def encoded(shard: Shard, table: str, row_groups: Iterable[pa.Table], identity: Identity) -> bytes:
    own: dict[str, Any] = {
        "moves": {"keeps": shard.keeps},
        "games": {"cpu_seconds": shard.cpu_seconds},
    }
    footer = json.dumps({"format": FORMAT, **identity, **own.get(table, {})})
    return parquet_file(shard.schema_name(table), row_groups, {_FOOTER_KEY: footer})


def with_files(shard: Shard, contents: dict[str, bytes]) -> ShardFiles:
    """Give a shard these files, by table. It must have its final count of games."""
    files = {
        table: StoredFile(shard.file_name(table, checksum), len(content), checksum)
        for table, content in contents.items()
        for checksum in [crc32(content)]
    }
    return replace(shard, files=shard.files | files), contents


def new_shard(blank: Shard, tables: Mapping[str, pa.Table], identity: Identity) -> ShardFiles:
    """The shard that holds these rows, by table."""
    if "games" in tables:
        shard = with_totals(blank, tables["games"])
    else:
        [examined] = tables.values()
        shard = with_examined(blank, examined)
    contents = {
        table: encoded(shard, table, _row_groups(rows), identity) for table, rows in tables.items()
    }
    return with_files(shard, contents)


def with_examined(shard: Shard, rows: pa.Table) -> Shard:
    """Fill in a shard's counts from the rows of its examinations."""
    return replace(shard, games=len(rows), run=max(rows["run"].drop_null().to_pylist(), default=0))


def examined_shard(like: Shard, kind: str, rows: pa.Table, identity: Identity) -> ShardFiles:
    """The shard that holds these examinations of the games of the pairing of `like`."""
    rows = rows.sort_by(like.game_column)
    first_seed = 0 if like.imported else rows["seed"][0].as_py()
    return new_shard(like.blank(range(first_seed, first_seed)), {kind: rows}, identity)


def _row_groups(rows: pa.Table) -> Iterable[pa.Table]:
    return (rows.slice(start, _GROUP_ROWS) for start in range(0, len(rows), _GROUP_ROWS))


def with_totals(shard: Shard, games: pa.Table) -> Shard:
    """Fill in a shard's counts from the rows of its games."""
    won, home, moves = (_numbers(games[name]) for name in ("won", "home", "moves"))
    seeds = range(shard.first_seed, shard.first_seed + len(games))
    return replace(
        shard,
        games=len(seeds),
        run=0 if shard.imported else int(_numbers(games["run"]).max(initial=0)),
        moves=int(moves.sum()),
        wins=int(won.sum()),
        home=int(home.sum()),
        won_seeds=[] if shard.imported else [seeds[n] for n in np.flatnonzero(won)[:WON_SEEDS]],
        unknown=_count_unknown(games),
        kept_games=count_kept(seeds, shard.keeps),
        is_counted=True,
    )


def _count_unknown(games: pa.Table) -> int:
    verdicts = games["verdict"].drop_null() if "verdict" in games.column_names else []
    return int((_numbers(verdicts) == VERDICTS.index("unknown")).sum()) if len(verdicts) else 0


def _numbers(column: pa.ChunkedArray) -> Any:
    """Not by `to_numpy`, which would import pandas into every worker."""
    return np.from_dlpack(column.cast(pa.int64()).combine_chunks())


def read_rows(
    place: Place, shard: Shard, table: str, columns: Sequence[str] | None = None
) -> pa.Table:
    """Raises `StoreError` if the file is damaged."""
    return rows_in(checked_content(place, shard.files[table]), shard.schema_name(table), columns)


def read_footer(content: bytes) -> dict[str, Any]:
    """Empty for a file that has none, and for one that cannot be read."""
    try:
        return dict(json.loads(open_parquet(content).metadata.metadata[_FOOTER_KEY.encode()]))
    except UNREADABLE:
        return {}


def combined(
    place: Place,
    parts: Sequence[Shard],
    blank: Shard,
    identity: Identity,
    runs: Mapping[int, int] | None = None,
) -> ShardFiles:
    """Make a strategy's shard `blank` out of the rows that it shares with `parts`.

    This serves to merge shards, to cut one, and to rewrite one. The parts must follow one another
    and keep the same share of moves. `runs` gives new numbers to their runs.
    """

    def rows(table: str) -> pa.Table:
        found = pa.concat_tables(read_rows(place, part, table) for part in parts)
        start, stop = (
            bisect_left(found["seed"], seed, key=lambda value: value.as_py())
            for seed in (blank.seeds.start, blank.seeds.stop)
        )
        return with_runs(found.slice(start, stop - start), runs or {})

    times = [part.cpu_seconds for part in parts if part.cpu_seconds is not None]
    share = blank.games / sum(part.games for part in parts)
    seconds = round(sum(times) * share, 6) if len(times) == len(parts) else None
    shard = replace(blank, keeps=parts[0].keeps, cpu_seconds=seconds)
    return new_shard(shard, {table: rows(table) for table in parts[0].files}, identity)


def with_runs(rows: pa.Table, runs: Mapping[int, int]) -> pa.Table:
    if not runs or "run" not in rows.column_names:
        return rows
    numbers = pa.array([runs.get(run, run) for run in rows["run"].to_pylist()], pa.int32())
    return rows.set_column(rows.column_names.index("run"), rows.field("run"), numbers)


def handed_in(files: ShardFiles, staging: Path | None) -> ShardFiles:
    """A local worker writes its files to the staging folder, and a remote one sends them back."""
    shard, contents = files
    if not staging:
        return files
    for table, content in contents.items():
        write_file(staging.parent / staged_name(shard.files[table].name), content)
    return shard, {}
