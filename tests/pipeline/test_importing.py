"""Games that were played elsewhere: reading them, keeping them, and asking about them."""

import csv
import io
import json
from pathlib import Path

import pytest

import pipeline
from benchmarks.own_games import made_up_games
from pipeline import connect
from pipeline.store.guarded_queries import answer
from pipeline.store.places import Folder
from pipeline.tasks.own_games import importing as batch_writer
from sim import Position, play, postmortem
from tests import reference
from tests.commands import thieves
from tests.stores import files

SHORT = "forty-thieves+ranks=7+columns=5+depth=3"
ROWS = "from imported_games order by name, id"


def write(games, name="games.jsonl"):
    Path(name).write_text("".join(f"{json.dumps(game)}\n" for game in games))
    return name


def load(file="games.jsonl", name="site", rules=SHORT, **options):
    return thieves("import", file, f"--rules={rules}", f"--name={name}", "--format=json", **options)


def rows(query=ROWS, data="data"):
    return connect(data).sql(query).fetchall()


@pytest.fixture
def games():
    made = list(made_up_games(SHORT, ["greedy"], range(12)))
    write(made)
    return made


@pytest.mark.parametrize("rules", ["forty-thieves", "klondike+draw=3", "lucas+redeals=1"])
def test_our_own_games_come_back_the_same_with_undos_added(rules):
    thieves("run", f"--rules={rules}", "--strategy=tips", "--deals=60")
    before = pipeline.win_rates(connect())
    assert load(write(made_up_games(rules, ["tips"], range(60))), rules=rules).json["added"] == 60
    by_id = "select 'sample-' || seed as id, * exclude (strategy, seed, {}) from {} order by all"
    theirs = "select * exclude (name, {}) from imported_{} order by all"
    assert rows(theirs.format("player, seed, undos, peeked, auto_finished", "games")) == rows(
        by_id.format("run", "games")
    )
    assert rows(theirs.format("rules", "moves")) == rows(by_id.format("rules", "moves"))
    assert rows("select sum(undos) > 0, count(seed) from imported_games") == [(True, 20)]
    connection = connect()
    assert pipeline.win_rates(connection).equals(before)
    ours, imported = pipeline.causes(connection), pipeline.imported_causes(connection)
    assert imported.select("cause", "losses", "low").equals(ours.select("cause", "losses", "low"))
    assert pipeline.imported_win_rates(connection)["low"].equals(before["low"])


def test_undos_peeks_and_abandoned_games_are_told_apart():
    start = Position.deal(SHORT, 1)
    shift = next(move for move in start.legal_moves() if move != "draw")
    played = (play(Position.deal(SHORT, seed), "greedy") for seed in range(99))
    seed, blocked = next((n, game) for n, game in enumerate(played) if game.ending == "blocked")
    lines = {"a": [shift, "undo", "draw"], "b": ["draw", "draw", "UNDO", "undo"], "c": []}
    made = [{"id": key, "seed": 1, "moves": moves} for key, moves in lines.items()]
    load(write([*made, {"id": "d", "seed": seed, "moves": blocked.moves}]))
    assert rows("select moves, undos, peeked, ending from imported_games order by id") == [
        (1, 1, False, "abandoned"),
        (0, 2, True, "abandoned"),
        (0, 0, False, "abandoned"),
        (len(blocked.moves), 0, False, "blocked"),
    ]


