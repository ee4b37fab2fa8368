"""Real processes, killed, starved of disk and locked out."""

import contextlib
import ctypes
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from pipeline.workers.jobs import map_jobs
from pipeline.workers.local import Workers
from tests.commands import running, thieves, wait_until
from tests.stores import TINY, assert_agree, assert_gone, contents, files, polling, runs, workers_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and mounts")
GREEDY = "run", f"--rules={TINY}", "--strategy=greedy"
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


def handed_in(data="data"):
    return len(list(Path(data).rglob("games--*"))) + len(files("games", data))


def test_after_six_kills_a_resumed_store_equals_an_undisturbed_one():
    rng, study = random.Random(20), (*GREEDY, "--grid=columns", "--grid=draw")
    with polling(assert_agree, seconds=2):
        for moment in range(6):
            shards = handed_in() + rng.randrange(8)  # at 0, while the workers are starting
            size = f"--workers={1 + (moment % 3 == 0)}", f"--deals={400 * (moment + 1)}"
            with running(*study, *size) as runner:
                [victim, *_] = wait_until(lambda: workers_of(runner))
                wait_until(lambda n=shards: handed_in() >= n or runner.poll() is not None)
                workers = workers_of(runner)
                with contextlib.suppress(psutil.NoSuchProcess):
                    (victim if moment % 2 else runner).kill()
                assert "Traceback" not in runner.communicate(timeout=60)[1]
            assert_gone(workers)
        thieves(*study, "--deals=2400")
    thieves(*study, "--deals=2400", data="undisturbed")
    assert contents() == contents("undisturbed")
    statuses = [status for (status,) in runs("status")]
    assert min(statuses.count("crashed"), statuses.count("failed")) >= 2
    assert "none faulty" in thieves("verify").out


@pytest.fixture
def small_disk(tmp_path):
    """A real file system of 60 MB, mounted in a namespace of its own."""
    (tmp_path / "disk").mkdir()
    script = "mount -t tmpfs -o size=60m none disk && echo ready && exec sleep 600"
    if not shutil.which("unshare"):
        pytest.skip("unshare is not installed")
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script], stdout=subprocess.PIPE) as holder:
        try:
            if not holder.stdout.readline():
                pytest.skip("this machine allows no private mount")
            yield Path(f"/proc/{holder.pid}/root{tmp_path}/disk")
        finally:
            holder.kill()


def test_a_full_disk_is_foreseen_or_else_loses_nothing(small_disk):
    data = small_disk / "data"
    assert "would fill the disk" in thieves(*GREEDY, "--deals=5M", data=data, code=2).err
    assert not data.exists()

    with running(*GREEDY, "--deals=100k", f"--data={data}") as runner:
        wait_until(lambda: (data / "catalog.json").exists())
        with pytest.raises(OSError, match="No space"):
            (small_disk / "filler").write_bytes(bytes(61 * 2**20))
        errors = runner.communicate(timeout=60)[1]
    assert (runner.returncode, "Traceback" in errors) == (1, False)
    assert "No space left on device. Finished games are kept" in errors
    thieves("status", data=data, code=1)
    assert_agree(data)

    (small_disk / "filler").unlink()
    for store in (data, "undisturbed"):
        thieves(*GREEDY, "--deals=100k", data=store)
    assert contents(data) == contents("undisturbed")
    assert "nearly full" in thieves(*GREEDY, "--next", "--for=50s", data=data, code=1).err


def test_prune_makes_room_on_a_disk_with_no_free_byte(small_disk):
    data = small_disk / "data"
    for _ in range(2):
        thieves(*GREEDY, "--deals=3000", "--next", data=data)
    games = contents(data, ["from games"])
    with pytest.raises(OSError, match="No space"):
        (small_disk / "filler").write_bytes(bytes(61 * 2**20))
    advice = thieves(*GREEDY, "--deals=9000", data=data, code=2).err.split("rows: thieves ")[1]
    thieves(*advice.split(), "--wait=0")
    assert contents(data, ["from games"]) == games
    assert "none faulty" in thieves("verify", data=data).out
    thieves(*GREEDY, "--deals=6100", data=data)


def test_an_unwritable_folder_is_a_message_and_can_still_be_read():
    def as_anyone():  # so that root, too, must heed permissions
        if os.geteuid() == 0:
            ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0)

    thieves(*GREEDY, "--deals=10")
    before = contents()
    subprocess.run(["chmod", "-R", "a-w", "data"], check=True)
    for command, code, words in [
        ((*GREEDY, "--deals=20"), 1, "Cannot write to data: Permission denied"),
        (("sql", "select count(*) + 100 from games"), 0, "110"),
    ]:
        with running(*command, preexec_fn=as_anyone, stderr=subprocess.STDOUT) as process:
            output = process.communicate(timeout=60)[0]
        assert (process.returncode, words in output) == (code, True), output
    subprocess.run(["chmod", "-R", "u+w", "data"], check=True)
    assert contents() == before


def test_the_results_of_abandoned_jobs_never_reach_the_next_caller():
    with Workers(2) as pool:
        next(map_jobs(pool, abs, [(-1,), (-2,), (-3,)], "counting"))
        assert dict(map_jobs(pool, abs, [(-4,), (-5,)], "counting")) == {(-4,): 4, (-5,): 5}
