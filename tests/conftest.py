import gc
import json
import os
import sys
from itertools import product
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pipeline.workers.jobs import load_players
from pipeline.workers.pools import open_pool
from sim import Rules
from tests.commands import InProcess, thieves

# Compiled code checks no array bounds, except in the tests. Numba reads this when it is imported.
assert "numba" not in sys.modules
os.environ["NUMBA_BOUNDSCHECK"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


LONGEST_FILES = [
    "test_pages.py",
    "test_replay.py",
    "test_crashes.py",
    "test_damage.py",
    "test_docs.py",
    "test_compiling.py",
    "test_deep.py",
    "test_families.py",
]


def pytest_configure(config):
    """Compile before the workers start, or each of them would compile the same code."""
    if config.getoption("numprocesses", 0) and not hasattr(config, "workerinput"):
        players = [
            "tap",
            "random",
            "greedy",
            "tips",
            "planner",
            "planner+peek=1",
            "expert",
            "solver",
        ]
        with open_pool(None) as pool:
            others = product(map(Rules.parse, ("spider", "crescent")), players[2:5] + players[-1:])
            load_players(pool, [*others, *((Rules(), player) for player in players)])


def pytest_collection_modifyitems(items):
    """The longest go first, so that no worker is left to finish alone."""
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)


def pytest_collection_finish():
    """Spare the garbage collector from going through all the imported libraries again and again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def away_from_the_users_store(tmp_path, monkeypatch):
    monkeypatch.delenv("THIEVES_DATA", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def reference_data():
    """Reads a file of answers from outside the project."""
    folder = os.environ.get("THIEVES_REFERENCE")
    if not folder:
        pytest.skip("THIEVES_REFERENCE does not name a folder of reference data")
    root = Path(__file__).parents[1] / folder
    return lambda name: [json.loads(line) for line in (root / name).read_text().splitlines()]


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """A small store that tests only read."""
    data = tmp_path_factory.mktemp("shared") / "data"
    rules = ["--rules=forty-thieves", "--rules=robie", "--rules=klondike"]
    thieves("run", *rules, "--strategy=greedy", "--strategy=tips", "--deals=200", data=data)
    return data


class Clock:
    """Time that passes only when something sleeps."""

    time = 0.0

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds


@pytest.fixture(autouse=True)
def no_waiting_for_workers_or_readers(monkeypatch, request):
    if "real_workers" not in request.fixturenames:
        monkeypatch.setattr("pipeline.workers.pools.Workers", InProcess)
    monkeypatch.setattr("pipeline.clock.sleep", lambda seconds: None)


@pytest.fixture
def clock(monkeypatch):
    """For commands that do their jobs in this process."""
    clock = Clock()
    monkeypatch.setattr("pipeline.clock.now", clock.now)
    monkeypatch.setattr("pipeline.clock.sleep", clock.sleep)
    return clock


@pytest.fixture
def real_workers():
    """For a test whose calls from Python must start worker processes."""


@pytest.fixture
def few_playouts(monkeypatch):
    """For quick reviews."""
    monkeypatch.setattr("sim.reviewing.reviews._PLAYOUTS", 30)
    monkeypatch.setattr("sim.reviewing.mistakes._FIRST_PAIRS", 5)
    monkeypatch.setattr("sim.reviewing.mistakes._FRESH_PAIRS", 30)
