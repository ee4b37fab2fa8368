"""What the deep solver decides, on seeds from 0, and at what cost."""

import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.measure import Figure
from pipeline.workers.jobs import load_players, map_jobs
from pipeline.workers.pools import open_pool
from sim import Position, Rules, Strategy, play, postmortem, solve
from sim.strategies.playing import compile_strategy

Record = dict[str, Any]

DEALS = {
    "forty-thieves": 1000,
    "forty-thieves+take_back=false": 200,
    "robie": 1000,
    "klondike": 500,
    "klondike+draw=3": 500,
}
_SECONDS = (1, 2, 5, 10, 20, 40)
_SOLVER = Strategy.parse("solver")


def deep_figures(rules: str, deals: int, journal: Path) -> Iterator[Figure]:
    records = measured(solve_deal, rules, range(deals), journal)
    decided = [record["seconds"] for record in records if record["verdict"] != "unknown"]
    curve = ", ".join(
        f"{100 * sum(seconds <= limit for seconds in decided) / deals:.1f} by {limit} s"
        for limit in _SECONDS
    )
    yield Figure(f"{rules}, deep, decided", 100 * len(decided) / deals, "%", curve)
    yield _cost(f"{rules}, deep", records)
    lengths = [record["moves"] for record in records if record["moves"]]
    yield Figure(f"{rules}, length of a win", mean(lengths or [0]), "moves")
    yield Figure(f"{rules}, deep, memory", max(r["peak_bytes"] for r in records) / 1e6, "MB")


def postmortem_figures(games: int, journal: Path) -> Iterator[Figure]:
    rules = "forty-thieves"
    lost = (seed for seed in count() if not play(Position.deal(rules, seed), "planner").won)
    records = measured(examine_game, rules, islice(lost, games), journal)
    dealt_lost = sum(record["first_lost_ply"] == 0 for record in records)
    thrown = [record for record in records if record["last_winnable_ply"] is not None]
    outcomes = f"of {games}; {dealt_lost} dealt lost, {len(thrown)} thrown away"
    found = sum(record["fatal_kind"] is not None for record in thrown)
    yield Figure("planner's losses, undecided", games - dealt_lost - len(thrown), "games", outcomes)
    yield Figure("fatal move found", 100 * found / max(len(thrown), 1), "%", f"{found} games")
    yield Figure("deep post-mortem", mean(r["seconds"] for r in records), "CPU s/game")


def line_figures() -> Iterator[Figure]:
    moves = solve(Position.deal("klondike", 4)).moves
    yield Figure("klondike, seed 4", len(moves), "moves", "a line of 112 is known")


def solve_deal(rules: str, seed: int) -> Record:
    """A worker's job."""
    compile_strategy(Rules(), _SOLVER)
    started = time.process_time()
    found = solve(Position.deal(rules, seed))
    return vars(found) | {"moves": len(found.moves)} | _spent(seed, started)


def examine_game(rules: str, seed: int) -> Record:
    """A worker's job."""
    compile_strategy(Rules(), _SOLVER)
    game = play(Position.deal(rules, seed), "planner")
    started = time.process_time()
    return vars(postmortem(game)) | _spent(seed, started)


def _spent(seed: int, started: float) -> Record:
    # The figure from getrusage would be at least the peak of the process that started this one.
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    peak_bytes = 1024 * int(kilobytes)
    return {"seed": seed, "seconds": time.process_time() - started, "peak_bytes": peak_bytes}


def _cost(name: str, records: list[Record]) -> Figure:
    verdicts = [record["verdict"] for record in records]
    counts = ", ".join(f"{verdicts.count(v)} {v}" for v in ("winnable", "unwinnable", "unknown"))
    return Figure(name, mean(record["seconds"] for record in records), "CPU s/deal", counts)


def measured(
    job: Callable[[str, int], Record], rules: str, seeds: Iterable[int], journal: Path
) -> list[Record]:
    """Each result is noted in the journal as it comes, and those already there are kept."""
    journal.mkdir(parents=True, exist_ok=True)
    wanted = list(seeds)
    with (journal / f"{job.__name__}-{rules}.jsonl").open("a+") as file, open_pool(None) as pool:
        file.seek(0)
        records = {record["seed"]: record for record in map(json.loads, file)}
        missing = [seed for seed in wanted if seed not in records]
        load_players(pool, [(Rules.parse(rules), _SOLVER)] * bool(missing))
        for _, record in map_jobs(pool, job, ((rules, n) for n in missing), "at seed {1}".format):
            records[record["seed"]] = record
            print(json.dumps(record), file=file, flush=True)
    return [records[seed] for seed in wanted]
