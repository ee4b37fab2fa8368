"""Strategies from users' files: functions in Python, and weights in TOML."""

import json
import py_compile
import shutil
from pathlib import Path

import pytest

from pipeline import connect, load_game
from pipeline.store.labels import without_version
from sim import InputError, Position, Strategy, StrategyError, play
from tests.commands import running, thieves

FORWARD = """
def choose(view, moves):
    return next((m for m in moves if m.target == "f" or m.source in "sw"), None)
"""
DICE = """
import random
from dataclasses import dataclass
from rating import rate

@dataclass
class Tally:
    moves: int = 0

def choose(view, moves):
    print("thinking")
    tally = view.memory.setdefault("tally", Tally())
    assert tally.moves == view.ply
    tally.moves += 1
    return max({str(m) for m in moves if rate(m)} or [None], key=lambda m: random.random())
"""
RATING = "def rate(move):\n    return move.source in {!r}\n"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def lines(data=None):
    return (
        connect(data).sql("select strategy, seed, line from _store.games order by all").fetchall()
    )


def test_a_function_is_logged_replayed_and_compared_like_a_built_in():
    write("mine.py", FORWARD)
    [row] = thieves("run", "--strategy=mine.py:choose", "--deals=120", "--format=json").json
    assert (row["games"], row["peeks"]) == (120, False)
    assert row["strategy"] == Strategy.parse("mine.py").label
    game = load_game(110, "forty-thieves", "mine.py:choose")
    assert game == play(game.start, "mine.py:choose")
    counts = "select (select sum(moves) from games), (select count(*) from moves)"
    assert len(set(*connect().sql(counts).fetchall())) == 1
    sides = "--strategy=tips", "--strategy=mine.py:choose"
    assert thieves("compare", *sides, "--deals=120", "--format=json").json["home_low"] > 0

    Path("mine.py").unlink()
    assert thieves("replay", 110, "--strategy=mine.py", "--format=json").json["moves"] == game.moves


