"""Python does all that the command does."""

import json
import random
import subprocess
import sys
import threading
from datetime import timedelta
from functools import partial
from pathlib import Path

import nbclient
import nbformat
import pytest

import pipeline
from sim import InputError, Position, Rules, Strategy, play
from tests.commands import thieves
from tests.stores import TINY

SCRIPT = """
import dataclasses, json
import helper, pipeline

print("started")
ORDER = {"f", "t1", "t2", "t3", "t4"}

@dataclasses.dataclass
class Taste:
    pile: str = "f"

def choose(view, moves):
    liked = [m for m in moves if m.target == Taste().pile and m.target in ORDER]
    return helper.pick(liked, moves)

done = pipeline.run(rules=[RULES], strategies=[choose], deals=5, workers=1)
print(json.dumps([done.games_played, *done.win_rates["strategy"]]))
"""
HELPER = (
    "def pick(liked, moves):\n    return next(iter(liked), 'draw' if 'draw' in moves else None)\n"
)


def nth_move(view, moves, nth=0):
    useful = [move for move in moves if move.target in ("f", "w")]
    return useful[min(nth, len(useful) - 1)] if useful else None


def test_a_script_needs_no_guard_and_its_function_plays_again_only_once_it_has_changed():
    def run_script(text):
        Path("script.py").write_text(text.replace("RULES", repr(TINY)))
        lines = subprocess.check_output([sys.executable, "-B", "script.py"], text=True).splitlines()
        assert lines[:-1] == ["started"]
        return json.loads(lines[-1])

    Path("helper.py").write_text(HELPER)
    played, label = run_script(SCRIPT)
    assert (played, label[:14]) == (5, "python:choose@")
    assert run_script("\n# A comment.\n" + SCRIPT) == [0, label]
    Path("helper.py").write_text(HELPER.replace("iter(liked)", "reversed(liked)"))
    assert run_script(SCRIPT)[0] == 5
    assert (
        "Several versions" in thieves("analyse", "causes", "--strategy=python:choose", code=2).err
    )


def test_a_function_is_known_by_its_code_and_by_the_values_that_it_uses():
    def with_limit(limit):
        return lambda view, moves: moves[0] if view.ply < limit else None

    functions = [nth_move, partial(nth_move, nth=1), with_limit(1), with_limit(2)]
    assert len({Strategy.parse(function).label for function in functions}) == 4
    assert Strategy.parse(with_limit(1)) == Strategy.parse(with_limit(1))
    lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent to the workers"):
        pipeline.run(strategies=lambda view, moves: lock)


def test_each_task_returns_what_it_did(capsys):
    last = partial(nth_move, nth=9)
    asked = {"rules": Rules.parse(TINY), "strategies": [last, "greedy"], "deals": 30}
    assert pipeline.run(**asked, dry_run=True).games == 60
    assert not pipeline.status().ok
    done = pipeline.run(**asked, progress=False)
    assert capsys.readouterr() == ("", "")
    assert (done.run, done.games_played, done.win_rates["games"].to_list()) == (1, 60, [30, 30])
    assert done.winnability.is_empty()
    assert pipeline.load_game(3, TINY, last) == play(Position.deal(TINY, 3), last)
    assert pipeline.run(**asked, vary={"draw": [2]}).games_played == 60
    assert "100%" in capsys.readouterr().err

    examined = pipeline.postmortem(TINY, last, games=2)
    assert examined.examined == examined.postmortem_outcomes["games"].sum() == 2
    assert pipeline.status(max_age=timedelta(hours=1)).stored_games == 120
    assert pipeline.report("night.html").out.read_text().count("<svg") > 3

    pruned = pipeline.prune(older_than=0, wait=0)
    assert (pruned.games, pruned.bytes_after < pruned.bytes_before) == (120, True)
    assert pipeline.prune(rebuild=True, strategy=last).games == 60
    next(Path("data/games").glob("*/*greedy*/*.parquet")).write_bytes(b"")
    assert [problem for _, problem in pipeline.verify().faults] == ["damaged"]
    assert pipeline.verify(repair=True).ok
    assert pipeline.verify().faults == []

    exported = pipeline.export(TINY, deals=2, out="deals.json")
    assert [int(deal["seed"]) for deal in json.loads(exported.out.read_text())] == list(
        exported.deals["seed"]
    )
    tuned = pipeline.tune(TINY, games=500, deals=20, weights="home")
    assert (tuned.comparison["deals"].item(), Strategy.parse(str(tuned.out)).name) == (
        20,
        "planner",
    )


