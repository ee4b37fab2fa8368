"""The index: the list of shards, with one JSON object on each line. `lost.jsonl` has the same form.

A shard is listed before its files are moved into place, and its `games` file is moved last. So
readers never see half a shard. The index is a cache: it can be made again from the files.
"""

import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from pipeline._store.place import INDEX, Place
from pipeline._store.shards import Shard

_CHECK = b',"check":'  # a line ends with the CRC-32 of what comes before this; format 1 has none


class Listing(NamedTuple):
    shards: list[Shard]
    is_damaged: bool  # whether any line was unreadable or repeated


def read_index(place: Place, name: str = INDEX) -> Listing:
    """Read the sound lines. A last line with no end is ignored, since it may be being written."""
    *lines, _unfinished = (place.read(name) or b"").split(b"\n")
    shards = {shard.name("games"): shard for shard in map(_shard_of, lines) if shard}
    return Listing(list(shards.values()), len(shards) < len(lines))


def index_content(shards: Iterable[Shard]) -> bytes:
    bodies = (json.dumps(vars(shard), separators=(",", ":"))[:-1].encode() for shard in shards)
    return b"".join(b"%s%s%d}\n" % (body, _CHECK, zlib.crc32(body)) for body in bodies)


def _shard_of(line: bytes) -> Shard | None:
    try:
        entry = json.loads(line)
        check = entry.pop("check", None)
        shard = Shard(**entry)
        if check is None:
            is_whole = "games" in shard.sizes and shard.sizes.keys() == shard.checksums.keys()
            return shard if is_whole and Shard.named(shard.name("games")) else None
        return shard if check == zlib.crc32(line.rpartition(_CHECK)[0]) else None
    except (ValueError, TypeError, LookupError, AttributeError):
        return None
