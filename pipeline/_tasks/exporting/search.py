"""Going through the seeds until enough deals are found."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from pipeline._workers import Job, Pool, compile_jobs
from sim import Rules, Strategy
from sim._parsing import MAX_SEED

GRADES = ("easy", "medium", "hard")
#: The search stops after this many seeds in a row give no suitable deal.
MAX_SEEDS_WITHOUT_A_DEAL = 5000
_SEEDS_A_JOB = 10


class Wanted(NamedTuple):
    grades: Collection[str]
    difficulties: tuple[float, float]  # the least and the most


def find_deals(
    rules: Rules, wanted: Wanted, first_seed: int, budget: int, pool: Pool
) -> Iterator[dict[str, Any]]:
    """Yield the deals in the order of their seeds, whichever worker finishes first."""
    players = ("solver", "planner", "tap", "greedy", "tips")
    list(pool.results(compile_jobs(map(Strategy.parse, players))))
    jobs = (
        Job(
            f"grading the deals from seed {start}",
            "pipeline._tasks.exporting.grading:graded_deals",
            (rules, range(start, min(start + _SEEDS_A_JOB, MAX_SEED + 1)), wanted, budget),
        )
        for start in range(first_seed, MAX_SEED + 1, _SEEDS_A_JOB)
    )
    due = last_found = first_seed
    early = {}
    for start, records in pool.results(jobs):
        early[start] = records
        while due in early:
            for record in early.pop(due):
                last_found = record["seed"]
                yield record
            due += _SEEDS_A_JOB
            if due - last_found >= MAX_SEEDS_WITHOUT_A_DEAL:
                return
