"""Putting games together from a file that has one row for each move, in any order."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from decimal import Decimal
from itertools import groupby, islice, pairwise
from typing import Any

from pipeline.tasks.own_games.records import (
    DEAL_FIELDS,
    GAME_FIELDS,
    NUMBER_FIELDS,
    RESULT_FIELDS,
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
            is_short = isinstance(moves, str) and len(moves) <= _LONGEST_MOVE
            if game is None or not is_short or len(split_moves(moves)) > 1:
                has_whole_games |= not record.fault and game is not None
                yield _named(record)
            else:
                has_move_rows |= "move" in record.fields and "moves" not in record.fields
                row = ascii(str(game).strip()), pickle.dumps(record)
                waiting.execute("insert into records values (?, ?)", row)
        if has_whole_games and not has_move_rows:
            contents = waiting.execute("select content from records order by rowid")
            yield from (_named(pickle.loads(content)) for (content,) in contents)
        else:
            yield from _joined_games(waiting)


def _named(record: Record) -> Record:
    game = None if "id" in record.fields else record.first_of(GAME_FIELDS)
    return record if game is None else record._replace(fields=record.fields | {"id": game})


def _joined_games(waiting: sqlite3.Connection) -> Iterator[Record]:
    count, games = waiting.execute("select count(*), count(distinct game) from records").fetchone()
    rows = waiting.execute("select game, content from records order by game, rowid")
    for _, group in groupby(rows, lambda row: row[0]):
        records = [pickle.loads(content) for _, content in islice(group, 2 * MAX_PLIES)]
        first = records[0]
        is_a_move = "move" in first.fields or first.first_of(NUMBER_FIELDS) is not None
        if is_a_move and 1 < count == games:
            raise InputError(
                "Each row has one move, but no two rows have the same id. Give the name game_id to "
                "the column that says which game a move belongs to."
            )
        try:
            yield _joined(records)
        except InputError as error:
            yield Record(first.line, {"id": first.first_of(GAME_FIELDS)}, str(error))


def _joined(records: list[Record]) -> Record:
    """The deal and the player may be on any of the rows. The last result counts."""
    fields: dict[str, Any] = {"id": records[0].first_of(GAME_FIELDS)}
    for record in records:
        if record.fault:
            raise InputError(f"Line {record.line}: " * (len(records) > 1) + record.fault)
        for name in record.fields.keys() & {"player", "rules", *DEAL_FIELDS}:
            if fields.setdefault(name, record.fields[name]) != record.fields[name]:
                raise InputError(f"Its rows differ in their {name}. Give each game its own id.")
    ordered = _in_order(records) if len(records) > 1 else records
    for record in ordered:
        if (result := record.first_of(RESULT_FIELDS)) is not None:
            fields["result"] = result
    written = [move for record in ordered if (move := _move_in(record)) is not None]
    if written:
        fields["moves"] = [word for move in written for word in split_moves(str(move))]
    if len(records) == 1:
        _in_order_of_numbers(records)  # to see that it is the first move
    return records[0]._replace(fields=fields)


def _move_in(record: Record) -> Any:
    return record.first_of(("moves", "move"))


def _in_order(records: list[Record]) -> list[Record]:
    """By move number, or else by time, or else by the rows' own ids, or else as they came."""
    if numbered := _in_order_of_numbers(records):
        return numbered
    moves = [record for record in records if _move_in(record)]
    has_row_ids = all(
        str(r.fields.get("id")).isdecimal() and r.fields["id"] != r.first_of(GAME_FIELDS)
        for r in moves
    )
    names = [name for name in TIME_FIELDS if any(name in r.fields for r in moves)][:1]
    names += ["id"] * has_row_ids
    times = [[_read_time(record, name) for name in names] for record in moves]
    if names and times[:1] > times[-1:] and all(a >= b for a, b in pairwise(times)):
        moves.reverse()  # the newest comes first, so it does within one second too
    else:
        moves = [moves[n] for n in sorted(range(len(moves)), key=times.__getitem__)]
    return moves + [record for record in records if not _move_in(record)]


def _in_order_of_numbers(records: list[Record]) -> list[Record]:
    """Nothing if the moves have no numbers. A row that was logged twice counts once."""
    if not any(_move_in(r) and r.first_of(NUMBER_FIELDS) is not None for r in records):
        return []
    by_number: dict[int, Record] = {}
    others = []
    for record in records:
        written = record.first_of(NUMBER_FIELDS)
        if written is None and not _move_in(record):
            others.append(record)
            continue
        number = read_number(written, "A move's number", 0, MAX_COUNT)
        held = by_number.setdefault(number, record)
        if not (_move_in(held) and _move_in(record)):
            by_number[number], spare = (record, held) if _move_in(record) else (held, record)
            others += [spare] * (held is not record)
        elif _move_in(held) != _move_in(record):
            raise InputError(f"Two different moves have the number {number}.")
    numbers = sorted(by_number)
    for before, number in pairwise([min(numbers[0], 1) - 1, *numbers]):
        if number != before + 1:
            raise InputError(f"It has no row for move {before + 1}.")
    return [*map(by_number.__getitem__, numbers), *others]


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
