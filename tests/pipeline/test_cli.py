import csv
import io
import os
import select
import shlex
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from pipeline.store.places import Folder
from sim import Position, Rules, play
from sim.formats.terminal import draw_board
from tests.commands import running, thieves, wait_until


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "pipeline", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "duckdb", "polars", "pyarrow", "streamlit", "pydantic"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --rules robbie", "Did you mean 'robie'"),
        ("run --rules robie+colums=3", "Did you mean 'columns'"),
        ("run --rules robie+depth=20", "The columns need 200 cards"),
        ("run --strategy gready", "Did you mean 'greedy'"),
        ("run startr", "Did you mean 'starter'"),
        ("run robie", "Give it as --rules"),
        ("run --strategy greedy,tips", "has several names"),
        ("solve", "exactly one of"),
        ("solve 1 --pysol 2", "exactly one of"),
        ("solve 1 --budget 0", "budget must be"),
        ("solve 1 --watch", "needs a terminal"),
        ("solve --pysol 0", "game number must be"),
        ("solve --position nowhere.txt", "Cannot read nowhere.txt"),
        ("run nowhere.toml", "Cannot read nowhere.toml"),
        ("run --deals 0", "--deals must be a whole number"),
        ("run --deals -5", "--deals must be a whole number"),
        ("run --first-seed -1", "A seed must be"),
        ("run --first-seed 9223372036854775807 --deals 2", "would pass the last seed"),
        ("run --workers 0", "--workers"),
        ("deal -1", "from 0 to 9223372036854775807, not -1"),
        ("deal 9223372036854775808", "from 0 to 9223372036854775807"),
        ("deal 1 --rule robie", "--rules"),
        ("replay -7", "A seed must be"),
        ("replay 7", "has no game of seed 7 by tips under forty-thieves"),
        ("rules klondyke", "Did you mean 'klondike'"),
        ("sql 'from gamez'", 'Did you mean "games"'),
        ("sql ' ; '", "The query is empty"),
        (
            "sql \"select if(i = 400000, error('late'), i) from range(500000) t(i)\" --format csv",
            "late",
        ),
    ],
)
def test_bad_input_is_a_message_and_writes_nothing(command, message):
    assert message in thieves(*shlex.split(command), code=2).err
    assert not list(Path().iterdir())


def test_a_busy_port_is_refused_before_the_run():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "is not free" in thieves("run", "--dashboard", f"--port={port}", code=2).err
    assert not list(Path().iterdir())


def test_the_command_offered_for_a_missing_game_supplies_it():
    replay = ["replay", 2**53 + 1, "--rules=robie+draw=2", "--strategy=tap", "--data=my store"]
    offered = thieves(*replay, code=2).err.split("the missing game: thieves ")[1]
    table = thieves(*shlex.split(offered)).out
    assert table.split()[:9] == "rules strategy games wins win rate 95% interval cards".split()  # noqa: SIM905
    assert thieves(*replay, "--format=json").json["seed"] == 2**53 + 1


def test_deal():
    position = Position.deal("klondike", 3).to_dict()
    assert thieves("deal", 3, "--rules=klondike", "--format=JSON").json == position
    rows = list(
        csv.DictReader(io.StringIO(thieves("deal", 3, "--rules=klondike", "--format=csv").out))
    )
    assert [row["card"] for row in rows if row["pile"] == "t7"] == position["tableau"][6]
    board = thieves("deal", 3, "--rules=klondike").out.split()
    assert board.count("##") == 21
    assert {card for row in rows if (card := row["card"]) in board} == {
        column[-1] for column in position["tableau"]
    }


def test_replay(store):
    game = play(Position.deal("robie", 9), "tips")
    replay = ["replay", 9, "--rules=robie", "--strategy=tips"]
    logged = thieves(*replay, "--format=json", "--ply=40", data=store).json
    assert Position.from_dict(Rules(**logged["rules"]), logged["position"]) == game.start
    assert (logged["moves"], logged["won"]) == (game.moves, game.won)
    assert logged["position_at_ply"] == game.positions()[40].to_dict()

    board = thieves(*replay, "--ply=40", data=store).out
    assert f"Move 40 of {len(game.moves)}: {game.moves[39]}" in board
    assert f"Stock {len(logged['position_at_ply']['stock'])}" in board
    assert " ".join(logged["position_at_ply"]["waste"]) in board
    assert (game.ending, "No move is left." in thieves(*replay, data=store).out) == (
        "blocked",
        True,
    )
    assert f"from 0 to {len(game.moves)}" in thieves(*replay, "--ply=999", data=store, code=2).err


def test_the_json_of_a_replay_is_read_back_under_its_own_rules_and_at_its_ply(store):
    game = play(Position.deal("robie", 9), "tips")
    replay = "replay", 9, "--rules=robie", "--format=json"
    for flags, ply in [([], 0), (["--ply=40"], 40)]:
        Path("game.json").write_text(thieves(*replay, *flags, data=store).out)
        solved = thieves("solve", "--position=game.json", "--budget=1", "--format=json")
        assert solved.json["label"] == "robie"
        assert solved.json["position"] == game.positions()[ply].to_dict()
    assert "after move 40" in solved.err

    other = thieves("deal", "--position=game.json", "--rules=robie+redeals=1")
    assert "names the rules robie, but it is read as a position of robie+redeals=1" in other.err


