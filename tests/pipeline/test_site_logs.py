"""Logs and deals in the forms that sites, databases and other programs really give them."""

import csv
import io
import json
import random
from pathlib import Path

import polars as pl
import pytest

import pipeline
from pipeline.tasks.own_games import importing, solving
from sim import InputError, Position, play
from tests import reference
from tests.commands import thieves
from tests.pipeline.test_importing import SHORT, load, rows, write

FILES = Path(__file__).parents[1] / "fixtures" / "as-they-come"
THIEVES = "forty-thieves"
GAMES = "select id, line from _imports.games order by id"


def given(name):
    return [json.loads(line) for line in (FILES / name).read_text().splitlines()]


@pytest.mark.parametrize(
    ("file", "columns", "expected"),
    [
        ("row-per-move.csv", "id, moves", [("g1", 6), ("g2", 6)]),
        ("wrapped-games.json", "id", [("g0",), ("g1",), ("g2",)]),
        ("null-cells.csv", "seed, player", [(0, None), (1, None), (2, None)]),
        ("totals.csv", "id", [("a",), ("b",)]),
        ("games-utf8.csv", "player", [("A\u00d7B",)] * 3),
    ],
)
def test_a_log_gives_its_games(file, columns, expected):
    load(FILES / file, rules=THIEVES)
    assert rows(f"select {columns} from imported_games order by id") == expected


def test_a_log_in_another_encoding_needs_its_name():
    assert "UTF-8" in load(FILES / "cp1251.csv", rules=THIEVES, code=2).err
    pipeline.import_games(FILES / "cp1251.csv", THIEVES, "site", encoding="cp1251")
    assert rows("select player from imported_games") == [("Иван",)]


@pytest.mark.parametrize(
    ("last_row", "is_a_game"),
    [
        ("b,bob,7,", False),
        ("b,bob,7", False),
        ("Summe,,12,\n", False),
        ("Summe,2,12,\n", False),
        ("b,bob,7,\n", True),
        ("b,,7,[]", True),
    ],
)
def test_a_last_row_with_no_moves_is_a_game_only_if_it_clearly_is(last_row, is_a_game):
    start = (FILES / "cut.csv").read_text().removesuffix("b,bob,7,")
    Path("file").write_text(start + last_row)
    result = load("file", rules=THIEVES, code=int(not is_a_game)).json
    assert (result["added"], result["skipped"]) == (1 + is_a_game, not is_a_game)


def test_a_game_with_only_moves_home_left_is_finished_and_a_wrong_result_is_reported():
    games = given("autofinish.jsonl")
    silent = [{**g, "id": f"silent-{g['id']}", "won": None} for g in games]
    assert load(write(games + silent), rules="klondike").json["auto_finished"] == 6
    assert rows("select distinct won, ending, auto_finished, home from imported_games") == [
        (True, "won", True, 52)
    ]
    wrong = [games[0] | {"won": False}, games[1] | {"moves": "draw draw"}]
    errors = load(write(wrong), "wrong", "klondike", code=1).err
    assert "was lost, but only moves home" in errors
    assert "was won, but its moves do not" in errors
    thieves("verify")


def test_a_dragged_run_becomes_single_moves_and_one_undo_takes_them_all_back():
    [game] = given("run-move.jsonl")
    moves = game["moves"].split()
    undone = game | {"id": "b", "moves": [*moves[:98], "undo"]}
    load(write([game, undone]), rules=THIEVES)
    assert rows("select moves from imported_games order by id") == [(len(moves) + 2,), (97,)]
    replayed = thieves("replay", "a", "--imported=site", "--format=json").json
    start = Position.deal(THIEVES, 1)
    assert reference.replay(start.rules.to_dict(), start.to_dict(), replayed["moves"])


@pytest.fixture
def played():
    """Games, and their rows in the store when they are imported whole."""
    games = {f"g{n}": play(Position.deal(SHORT, n), "greedy").moves for n in range(4)}
    whole = [{"id": key, "seed": int(key[1:]), "moves": moves} for key, moves in games.items()]
    load(write(whole), data="whole")
    return whole, rows(GAMES, "whole")


