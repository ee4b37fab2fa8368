"""`pipeline.import_games` and `pipeline.remove_import`."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pipeline.store.catalog import Definition, Import, rules_definition
from pipeline.store.labels import unknown_import
from pipeline.store.parquet import SCHEMAS
from pipeline.store.places import Folder, Where
from pipeline.store.shards import EXAMINATIONS, Shard
from pipeline.store.writer import Writer, open_writer
from pipeline.tasks.arguments import existing_store
from pipeline.tasks.own_games.fields import Skipped, read_deal, read_label, read_result, skipped
from pipeline.tasks.own_games.merging import Arrival, Merger
from pipeline.tasks.own_games.move_rows import whole_games
from pipeline.tasks.own_games.records import Record, open_records
from pipeline.tasks.progress import Reporter
from pipeline.tasks.recorded_games import (
    GAMES_AT_ONCE,
    fingerprint,
    logged_rows,
    named_by_content,
    shard_of_parts,
)
from pipeline.wording import argument
from pipeline.workers.jobs import map_jobs
from pipeline.workers.pools import open_pool
from sim import InputError, Rules
from sim.log import Finish, GameLog, RecordedGame
from sim.parsing.text_files import reading_as
from sim.parsing.values import read_path
from sim.strategies.recorded import check, followed, read_actions

_CHARACTERS_AT_ONCE = 3_000_000  # of moves
_PARTS_A_SHARD = 10
MOST_LISTED = 1000  # of the games that were skipped
_BAD_START = 1000  # so many bad games with no good one mean that the file or the rules are wrong
_ID_IS_TAKEN = (
    "A different game already has this id, or the same moves with other rules or another player. "
    "Give each game its own id, or start again after: thieves import --remove --name NAME"
)


@dataclass(frozen=True)
class ImportResult:
    """What became of a file's games. `ok` says whether none was skipped."""

    ok: bool
    name: str
    added: int
    already_there: int
    skipped: int
    faults: list[Skipped]  # for the first 1,000 skipped games: `id`, `line`, `move` and `reason`
    replaced: int = 0  # of those added, how many replaced a shorter log of the same game
    auto_finished: int = 0  # of those added, how many got their last moves from us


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
    try:
        with (
            reading_as(encoding),
            open_records(path) as (records, raw),
            open_writer(folder, "import") as writer,
            Merger(writer, _shards_of(writer, name, "games")) as merger,
            open_pool(None) as pool,
            reporter.counting(
                f"Importing {path}.", path.stat().st_size // 1000, unit="kB"
            ) as advance,
        ):
            intake = _Intake(writer, merger, name, rule_set, path)
            games = whole_games(_showing_progress(records, raw.tell, advance))
            calls = ((rule_set, intake.blank, part) for part in _in_parts(games))
            for _, checked in map_jobs(pool, _check_games, calls, "checking games", in_order=True):
                intake.add(checked)
            result = intake.commit()
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("That was interrupted, and nothing was imported.")
        raise
    for note in intake.notes:
        reporter.say(f"For some deals: {note}")
    return result


