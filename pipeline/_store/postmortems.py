"""The files of post-mortems. They are in no index, and the view keeps one row for each game."""

import re
import zlib
from collections.abc import Iterable

import pyarrow as pa

from pipeline._store.parquet import UNREADABLE, open_parquet, parquet_file
from pipeline._store.place import Place
from pipeline._store.records import retiring_names
from pipeline._store.schema import ADDED_COLUMNS, SCHEMAS
from pipeline._store.shards import Keys

_FILE = re.compile(r"postmortems/rules_key=([a-z0-9-]+)/strategy_key=([a-z0-9-]+)/\d[^/]*\.parquet")


def postmortem_files(place: Place) -> dict[Keys, list[str]]:
    """Their names, by pairing, without those that have been merged and are about to be deleted."""
    retiring = retiring_names(place)
    names = sorted(set(place.names("postmortems")) - retiring)
    groups: dict[Keys, list[str]] = {}
    for match in filter(None, map(_FILE.fullmatch, names)):
        groups.setdefault((match[1], match[2]), []).append(match[0])
    return groups


def postmortem_name(keys: Keys, first_seed: int, run: int) -> str:
    folder = f"postmortems/rules_key={keys[0]}/strategy_key={keys[1]}"
    return f"{folder}/{first_seed:019}-run{run}.parquet"


def read_postmortems(place: Place, name: str) -> pa.Table | None:
    """A file's rows with today's columns, or None if it is damaged."""
    schema = SCHEMAS["postmortems"]
    try:
        rows = open_parquet(place.read(name) or b"").read()
        for column in ADDED_COLUMNS["postmortems"]:
            if column not in rows.column_names:
                rows = rows.append_column(column, pa.nulls(len(rows), schema.field(column).type))
        return rows.cast(schema)
    except UNREADABLE:
        return None


def joined_postmortems(keys: Keys, parts: Iterable[pa.Table]) -> tuple[str, bytes]:
    """The name and content of one file with all these rows."""
    distinct = {(row["seed"], row["run"]): row for part in parts for row in part.to_pylist()}
    rows = pa.Table.from_pylist([distinct[key] for key in sorted(distinct)], SCHEMAS["postmortems"])
    name = postmortem_name(keys, rows["seed"][0].as_py(), max(rows["run"].to_pylist()))
    content = parquet_file("postmortems", [rows])
    # The checksum keeps the name apart from that of any file which these rows came from.
    return name.replace(".parquet", f"-{zlib.crc32(content):08x}.parquet"), content
