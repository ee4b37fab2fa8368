"""Writing the checked games of one import, a part at a time."""

import zlib
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pipeline._store import (
    IMPORTED_SCHEMAS,
    Folder,
    ImportBatch,
    game_rows,
    move_file,
    move_rows,
    parquet_file,
    write_file,
)
from sim import Rules
from sim._strategies import Batch, RecordedGame, logged

_GAMES_A_GROUP, _MOVES_A_GROUP = 2000, 500_000
_GROUPS_A_FILE = 10


class ImportedGame(NamedTuple):
    id: str
    player: str | None
    seed: int | None
    position: str | None  # as text, if there is no seed
    fingerprint: int
    game: RecordedGame


class BatchWriter:
    """Files wait in the staging folder until `commit`. The next writer clears any left there."""

    def __init__(self, folder: Folder, name: str, rules: Rules) -> None:
        self._folder, self._name, self._rules = folder, name, rules
        self._waiting: list[ImportedGame] = []
        self._groups: dict[str, list[pa.Table]] = {"games": [], "moves": []}
        self._checksums: dict[str, int] = {}
        self.games = self._waiting_moves = 0

    def add(self, game: ImportedGame) -> None:
        self._waiting.append(game)
        self.games, self._waiting_moves = self.games + 1, self._waiting_moves + len(game.game.line)
        if len(self._waiting) == _GAMES_A_GROUP or self._waiting_moves > _MOVES_A_GROUP:
            self._log_waiting()
        if len(self._groups["games"]) == _GROUPS_A_FILE:
            self._stage()

    def commit(self) -> None:
        if self._waiting:
            self._log_waiting()
        if self._groups["games"]:
            self._stage()
        if self.games:
            batch = ImportBatch(self._name, self._rules, self.games, self._checksums)
            for file in self._checksums:
                move_file(self._folder.staging / file, self._folder.root / batch.folder / file)
            batch.commit(self._folder)

    def _log_waiting(self) -> None:
        waiting, self._waiting, self._waiting_moves = self._waiting, [], 0
        lines = logged([imported.game for imported in waiting])
        own = {name: [getattr(g, name) for g in waiting] for name in ImportedGame._fields[:-1]}
        own |= {n: [getattr(g.game, n) for g in waiting] for n in ("undos", "peeked", "abandoned")}
        game_of_move = np.repeat(np.arange(len(waiting)), np.diff(lines.offsets))
        parts = {
            "games": (game_rows(Batch(range(len(waiting)), lines), 0), own),
            "moves": (move_rows(lines.rows), {"id": pa.array(own["id"]).take(game_of_move)}),
        }
        for table, (rows, more) in parts.items():
            schema = IMPORTED_SCHEMAS[f"imported_{table}"]
            columns = {name: more[name] if name in more else rows[name] for name in schema.names}
            self._groups[table].append(pa.table(columns, schema))

    def _stage(self) -> None:
        number = len(self._checksums) // len(self._groups) + 1
        for table, groups in self._groups.items():
            file, content = (
                f"{table}-{number:05}.parquet",
                parquet_file(f"imported_{table}", groups),
            )
            write_file(self._folder.staging / file, content)
            self._checksums[file] = zlib.crc32(content)
            groups.clear()
