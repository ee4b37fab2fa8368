"""Adding games to an import, in which each id stands for one game.

A longer log of a game replaces a shorter one, so games can be imported while they are being played.
"""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, Self

import pyarrow as pa

from pipeline.store.catalog import rules_definition
from pipeline.store.games import start_of
from pipeline.store.places import staged_name
from pipeline.store.shard_files import examined_shard, read_rows
from pipeline.store.shards import Shard, ShardFiles
from pipeline.store.writer import Writer
from pipeline.tasks.recorded_games import (
    fingerprint,
    named_by_content,
    own_columns,
    shard_of_stored_rows,
)
from sim import Rules

_COLUMNS = ["id", "fingerprint", "actions", "line", "undos", "auto_finished"]
_CODE_BYTES = 2


class Arrival(Enum):
    """How a game compares with the one that the import has under its id."""

    NEW = auto()
    LONGER = auto()
    SAME = auto()
    SHORTER = auto()
    DIFFERENT = auto()

    @property
    def is_kept(self) -> bool:
        return self in (Arrival.NEW, Arrival.LONGER)


class _Known(NamedTuple):
    id: str
    fingerprint: int
    actions: bytes  # a file of format 2 has only the moves that were not undone
    size: int  # of all its actions, in bytes
    auto_finished: bool
    shard: int  # its place in the merger's list


class Merger:
    """New shards wait in the staging folder until `commit`, so an import is whole or absent."""

    def __init__(self, writer: Writer, held: Sequence[Shard]) -> None:
        self._writer, self._held, self._shards = writer, held, list(held)
        #: By the place of a shard, the id and fingerprint of each game that has been replaced.
        self._outgrown: dict[int, set[tuple[str, int]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_known" in vars(self):
            self._known.close()

    @cached_property
    def _known(self) -> sqlite3.Connection:
        known = sqlite3.connect("")  # a temporary file, which goes when it is closed
        known.execute("pragma journal_mode = off")
        known.execute(f"create table games (id primary key, {', '.join(_Known._fields[1:])})")
        for place, shard in enumerate(self._held):
            rows = read_rows(self._writer.place, shard, "games", _COLUMNS)
            known.executemany(_inserting("ignore"), _known_games(rows, place))
        return known

    def admit(self, rules: Rules, rows: pa.Table) -> list[Arrival]:
        """Note some games. The caller must put those that are kept in the next shard it stages."""
        arrivals, execute = [], self._known.execute
        for index, game in enumerate(_known_games(rows, len(self._shards))):
            if execute(_inserting("ignore"), game).rowcount:
                arrivals.append(Arrival.NEW)
                continue
            held = _Known(*execute("select * from games where id = ?", [game.id]).fetchone())
            arrivals.append(_compared(rules, rows, index, game, held))
            if arrivals[-1].is_kept:
                execute(_inserting("replace"), game)
                self._outgrown.setdefault(held.shard, set()).add(held[:2])
        return arrivals

    def stage(self, files: ShardFiles) -> None:
        self._shards.append(self._writer.stage(files))

    def commit(self, also_remove: Collection[Shard] = ()) -> None:
        """Add the staged shards, and take out the replaced games and their post-mortems."""
        writer, held = self._writer, len(self._held)
        add = [s for n, s in enumerate(self._shards) if n >= held and n not in self._outgrown]
        remove = [*also_remove, *(self._held[n] for n in self._outgrown if n < held)]
        for place, outgrown in self._outgrown.items():
            shard = self._shards[place]
            if place >= held:
                staged = {t: f._replace(name=staged_name(f.name)) for t, f in shard.files.items()}
                add += map(writer.stage, self._without(replace(shard, files=staged), outgrown))
                writer.discard(shard.names)
            else:
                add += map(writer.stage, self._without(shard, outgrown))
        ids = {game for outgrown in self._outgrown.values() for game, _ in outgrown}
        for shard in writer.store.identified if ids else ():
            if shard.kind != "games" and shard.source_key == self._shards[0].source_key:
                rows = read_rows(writer.place, shard, shard.kind)
                kept = rows.filter([game not in ids for game in rows["id"].to_pylist()])
                remove += [shard] * (len(kept) < len(rows))
                if 0 < len(kept) < len(rows):
                    identity = writer.catalog.identity(shard.keys)
                    add.append(writer.stage(examined_shard(shard, shard.kind, kept, identity)))
        if add or remove:
            writer.commit(add, remove)

    def _without(self, shard: Shard, outgrown: set[tuple[str, int]]) -> Iterator[ShardFiles]:
        catalog = self._writer.catalog
        rows = read_rows(self._writer.place, shard, "games", own_columns(shard))
        keys = zip(rows["id"].to_pylist(), rows["fingerprint"].to_pylist(), strict=True)
        if len(rows := rows.filter([key not in outgrown for key in keys])):
            rules, blank = catalog.pairing(shard.keys)[0], named_by_content(shard, [rows])
            yield shard_of_stored_rows(rules, blank, rows, catalog.identity(shard.keys), shard)


def _inserting(on_conflict: str) -> str:
    return f"insert or {on_conflict} into games values (?, ?, ?, ?, ?, ?)"


def _known_games(rows: pa.Table, shard: int) -> Iterator[_Known]:
    for game, content, actions, line, undos, finished in zip(
        *(rows[name].to_pylist() for name in _COLUMNS), strict=True
    ):
        size = len(line) + 2 * undos * _CODE_BYTES if actions is None else len(actions)
        yield _Known(game, content, line if actions is None else actions, size, finished, shard)


def _compared(rules: Rules, rows: pa.Table, index: int, game: _Known, held: _Known) -> Arrival:
    """A fingerprint covers the rules, the player, the deal and the actions."""
    if game.fingerprint == held.fingerprint:
        if bool(game.auto_finished) == bool(held.auto_finished):
            return Arrival.SAME
        return Arrival.LONGER if game.auto_finished else Arrival.SHORTER
    row: dict[str, Any] = rows.slice(index, 1).to_pylist()[0]
    text = start_of(rules, row["seed"], row["position"]).to_text()
    short, long = sorted((game, held), key=lambda known: known.size)
    for each in (short, long):
        actions = long.actions[: each.size]
        if fingerprint(rules_definition(rules), row["player"], text, actions) != each.fingerprint:
            return Arrival.DIFFERENT
    return Arrival.LONGER if long is game else Arrival.SHORTER