@pytest.fixture
def terminal():
    """Streams for a process, and a function that types keys and waits for some output."""
    ours, theirs = pytest.importorskip("pty").openpty()
    screen = bytearray()

    def shows(text):
        while select.select([ours], [], [], 0)[0]:
            screen.extend(os.read(ours, 65536))
        return text.encode() in screen

    def expect(keys, text):
        screen.clear()
        os.write(ours, keys.encode())
        wait_until(lambda: shows(text))

    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    yield {"stdin": theirs, "stdout": theirs, "stderr": theirs, "env": environment}, expect
    os.close(ours)
    os.close(theirs)


def test_arrow_keys_step_through_a_game(store, terminal):
    streams, expect = terminal
    plies, redraw = len(play(Position.deal("forty-thieves", 9), "tips").moves), "\x0c"
    with running("replay", 9, f"--data={store}", **streams) as viewer:
        expect("", "The deal.")
        expect("\x1b[C" * 3 + redraw, "Move 3 of")
        expect("\x1b[B\x1b[D" + redraw, "Move 12 of")
        expect("\x1b[F\x1b[C" + redraw, f"Move {plies} of")
        expect("q", "")
        assert viewer.wait(60) == 0


def test_a_terminal_gets_a_progress_bar(terminal):
    streams, expect = terminal
    with running("run", "--strategy=greedy", "--deals=10", **streams) as runner:
        expect("", "━━━")
        assert runner.wait(60) == 0


def test_a_mistake_typed_at_a_terminal_does_not_count_as_a_failed_run(terminal):
    streams, expect = terminal
    thieves("run", "--strategy=greedy", "--deals=1")
    with running("run", "nihgtly", **streams) as runner:
        expect("", "nihgtly")
        assert runner.wait(60) == 2
    assert thieves("status", "--format=json").json["refused"] is None


def test_listings():
    presets = thieves("rules", "--format=json").json
    assert [Rules.parse(row.pop("rules")) for row in presets] == [Rules(**row) for row in presets]
    assert "big-forty" in thieves("rules").out
    assert thieves("rules", "robie+depth=4", "--format=json").json["rules"] == "forty-thieves"
    assert '"1,2,3,4,5,6,7"' in thieves("rules", "klondike", "--format=csv").out
    strategies = {row["strategy"]: row for row in thieves("strategies", "--format=json").json}
    assert strategies["tips"]["parameters"]["hold_space"] is True
    assert "feed_one" in thieves("strategies").out


def test_a_suggested_command_names_its_store_if_the_environment_names_another(monkeypatch):
    assert Folder("data").command("verify") == "thieves verify"
    monkeypatch.setenv("THIEVES_DATA", "elsewhere")
    assert Folder("data").command("verify") == "thieves verify --data data"


def test_sql_formats(store, monkeypatch):
    monkeypatch.setenv("THIEVES_DATA", str(store))
    query = (
        "select sum(seed) as n, 0.5 as n, [1] as list, null as gap, 'nan'::double as nan from games"
    )
    assert thieves("sql", query, "--format=json").json == [
        {"n": 6 * sum(range(200)), "n_": 0.5, "list": [1], "gap": None, "nan": None}
    ]
    assert thieves("sql", "from games where false", "--format=json").json == []
    assert thieves("sql", "from runs", "--format=json").json[0]["started_at"].startswith("20")
    assert len(thieves("sql", "select seed from games", "--format=csv").out.splitlines()) == 1201
    assert "first 1,000 rows" in thieves("sql", "select seed from games").err


def test_sql_prints_every_type_as_its_value():
    query = "-- a comment\nselect interval 90 second as i, 123::bignum as i, 'infinity'::date as d"
    assert thieves("sql", query, "--format=csv").out == "i,i_,d\n00:01:30,123,infinity\n"
    assert len(thieves("sql", "explain from range(3)").out.splitlines()) > 4


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")
def test_ctrl_c_ends_a_long_query_and_leaves_no_spill_files(tmp_path):
    (spill := tmp_path / "temporary").mkdir()
    numbers = "select hash(i) from range(1e13::bigint) t(i)"
    query = f"set memory_limit = '60MB'; create table big as {numbers}"
    with running("sql", query, env=os.environ | {"TMPDIR": str(spill)}) as process:
        wait_until(lambda: list(spill.glob("*/*")))
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert (process.returncode, list(spill.iterdir())) == (130, [])


def test_ctrl_c_during_a_report_s_query_is_no_traceback(store, monkeypatch):
    def slow(connection, *_):
        threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
        while True:
            connection.execute("select sum(hash(i)) from range(1e8::bigint) t(i)")

    monkeypatch.setattr("pipeline.presentation.reporting.movements", slow)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        thieves("report", data=store, code=130)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert not Path("report.html").exists()


def test_a_small_window_keeps_each_top_card_under_its_heading():
    position = Position.deal("sixty-thieves+columns=16+depth=8", 7)
    lines = draw_board(position._piles, width=50, height=16).plain.splitlines()
    assert len(lines) <= 16
    assert max(map(len, lines)) <= 50
    tops = [column[-1] for column in position.to_dict()["tableau"]]
    second_bank = lines.index("t13 t14 t15 t16")
    assert lines[second_bank - 2].split() + lines[-1].split() == tops


def test_users_text_stays_text():
    name = "=1+1'; drop view games; --[red]\x1b[2J"
    Path("s.toml").write_text(f'name = "{name[:-4]}\\u001b[2J"\nstrategies = "tap"\ndeals = 1')
    thieves("run", "s")
    query = "select study, -1 as n from runs"
    assert thieves("sql", query, "--format=json").json[0]["study"] == name
    assert thieves("sql", query, "--format=csv").out.splitlines()[1] == f"'{name},-1"
    assert "[red]\\x1b[2J" in thieves("sql", query).out
