"""`pipeline.export`: graded deals for game makers. It needs no store."""

import csv
import io
import json
import os
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pipeline.store.places import replace_file
from pipeline.study.amounts import read_date, read_percent_range
from pipeline.tasks.arguments import check_writable
from pipeline.tasks.calendars import MAX_DAYS, RISES, Calendar
from pipeline.tasks.progress import Reporter
from pipeline.wording import argument, counted
from pipeline.workers.jobs import Pool, in_pieces, load_players, map_jobs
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
from sim.strategies.difficulties import GRADES, GRADING_PLAYERS, difficulty, grade_of

if TYPE_CHECKING:
    import polars as pl

#: The search stops after this many seeds in a row give no suitable deal.
MAX_SEEDS_WITHOUT_A_DEAL = 5000
_SEEDS_A_JOB = 4
_GRADING = "grading the deals of {} from seed {.start}".format
#: A calendar's deals are chosen from this many for each day, and from no fewer than this in all.
_CHOICE, _LEAST_CHOICE = 6, 200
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

    def allows(self, score: float) -> bool:
        least, most = self.difficulties
        return grade_of(score) in self.grades and least <= score <= most


#: A deal's record, or just its seed if it would do but is not known to be winnable.
Found = dict[str, Any] | int


def find_deals(
    rules: Rules, wanted: Wanted, first_seed: int, limits: SearchLimits, pool: Pool
) -> Iterator[Found]:
    """Yield the deals in the order of their seeds, whichever worker finishes first."""
    calls = (
        (rules, seeds, wanted, limits)
        for seeds in in_pieces(range(first_seed, MAX_SEED + 1), _SEEDS_A_JOB)
    )
    last_found = first_seed
    for (_, tried, *_), found in map_jobs(pool, _graded_deals, calls, _GRADING, in_order=True):
        yield from found
        last_found = max([last_found, *(d["seed"] for d in found if isinstance(d, dict))])
        if tried.stop - last_found >= MAX_SEEDS_WITHOUT_A_DEAL:
            return


def find_calendar_deals(
    calendar: Calendar,
    days: int,
    rules: Rules,
    wanted: Wanted,
    first_seed: int,
    limits: SearchLimits,
    pool: Pool,
    reporter: Reporter,
) -> Generator[Found, None, None]:
    """Yield enough deals to fill a calendar. Many are graded, but only the chosen are solved."""
    scores: dict[int, float] = {}  # of the deals that may do
    won: set[int] = set()
    seeds, last_found = range(first_seed, MAX_SEED + 1), first_seed
    choice = max(_CHOICE * days, _LEAST_CHOICE)
    while seeds and seeds.start - last_found < MAX_SEEDS_WITHOUT_A_DEAL:
        graded, seeds = seeds[:choice], seeds[choice:]
        with reporter.counting(
            "Grading deals to choose from.", len(graded), unit="deals"
        ) as advance:
            calls = ((rules, part) for part in in_pieces(graded, _SEEDS_A_JOB))
            for _, found in map_jobs(pool, _difficulties, calls, _GRADING):
                scores |= {seed: score for seed, score in found.items() if wanted.allows(score)}
                advance(len(found))
        with reporter.counting("Solving the chosen deals.", days, unit="deals") as advance:
            while scores:
                chosen = calendar.assign(scores, min(days, len(scores))).values()
                solving = [
                    (rules, seed, scores[seed], limits) for seed in chosen if seed not in won
                ]
                if not solving:
                    break
                for (_, seed, *_), deal in map_jobs(
                    pool, _solved, solving, "solving seed {1} of {0}".format, in_order=True
                ):
                    if isinstance(deal, dict):
                        won.add(seed)
                        last_found = max(last_found, seed)
                        advance(len(won) <= days)
                    else:
                        del scores[seed]
                    yield from [] if deal is None else [deal]
        if len(scores) >= days:
            return


def _difficulties(rules: Rules, seeds: range) -> dict[int, float]:
    return {seed: difficulty(Position.deal(rules, seed)) for seed in seeds}


def _graded_deals(rules: Rules, seeds: range, wanted: Wanted, limits: SearchLimits) -> list[Found]:
    scores = _difficulties(rules, seeds).items()
    solved = (_solved(rules, seed, score, limits) for seed, score in scores if wanted.allows(score))
    return [deal for deal in solved if deal is not None]