def test_messages_name_the_argument_as_the_caller_wrote_it():
    with pytest.raises(InputError, match=r"^time_limit needs a time"):
        pipeline.run(time_limit="soon")
    assert "--for needs a time" in thieves("run", "--for=soon", code=2).err


def test_the_example_notebook_goes_from_a_study_to_a_chart_and_a_position():
    notebook = nbformat.read(Path(__file__).parents[2] / "docs/example.ipynb", as_version=4)
    kernel = {"extra_arguments": ["--ip=127.0.0.1"], "resources": {"metadata": {"path": "."}}}
    nbclient.NotebookClient(notebook, timeout=600, **kernel).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [text for output in outputs for text in output.get("data", {}).values()]
    for part in (
        '<progress value="1.000">',
        "How does each option change",
        "cards home after",
        "♠",
    ):
        assert any(part in text for text in shown), part


HELPERS = {
    "cached": "import functools\n@functools.cache\ndef keen(): return {}",
    "abstract": "import abc\nclass A(abc.ABC):\n    def get(self): return {}\nkeen = A().get",
    "property": "import functools\nclass A:\n    @functools.cached_property\n"
    "    def x(self): return {}\ndef keen(): return A().x",
    "generic": "import typing\ndef keen(x: typing.TypeVar('T') = {}): return x",
    "sets": "S = {{frozenset('ab'), frozenset('cd')}}\ndef keen(): return S and {}",
    "random": "from random import choice\nfrom numpy.random import randint\n"
    "def keen(): return choice([1, 2]) and randint(1, 9) and {}",
}


@pytest.mark.parametrize("kind", HELPERS)
def test_a_function_s_label_follows_its_helpers_and_nothing_else(kind):
    def strategy(value):
        names = {"__name__": "__main__"}
        exec(
            HELPERS[kind].format(value)
            + "\ndef choose(view, moves): return moves[-1] if keen() and view.ply < 3 else None",
            names,
        )
        random.random()
        return Strategy.parse(names["choose"])

    assert strategy(True) == strategy(True) != strategy(False)
    start = Position.deal(TINY, 0)
    assert [len(play(start, strategy(value)).moves) for value in (True, False)] == [3, 0]


def test_a_function_s_label_follows_a_module_that_it_imports_inside_its_body(monkeypatch):
    def choose(view, moves):
        import late_helper

        return late_helper.pick(moves)

    labels = set()
    for index in (0, -1):
        Path("late_helper.py").write_text(f"def pick(moves): return moves[{index}]")
        monkeypatch.syspath_prepend(Path.cwd())
        labels.add(Strategy.parse(choose).label)
    assert len(labels) == 2


def test_a_function_that_draws_random_numbers_repeats_its_games():
    choice = random.choice
    strategy = Strategy.parse(lambda view, moves: choice(moves) if view.ply < 20 else None)
    assert len({tuple(play(Position.deal("robie", 3), strategy).moves) for _ in range(3)}) == 1


def test_mistakes_that_would_give_a_silent_answer_are_refused():
    pipeline.run(rules=TINY, strategies=partial(nth_move, nth=1), deals=2)
    with pytest.raises(InputError, match="has changed since it played"):
        pipeline.win_rates(pipeline.connect(), TINY, partial(nth_move, nth=2))
    with pytest.raises(InputError, match="strategies is an empty list"):
        pipeline.run(rules=TINY, strategies=[])
    with pytest.raises(InputError, match="A frame is drawn as it is"):
        pipeline.chart("causes", pipeline.causes(pipeline.connect()), "robie")