def test_bad_games_are_skipped_and_reported_and_a_repeat_adds_nothing(games):
    bad = [
        ({"id": "x", "seed": 1, "moves": "draw undo undo"}, 3, "no move left to undo"),
        ({"id": "y", "seed": 1, "moves": "draw KS:w-f"}, 2, "KS:w-f is illegal"),
        ({"id": "z", "seed": 1, "moves": ["draw", "hop"]}, 2, "'hop' is not a move"),
        ({"id": "w", "moves": ""}, None, "no deal"),
        ({"id": "v", "seed": 1, "rules": "robie", "moves": ""}, None, "Its rules are robie"),
        ({"id": "t", "seed": 1.23457e24, "moves": ""}, None, "rounded by a spreadsheet"),
        ({"id": "s", "seed": 1, "rules": {"self": 1}, "moves": ""}, None, "Unknown option 'self'"),
        (games[0] | {"moves": "draw undo"}, None, "A different game already has this id"),
        (games[1] | {"id": "u", "seed": 0}, None, "are different deals"),
    ]
    result = load(write([*games, *(game for game, _, _ in bad), games[2]]), code=1)
    assert [result.json[key] for key in ("added", "already_there", "skipped")] == [12, 1, 9]
    for line, (fault, (game, move, reason)) in enumerate(
        zip(result.json["faults"], bad, strict=True), 13
    ):
        assert (fault["id"], fault["line"], fault["move"]) == (game["id"], line, move)
        assert reason in fault["reason"]
    assert "Skipped line 14, id 'y', move 2: KS:w-f is illegal" in result.err
    stored = files("imported")
    assert load(write(games)).json["already_there"] == 12
    assert files("imported") == stored


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"id": 1, "seed": 1, "seed": 2, "moves": ""}]', "a field twice"),
        ("id,seed,moves,note\n1,1,draw,draw\n", "runs into the next cell"),
    ],
)
def test_a_game_that_could_be_misread_is_skipped(content, message):
    Path("file").write_text(content)
    assert message in load("file", code=1).err