def test_identity_follows_the_source_and_what_it_imports():
    write("mine.py", DICE)
    write("rating.py", RATING.format("sw"))
    first = Strategy.parse("mine.py")
    Path("mine.py").write_bytes(DICE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert Strategy.parse("./mine.py:choose") == first == Strategy.parse(first.label)
    thieves("run", "--strategy=mine.py", "--deals=2")
    game = load_game(1, "forty-thieves", "mine.py")

    write("rating.py", RATING.format("s"))
    assert Strategy.parse("mine.py") != first
    assert first.label in thieves("replay", 1, "--strategy=mine.py", code=2).err
    assert "has changed since" in thieves("run", f"--strategy={first}", code=2).err
    versions = thieves("compare", f"--strategy={first}", "--strategy=mine.py", "--deals=2")
    assert "Played 2 games" in versions.err
    assert "The difference in cards home is +" in versions.out
    assert (
        load_game(1, "forty-thieves", first.label) == game != load_game(1, "big-forty", "mine.py")
    )


@pytest.mark.parametrize(
    "reading", ["open('bot/turns.txt').read()", "(Path(__file__).parent / 'turns.txt').read_text()"]
)
def test_identity_follows_the_data_files_that_a_strategy_reads(reading):
    head = f"from pathlib import Path\nTURNS = int({reading})\n"
    write(
        "bot/mine.py", head + "def choose(view, _):\n    return 'draw' * (view.ply < TURNS) or None"
    )
    for turns in "343":
        write("bot/turns.txt", turns)
        [row] = thieves("run", "--strategy=bot/mine.py", "--deals=2", "--format=json").json
        assert len(load_game(1, "forty-thieves", row["strategy"]).moves) == int(turns)
    assert len(lines()) == 4


def test_a_data_file_that_the_label_cannot_follow_is_refused():
    write("turns.txt", "3")
    write("mine.py", "def choose(view, moves):\n    open('txt.snrut'[::-1]).close()")
    assert "reads turns.txt" in thieves("run", "--strategy=mine.py", "--deals=1", code=2).err
    assert connect().sql("from strategies").fetchall() == lines() == []


def test_loading_a_strategy_leaves_the_bytecode_of_its_helpers():
    write("mine.py", DICE)
    write("rating.py", RATING.format("sw"))
    bytecode = Path(py_compile.compile("rating.py"))
    play(Position.deal("robie", 1), "mine.py")
    assert bytecode.exists()


def test_games_repeat_despite_dice_sets_printing_and_namesakes():
    for folder, sources in (("a", "sw"), ("b", "s")):
        write(f"{folder}/mine.py", DICE)
        write(f"{folder}/rating.py", RATING.format(sources))
    write("a/study.toml", 'strategies = ["mine.py", "../b/mine.py:choose"]\ndeals = 6')
    with running("run", "a/study.toml", "--workers=1", "--format=csv") as process:
        assert len(process.communicate()[0].splitlines()) == 3
    both = "--strategy=b/mine.py", "--strategy=a/mine.py"
    for first in (3, 0):
        thieves("run", *both, "--deals=3", f"--first-seed={first}", "--workers=2", data="other")
    assert lines() == lines("other")
    assert len({line for _, seed, line in lines() if seed == 0}) == 2


@pytest.mark.parametrize(
    "importing",
    ["from lib.inner.rating import rate", "import lib.front\nrate = lib.front.rating.rate"],
)
def test_each_strategy_runs_the_package_beside_it_as_it_was_read(importing):
    strategies, start = [], Position.deal("robie", 1)
    for folder, sources in (("a", "sw"), ("b", "s")):
        write(f"{folder}/my.own.py", DICE.replace("from rating import rate", importing))
        write(f"{folder}/lib/__init__.py", "")
        write(f"{folder}/lib/front.py", "from .inner import rating")
        write(f"{folder}/lib/inner/rating.py", RATING.format(sources))
        strategies.append(Strategy.parse(f"{folder}/my.own.py"))
        shutil.rmtree(folder)
    assert strategies[0] != strategies[1]
    moved_from = [{move.source for move in play(start, own).moves} for own in strategies]
    assert moved_from == [{"s", "w"}, {"s"}]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("return 'KS:w-f'", "seed 100, ply 3) chose a move that is not allowed: KS:w-f is illegal"),
        ("return 7", "seed 100, ply 3) returned 7, which is not a move"),
        ("1 / 0", "ply 3) raised ZeroDivisionError: division by zero (mine.py, line 4)"),
        ("raise SystemExit", "seed 100, ply 3) raised SystemExit (mine.py, line 4)"),
        ("import os; os._exit(9)", "died with code 9 at seed 100, ply 3"),
    ],
)
def test_a_fault_is_placed_and_the_store_stays_whole(fault, message):
    cards = Position.deal("robie", 100).to_dict()["stock"][:3]
    header = f"\ndef choose(view, moves):\n    if view.waste == {cards}:\n        {fault}\n"
    write("mine.py", header + "    return 'draw' if view.ply < 4 else None\n")
    run = "run", "--rules=robie", "--strategy=mine.py", "--deals=150", "--workers=1"
    error = thieves(*run, code=1).err
    assert message in error
    assert "mine.py:choose@" in error
    whole = "select count(*), sum(moves), (select count(*) from moves), (select status from runs)"
    assert connect().sql(f"{whole} from games").fetchall() == [(100, 400, 400, "failed")]


def test_an_endless_shuffle_is_an_error_and_an_endless_drawing_a_stall():
    def shuffler(view, moves):
        return next(m for m in moves if m.target.startswith("t") or m == "draw")

    def drawer(view, moves):
        return moves[-1]

    with pytest.raises(StrategyError, match=r"shuffler \(robie, ply \d+\) seems to be in a loop"):
        play(Position.deal("robie", 1), shuffler)
    game = play(Position.deal("klondike", 1), drawer)
    assert (game.ending, game.moves.count("redeal")) == ("stalled", 1)


