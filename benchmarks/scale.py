"""A cluster beside local workers, and the one writer's limit."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import psutil
from distributed import Client

from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline import connect
from pipeline.store.places import Folder
from pipeline.store.shard_files import with_files
from pipeline.store.shards import Shard, total_bytes
from pipeline.store.writer import open_writer
from pipeline.tasks.running.playing import play_shard
from pipeline.workers.local import usable_cores
from sim import Rules, Strategy

_LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"


def scale_figures(quick: bool, scratch: Path) -> Iterator[Figure]:
    with _cluster(scratch) as address:
        for name, strategy, deals, keeps in [
            ("greedy, all moves kept", "greedy", 1_000_000, "100%"),
            ("greedy, 1% kept", "greedy", 2_000_000, "1%"),
            ("planner", "planner", 4000, "100%"),
        ][: 1 if quick else None]:
            flags = [f"--strategy={strategy}", f"--keep-moves={keeps}"]
            yield _beside_local(
                name, flags, deals // (40 if quick else 1), address, scratch / "scale"
            )
    yield _writer_figure(scratch / "scale")


def _beside_local(name: str, flags: list[str], deals: int, address: str, data: Path) -> Figure:
    """A cluster's workers are there before a run, so a small one loads their kernels first."""
    speeds = []
    for count, where in [(deals // 10, [address]), (deals, [address]), (deals, [])]:
        command = [*THIEVES, "run", *flags, f"--deals={count}", f"--data={data}"]
        speeds.append(count / cost_of([*command, *(f"--scheduler={a}" for a in where)]).seconds)
        [(size,)] = connect(data).sql("select sum(bytes) from shards").fetchall()
        shutil.rmtree(data)
    beside = (
        f"{speeds[1] / speeds[2]:.2f} of local's {speeds[2]:,.0f}; {size / deals:.0f} bytes a game"
    )
    return Figure(f"Dask, {name}", speeds[1], "games/s", beside)


@contextmanager
def _cluster(scratch: Path) -> Iterator[str]:
    file = scratch / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments: str) -> None:
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                f"--scheduler-file={file}",
                *_LOOPBACK,
            ]
            process = stack.enter_context(
                psutil.Popen(command, stderr=subprocess.DEVNULL, cwd=scratch)
            )
            stack.callback(process.terminate)

        start("scheduler", "--port=0")
        start("worker", f"--nworkers={usable_cores()}", "--nthreads=1")
        with Client(scheduler_file=file) as client:
            client.wait_for_workers(usable_cores(), timeout=60)
        yield json.loads(file.read_text())["address"]


def _writer_figure(data: Path, shards: int = 40) -> Figure:
    """Taking in files that are ready, as from a cluster, without the network."""
    pairing, games = (Rules(), Strategy.parse("greedy")), 20_000
    with open_writer(Folder(data)) as writer:
        blank = Shard(
            *writer.catalog.add(*pairing), 0, games, writer.begin(None, None, None, 1).run
        )
        shard, contents = play_shard(*pairing, blank, writer.catalog.identity(blank.keys), None)
        started = time.perf_counter()
        for number in range(shards):
            writer.add(with_files(replace(shard, first_seed=number * games), contents))
        writer.flush()
        speed = shards / (time.perf_counter() - started)
    shutil.rmtree(data)
    beside = f"{speed:.0f} shards/s, {speed * games:,.0f} fully logged games/s"
    return Figure("the writer alone", speed * total_bytes([shard]) / 1e6, "MB/s", beside)