@pytest.mark.parametrize("form", ["csv", "ndjson", "parquet"])
@pytest.mark.parametrize("order", ["move_number", "timestamp", None])
def test_rows_of_single_moves_give_the_same_games(played, form, order):
    whole, expected = played
    events = [
        {"game_id": game["id"], "seed": None if number else game["seed"], "move": str(move)}
        | {
            "move_number": number + 1,
            "timestamp": f"2026-01-01 10:00:00.{number:03}",
        }
        for game in whole
        for number, move in enumerate(game["moves"])
    ]
    events.sort(key=lambda event: event["move_number"])
    frame = pl.DataFrame(events).with_row_index("id")
    frame = frame.drop({"move_number", "timestamp"} - {order})
    frame = frame.sample(fraction=1, shuffle=True, seed=1) if order else frame
    getattr(frame, f"write_{form}")("file")
    load("file")
    assert rows(GAMES) == expected


@pytest.mark.parametrize(
    "text",
    [
        "game_id,seed,move,moves\ng,5,draw,\ng,5,draw,\n",
        "id,game_id,seed,seq,moves\n1,g,5,1,draw draw\n2,g,5,2,undo draw\n",
        "game_id,seed,event,move\ng,5,,start\ng,5,move,draw\ng,5,draw,\ng,5,draw,\ng,5,undo,\n",
        "game_id,seed,seq,move\ng,5,1,draw\ng,5,2,draw\ng,5,2,draw\n",
        "id,seed,player,moves\ng,5,p,draw draw\nCount,1,,\nMean,5,,\nTotal,5,,\n",
        '{"id": "g", "seed": 5, "ply": 2, "status": 1, "player": NaN, "moves": "draw draw"}',
    ],
    ids=range(6),
)
def test_each_way_to_log_two_draws_gives_that_game(text):
    Path("file").write_text(text)
    load("file")
    assert rows("select id, moves from imported_games") == [("g", 2)]


@pytest.mark.parametrize(
    ("text", "message", "code"),
    [
        ("id,seed,ply,move\na,1,1,draw\na,1,3,draw\n", "no row for move 2", 1),
        ("id,seed,ply,move\na,1,1,draw\na,1,1,undo\n", "Two different moves", 1),
        ("id,seed,move\na,1,draw\na,2,draw\n", "differ in their seed", 1),
        ("id,seed,time,move\na,1,2/1/26,draw\na,1,1/2/26,draw\n", "cannot be put in order", 1),
        ("id,session,seed,move\n1,a,1,draw\n2,a,1,draw\n", "Give the name game_id", 2),
        ('{"a": [{"seed": 1, "moves": ""}], "b": [{"seed": 2}]}', "more than one list", 2),
        ("id,seed,moves\n1,1,draw" + (',"' + "x\n" * 100_000 + '"') * 6, "over the limit", 2),
        ("id,seed,ply,moves\na,1,1,\na,1,2,\n", "It has no moves", 1),
        ("PAR1 and then no more", "cannot be read as Parquet", 2),
    ],
    ids=range(9),
)
def test_a_log_that_could_be_misread_stores_nothing(text, message, code):
    Path("file").write_text(text)
    assert message in load("file", code=code).err
    assert rows() == []


@pytest.mark.parametrize("form", ['"{{{}}}"', '"[{}]"'])
def test_lists_as_a_database_prints_them_are_read(played, form):
    whole, expected = played
    lines = (f"{g['id']},{g['seed']},\\N,{form.format(','.join(g['moves']))}\n" for g in whole)
    Path("file").write_text("id,seed,cards,moves\n" + "".join(lines))
    load("file")
    assert rows(GAMES) == expected


def test_a_finished_game_replaces_its_beginning_here_and_in_a_backup():
    load(FILES / "day1.jsonl", rules=THIEVES)
    thieves("postmortem", "--imported=site", "--budget=1k")
    thieves("sync", "data", "backup")
    thieves("sync", "data", "stale")
    assert load(FILES / "day2.jsonl", rules=THIEVES).json["replaced"] == 1
    assert load(FILES / "day1.jsonl", rules=THIEVES).json["already_there"] == 1
    thieves("sync", "data", "backup")
    thieves("sync", "stale", "data")
    for store in ("data", "backup"):
        assert rows("select won from imported_games", store) == [(True,)]
        assert rows("from imported_postmortems", store) == []
        thieves("verify", data=store)


