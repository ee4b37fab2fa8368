"""Copying games between stores, in folders and on a real S3 server on loopback."""

import contextlib
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import threading
from pathlib import Path

import pytest
from pyarrow import fs

from pipeline import connect, sync
from pipeline.store.bucket import Bucket
from tests.commands import running, thieves, wait_until
from tests.stores import FORMAT_1, FORMAT_2, TINY, contents, files, flip_a_bit, runs

GREEDY = f"--rules={TINY}", "--strategy=greedy"
SERVER = shutil.which(os.environ.get("THIEVES_S3_SERVER", "weed"))
KEYS = {
    "identities": [
        {
            "name": name,
            "credentials": [{"accessKey": name, "secretKey": "secret"}],
            "actions": actions,
        }
        for name, actions in {
            "key": ["Admin", "Read", "Write", "List"],
            "limited": [f"{action}:games/team/*" for action in ("Read", "Write", "List")],
        }.items()
    ]
}


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """A store of some sixty shards."""
    data = tmp_path_factory.mktemp("many") / "data"
    thieves("run", *GREEDY, "--strategy=random", "--vary=all", "--deals=30", data=data)
    thieves("postmortem", GREEDY[0], "--strategy=random", "--games=2", data=data)
    return data


@pytest.mark.parametrize("pattern", ["games/*/*/*", "moves/*/*/*", "imported/*/*/games-*"])
@pytest.mark.parametrize(("damaged", "sound"), [("backup", "data"), ("data", "backup")])
def test_a_damaged_file_of_the_target_is_copied_again(damaged, sound, pattern):
    Path("mine.py").write_text(
        "def choose(view, moves):\n    return None if view.ply else 'draw'\n"
    )
    thieves("run", GREEDY[0], "--strategy=mine.py", "--deals=20")
    Path("games.csv").write_text("id,seed,moves\nfirst,1,draw draw\n")
    thieves("import", "games.csv", "--rules=robie", "--name=site")
    thieves("sync", "data", "backup")
    next(Path(damaged).glob(pattern)).write_bytes(b"")
    assert "Copied" in thieves("sync", sound, damaged).out
    assert "none faulty" in thieves("verify", data=damaged).out
    assert contents("data") == contents("backup")
    assert thieves("report", "--format=json", data=damaged).json["ok"]


def test_two_stores_merge_and_no_game_is_doubled_where_they_overlap():
    thieves("run", *GREEDY, "--deals=100", data="one")
    thieves("run", *GREEDY, "--first-seed=200", "--deals=50", data="one")
    thieves("run", *GREEDY, "--strategy=tap", "--first-seed=60", "--deals=240", data="two")
    for store, games in (("one", 2), ("two", 3)):
        thieves("postmortem", *GREEDY, f"--games={games}", data=store)
    thieves("run", *GREEDY, "--deals=300", data="both")
    thieves("run", GREEDY[0], "--strategy=tap", "--first-seed=60", "--deals=240", data="both")
    before = contents("two")

    assert thieves("sync", "two", "one", "--format=json").json["games"] == 150 + 240
    assert (contents("one")[:3], contents("two")) == (contents("both")[:3], before)
    assert connect("one").execute("select count(*) from postmortems").fetchone() == (5,)
    by_run = "select run, count(*) from games group by all order by all"
    assert connect("one").execute(by_run).fetchall() == [(1, 100), (2, 50), (4, 390)]
    assert "Copied 60 games" in thieves("sync", "one", "two").out
    assert contents("one") == contents("two")
    for source, target in itertools.permutations(["one", "two"]):
        assert "Nothing to copy" in thieves("sync", source, target).out
        assert "none faulty" in thieves("verify", data=target).out
        assert len(runs("run", target)) == 5


def test_a_backup_is_the_same_store_and_a_released_one_is_copied_whole(many):
    for source in (many, FORMAT_1, FORMAT_2):
        sync(source, target := f"copy of {source.name}", progress=False)
        views = [f"from {kind}{v}" for kind in ("", "imported_") for v in ("games", "postmortems")]
        views += "from sampled_moves", "from imported_moves", "select * exclude copied from runs"
        assert contents(target, views) == contents(source, views)
        assert "none faulty" in thieves("verify", data=target).out


def test_damaged_files_are_named_and_not_copied(many):
    shutil.copytree(many, "data")
    flip_a_bit(damaged := files("games")[3])
    assert damaged.name in thieves("sync", "data", "backup", code=1).err
    assert "none faulty" in thieves("verify", data="backup").out
    assert thieves("sync", many, "backup", "--format=json").json["games"] == 30
    assert thieves("sync", "backup", "data", "--format=json").json["games"] == 30
    assert contents() == contents("backup") == contents(many)


def test_a_file_that_cannot_be_read_is_skipped_like_a_damaged_one():
    thieves("run", *GREEDY, "--strategy=tap", "--deals=5")
    (unreadable := files("games")[0]).unlink()
    unreadable.mkdir()
    result = sync("data", "backup", progress=False)
    assert (result.games, result.skipped) == (5, [str(unreadable.relative_to("data"))])