def _showing_progress(
    records: Iterable[Record], bytes_read: Callable[[], int], advance: Callable[[int], None]
) -> Iterator[Record]:
    shown = 0
    for number, record in enumerate(records):
        if number % 100 == 0 and (read := bytes_read() // 1000) > shown:
            advance(read - shown)
            shown = read
        yield record


def _in_parts(records: Iterable[Record]) -> Iterator[list[Record]]:
    part, characters = [], 0
    for record in records:
        part.append(record)
        moves = record.fields.get("moves")
        characters += 8 * len(moves) if isinstance(moves, list) else len(str(moves))
        if len(part) == GAMES_AT_ONCE or characters > _CHARACTERS_AT_ONCE:
            yield part
            part, characters = [], 0
    if part:
        yield part


class _Checked(NamedTuple):
    tables: dict[str, pa.Table]  # the rows of the good games, if there are any
    lines: list[int]  # where each of those is in the file
    faults: list[Skipped]
    notes: list[str]


def _check_games(rules: Rules, blank: Shard, records: list[Record]) -> _Checked:
    """A worker's job."""
    read, logs, faults = [], [], []
    notes: list[str] = []
    for record in records:
        try:
            row, log = _read_game(rules, record, notes)
        except InputError as error:
            faults.append(skipped(record, error))
        else:
            read.append((record, row))
            logs.append(log)
    rows, games, lines, definition = [], [], [], rules_definition(rules)
    for (record, row), log, game in zip(read, logs, followed(rules, logs), strict=True):
        try:
            _check_result(check(game, log.actions), row.pop("won"))
        except InputError as error:
            faults.append(skipped(record, error))
        else:
            rows.append(row | _own_columns(game, log, definition, row["player"]))
            games.append(game)
            lines.append(record.line)
    if not rows:
        return _Checked({}, [], faults, [])
    own = pa.Table.from_pylist(rows, pa.schema(map(SCHEMAS["imported_games"].field, rows[0])))
    return _Checked(logged_rows(blank, games, own), lines, faults, list(dict.fromkeys(notes)))


def _read_game(rules: Rules, record: Record, notes: list[str]) -> tuple[dict[str, Any], GameLog]:
    start, fields, won = read_deal(rules, record, notes), record.fields, read_result(record)
    if "id" not in fields:
        raise InputError("It has no id. Give each game a field called id.")
    if "moves" not in fields:
        raise InputError("It has no moves. If it is a game in which none was made, write [].")
    game_id, actions = read_label(fields["id"], "id"), read_actions(fields["moves"])
    player = read_label(fields["player"], "player") if "player" in fields else None
    log = GameLog(start, actions, Finish.WITH_STOCK if won else Finish.MOVES_HOME)
    return {"id": game_id, "player": player, "won": won}, log


def _check_result(game: RecordedGame, said_won: bool | None) -> None:
    if said_won and not game.won:
        raise InputError("The file says that it was won, but its moves do not win it.")
    if said_won is False and game.won:
        how = "only moves home were left" if game.auto_finished else "its moves win it"
        raise InputError(f"The file says that it was lost, but {how}.")


def _own_columns(
    game: RecordedGame, log: GameLog, rules: Definition, player: str | None
) -> dict[str, Any]:
    text, actions, has_seed = game.start.to_text(), log.actions.tobytes(), type(log.start) is int
    return {
        "seed": log.start if has_seed else None,
        "position": None if has_seed else text,
        "deal": fingerprint(text),
        "fingerprint": fingerprint(rules, player, text, actions),
        "actions": None if actions == game.line.tobytes() else actions,
        "undos": game.undos,
        "peeked": game.peeked,
        "abandoned": game.abandoned,
        "auto_finished": game.auto_finished,
    }


class _Intake:
    """Gathers checked games into shards, and keeps count."""

    def __init__(self, writer: Writer, merger: Merger, name: str, rules: Rules, path: Path) -> None:
        self.blank = Shard(*writer.catalog.add(rules, Import(name)), 0, 0, imported=True)
        self.notes: dict[str, None] = {}
        self._merger, self._name, self._rules, self._path = merger, name, rules, path
        self._identity = writer.catalog.identity(self.blank.keys)
        self._parts: list[dict[str, pa.Table]] = []
        self._arrivals: Counter[Arrival] = Counter()
        self._faults: list[Skipped] = []
        self._bad = self._auto_finished = 0

    def add(self, checked: _Checked) -> None:
        faults = checked.faults + (self._admit(checked) if checked.tables else [])
        self._bad += len(faults)
        self._faults = sorted(self._faults + faults, key=lambda fault: fault.line)[:MOST_LISTED]
        self.notes |= dict.fromkeys(checked.notes)
        if self._bad >= _BAD_START and self._arrivals.total() == self._arrivals[Arrival.DIFFERENT]:
            raise InputError(
                f"The first {_BAD_START:,} games of {self._path} are all bad, so it was not read "
                f"further. Is {self._rules} the right game? {self._faults[0]}"
            )
        if len(self._parts) == _PARTS_A_SHARD:
            self._stage()

    def commit(self) -> ImportResult:
        if not (self._arrivals or self._bad):
            raise InputError(f"{self._path} has no games in it.")
        if self._parts:
            self._stage()
        self._merger.commit()
        count = self._arrivals
        return ImportResult(
            not self._bad,
            self._name,
            count[Arrival.NEW] + count[Arrival.LONGER],
            count[Arrival.SAME] + count[Arrival.SHORTER],
            self._bad,
            self._faults,
            count[Arrival.LONGER],
            self._auto_finished,
        )

    def _admit(self, checked: _Checked) -> list[Skipped]:
        games, moves = checked.tables["games"], checked.tables["moves"]
        arrivals = self._merger.admit(self._rules, games)
        self._arrivals.update(arrivals)
        is_kept = np.array([arrival.is_kept for arrival in arrivals])
        kept = games
        if not is_kept.all():
            kept, moves = (
                games.filter(is_kept),
                moves.filter(is_kept.repeat(games["moves"].to_pylist())),
            )
        self._parts += [{"games": kept, "moves": moves}] * bool(len(kept))
        self._auto_finished += sum(kept["auto_finished"].to_pylist())
        return [
            Skipped(games["id"][index].as_py(), checked.lines[index], None, _ID_IS_TAKEN)
            for index, arrival in enumerate(arrivals)
            if arrival == Arrival.DIFFERENT
        ]

    def _stage(self) -> None:
        parts, self._parts = self._parts, []
        blank = named_by_content(self.blank, [part["games"] for part in parts])
        self._merger.stage(shard_of_parts(blank, parts, self._identity))


def _shards_of(writer: Writer, name: str, *kinds: str) -> list[Shard]:
    key = writer.catalog.key_of(Import(name))
    return [s for s in writer.store.entries if s.source_key == key and s.kind in kinds]


def remove_import(name: str, *, data: Where = None) -> int:
    """Remove all the games that were imported under a name, and return how many there were."""
    name, folder = read_label(name, argument("name")), existing_store(data)
    with open_writer(folder, "import --remove") as writer:
        if not (shards := _shards_of(writer, name, "games", *EXAMINATIONS)):
            raise unknown_import(Import(name).label, [s.label for _, s in writer.store.by_pairing])
        # An import of format 2 has records beside its files.
        writer.commit(remove=shards, retire=[*folder.names(f"imported/{shards[0].source_key}")])
    return sum(shard.games for shard in shards if shard.kind == "games")
