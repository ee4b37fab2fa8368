"""Looking into a store, and at the processes that write to it."""

import contextlib
import threading

import psutil

from pipeline import connect
from tests.commands import wait_until

TINY = "forty-thieves+ranks=4+depth=2+columns=4"
_ROWS = (
    "select * exclude run from games",
    "from moves",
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
        left join (select rules, strategy, seed, count(*) as found from moves group by all)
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
