"""Putting games together from a file that has one row for each move, in any order."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from decimal import Decimal
from itertools import chain, groupby, islice, pairwise
from typing import Any

from pipeline.tasks.own_games.fields import read_result
from pipeline.tasks.own_games.records import (
    DEAL_FIELDS,
    EVENT_FIELDS,
    GAME_FIELDS,
    NUMBER_FIELDS,
    SEQUENCE_FIELDS,
    TIME_FIELDS,
    Record,
)
from sim import InputError
from sim.cards import MAX_PLIES
from sim.parsing.values import MAX_COUNT, quoted, read_number
from sim.strategies.recorded import split_moves

_LONGEST_MOVE = 30  # characters


def whole_games(records: Iterable[Record]) -> Iterator[Record]:
    """A record for each game.

    A record with at most one move may be a game, or a row of one. That shows only at the end of the
    file, so such records wait in a temporary database.
    """
    has_whole_games = has_move_rows = False
    with closing(sqlite3.connect("")) as waiting:
        waiting.execute("create table records (game text, content blob)")
        for record in records:
            game, moves = record.first_of(GAME_FIELDS), record.fields.get("moves", "")
            is_part = _says_it_is_a_part(record)
            if game is None or not (is_part or _is_short(moves)):
                has_whole_games |= not record.fault and game is not None
                yield _named(record)
            else:
                has_move_rows |= is_part and bool(_move_in(record))
                row = ascii(str(game).strip()), pickle.dumps(record)
                waiting.execute("insert into records values (?, ?)", row)
        if has_whole_games and not has_move_rows:
            contents = waiting.execute("select content from records order by rowid")
            yield from (_named(pickle.loads(content)) for (content,) in contents)
        else:
            yield from _joined_games(waiting, has_move_rows)


def _says_it_is_a_part(record: Record) -> bool:
    names = record.fields.keys()
    is_in_sequence = "game_id" in names and not names.isdisjoint(SEQUENCE_FIELDS)
    is_a_move = "move" in names and not record.fields.get("moves")
    return is_a_move or is_in_sequence or not names.isdisjoint(NUMBER_FIELDS)


def _is_short(moves: object) -> bool:
    return isinstance(moves, str) and len(moves) <= _LONGEST_MOVE and len(split_moves(moves)) < 2


def _named(record: Record) -> Record:
    game = None if "id" in record.fields else record.first_of(GAME_FIELDS)
    return record if game is None else record._replace(fields=record.fields | {"id": game})


def _joined_games(waiting: sqlite3.Connection, has_move_rows: bool) -> Iterator[Record]:
    count, games = waiting.execute("select count(*), count(distinct game) from records").fetchone()
    rows = waiting.execute("select game, content from records order by game, rowid")
    for _, group in groupby(rows, lambda row: row[0]):
        records = [pickle.loads(content) for _, content in islice(group, 2 * MAX_PLIES)]
        first = records[0]
        is_a_move = _says_it_is_a_part(first) and _is_short(_move_in(first))
        if is_a_move and 1 < count == games and "game_id" not in first.fields:
            raise InputError(
                "Each row has one move, but no two rows have the same id. Give the name game_id to "
                "the column that says which game a move belongs to."
            )
        try:
            yield _joined(records, has_move_rows)
        except InputError as error:
            yield Record(first.line, {"id": first.first_of(GAME_FIELDS)}, str(error))


def _joined(records: list[Record], has_move_rows: bool) -> Record:
    """The deal, the player and the result may be on any of the rows."""
    fields: dict[str, Any] = {"id": records[0].first_of(GAME_FIELDS)}
    for record in records:
        if record.fault:
            raise InputError(f"Line {record.line}: " * (len(records) > 1) + record.fault)
        for name in record.fields.keys() & {"player", "rules", *DEAL_FIELDS}:
            if fields.setdefault(name, record.fields[name]) != record.fields[name]:
                raise InputError(f"Its rows differ in their {name}. Give each game its own id.")
    results = {read_result(record) for record in records} - {None}
    fields["won"] = any(results) if results else None
    is_whole_game = len(records) == 1 and not _is_short(_move_in(records[0]))
    written = [_move_in(record) for record in (records if is_whole_game else _in_order(records))]
    # A lone row of a spreadsheet is a game with no moves only if it has an empty `moves` cell.
    is_dealt = has_move_rows and (len(records) > 1 or not records[0].from_spreadsheet)
    if any(written) or is_dealt or (len(records) == 1 and "moves" in records[0].fields):
        lists = (m if isinstance(m, list) else split_moves(str(m)) for m in written if m)
        fields["moves"] = list(chain.from_iterable(lists))
    return records[0]._replace(fields=fields)


def _move_in(record: Record) -> Any:
    """An undo or a draw may be logged as a kind of event, and the start or end as a move."""
    move, event = (
        record.fields.get("move") or record.fields.get("moves"),
        record.first_of(EVENT_FIELDS),
    )
    if not move:
        return event if str(event).lower() in ("undo", "draw", "redeal") else None
    return None if str(move).lower() in ("start", "deal", "end") else move


def _in_order(records: list[Record]) -> list[Record]:
    """By move number, or else by time, or else by the rows' own ids, or else as they came."""
    if numbered := _in_order_of_numbers(records):
        return numbered
    moves = [record for record in records if _move_in(record)]
    has_row_ids = all(
        str(r.fields.get("id")).isdecimal() and r.fields["id"] != r.first_of(GAME_FIELDS)
        for r in moves
    )
    if len(moves) < 2:
        return moves
    names = [name for name in TIME_FIELDS if any(name in r.fields for r in moves)][:1]
    names += ["id"] * has_row_ids
    if set(names) & {"id", *SEQUENCE_FIELDS}:  # so a row that is there twice was logged twice
        moves = list({repr(record.fields): record for record in moves}.values())
    times = [[_read_time(record, name) for name in names] for record in moves]
    if names and times[:1] > times[-1:] and all(a >= b for a, b in pairwise(times)):
        moves.reverse()  # the file is newest first, so rows with equal times are reversed too
    else:
        moves = [moves[n] for n in sorted(range(len(moves)), key=times.__getitem__)]
    return moves


def _in_order_of_numbers(records: list[Record]) -> list[Record]:
    """Nothing if the moves have no numbers. A row that was logged twice counts once."""
    if not any(_move_in(r) and r.first_of(NUMBER_FIELDS) is not None for r in records):
        return []
    by_number: dict[int, Record] = {}
    for record in records:
        written, move = record.first_of(NUMBER_FIELDS), _move_in(record)
        if written is not None or move:
            number = read_number(written, "A move's number", 0, MAX_COUNT)
            held = _move_in(by_number.get(number, record))
            if move and held and move != held:
                raise InputError(f"Two different moves have the number {number}.")
            if move or not held:
                by_number[number] = record
    numbers = sorted(by_number)
    for before, number in pairwise([min(numbers[0], 1) - 1, *numbers]):
        if number != before + 1:
            raise InputError(f"It has no row for move {before + 1}.")
    return list(map(by_number.__getitem__, numbers))


def _read_time(record: Record, name: str) -> Decimal:
    written = record.fields.get(name)
    with suppress(ArithmeticError):
        if (number := Decimal(str(written))).is_finite():
            return number
    try:
        moment = datetime.fromisoformat(str(written).removesuffix(" UTC"))
        return Decimal(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        raise InputError(
            f"Its rows cannot be put in order by the {name} {quoted(written)}. Write times like "
            "2026-12-31 23:59:59, or add a column called move_number."
        ) from None
