"""The cache of compiled code, and the checks on array bounds."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import sim
from pipeline.workers.jobs import map_jobs
from pipeline.workers.local import Workers
from sim.compile import notice

ROOT = Path(sim.__file__).parents[1]
NOTICE = "Compiling code that has not run on this machine before. It may take a minute...\n"
DEAL = "from sim import Position; print(Position.deal('robie', 1).to_dict()['stock'])"


def python(*arguments, cwd=ROOT, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=False
    )


def test_kernels_compile_once_and_again_after_an_edit_elsewhere(tmp_path):
    shutil.copytree(ROOT / "sim", tmp_path / "sim", ignore=shutil.ignore_patterns("__pycache__"))

    def deal():
        return python("-c", DEAL, cwd=tmp_path, THIEVES_CACHE=str(tmp_path / "cache"))

    first, second = deal(), deal()
    assert first.stderr == NOTICE
    assert (second.stdout, second.stderr) == (first.stdout, "")

    [folder] = (tmp_path / "cache").iterdir()
    for pattern, kept in (("*.nbi", 0), ("*.nbc", 100)):
        file = min(folder.rglob(pattern))
        file.write_bytes(file.read_bytes()[:kept])
        again = deal()
        assert (again.stdout, again.stderr) == (first.stdout, NOTICE)
    assert deal().stderr == ""

    others = {"0123abcd-0123456789abcdef": 1, "4567abcd-0123456789abcdef": 40}
    foreign = {"0123456789abcdef", "89ababcd-0123456789abcdef", "my notes"}
    others |= dict.fromkeys(foreign, 40)
    for name, days in others.items():
        (other := tmp_path / "cache" / name).mkdir()
        (file := other / ("mine" if name in foreign else "made-by-thieves-lab")).touch()
        for path in (file, other):
            os.utime(path, (time.time() - days * 24 * 3600,) * 2)

    with (tmp_path / "sim" / "moves.py").open("a") as messages:
        messages.write("# an edit to a file that has no compiled code\n")
    assert deal().stderr == ""

    rng = tmp_path / "sim" / "compile" / "primitives.py"
    rng.write_text(rng.read_text().replace("0x9E3779B97F4A7C15", "0x9E3779B97F4A7C17"))
    edited = deal()
    assert edited.returncode == 0
    assert edited.stdout != first.stdout
    left = {path.name for path in (tmp_path / "cache").iterdir()}
    assert left & {folder.name, *others} == {"0123abcd-0123456789abcdef", *foreign}


def test_several_workers_that_compile_show_one_line(capfd):
    notice._show_once.cache_clear()
    with Workers(2) as pool:
        results = [r for _, r in map_jobs(pool, notice.announce_compiling, [()] * 3, "compiling")]
    assert (results, capfd.readouterr().err) == ([None] * 3, NOTICE)


def test_an_unwritable_cache_is_no_obstacle(tmp_path):
    (tmp_path / "file").touch()
    code = "from sim.compile.cache import cache_folder; print(cache_folder().is_dir())"
    result = python("-c", code, THIEVES_CACHE=str(tmp_path / "file" / "cache"))
    assert result.stdout == "True\n"
    assert "Set THIEVES_CACHE" in result.stderr


def test_play_is_the_same_without_bounds_checks():
    code = "from sim import *; print(play(Position.deal('robie', 1), 'greedy').moves)"
    assert python("-c", code, NUMBA_BOUNDSCHECK="0").stdout.strip() == str(
        sim.play(sim.Position.deal("robie", 1), "greedy").moves
    )


def test_the_tests_check_bounds_even_inside_records():
    position = sim.Position.deal("robie", 1)
    position._board.columns = 100
    with pytest.raises(IndexError):
        position.legal_moves()
