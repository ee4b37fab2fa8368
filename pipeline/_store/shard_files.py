"""Making a shard's files, and reading them back without DuckDB.

A file's footer says what its rows cannot: the rule set, the strategy, the time that the games took,
and the share of games that have move rows. So a shard can be listed again from its files alone.
"""

import json
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pipeline._errors import StoreError
from pipeline._store.disk import write_file
from pipeline._store.parquet import UNREADABLE, open_parquet, parquet_file
from pipeline._store.place import FORMAT, Place
from pipeline._store.schema import SCHEMAS
from pipeline._store.shards import (
    EVERY_GAME,
    WON_SEEDS,
    Shard,
    ShardFiles,
    count_kept,
    keeping_order,
)

_FOOTER_KEY = "thieves-lab"
_GROUP_ROWS = 1 << 18


def with_file(
    files: ShardFiles, table: str, row_groups: Iterable[pa.Table], identity: Mapping[str, Any]
) -> ShardFiles:
    """Add a table's file to a shard. `identity` is from `Catalog.identity`."""
    shard, contents = files
    own = {"keeps": shard.keeps} if table == "moves" else {"cpu_seconds": shard.cpu_seconds}
    footer = json.dumps({"format": FORMAT, **identity, **own})
    content = parquet_file(table, row_groups, {_FOOTER_KEY: footer})
    return _noting(shard, table, content), contents | {table: content}


def _noting(shard: Shard, table: str, content: bytes) -> Shard:
    sizes, checksums = {table: len(content)}, {table: zlib.crc32(content)}
    return replace(shard, sizes=shard.sizes | sizes, checksums=shard.checksums | checksums)


def with_totals(shard: Shard, games: pa.Table) -> Shard:
    """Fill in a shard's counts from the rows of its games."""
    won, home, moves, runs = (_numbers(games[name]) for name in ("won", "home", "moves", "run"))
    seeds = range(shard.first_seed, shard.first_seed + len(games))
    return replace(
        shard,
        games=len(seeds),
        run=int(runs.max(initial=0)),
        moves=int(moves.sum()),
        wins=int(won.sum()),
        home=int(home.sum()),
        won_seeds=[seeds[row] for row in np.flatnonzero(won)[:WON_SEEDS]],
        kept_games=count_kept(seeds, shard.keeps),
    )


def _numbers(column: pa.ChunkedArray) -> Any:
    """Not by `to_numpy`, which would import pandas into every worker."""
    return np.from_dlpack(column.cast(pa.int64()).combine_chunks())


def sound_content(place: Place, shard: Shard, table: str) -> bytes | None:
    """A file's content, or None if it cannot be read or no longer has its checksum."""
    try:
        content = place.read(shard.name(table))
    except OSError:
        return None
    return content if content and zlib.crc32(content) == shard.checksums[table] else None


def read_rows(
    place: Place, shard: Shard, table: str, columns: Sequence[str] | None = None
) -> pa.Table:
    if (content := sound_content(place, shard, table)) is None:
        raise StoreError(damaged_file(f"{place}/{shard.name(table)}"))
    return open_parquet(content).read(columns, use_threads=False)


def damaged_file(path: object) -> str:
    return (
        f"The store's file {path} is damaged or missing. Run thieves verify --repair on this store."
    )


def read_footer(content: bytes) -> dict[str, Any]:
    """Empty for a file of format 1, and for one that cannot be read."""
    try:
        return dict(json.loads(open_parquet(content).metadata.metadata[_FOOTER_KEY.encode()]))
    except (*UNREADABLE, LookupError):
        return {}


def described(place: Place, named: Shard) -> Shard | None:
    """Work out a shard's entry in the index from its files. None if its games cannot be read.

    A `moves` file that cannot be read is left out of the entry.
    """
    games = _whole_file(content := place.read(named.name("games")) or b"", "games")
    if games is None or games["seed"].to_pylist() != list(named.seeds[: len(games) + 1]):
        return None
    footer = read_footer(content)
    shard = replace(_noting(named, "games", content), keeps=0, format=footer.get("format", 1))
    moves = _whole_file(content := place.read(named.name("moves")) or b"", "moves")
    if moves is not None:
        of_moves = read_footer(content)
        keeps = of_moves.get("keeps") or _share_kept(games, moves)
        oldest = min(shard.format, of_moves.get("format", 1))
        shard = replace(_noting(shard, "moves", content), keeps=keeps, format=oldest)
    return replace(with_totals(shard, games), cpu_seconds=footer.get("cpu_seconds"))


def _whole_file(content: bytes, table: str) -> pa.Table | None:
    try:
        return open_parquet(content).read().cast(SCHEMAS[table])
    except UNREADABLE:
        return None


def _share_kept(games: pa.Table, moves: pa.Table) -> int:
    """For a file of format 1, the largest share that explains which games have no rows."""
    kept = set(moves["seed"].unique().to_pylist())
    played = (row["seed"] for row in games.select(["seed", "moves"]).to_pylist() if row["moves"])
    return min((keeping_order(seed) for seed in played if seed not in kept), default=EVERY_GAME)


def combined(
    place: Place,
    parts: Sequence[Shard],
    blank: Shard,
    identity: Mapping[str, Any],
    runs: Mapping[int, int] | None = None,
) -> ShardFiles:
    """Make the shard `blank` out of the rows that it shares with `parts`, in the current format.

    This serves to merge shards, to cut one, and to rewrite one. The parts must follow one another
    and keep the same share of moves. `runs` gives new numbers to their runs.
    """

    def rows(table: str) -> pa.Table:
        found = pa.concat_tables(read_rows(place, p, table).cast(SCHEMAS[table]) for p in parts)
        start, stop = (
            bisect_left(found["seed"], seed, key=lambda value: value.as_py())
            for seed in (blank.seeds.start, blank.seeds.stop)
        )
        return found.slice(start, stop - start)

    games = with_runs(rows("games"), runs) if runs else rows("games")
    times = [part.cpu_seconds for part in parts if part.cpu_seconds is not None]
    share = blank.games / sum(part.games for part in parts)
    seconds = round(sum(times) * share, 6) if len(times) == len(parts) else None
    shard = replace(blank, keeps=parts[0].keeps, cpu_seconds=seconds, format=FORMAT)
    files: ShardFiles = with_totals(shard, games), {}
    for table in parts[0].sizes:
        whole = games if table == "games" else rows(table)
        groups = (whole.slice(row, _GROUP_ROWS) for row in range(0, len(whole), _GROUP_ROWS))
        files = with_file(files, table, groups, identity)
    return files


def with_runs(rows: pa.Table, runs: Mapping[int, int]) -> pa.Table:
    numbers = pa.array([runs.get(run, run) for run in rows["run"].to_pylist()], pa.int32())
    return rows.set_column(rows.column_names.index("run"), rows.field("run"), numbers)


def stage_files(staging: Path, files: ShardFiles) -> Shard:
    shard, contents = files
    for table, content in contents.items():
        write_file(staging / shard.staged_name(table), content)
    return shard
