"""`pipeline.export`: graded deals for game makers. It needs no store."""

import csv
import io
import json
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pipeline.store.places import replace_file
from pipeline.study.amounts import read_percent_range
from pipeline.tasks.arguments import check_writable
from pipeline.tasks.progress import Reporter
from pipeline.wording import argument, counted
from pipeline.workers.jobs import Pool, load_players, map_jobs
from pipeline.workers.pools import open_pool
from sim import InputError, Position, Rules, play
from sim.parsing.values import (
    MAX_SEED,
    Count,
    match_name,
    one_or_many,
    read_count,
    read_flag,
    read_path,
    read_seed,
)
from sim.solving.limits import FIRST_LOOK, SearchLimits
from sim.solving.verdicts import decide, shortened, solution_of
from sim.strategies.difficulties import GRADES, difficulty, grade_of

if TYPE_CHECKING:
    import polars as pl

#: The search stops after this many seeds in a row give no suitable deal.
MAX_SEEDS_WITHOUT_A_DEAL = 5000
_SEEDS_A_JOB = 4
_PLAYERS = ("tap", "greedy", "tips", "planner")
Records = Sequence[dict[str, Any]]
_COLUMNS = (
    "rules",
    "seed",
    "grade",
    "won_by",
    "solver_positions",
    "position",
    "moves",
    "difficulty",
)
#: From here up, a spreadsheet shows a number in scientific notation, and saves it that way.
_SPREADSHEET_LIMIT = 10**11
MAX_DEALS = 100_000
ORDERS = ("seed", "difficulty")


class Wanted(NamedTuple):
    grades: Collection[str]
    difficulties: tuple[float, float]  # the least and the most


def find_deals(
    rules: Rules, wanted: Wanted, first_seed: int, limits: SearchLimits, pool: Pool
) -> Iterator[dict[str, Any] | int]:
    """Yield the deals in the order of their seeds, whichever worker finishes first.

    For a deal that would do if it were known to be winnable, this yields just its seed.
    """
    load_players(pool, ((rules, name) for name in (*_PLAYERS, f"solver+deep={limits.deep}")))
    seeds, last_found = range(first_seed, MAX_SEED + 1), first_seed
    starts = range(first_seed, seeds.stop, _SEEDS_A_JOB)
    calls = ((rules, range(n, min(n + _SEEDS_A_JOB, seeds.stop)), wanted, limits) for n in starts)
    doing = "grading the deals of {} from seed {.start}".format
    for (_, tried, *_), found in map_jobs(pool, _graded_deals, calls, doing, in_order=True):
        yield from found
        last_found = max([last_found, *(d["seed"] for d in found if isinstance(d, dict))])
        if tried.stop - last_found >= MAX_SEEDS_WITHOUT_A_DEAL:
            return


def _graded_deals(
    rules: Rules, seeds: range, wanted: Wanted, limits: SearchLimits
) -> list[dict[str, Any] | int]:
    graded = (_graded(rules, seed, wanted, limits) for seed in seeds)
    return [deal for deal in graded if deal is not None]


