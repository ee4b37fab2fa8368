"""`thieves solve`."""

import io
import shlex
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pipeline
from pipeline.cli.deal import (
    OptionalSeed,
    PositionFile,
    PositionRules,
    Pysol,
    chosen_position,
    print_board,
)
from pipeline.cli.options import (
    Budget,
    Conflicts,
    Data,
    Deep,
    Encoding,
    Format,
    OutputFormat,
    Overwrite,
    WorkerCount,
)
from pipeline.cli.output import print_object, print_records, print_rows, print_table
from pipeline.errors import RunError
from pipeline.store.places import replace_file
from pipeline.store.query_results import as_json
from pipeline.tasks.arguments import check_writable
from pipeline.wording import counted, say
from sim import Game, InputError, Position, Solution
from sim.parsing.values import MAX_COUNT
from sim.solving.limits import DEFAULT_BUDGET, SearchLimits, SearchResult
from sim.solving.verdicts import solution_of

if TYPE_CHECKING:
    from pipeline import SolvedDeals

_MOVES_SHOWN = 5


def solve(
    seed: OptionalSeed = None,
    position: PositionFile = None,
    pysol: Pysol = None,
    deals: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Solve every deal in this JSON Lines, JSON or CSV file."),
    ] = None,
    rules: PositionRules = None,
    budget: Budget = None,
    deep: Deep = None,
    conflicts: Conflicts = None,
    cnf: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="If the deal is unwinnable, write the proof as DIMACS clauses that any SAT "
            "solver can check.",
        ),
    ] = None,
    overwrite: Overwrite = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Step through the win with the arrow keys.")
    ] = False,
    workers: WorkerCount = None,
    encoding: Encoding = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Say whether a deal can be won with every card known, and how."""
    limits = SearchLimits.read(budget, True if cnf else deep, conflicts)
    if deals:
        if any(other is not None for other in (seed, position, pysol, cnf)) or watch:
            raise InputError(
                "--deals cannot be combined with a SEED, --position, --pysol, --cnf or --watch."
            )
        given: dict[str, Any] = {"budget": budget, "deep": deep, "conflicts": conflicts}
        print_solved(
            pipeline.solve_deals(deals, rules, workers=workers, **given), limits.deep, form
        )
        return
    if watch and not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("--watch needs a terminal. Leave it out to print the moves.")
    if cnf:
        check_writable(cnf, overwrite, "cnf")
    start, title = chosen_position(rules, seed, position, pysol)

    from pipeline.tasks.progress import show_search

    solver = start.rules.family.solver
    if form == Format.table and seed is None:  # so that a misread deal is seen
        print_board(start, "This is the position that was read:", to_stderr=True)
    with show_search() as progress:
        result = (solver.prove_in_clauses if cnf else solver.decide)(start, limits, progress)
    _print_solution(start, title, solution_of(start, result), watch, form)
    if result.verdict == "unknown":
        named = {
            "--position": position,
            "--pysol": pysol,
            "--rules": start.rules.label,
            "--cnf": cnf,
        }
        words = [seed.strip()] if seed else []
        words += [str(word) for pair in named.items() if pair[1] for word in pair]
        words += _further(start, limits) + ["--overwrite"] * overwrite
        hint = f"To search further: {shlex.join(['thieves', 'solve', *words])}"
        (print if form == Format.table else say)(hint)
    if cnf:
        _write_clauses(cnf, start, result)


def _print_solution(
    start: Position, title: str, found: Solution, watch: bool, form: Format
) -> None:
    record = vars(found)
    if form == Format.json:
        context = {"rules": start.rules.to_dict(), "label": start.rules.label}
        print_object(record | context | {"position": start.to_dict()})
    elif form == Format.csv:
        print_records([record | {"moves": " ".join(found.moves)}], form)
    elif watch and found.moves:
        from pipeline.cli.viewer import step_through

        step_through(Game(start, found.moves, "won"), title, 0)
    else:
        outcome = {
            "winnable": f"winnable in {len(found.moves)} moves",
            "unwinnable": "proved unwinnable",
            "unknown": "unknown",
        }[found.verdict]
        conflicts = f", then {found.conflicts:,} SAT conflicts" if found.conflicts else ""
        print(f"{title}: {outcome} ({found.positions:,} positions searched{conflicts}).")
        for line in textwrap.wrap(" ".join(found.moves), 100, break_on_hyphens=False):
            print(line)


def _further(start: Position, limits: SearchLimits) -> list[str]:
    """The flags of the next search to try."""
    budget = [] if limits.budget <= DEFAULT_BUDGET else ["--budget", str(limits.budget)]
    if not limits.deep:
        return [*budget, "--deep"] if budget else []
    if start.rules.family.solver.uses_clauses(start):
        return [*budget, "--conflicts", str(min(5 * limits.conflicts, MAX_COUNT))]
    return ["--deep", "--budget", str(min(5 * limits.budget, MAX_COUNT))]


def _write_clauses(path: Path, start: Position, result: SearchResult) -> None:
    if result.clauses is None:
        reason = {
            "winnable": "a deal that can be won has no proof of loss",
            "unwinnable": "another method proved the loss, and the clauses need more --conflicts",
            "unknown": "no proof was found",
        }[result.verdict]
        say(f"{path} was not written: {reason}.")
        return
    comments = [
        f"Thieves Lab: if these clauses are unsatisfiable, this position of {start.rules} is lost.",
        as_json(start.to_dict()),
    ]
    size = result.clauses.write_dimacs(text := io.StringIO(), comments)
    replace_file(path, text.getvalue().encode())
    say(f"Wrote {size:,} clauses to {path}. Any SAT solver should answer UNSAT.")


def print_solved(result: "SolvedDeals", deep: bool, form: Format) -> None:
    rows = result.deals.to_dicts()
    if form == Format.table:
        print_table(
            ["id", "verdict", "difficulty", "moves", "solution"],
            (
                [
                    r["id"],
                    r["verdict"],
                    r["difficulty"],
                    len(r["moves"]) or None,
                    _start(r["moves"]),
                ]
                for r in rows
            ),
        )
        say("\nFor the whole of each solution, add --format csv or --format json.")
    else:
        flat = ({**r, "moves": " ".join(r["moves"])} if form == Format.csv else r for r in rows)
        print_rows(result.deals.columns, (list(row.values()) for row in flat), form)
    if not deep and (unknown := sum(row["verdict"] == "unknown" for row in rows)):
        say(f"Unknown deals: {unknown:,}. To search further, leave out --budget and --no-deep.")
    for fault in result.faults:
        say(str(fault))
    if result.not_reached:
        raise RunError(f"That was interrupted, with {counted(result.not_reached, 'deal')} to go.")
    if result.faults:
        raise RunError(f"{counted(len(result.faults), 'deal')} had to be skipped.")


def _start(moves: list[str]) -> str:
    return " ".join(moves[:_MOVES_SHOWN]) + " ..." * (len(moves) > _MOVES_SHOWN)