def _solved(rules: Rules, seed: int, score: float, limits: SearchLimits) -> Found | None:
    start = Position.deal(rules, seed)
    wins = {name: game.moves for name in GRADING_PLAYERS if (game := play(start, name)).won}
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
        "grade": grade_of(score),
        "won_by": list(wins),
        "solver_positions": solution.positions if solved else None,
        "position": start.to_dict(),
        "moves": list(map(str, shortened(start, shortest))),
        "difficulty": score,
    }


def _as_json(records: Records) -> bytes:
    """Seeds are text, since JavaScript rounds numbers above 2^53."""
    lines = (json.dumps(record | {"seed": str(record["seed"])}, default=str) for record in records)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()


def _as_csv(records: Records) -> bytes:
    """A large seed has its digits grouped by `_`, which makes it text to a spreadsheet."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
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
    dates: dict[str, Any] = {"date": pl.Date} if records and "date" in records[0] else {}
    return pl.DataFrame(records, dates | dict(zip(_COLUMNS, kinds, strict=True)))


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
    deals: Count | None = None,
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
    from_date: date | str | None = None,
    rise: str = "year",
) -> ExportResult:
    """Find winnable deals, each with a grade and a solution, as `thieves export` does.

    `difficulty` keeps the deals in a range, such as "40-70" or (40, 70), and `sort` is `seed` or
    `difficulty`.

    With `from_date`, the deals make a calendar. Each has a `date`, and their difficulty rises
    evenly through the `year` or through each `week`, as `rise` says. The default number of `deals`
    is then a year's, and otherwise 20.

    `out` is a file to write them to. `format` is csv, json or parquet, and defaults to the file's
    extension. An interrupted search keeps the deals that it has found.
    """
    rule_set, calendar = Rules.parse(rules), _read_calendar(from_date, rise)
    usual, most = (calendar.days_in_year, MAX_DAYS) if calendar else (20, MAX_DEALS)
    wanted = read_count(usual if deals is None else deals, argument("deals"), most)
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
    try:
        with open_pool(workers) as pool:
            players = (*GRADING_PLAYERS, f"solver+deep={limit.deep}")
            load_players(pool, ((rule_set, name) for name in players))
            search = rule_set, chosen, start, limit, pool
            if calendar:
                finds = find_calendar_deals(calendar, wanted, *search, reporter)
            else:
                finds = _first(wanted, find_deals(*search), rule_set, reporter)
            with closing(finds):  # which ends its progress bar
                for found in finds:
                    if isinstance(found, int):
                        unknown.append(found)
                    else:
                        records.append(found)
    except KeyboardInterrupt:
        reason = "the search was interrupted"
    if unknown:
        reporter.say(
            f"Left out {counted(len(unknown), 'deal')} that the solver could not decide, starting "
            f"with seed {unknown[0]}. Any of those that can be won is among the hardest."
        )
    records.sort(key=lambda record: record[order])
    if calendar and records:
        by_seed = {record["seed"]: record for record in records}
        scores = {seed: record["difficulty"] for seed, record in by_seed.items()}
        days = calendar.assign(scores, min(wanted, len(scores)))
        records = [{"date": day} | by_seed[seed] for day, seed in days.items()]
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


def _read_calendar(from_date: object, rise: object) -> Calendar | None:
    period = match_name(rise, RISES, "period")
    if from_date is None and period != RISES[0]:
        raise InputError(f"{argument('rise')} is for a calendar. Add {argument('from_date')}.")
    return (
        None if from_date is None else Calendar(read_date(from_date, argument("from_date")), period)
    )


def _first(
    count: int, finds: Iterator[Found], rules: Rules, reporter: Reporter
) -> Generator[Found, None, None]:
    with reporter.counting(f"Looking for deals of {rules}.", count, unit="deals") as advance:
        for found in finds:
            yield found
            if isinstance(found, dict):
                advance(1)
                if not (count := count - 1):
                    return


def _file_format(file: Path | None, format: str | None) -> str:
    if format is not None:
        return match_name(format, DEAL_WRITERS, "format of a file")
    kind = file.suffix.lower().lstrip(".") if file else "csv"
    if kind not in DEAL_WRITERS:
        raise InputError(f"{file} needs a format. End its name in .csv, .json or .parquet.")
    return kind