@pytest.mark.parametrize(
    ("name", "text", "spec", "message"),
    [
        ("mine.py", FORWARD, "yours.py", "Cannot read yours.py"),
        ("mine.py", FORWARD, "mine.py:chose", "Did you mean 'choose'?"),
        ("mine.py", FORWARD, "mine:choose", "must end in .py or .toml"),
        ("mine.py", "x = 1", "mine.py", "defines no function"),
        ("mine.py", "\ndef choose(:", "mine.py", "mine.py, line 2 is not valid Python"),
        ("t.toml", "effort = 5", "t.toml", "must name its strategy"),
        ("t.toml", 'strategy = "planer"', "t.toml", "Did you mean 'planner'?"),
        ("t.toml", 'strategy = "planner"\nhome = 1', "t.toml", "Put it under [weights]"),
        ("t.toml", 'strategy = "tips"\n[weights]\nhome = 1', "t.toml", "takes no weights"),
        ("t.toml", '[weights]\nstrategy = "planner"', "t.toml", "Move it above"),
        ("t.toml", "[weights]\nhomme = 1", "t.toml", "Did you mean 'home'?"),
        ("t.toml", "[weights]\nhome = [1, 2, 3]", "t.toml", "one number, or two"),
        ("t.toml", "[weights]\nhome = 1.5", "t.toml", "whole number from -10000 to 10000"),
        ("t.toml", "[weights]\nneed_passed_on = 300", "t.toml", "from 0 to 256"),
        ("t.toml", 'rules = ["robie"]', "t.toml", "a study, not a strategy"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(name, text, spec, message):
    write(name, text)
    assert message in thieves("run", f"--strategy={spec}", code=2).err
    assert not Path("data").exists()


def test_a_file_that_fails_to_load_says_where():
    write("mine.py", "import no_such_module\n" + FORWARD)
    error = thieves("run", "--strategy=mine.py", code=2).err
    assert "No module named 'no_such_module' (mine.py, line 1)" in error


def test_a_strategy_file_is_known_by_its_weights():
    write("my+own.toml", 'strategy = "planner"\neffort = 3\n[weights]\nhome = 900\nrun = [-9, 0]')
    own = Strategy.parse("my+own.toml")
    assert (own.name, own.overrides) == ("planner", (("effort", 3),))
    assert own.label.startswith("my+own.toml@")
    for same in (own, Strategy.parse("my+own.toml+effort=100")):  # the built-in's default
        assert Strategy.parse(same.label) == same == Strategy.parse(without_version(same.label))
    assert Strategy.parse("my+own.toml+effort=4").origin == own.origin
    start = Position.deal("robie", 1)
    assert play(start, own).moves != play(start, "planner+effort=3").moves

    write(
        "my+own.toml", 'Strategy="Planner+effort=3" # mine\n[Weights]\nrun=[-9,0]\nhome=[900,900]'
    )
    assert Strategy.parse("my+own.toml") == own
    write("my+own.toml", 'strategy = "planner"\n[weights]\nhome = 901')
    with pytest.raises(InputError, match="has changed since"):
        Strategy.parse(own.label)
    write("plain.toml", 'strategy = "tips"\nlow_home = false')
    assert Strategy.parse("plain.toml") == Strategy.parse("tips+low_home=false")


def test_a_strategy_file_is_found_by_its_name_once_it_is_gone():
    write("own.toml", 'strategy = "planner"\neffort = 3\n[weights]\nhome = 900')
    label = Strategy.parse("own.toml").label
    thieves("run", "--strategy=own.toml", "--deals=1")
    assert "has no game" in thieves("replay", 0, "--strategy=own.toml+effort=4", code=2).err
    Path("own.toml").unlink()
    for name in ("own.toml", "own.toml+effort=3"):
        assert thieves("replay", 0, f"--strategy={name}", "--format=json").json["strategy"] == label


DRAWS = """
def choose(view, moves, draws=1, deep=False, budget="none"):
    return "draw" if view.ply < draws + deep else None
"""


def test_keyword_arguments_reach_the_function_and_are_part_of_its_identity():
    Path("draws.py").write_text(DRAWS)
    specs = ["draws.py", "draws.py:choose+draws=3", "draws.py+draws=3.0+deep=True+budget=low"]
    run = "run", "--rules=robie", "--deals=1"
    thieves(*run, *(f"--strategy={spec}" for spec in specs))
    assert [len(load_game(0, "robie", spec).moves) for spec in specs] == [1, 3, 4]
    stored = connect().sql("select strategy, parameters from strategies order by 1").fetchall()
    assert stored[1][0].endswith("+budget=low+deep=true+draws=3")
    assert json.loads(stored[1][1]) == {"budget": "low", "deep": True, "draws": 3}
    assert "Nothing to play" in thieves(*run, f"--strategy={stored[1][0]}").err

    Path("draws.py").write_text(f"{DRAWS}# edited")
    sides = f"--strategy={stored[0][0]}", "--strategy=draws.py"
    assert "can no longer be played" in thieves("compare", run[1], *sides, "--deals=2").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("drawz=3", "unexpected keyword argument 'drawz'"),
        ("draws=1+draws=2", "given twice"),
        ("draws=Many", "one word in lower case"),
        ("draws", "needs the form name=value"),
    ],
)
def test_bad_keyword_arguments_are_refused(arguments, message):
    Path("draws.py").write_text(DRAWS)
    assert message in thieves("run", f"--strategy=draws.py+{arguments}", code=2).err


def test_a_long_whole_number_reaches_the_function_unchanged():
    Path("mine.py").write_text("def choose(view, moves, salt=0):\n    return None\n")
    assert Strategy.parse("mine.py+salt=12345678901234567").label.endswith("=12345678901234567")
