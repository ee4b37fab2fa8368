"""Any argument of the wrong type gives an `InputError`."""

import inspect
from unittest import mock

import pytest

import pipeline
import sim
from sim import InputError, Position, Rules, Strategy, View
from tests.commands import InProcess, thieves
from tests.stores import TINY

#: Arguments that a call reads only if another has this value, or that keep it quick.
CONTEXT = {
    "run": {"rules": TINY, "strategies": "tap", "deals": 1},
    "postmortem": {"games": 1, "budget": 100},
    "export": {"rules": TINY, "deals": 1},
    "tune": {"rules": TINY, "games": 500, "deals": 1},
    "train": {"rules": TINY, "games": 1, "deals": 1},
    "design": {"win_rate": "0-100"},
    "prune": {"wait": 0},
    "import_games": {"file": "games.jsonl", "name": "site"},
    "solve_deals": {"file": "games.jsonl"},
    "postmortem_imported": {"name": "site"},
    "remove_import": {"name": "site"},
    "sync": {"source": "data", "target": "copy"},
}


def calls():
    """Each public function and method that takes arguments, with some that are right."""
    start = Position.deal(TINY, 0)
    view, sides = View.of(start), [(TINY, "tap"), (TINY, "greedy")]
    right = {"connection": pipeline.connect(), "position": start, "game": sim.play(start, "tap")}
    right |= {"rules": TINY, "strategy": "tap", "seed": 0, "number": 1, "text": start.to_text()}
    right |= {"first": sides[0], "second": sides[1], "analysis": "causes"}
    right |= {"source": right["connection"], "move": "draw", "spec": "tap"}
    functions = [getattr(p, name) for p in (sim, pipeline) for name in p.__all__]
    functions = [function for function in functions if inspect.isfunction(function)]
    functions += [Position.deal, Position.from_dict, Position.from_text, Position.from_pysol]
    functions += [start.play, view.after, view.sample, View.of, Rules.parse, Strategy.parse]
    for function in functions:
        kinds = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
        parameters = inspect.signature(function).parameters.values()
        names = [p.name for p in parameters if p.kind not in kinds and p.name[0] != "_"]
        given = {name: right[name] for name in names if name in right}
        if function is pipeline.prune:
            given = {}
        given |= {k: v for k, v in CONTEXT.get(function.__name__, {}).items() if k in names}
        for name in names:
            yield function, name, given


@pytest.mark.parametrize("wrong", [object(), 1j, [[object()]], {1: object()}], ids=type)
def test_a_wrong_type_is_named_as_an_input_error(wrong):
    thieves("run", f"--rules={TINY}", "--strategy=tap", "--strategy=greedy", "--deals=9")
    faults = []
    with mock.patch("pipeline.workers.pools.Workers", InProcess):
        for function, name, given in calls():
            if isinstance(wrong, dict) and name == "memory":
                continue
            try:
                function(**given | {name: wrong})
                faults.append((function.__name__, name, "accepted"))
            except InputError:
                pass
            except Exception as error:
                faults.append((function.__name__, name, repr(error)))
    assert not faults, faults
