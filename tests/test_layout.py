"""What is loaded when, what the cache of compiled code depends on, and the families' seam."""

import ast
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import pipeline
import sim
from dashboard.replay.card_table import Frames
from sim import Position, play
from sim.compile.cache import compiled_sources
from sim.families import FAMILIES

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("package", [sim, pipeline])
def test_every_public_name_loads(package):
    assert all(callable(getattr(package, name)) for name in package.__all__)


@pytest.mark.parametrize(
    ("module", "unneeded"),
    [
        ("pipeline.cli.app", {"numba", "numpy", "pyarrow", "duckdb", "polars", "pydantic"}),
        ("pipeline.tasks.running.run", {"numba", "duckdb", "polars"}),
        ("pipeline.tasks.running.playing", {"duckdb", "polars", "pandas", "pydantic"}),
    ],
    ids=["the help", "a runner", "a worker"],
)
def test_slow_libraries_are_loaded_only_where_they_are_needed(module, unneeded):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert module in loaded
    assert unneeded.intersection(loaded) == set()


def test_compiled_code_uses_nothing_from_a_file_that_its_cache_ignores():
    hashed, outside = compiled_sources(), set()
    for path, source in hashed.items():
        tree = ast.parse(source)
        origins = {
            alias.asname or alias.name: ROOT / f"{node.module.replace('.', '/')}.py"
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("sim")
            for alias in node.names
        }
        for node in tree.body:
            marks = {ast.unparse(mark) for mark in getattr(node, "decorator_list", [])}
            if marks & {"kernel", "routine", "inline"}:
                parts = node.body
            else:
                parts = [node] * isinstance(node, ast.Assign)
            names = {n.id for part in parts for n in ast.walk(part) if isinstance(n, ast.Name)}
            outside |= {(path.name, n) for n in names if origins.get(n, path) not in hashed}
    assert outside == set()
    assert ROOT / "sim/families/thieves/engine/legal.py" in hashed
    assert ROOT / "sim/families/thieves/illegal_moves.py" not in hashed


def test_every_picture_of_a_position_has_the_piles_that_its_family_declares(monkeypatch):
    def with_a_reserve(rules, position):
        *others, last = (pile for pile in usual.piles(rules, position) if pile.name != "w")
        return [*others, last._replace(name="r", title="Reserve", lies="squared", row=1)]

    game, usual = play(Position.deal("forty-thieves", 1), "greedy"), FAMILIES["thieves"]
    start, buried = game.start, game.start.to_dict()["tableau"][-1]
    monkeypatch.setitem(FAMILIES, "thieves", replace(usual, piles=with_a_reserve))
    assert f"Reserve 4   {buried[-1]}" in str(start)
    assert "Waste" not in str(start)
    assert "t10" not in str(start)
    faces = ElementTree.fromstring(start._repr_svg_()).iterfind(".//*[@fill='#fff'][@rx]")
    assert len(list(faces)) == 9 * 4 + 1
    places = Frames(start, []).content()["places"]
    assert (places[-1]["name"], places[-1]["lies"], places[-1]["in_moves"]) == (
        "r",
        "squared",
        "t10",
    )
