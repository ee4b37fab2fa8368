"""A cluster beside local workers, the one writer's limit, and a store of many shards."""

import json
import os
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
from pipeline._store.folder import Folder
from pipeline._store.manifest import Shard, replace_shards
from pipeline._store.writer import open_writer
from pipeline._study.loading import load_study
from pipeline._tasks.running.plan import missing_games, shards_of
from pipeline._tasks.running.runner import RunLimits, wanted_games
from pipeline._tasks.running.shard_jobs import play_shard
from pipeline._workers.local import usable_cores
from sim import Rules, Strategy

_LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"


def scale_figures(quick: bool, scratch: Path) -> Iterator[Figure]:
    with _cluster(scratch) as address:
        for name, strategy, deals, keeps in [
            ("greedy, all moves kept", "greedy", 2_000_000, "100%"),
            ("greedy, 1% kept", "greedy", 4_000_000, "1%"),
            ("planner", "planner", 10_000, "100%"),
        ][: 1 if quick else None]:
            flags = [f"--strategy={strategy}", f"--keep-moves={keeps}"]
            yield _beside_local(
                name, flags, deals // (40 if quick else 1), address, scratch / "scale"
            )
    yield _writer_figure(scratch / "scale")
    few = list(_many_shards(100, scratch / "scale"))
    many = list(_many_shards(1000 if quick else 10_000, scratch / "scale"))
    for small, large in zip(few, many, strict=True):
        yield large._replace(beside=f"{small.value:.2f} at 100")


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
        writer.register([pairing])
        blank = writer.blank_shard(writer.begin(None, None, None, 1), *pairing, range(games))
        shard, contents = play_shard(*pairing, blank, None)
        started = time.perf_counter()
        for number in range(shards):
            writer.stage(copy := replace(shard, first_seed=number * games), contents)
            writer.add(copy)
        speed = shards / (time.perf_counter() - started)
    shutil.rmtree(data)
    beside = f"{speed:.0f} shards/s, {speed * games:,.0f} fully logged games/s"
    return Figure("the writer alone", speed * sum(shard.sizes.values()) / 1e6, "MB/s", beside)


def _many_shards(count: int, data: Path) -> Iterator[Figure]:
    """The nightly study's pairings, each shard a link to the same small files."""
    study, folder = load_study("nightly"), Folder(data)
    with open_writer(folder) as writer:
        writer.register((request.rules, request.strategy) for request in study.requests)
        run, first = writer.begin(None, None, None, 1), study.requests[0]
        model, _ = play_shard(
            *first[:2], writer.blank_shard(run, *first[:2], range(10)), folder.staging
        )
        shards: list[Shard] = []
        for number in range(count):
            night, turn = divmod(number, len(study.requests))
            rules, strategy, seeds, *_ = study.requests[turn]
            blank = writer.blank_shard(
                run, rules, strategy, range(night * len(seeds), (night + 1) * len(seeds))
            )
            shards.append(replace(blank, sizes=model.sizes, checksums=model.checksums))
            for table in model.sizes:
                (path := shards[-1].path(folder, table)).parent.mkdir(parents=True, exist_ok=True)
                os.link(folder.staging / model.staged_name(table), path)
        replace_shards(folder, shards)
        for night in range(1, 366):
            replace(run, run=night, status="finished").write(folder)

    started = time.perf_counter()
    with open_writer(folder) as writer:
        wanted = wanted_games(load_study("nightly"), RunLimits(True, True), writer.before)
        next(shards_of(missing_games(wanted, writer.before)))
    yield Figure(f"planning a night at {count:,} shards", time.perf_counter() - started, "s")
    started = time.perf_counter()
    connect(data)
    yield Figure(f"connect at {count:,} shards", time.perf_counter() - started, "s")
    shutil.rmtree(data)
