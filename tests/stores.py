"""Looking into a store, and at the processes that write to it."""

import contextlib
import json
import threading
from pathlib import Path

import polars as pl
import psutil

from benchmarks.own_games import made_up_games
from pipeline import connect
from pipeline.store.places import Folder
from pipeline.store.shard_files import new_shard, read_rows
from pipeline.store.writer import open_writer
from tests.commands import thieves, wait_until

FORMAT_1, FORMAT_2 = (Path(__file__).parent / "fixtures" / f"format-{n}" for n in (1, 2))
TINY = "forty-thieves+ranks=4+depth=2+columns=4"
#: Rules under which the quick strategies win some games and lose others.
SMALL = "forty-thieves+ranks=7+columns=5+depth=3"
_ROWS = (
    "select * exclude run from games",
    "from sampled_moves",
    "from wanted_cards",
    "select * exclude run from postmortems",
)


def contents(data="data", views=_ROWS):
    """A count and a hash of every row, whichever run wrote it."""
    connection = connect(data)
    return [
        connection.execute(f"select count(*), sum(hash(t)) from ({query}) t").fetchone()
        for query in views
    ]


def runs(columns, data="data"):
    return connect(data).sql(f"select {columns} from runs order by run").fetchall()


def assert_whole(data="data"):
    """No game is doubled, and those that have move rows have them all."""
    faults = """
        select count(*) - count(distinct (rules, strategy, seed)), count(*) filter (moves != found)
        from games
        left join (select rules, strategy, seed, count(*) as found from sampled_moves group by all)
        using (rules, strategy, seed)"""
    assert connect(data).execute(faults).fetchone() == (0, 0)


def assert_agree(data="data"):
    agree = "select (select coalesce(sum(moves), 0) from games) = (select count(*) from moves)"
    assert connect(data).execute(agree).fetchone() == (True,)


@contextlib.contextmanager
def polling(check, seconds=0.05):
    """Repeat a check in another thread for the length of a `with` block."""
    stop, outcomes = threading.Event(), []

    def poll():
        while not stop.wait(seconds):
            try:
                outcomes.append(check())
            except BaseException as error:
                outcomes.append(error)

    thread = threading.Thread(target=poll)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    assert len(outcomes) > 2
    assert [outcome for outcome in outcomes if outcome is not None] == []


def workers_of(runner):
    found = []
    with contextlib.suppress(psutil.Error):
        children = psutil.Process(runner.pid).children()
        found = [child for child in children if "spawn_main" in " ".join(child.cmdline())]
    return found


def assert_gone(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(ended, processes)), seconds=30)


def import_sample(data, rules, name="site"):
    """A few games, with their post-mortems."""
    file = Path(data).with_name("sample.jsonl")
    file.write_text("\n".join(map(json.dumps, made_up_games(rules, ["greedy"], range(12)))))
    thieves("import", file, f"--rules={rules}", f"--name={name}", data=data)
    thieves("postmortem", f"--imported={name}", "--budget=30k", data=data)


def files(table, data="data"):
    return sorted(Path(data, table).rglob("*.parquet"))


def flip_a_bit(path, at=50):
    content = bytearray(path.read_bytes())
    content[at] ^= 1
    path.write_bytes(content)


def forge(table, change, data="data", chosen=lambda shard: True):
    """Store other rows with sound checksums, as a bug would. `change` maps one frame to another."""
    with open_writer(Folder(data)) as writer:
        for shard in filter(chosen, writer.store.of_kind(table, imported=False)):
            rows = {name: read_rows(writer.place, shard, name) for name in shard.files}
            rows[table] = change(pl.from_arrow(rows[table])).to_arrow().cast(rows[table].schema)
            files = new_shard(shard, rows, writer.catalog.identity(shard.keys))
            writer.commit([writer.stage(files)], [shard])
