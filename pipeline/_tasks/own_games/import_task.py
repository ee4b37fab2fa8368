"""`pipeline.import_games` and `pipeline.remove_import`."""

import os
from contextlib import closing
from dataclasses import dataclass

from pipeline._argument_names import argument
from pipeline._store import (
    Folder,
    Import,
    Shard,
    Where,
    Writer,
    open_writer,
    rules_definition,
    unknown_import,
)
from pipeline._tasks.arguments import existing_store
from pipeline._tasks.own_games.batch_writer import BatchWriter, ImportedGame
from pipeline._tasks.own_games.known_ids import KnownIds
from pipeline._tasks.own_games.record_fields import Skipped, read_deal, read_label, skipped
from pipeline._tasks.own_games.record_files import Record, open_records
from pipeline._tasks.progress import Reporter
from pipeline._tasks.recorded_games import fingerprint
from sim import InputError, Rules
from sim._parsing import read_path
from sim._strategies import checked_game, read_actions

MOST_LISTED = 1000  # of the games that were skipped
_BAD_START = 1000  # so many bad games with no good one mean that the file or the rules are wrong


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
