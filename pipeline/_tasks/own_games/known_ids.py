"""The ids that an import already has. They are kept on disk, so that memory does not grow."""

import sqlite3
from collections.abc import Iterable

from pipeline._store import Place, Shard, read_rows
from sim import InputError


class KnownIds:
    def __init__(self, place: Place, shards: Iterable[Shard]) -> None:
        self._database = sqlite3.connect("")  # a temporary file, which goes when it is closed
        self._database.execute("create table ids (id text primary key, content) without rowid")
        for shard in shards:
            columns = read_rows(place, shard, "games", ["id", "fingerprint"]).to_pydict()
            rows = zip(*columns.values(), strict=True)
            self._database.executemany("insert or ignore into ids values (?, ?)", rows)

    def add(self, game_id: str, content: int) -> bool:
        """Note a game, and say whether it is new. Another game with the same id is an error."""
        execute = self._database.execute
        if execute("insert or ignore into ids values (?, ?)", (game_id, content)).rowcount:
            return True
        if execute("select content from ids where id = ?", (game_id,)).fetchone() != (content,):
            raise InputError(
                "A different game already has this id, or the same game under other rules. Give "
                "each game its own id, or remove the import and start again."
            )
        return False

    def close(self) -> None:
        self._database.close()
