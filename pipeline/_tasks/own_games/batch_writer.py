"""Writing the checked games of one import, a part at a time."""

from typing import NamedTuple

import pyarrow as pa

from pipeline._store import SCHEMAS, Import, Shard, Writer
from pipeline._tasks.recorded_games import GAMES_AT_ONCE, fingerprint, logged_rows, shard_of_parts
from sim import Rules
from sim._strategies import RecordedGame

_MOVES_AT_ONCE = 500_000
_PARTS_A_SHARD = 10


class ImportedGame(NamedTuple):
    id: str
    player: str | None
    seed: int | None
    position: str | None  # as text, if there is no seed
    deal: int
    fingerprint: int
    game: RecordedGame


class BatchWriter:
    """Shards wait in the staging folder until `commit`, so that an import is whole or absent."""

    def __init__(self, writer: Writer, name: str, rules: Rules) -> None:
        self._writer = writer
        self._blank = Shard(*writer.catalog.add(rules, Import(name)), 0, 0, imported=True)
        self._waiting: list[ImportedGame] = []
        self._parts: list[dict[str, pa.Table]] = []
        self._staged: list[Shard] = []
        self.games = self._waiting_moves = 0

    def add(self, game: ImportedGame) -> None:
        self._waiting.append(game)
        self.games, self._waiting_moves = self.games + 1, self._waiting_moves + len(game.game.line)
        if len(self._waiting) == GAMES_AT_ONCE or self._waiting_moves > _MOVES_AT_ONCE:
            self._log_waiting()
        if len(self._parts) == _PARTS_A_SHARD:
            self._stage()

    def commit(self) -> None:
        if self._waiting:
            self._log_waiting()
        if self._parts:
            self._stage()
        if self._staged:
            self._writer.commit(self._staged)

    def _log_waiting(self) -> None:
        waiting, self._waiting, self._waiting_moves = self._waiting, [], 0
        own = {name: [getattr(g, name) for g in waiting] for name in ImportedGame._fields[:-1]}
        own |= {n: [getattr(g.game, n) for g in waiting] for n in ("undos", "peeked", "abandoned")}
        rows = pa.table(own, pa.schema(map(SCHEMAS["imported_games"].field, own)))
        self._parts.append(logged_rows(self._blank, [game.game for game in waiting], rows))

    def _stage(self) -> None:
        parts, self._parts = self._parts, []
        blank = named_by_content(self._blank, [part["games"] for part in parts])
        identity = self._writer.catalog.identity(blank.keys)
        self._staged.append(self._writer.stage(shard_of_parts(blank, parts, identity)))


def named_by_content(shard: Shard, games: list[pa.Table]) -> Shard:
    """A blank shard for these imported games, with the hash that it keeps in every copy."""
    name = fingerprint(*(rows.select(["id", "fingerprint"]).to_pydict() for rows in games))
    return shard.blank(range(name, name + sum(map(len, games))))