def _graded(
    rules: Rules, seed: int, wanted: Wanted, limits: SearchLimits
) -> dict[str, Any] | int | None:
    grades, (least, most) = wanted
    start = Position.deal(rules, seed)
    score = difficulty(start)
    if (grade := grade_of(score)) not in grades or not least <= score <= most:
        return None
    wins = {name: game.moves for name in _PLAYERS if (game := play(start, name)).won}
    if wins and limits.deep:  # so the solver is needed only for a shorter line
        limits = SearchLimits(limits.budget // FIRST_LOOK + 1)
    solution = solution_of(start, decide(start, limits))
    solved = solution.verdict == "winnable"
    if not (wins or solved):
        return seed if solution.verdict == "unknown" else None
    shortest = min([*wins.values(), *([solution.moves] if solved else [])], key=len)
    return {
        "rules": rules.label,
        "seed": seed,
        "grade": grade,
        "won_by": list(wins),
        "solver_positions": solution.positions if solved else None,
        "position": start.to_dict(),
        "moves": list(map(str, shortened(start, shortest))),
        "difficulty": score,
    }


def _as_json(records: Records) -> bytes:
    """Seeds are text, since JavaScript rounds numbers above 2^53."""
    lines = (json.dumps(record | {"seed": str(record["seed"])}) for record in records)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()


def _as_csv(records: Records) -> bytes:
    """A large seed has its digits grouped by `_`, which makes it text to a spreadsheet."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    for record in records:
        seed = format(record["seed"], "_" if record["seed"] >= _SPREADSHEET_LIMIT else "")
        lists = {key: " ".join(record[key]) for key in ("won_by", "moves")}
        writer.writerow(record | lists | {"seed": seed, "position": json.dumps(record["position"])})
    return text.getvalue().encode()


def deals_frame(records: Records) -> "pl.DataFrame":
    import polars as pl  # here, because workers load this module too

    texts = pl.List(pl.String)
    others: Any = {
        "tableau": pl.List(texts),
        "face_down": pl.List(pl.Int32),
        "redeals_used": pl.Int32,
    }
    keys = records[0]["position"] if records else Rules().position_keys
    position = pl.Struct({key: others.get(key, texts) for key in keys})
    kinds: Any = (pl.String, pl.Int64, pl.String, texts, pl.Int64, position, texts, pl.Float64)
    return pl.DataFrame(records, dict(zip(_COLUMNS, kinds, strict=True)))


def _as_parquet(records: Records) -> bytes:
    deals_frame(records).write_parquet(file := io.BytesIO())
    return file.getvalue()


DEAL_WRITERS = {"csv": _as_csv, "json": _as_json, "parquet": _as_parquet}


@dataclass(frozen=True)
class ExportResult:
    """The `deals` that were found, and the file that they were written to, if any."""

    deals: "pl.DataFrame"
    out: Path | None
    shortfall: str | None  # why there are fewer than were asked for
    unknown: Sequence[int] = ()  # the seeds that were left out for want of a verdict


def export(
    rules: Rules | str = "forty-thieves",
    *,
    deals: Count = 20,
    grades: str | Iterable[str] = (),
    difficulty: str | Sequence[float] = "0-100",
    sort: str = "seed",
    out: str | os.PathLike[str] | None = None,
    format: str | None = None,
    first_seed: int | str = 0,
    budget: Count | None = None,
    overwrite: bool = False,
    workers: int | None = None,
    progress: bool = True,
    deep: bool | None = None,
) -> ExportResult:
    """Find winnable deals, each with a grade and a solution, as `thieves export` does.

    `difficulty` keeps the deals in a range, such as "40-70" or (40, 70), and `sort` is `seed` or
    `difficulty`.

    `out` is a file to write them to. `format` is csv, json or parquet, and defaults to the file's
    extension. An interrupted search keeps the deals that it has found.
    """
    rule_set, wanted = Rules.parse(rules), read_count(deals, argument("deals"), MAX_DEALS)
    kept = [match_name(name, GRADES, "grade") for name in one_or_many(grades) or GRADES]
    chosen, order = (
        Wanted(kept, read_percent_range(difficulty, argument("difficulty"))),
        match_name(sort, ORDERS, "order"),
    )
    start, limit = read_seed(first_seed), SearchLimits.read(budget, deep, None)
    file, reporter = None if out is None else read_path(out, "out"), Reporter(progress)
    kind, overwrite = _file_format(file, format), read_flag(overwrite, "overwrite")
    if file:
        check_writable(file, overwrite)
    records: list[dict[str, Any]] = []
    unknown: list[int] = []
    reason = (
        f"{MAX_SEEDS_WITHOUT_A_DEAL:,} seeds in a row gave no such deal. Ask for other grades, "
        "difficulties or rules"
    )
    heading = f"Looking for deals of {rule_set}."
    try:
        with (
            open_pool(workers) as pool,
            reporter.counting(heading, wanted, unit="deals") as advance,
        ):
            for found in find_deals(rule_set, chosen, start, limit, pool):
                if isinstance(found, int):
                    unknown.append(found)
                    continue
                records.append(found)
                advance(1)
                if len(records) == wanted:
                    break
    except KeyboardInterrupt:
        reason = "the search was interrupted"
    if unknown:
        reporter.say(
            f"Left out {counted(len(unknown), 'deal')} that the solver could not decide, starting "
            f"with seed {unknown[0]}. Any of those that can be won is among the hardest."
        )
    records.sort(key=lambda record: record[order])
    if file and records:
        replace_file(file, DEAL_WRITERS[kind](records))
        counts = Counter(record["grade"] for record in records)
        reporter.say(f"Wrote {file}: {', '.join(f'{n:,} {grade}' for grade, n in counts.items())}.")
    shortfall = f"Only {len(records):,} of {wanted:,} deals were found: {reason}."
    return ExportResult(
        deals_frame(records),
        file if records else None,
        shortfall if len(records) < wanted else None,
        unknown,
    )


def _file_format(file: Path | None, format: str | None) -> str:
    if format is not None:
        return match_name(format, DEAL_WRITERS, "format of a file")
    kind = file.suffix.lower().lstrip(".") if file else "csv"
    if kind not in DEAL_WRITERS:
        raise InputError(f"{file} needs a format. End its name in .csv, .json or .parquet.")
    return kind