def test_a_log_gives_the_same_games_however_it_grew(played, monkeypatch):
    monkeypatch.setattr(importing, "GAMES_AT_ONCE", 2)
    monkeypatch.setattr(importing, "_PARTS_A_SHARD", 2)
    whole, expected = played
    whole = [game | {"moves": ["draw", "undo", *game["moves"]]} for game in whole]
    stages = [game | {"moves": game["moves"][:end]} for game in whole for end in (1, 2, 9, None)]
    random.Random(0).shuffle(stages)
    load(write(stages[:5]))
    load(write(stages[5:]))
    assert rows(GAMES) == expected
    assert rows("select count(*) from imported_moves") == rows(
        "select sum(moves) from imported_games"
    )
    thieves("verify")


def test_an_id_with_a_carriage_return_stays_in_its_cell():
    load(FILES / "carriage-return.jsonl", rules=THIEVES)
    text = thieves("sql", "select id, seed from imported_games", "--format=csv").out
    assert list(csv.reader(io.StringIO(text, newline=""))) == [["id", "seed"], ["a\r=1+1", "1"]]


def test_too_many_deals_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(solving, "MAX_DEALS", 2)
    monkeypatch.setattr(solving, "read_deal", None)
    with pytest.raises(InputError, match="over 2 deals"):
        pipeline.solve_deals(write([{"seed": 1}] * 3))


@pytest.mark.parametrize("file", ["colon-columns.txt", "singular-foundation.json"])
def test_the_boards_of_other_solvers_are_read(file):
    assert Position.from_text("klondike", (FILES / file).read_text()) == Position.deal(
        "klondike", 2
    )


def test_foundations_and_empty_columns_are_read_as_fc_solve_prints_them():
    rules = "forty-thieves+decks=1+ranks=3+columns=3+depth=1"
    text = "Foundations: H-0 C-A D-2 S-3\nFreecells:   \n: 2C AH\n:\n: 2H 3H 3C 3D\n"
    read = Position.from_text(rules, text).to_dict()
    assert (read["foundations"], read["tableau"][:2]) == (["2D", "3S", "AC"], [["2C", "AH"], []])
    with pytest.raises(InputError, match="no free cells"):
        Position.from_text(rules, text.replace("cells:", "cells: AS"))


def test_a_deal_in_utf_16_is_read():
    dealt = thieves("deal", f"--position={FILES / 'deal-oneline-utf16.txt'}", "--format=json").json
    assert dealt["tableau"][0][0] == "2C"


@pytest.mark.parametrize("text", ['<?xml version="1.0"?>', "<state>", "Saved game", '{"deck": 1}'])
def test_a_form_that_cannot_be_read_gets_the_list_of_those_that_can(text):
    with pytest.raises(InputError, match="The forms that can be read"):
        Position.from_text("klondike", text)


def test_a_pysol_number_gives_that_programs_deal_or_a_refusal():
    harp = "klondike+depth=7,6,5,4,3,2,1+face_down=6,5,4,3,2,1,0"
    expected = Position.from_text(harp, (FILES / "small-harp-136.txt").read_text())
    for number in (136, "#136", "ms136", "#ms136", "1-36"):
        assert Position.from_pysol(harp, number) == expected
    assert Position.from_pysol(harp, "ms40000") != Position.from_pysol(harp, 40_000)
    with pytest.raises(InputError, match="do not know how PySolFC would deal"):
        Position.from_pysol("klondike+decks=2", 1)
    assert "a different game" in thieves("deal", "--pysol=1", "--rules=Big Forty", code=2).err


def test_deals_are_solved_under_the_rules_that_their_file_names():
    Path("deals.csv").write_text(f'rules,seed\n"{SHORT}",1\n"{SHORT}",2\n')
    named, given = (
        thieves("solve", "--deals=deals.csv", *flag).out for flag in ([], [f"--rules={SHORT}"])
    )
    assert named == given
    assert named.count("winnable") == 2
