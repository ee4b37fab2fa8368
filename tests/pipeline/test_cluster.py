"""A real Dask scheduler and its workers, on loopback."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from tests.commands import running, thieves, wait_until
from tests.stores import TINY, contents, runs

ROOT = Path(sim.__file__).parents[1]
LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
STUDY = f"""
rules = "{TINY}"

[[part]]
strategies = {{ greedy = "21k", "solver+budget=2k" = 30, "mine.py" = 800 }}

[[part]]
strategies = {{ greedy = 100 }}
postmortems = 6
"""
MINE = """
import random

def choose(view, moves):
    forward = {str(m) for m in moves if m.target == "f" or m.source in "sw"}
    return random.choice(list(forward)) if forward else None
"""


@pytest.fixture
def dask(tmp_path):
    """Starts `dask` commands, each in a folder that holds neither the store nor the strategy."""
    (tmp_path / "elsewhere").mkdir()
    with contextlib.ExitStack() as stack:

        def start(*arguments, **environment):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            options = {"cwd": tmp_path / "elsewhere", "stderr": subprocess.DEVNULL}
            process = stack.enter_context(
                subprocess.Popen(command, env=os.environ | environment, **options)
            )
            stack.callback(process.kill)
            return process

        yield start


def test_a_cluster_that_loses_a_worker_plays_the_games_of_a_local_run(dask, tmp_path):
    def start_worker(**environment):
        return dask("worker", address, "--no-nanny", "--nthreads=1", **environment)

    def written():
        with contextlib.suppress(OSError, ValueError):
            return json.loads(Path("elsewhere/scheduler.json").read_text())["address"]
        return None

    scheduler = dask("scheduler", "--port=0", "--scheduler-file=scheduler.json")
    address = wait_until(written)
    doomed, _ = start_worker(), start_worker()
    Path("study.toml").write_text(STUDY)
    Path("mine.py").write_text(MINE)
    thieves("run", "study.toml", "--workers=1", data="local")

    with running("run", "study.toml", f"--scheduler={address}") as runner:
        wait_until(lambda: len(list(Path("data/games").rglob("*.parquet"))) > 2)
        Path("mine.py").unlink()
        doomed.kill()
        assert runs("status") == [("running",)]
        errors = runner.communicate(timeout=120)[1]
    assert runner.returncode == 0, errors
    assert runs("workers, postmortems") == [(2, 6)]
    assert contents() == contents("local")

    for package in ("sim", "pipeline"):
        shutil.copytree(ROOT / package, tmp_path / "other" / package)
    with next((tmp_path / "other").rglob("*.npz")).open("ab") as weights:
        weights.write(b"retrained")
    start_worker(PYTHONPATH=str(tmp_path / "other"))
    endless = "run", "--strategy=greedy", f"--rules={TINY}", "--next", "--for=59s", "--keep-moves=0"
    assert "not have the same code" in thieves(*endless, f"--scheduler={address}", code=1).err
    assert scheduler.poll() is None


def test_an_unreachable_scheduler_is_a_clear_error_before_anything_is_written(monkeypatch):
    monkeypatch.setattr("pipeline.workers.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as ours:  # bound, so that nobody else can be there, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "No Dask scheduler answers" in thieves("run", f"--scheduler={address}", code=1).err
    assert "not an address" in thieves("run", "--scheduler=nonsense://", code=2).err
    assert not Path("data").exists()