def as_csv(games, delimiter=",", header=("id", "player", "seed", "position", "cards", "moves")):
    text = io.StringIO()
    cells = (
        {k: json.dumps(v) if k == "position" else v for k, v in game.items()} for game in games
    )
    writer = csv.DictWriter(text, header, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(cells)
    return text.getvalue()


def test_every_form_of_file_gives_the_same_games(games):
    games[0]["player"], games[1]["id"] = "Zoë; 'O''Neil', \"Z\"", "007"
    load(write(games))
    header, body = as_csv(games, ";").split("\r\n", 1)
    saved = f"Games, cards, and players;;\r\n;;\r\n{header.upper()}\r\n;;;;;\r\n{body}\r\n\r\n"
    forms = [
        json.dumps(games, indent=2).encode(),
        as_csv(games).encode(),
        as_csv(games, "\t").encode("utf-16"),
    ]
    forms += [saved.encode(encoding) for encoding in ("utf-8", "utf-8-sig")]
    for number, content in enumerate(forms):
        Path("saved").write_bytes(content)
        assert load("saved").json["already_there"] == 12, number
    assert rows("select player from imported_games where id = 'sample-0'") == [
        (games[0]["player"],)
    ]
    assert rows("select count(*) from imported_games where id = '007'") == [(1,)]


@pytest.mark.parametrize(
    ("encoding", "player"), [("cp1252", "Zoë"), ("shift_jis", "太郎"), ("utf-16-le", "Zoë")]
)
def test_an_encoding_is_never_guessed_and_a_byte_order_mark_outranks_its_name(encoding, player):
    text = f"id,seed,player,moves\n1,1,{player},draw\n"
    Path("saved").write_bytes(text.encode(encoding))
    assert "--encoding" in load("saved", code=2).err
    flags = "--rules=robie", "--name=site", f"--encoding={encoding.replace('-le', 'le')}"
    thieves("import", "saved", *flags)
    Path("saved").write_bytes(text.replace("\n1,", "\n2,").encode("utf-8-sig"))
    thieves("import", "saved", *flags)
    assert rows("select player from imported_games") == [(player,)] * 2


@pytest.mark.parametrize("seed", ["9.0072E+15", "9,0072E+15", "9007199254740990"])
def test_a_seed_that_a_spreadsheet_has_rounded_is_refused(seed):
    Path("games.csv").write_text(f"id;seed;moves\n1;{seed};draw\n2;9_007_199_254_740_990;draw\n")
    assert "rounded by a spreadsheet" in load("games.csv", code=1).err
    assert rows("select id, seed from imported_games") == [("2", 9_007_199_254_740_990)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("name,score\n", "no CSV header"),
        (
            '{"id": 1, "seed": 1, "moves": ""}\n{"moves": "' + "draw " * 300_000,
            "Line 2 is over the limit",
        ),
        (
            '[{"id": 1, "seed": 1, "moves": ""}, {"moves": "' + "draw " * 300_000,
            "Game 2 of the array is over",
        ),
        ('[{"id": 1, "seed": 1, "moves": ""}, {]', "not valid JSON after game 1"),
        ("id,seed,moves\n", "has no games"),
        ('id,seed,moves,note\n1,1,draw,"oops\n2,1,draw,\n', "Line 2 cannot be read"),
        ('[{"seed": ' + "9" * 5000 + "}]", "too many digits"),
        ('[{"id": ' + "[" * 3000 + "]" * 3000 + "}]", "nested too deeply"),
        ('{\n "id": 1\n}', "runs over several lines"),
        ("seed\n" + "x\n" * 2000, "first 1,000 games"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_trusted_imports_nothing(content, message):
    Path("file").write_text(content)
    assert message in load("file", code=2).err
    assert rows() == []


def test_an_import_of_several_files_is_whole_or_absent(games, monkeypatch):
    monkeypatch.setattr(batch_writer, "GAMES_AT_ONCE", 3)
    monkeypatch.setattr(batch_writer, "_PARTS_A_SHARD", 2)
    Path("cut.json").write_text(json.dumps(games)[:-20])
    load("cut.json", code=2)
    assert (rows(), files("imported")) == ([], [])
    load()
    assert (len(rows()), len(files("imported"))) == (12, 4)
    whole = "select count(*) = (select sum(moves) from imported_games) from imported_moves"
    assert rows(whole) == [(True,)]


def test_the_ordinary_analyses_take_an_import_and_never_mix_it_in(games):
    thieves("run", f"--rules={SHORT}", "--strategy=greedy", "--deals=12")
    analyses = "win-rates", "causes", "dead-ends", "blocking-ranks", "last-progress"
    simulated = f"--rules={SHORT}", "--strategy=greedy", "--format=json"
    before = [thieves("analyse", name, *simulated).json for name in analyses]
    load()
    assert [row["games"] for row in thieves("analyse", "win-rates", "--format=json").json] == [12]
    for name, ours in zip(analyses, before, strict=True):
        assert thieves("analyse", name, *simulated).json == ours
        theirs = thieves("analyse", name, "--imported=site", "--format=json").json
        counts = [key for key in ours[0] if key in ("games", "wins", "losses", "share", "cause")]
        assert [[row[key] for key in counts] for row in theirs] == [
            [row[key] for key in counts] for row in ours
        ]


def test_many_games_of_a_few_deals_have_the_interval_of_a_few(games):
    load()
    load(write(g | {"id": f"{g['id']}-{n}"} for g in games for n in range(20)), name="daily")
    daily, site = pipeline.imported_win_rates(connect()).to_dicts()
    assert (daily["games"], daily["deals"], daily["win_rate"]) == (240, 12, site["win_rate"])
    assert (daily["low"], daily["high"]) == pytest.approx((site["low"], site["high"]), abs=0.03)
    people, *_ = pipeline.imported_levels(connect(), "daily", games=40).to_dicts()
    assert (people["games"], people["deals"] <= 12) == (40, True)
    assert people["high"] - people["low"] > 0.4


def test_upkeep_keeps_imports_sync_carries_them_and_a_name_removes_them(games):
    name = "../<b>O'Neil's \"site\"</b>"
    thieves("run", f"--rules={SHORT}", "--strategy=tap", "--deals=5")
    load(name=name)
    load(name="other")
    thieves("postmortem", f"--imported={name}", "--games=2", "--budget=5k")
    whole = [
        rows(),
        rows("from imported_moves order by all"),
        rows("from imported_postmortems order by all"),
    ]
    thieves("prune", "--older-than=0", "--wait=0")
    thieves("verify", "--repair")
    assert "24 imported games" in thieves("sync", "data", "copy").out
    assert "Nothing to copy" in thieves("sync", "data", "copy").out
    for store in ("data", "copy"):
        views = (f"from imported_{view} order by all" for view in ("moves", "postmortems"))
        assert [rows(data=store), *(rows(view, store) for view in views)] == whole
    assert answer(Folder(), "select count(*) from imported_games")["rows"] == [(24,)]

    load(write(games[:3]), name="other", data="third")
    assert "21 imported games" in thieves("sync", "data", "third").out
    load(write([games[0] | {"moves": "draw undo"}]), name="other", data="fourth")
    assert "different games under one of its ids" in thieves("sync", "data", "fourth", code=1).err
    assert "Removed 12 games" in thieves("import", "--remove", f"--name={name}").out
    assert rows("select distinct name from imported_games") == [("other",)]
    assert "has 'other'" in thieves("import", "--remove", "--name=site", code=2).err
    (damaged := files("imported")[0]).write_bytes(b"cut")
    assert "cannot be played again" in thieves("verify", "--repair", code=1).err
    assert damaged.exists()


def test_post_mortems_and_levels_are_of_the_imported_games_and_their_deals(games):
    load()
    played = {f"sample-{n}": play(Position.deal(SHORT, n), "greedy") for n in range(12)}
    thieves("postmortem", "--imported=site", "--budget=30k")
    fatal = {
        key: postmortem(game, "30k").fatal_move for key, game in played.items() if not game.won
    }
    assert dict(rows("select id, fatal_move from imported_postmortems")) == fatal
    assert any(fatal.values())
    assert pipeline.postmortem_imported("site", budget="30k").examined == 0

    people, beginner, *_ = pipeline.imported_levels(connect()).to_dicts()
    won = {key for key, game in played.items() if play(game.start, "beginner").won}
    assert (people["wins"], beginner["wins"]) == (12 - len(fatal), len(won))
    assert set(beginner["ids_level_won"]) == won & set(fatal)


def test_many_deals_are_solved_and_each_keeps_its_id(games):
    deals = [{key: value for key, value in game.items() if key != "moves"} for game in games]
    command = (
        "solve",
        f"--deals={write([*deals, {'id': 'bad', 'cards': 'AS'}])}",
        f"--rules={SHORT}",
    )
    result = thieves(*command, "--budget=20k", "--format=json", code=1)
    assert "Skipped line 13, id 'bad'" in result.err
    assert [row["id"] for row in result.json] == [game["id"] for game in games]
    assert len({row["verdict"] for row in result.json}) > 1
    for seed, row in enumerate(result.json):
        start = Position.deal(SHORT, seed)
        end = reference.replay(start.rules.to_dict(), start.to_dict(), row["moves"])[-1]
        assert reference.is_won(end) == (row["verdict"] == "winnable")
        assert (row["difficulty"] is None) == (row["verdict"] == "unwinnable")
    thieves("export", f"--rules={SHORT}", "--deals=2", "--out=deals.csv")
    assert thieves("solve", "--deals=deals.csv", f"--rules={SHORT}").out.count(" winnable") == 2


def test_an_imported_game_is_replayed_by_its_id(games):
    load()
    game = play(Position.deal(SHORT, 1), "greedy")
    replayed = thieves("replay", "sample-1", "--imported=site", "--format=json").json
    assert (replayed["moves"], replayed["position"]) == (game.moves, game.start.to_dict())
    assert "imported as site, id sample-1" in thieves("replay", "sample-1", "--imported=site").out
    assert "No game with the id '7'" in thieves("replay", 7, "--imported=site", code=2).err


def test_a_mistyped_name_gets_the_names_that_there_are(games):
    assert "thieves import FILE" in thieves("analyse", "imported-causes", "--name=sight").err
    load()
    refusal = thieves("analyse", "imported-causes", "--name=sight", code=2).err
    assert "Nothing is imported as 'sight'. The store has 'site'." in refusal
    unexamined = thieves("analyse", "imported-fatal-moves", "--name=site").err
    assert "thieves postmortem --imported site" in unexamined


def test_an_import_with_no_loss_has_no_post_mortem():
    won = next(n for n in range(99) if play(Position.deal(SHORT, n), "planner").won)
    load(write(made_up_games(SHORT, ["planner"], range(won, won + 1))))
    assert thieves("postmortem", "--imported=site", "--format=json").json == []
    assert "no lost game" in thieves("postmortem", "--imported=site").err
