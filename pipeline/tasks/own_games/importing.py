"""`pipeline.import_games` and `pipeline.remove_import`."""

import os
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from pipeline.store.catalog import Import, rules_definition
from pipeline.store.labels import unknown_import
from pipeline.store.parquet import SCHEMAS
from pipeline.store.places import Folder, Where
from pipeline.store.shards import Shard
from pipeline.store.writer import Writer, open_writer
from pipeline.tasks.arguments import existing_store
from pipeline.tasks.own_games.records import (
    Record,
    Skipped,
    open_records,
    read_deal,
    read_label,
    skipped,
)
from pipeline.tasks.progress import Reporter
from pipeline.tasks.recorded_games import (
    GAMES_AT_ONCE,
    KnownIds,
    fingerprint,
    logged_rows,
    named_by_content,
    shard_of_parts,
)
from pipeline.wording import argument
from sim import InputError, Rules
from sim.log import RecordedGame
from sim.parsing.text_files import reading_as
from sim.parsing.values import read_path
from sim.strategies.recorded import checked_game, read_actions

_MOVES_AT_ONCE = 500_000
_PARTS_A_SHARD = 10
MOST_LISTED = 1000  # of the games that were skipped
_BAD_START = 1000  # so many bad games with no good one mean that the file or the rules are wrong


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


@dataclass(frozen=True)
class ImportResult:
    """What became of a file's games. `ok` says whether none was skipped."""

    ok: bool
    name: str
    added: int
    already_there: int
    skipped: int
    faults: list[Skipped]  # for the first 1,000 skipped games: `id`, `line`, `move` and `reason`


def import_games(
    file: str | os.PathLike[str],
    rules: Rules | str,
    name: str,
    *,
    data: Where = None,
    progress: bool = True,
    encoding: str | None = None,
) -> ImportResult:
    """Check a file's games and store them under a name, as `thieves import` does.

    A bad game is skipped, and one that is already stored under that name is left as it is.
    """
    path, rule_set = read_path(file, "file"), Rules.parse(rules)
    name, folder, reporter = read_label(name, argument("name")), Folder(data), Reporter(progress)
    faults: list[Skipped] = []
    notes: list[str] = []
    repeats = bad = 0
    try:
        with (
            reading_as(encoding),
            open_records(path) as (records, raw),
            open_writer(folder, "import") as store_writer,
            closing(KnownIds(folder, _shards_of(store_writer, name, "games"))) as known,
            reporter.counting(
                f"Importing {path}.", path.stat().st_size // 1000, unit="kB"
            ) as advance,
        ):
            writer, shown = BatchWriter(store_writer, name, rule_set), 0
            for record in records:
                try:
                    game = _read_game(rule_set, record, notes)
                    if known.add(game.id, game.fingerprint):
                        writer.add(game)
                    else:
                        repeats += 1
                except InputError as error:
                    bad += 1
                    faults += [skipped(record, error)][: MOST_LISTED - len(faults)]
                if bad == _BAD_START and not (writer.games or repeats):
                    raise InputError(
                        f"The first {bad:,} games of {path} are all bad, so it was not read "
                        f"further. Is {rule_set} the right game? {faults[0]}"
                    )
                if (read := raw.tell() // 1000) > shown:
                    advance(read - shown)
                    shown, notes = read, list(dict.fromkeys(notes))
            if not (writer.games or repeats or bad):
                raise InputError(f"{path} has no games in it.")
            writer.commit()
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("That was interrupted, and nothing was imported.")
        raise
    for note in dict.fromkeys(notes):
        reporter.say(f"For some deals: {note}")
    return ImportResult(not bad, name, writer.games, repeats, bad, faults)


def _shards_of(writer: Writer, name: str, *kinds: str) -> list[Shard]:
    key = writer.catalog.key_of(Import(name))
    return [s for s in writer.store.entries if s.source_key == key and s.kind in kinds]


def _read_game(rules: Rules, record: Record, notes: list[str]) -> ImportedGame:
    start, seed = read_deal(rules, record, notes)
    fields = record.fields
    for needed in ("id", "moves"):
        if needed not in fields:
            raise InputError(f"It has no {needed}.")
    game_id, actions = read_label(fields["id"], "id"), read_actions(fields["moves"])
    player = None if fields.get("player", "") == "" else read_label(fields["player"], "player")
    text = start.to_text()
    content = fingerprint(rules_definition(rules), player, text, actions.tobytes())
    position, game = text if seed is None else None, checked_game(start, actions)
    return ImportedGame(game_id, player, seed, position, fingerprint(text), content, game)


def remove_import(name: str, *, data: Where = None) -> int:
    """Remove all the games that were imported under a name, and return how many there were."""
    name, folder = read_label(name, argument("name")), existing_store(data)
    with open_writer(folder, "import --remove") as writer:
        if not (shards := _shards_of(writer, name, "games", "postmortems")):
            raise unknown_import(Import(name).label, [s.label for _, s in writer.store.by_pairing])
        # An import of format 2 has records beside its files.
        writer.commit(remove=shards, retire=[*folder.names(f"imported/{shards[0].source_key}")])
    return sum(shard.games for shard in shards if shard.kind == "games")