def test_copied_runs_neither_hide_a_failed_night_nor_take_a_turn_at_checking(monkeypatch):
    monkeypatch.setattr("pipeline.tasks.upkeep.checking.NIGHTS_TO_CHECK_ALL", 2)
    night = "run", *GREEDY, "--strategy=tap", "--strategy=random", "--deals=5"
    thieves(*night)
    night += ("--for=50s",)
    for _ in range(2):
        thieves(*night)
        thieves(*night, data="other")
        thieves("sync", "other", "data")
    checked = runs("copied, files_checked")[1:]
    assert [copied for copied, _ in checked] == [False, True, False, True]
    assert (
        checked[0][1] + checked[2][1] == len(files("games") + files("moves")) != 2 * checked[0][1]
    )
    Path("mine.py").write_text("def choose(view, moves):\n    raise ValueError")
    thieves("run", "--strategy=mine.py", "--deals=1", code=1)
    thieves(*night, data="other")
    thieves("sync", "other", "data")
    assert thieves("status", "--format=json", code=1).json["run"] == 6
    summary = thieves("report", "--format=json").json
    assert (summary["ok"], [run["run"] for run in summary["runs"]]) == (False, [6])


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("nowhere", "new", "There is no store at nowhere"),
        (FORMAT_1, f"{FORMAT_1}/../format-1", "are both"),
        (FORMAT_1, "", "The target is empty"),
        (FORMAT_1, "ftp://127.0.0.1/x", "an address like s3://bucket/folder"),
        (FORMAT_1, "s3://key:secret@bucket/x", "Leave the keys out"),
    ],
)
def test_a_bad_place_is_refused(source, target, message, tmp_path):
    assert message in thieves("sync", source, target, code=2).err
    assert not list(tmp_path.iterdir())


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listener.getsockname()[1] for listener in sockets]


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    """SeaweedFS, with one bucket named `games`."""
    if not SERVER:
        assert "THIEVES_S3_SERVER" not in os.environ
        pytest.skip("SeaweedFS's weed is not on the path, nor named by THIEVES_S3_SERVER")
    flags = [
        f"-{p}.port{kind}" for p in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")
    ]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    address = f"http://127.0.0.1:{ports['-s3.port']}"
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    settings = {"ACCESS_KEY_ID": "key", "SECRET_ACCESS_KEY": "secret", "REGION": "us-east-1"}
    for name, value in (
        settings | {"ENDPOINT_URL": address, "EC2_METADATA_DISABLED": "true"}
    ).items():
        monkeypatch.setenv(f"AWS_{name}", value)
    (disk := tmp_path / "server").mkdir()
    command = [SERVER, "server", "-s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", f"-dir={disk}"]
    command += ["-master.telemetry=false", "-s3.port.iceberg=0", "-volume.minFreeSpace=0"]
    (disk / "keys.json").write_text(json.dumps(KEYS))
    command += ["-s3.config=keys.json", *(f"{flag}={port}" for flag, port in ports.items())]
    client = fs.S3FileSystem(
        endpoint_override=address, region="us-east-1", allow_bucket_creation=True
    )

    def takes_files():
        with contextlib.suppress(OSError):
            socket.create_connection(("127.0.0.1", ports["-s3.port"])).close()
            client.create_dir("games")
            with client.open_output_stream("games/note.txt") as file:
                return file.write(b"ready")
        return False

    with subprocess.Popen(command, cwd=disk, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(takes_files)
            yield client
        finally:
            server.kill()


def test_a_sync_to_s3_and_back_survives_a_kill_each_way(many, bucket, monkeypatch):
    def uploaded():
        selector = fs.FileSelector("games/my store/games", allow_not_found=True, recursive=True)
        return [info for info in bucket.get_file_info(selector) if info.is_file]

    address, (games, _) = "s3://games/my store", contents(many)[0]
    for source, target, arrived in [
        (many, address, uploaded),
        (address, "data", lambda: files("games")),
    ]:
        with running("sync", source, target):
            wait_until(arrived)
        assert 0 < thieves("sync", source, target, "--format=json").json["games"] <= games
        assert "Nothing to copy" in thieves("sync", source, target).out
    assert contents() == contents(many)
    assert "none faulty" in thieves("verify").out

    Path("games.csv").write_text("id,seed,moves\nfirst,1,draw draw\n")
    thieves("import", "games.csv", "--rules=robie", "--name=site")
    thieves("sync", "data", address)
    thieves("sync", address, "restored")
    assert connect("restored").sql("select id, moves from imported_games").fetchall() == [
        ("first", 2)
    ]

    assert "There is no bucket absent" in thieves("sync", many, "s3://absent/x", code=2).err
    assert "holds other files" in thieves("sync", many, "s3://games", code=2).err
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    assert "AWS_SECRET_ACCESS_KEY" in thieves("sync", address, "other", code=1).err


def test_a_key_for_one_prefix_is_enough_and_an_emptied_object_is_copied_again(bucket, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "limited")
    thieves("sync", FORMAT_2, "s3://games/elsewhere", code=1)
    thieves("sync", FORMAT_2, address := "s3://games/team/backup")
    objects = bucket.get_file_info(fs.FileSelector("games/team/backup/imported", recursive=True))
    bucket.open_output_stream(next(o.path for o in objects if "games-" in o.base_name)).close()
    assert "9 imported games" in thieves("sync", FORMAT_2, address).out
    thieves("sync", address, "data")
    views = "from games", "from imported_games"
    assert contents(views=views) == contents(FORMAT_2, views)


def test_ctrl_c_during_an_upload_leaves_no_empty_object(bucket):
    class InterruptedOnceOpen:
        def open_output_stream(self, path):
            stream = bucket.open_output_stream(path)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            return stream

    place = Bucket("s3://games/store", "target")
    place._files = InterruptedOnceOpen()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        place.write("file", b"content")
    signal.signal(signal.SIGINT, handler)
    assert wait_until(lambda: bucket.get_file_info("games/store/file").size) == len(b"content")
