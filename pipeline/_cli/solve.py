"""`thieves solve`."""

import io
import shlex
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pipeline
from pipeline._cli.options import (
    Conflicts,
    Data,
    Deep,
    Format,
    OutputFormat,
    Overwrite,
    WorkerCount,
)
from pipeline._cli.output import print_object, print_records
from pipeline._cli.positions import (
    OptionalSeed,
    PositionFile,
    PositionRules,
    Pysol,
    chosen_position,
)
from pipeline._cli.solve_many import print_solved
from pipeline._store import as_json
from pipeline._tasks import check_writable, read_effort, say
from sim import InputError, Rules
from sim._parsing import MAX_COUNT
from sim._solver import DEFAULT_BUDGET, SearchLimits

if TYPE_CHECKING:
    from sim import Position, Solution
    from sim._solver import SearchResult


def solve(
    seed: OptionalSeed = None,
    position: PositionFile = None,
    pysol: Pysol = None,
    deals: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Solve every deal in this JSON Lines, JSON or CSV file."),
    ] = None,
    rules: PositionRules = None,
    budget: Annotated[
        str,
        typer.Option(
            metavar="N", help="How many positions the quick search may look at, such as 50M."
        ),
    ] = f"{DEFAULT_BUDGET:_}",
    deep: Deep = False,
    conflicts: Conflicts = None,
    cnf: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="If the deal is unwinnable, write the proof as DIMACS clauses that any SAT "
            "solver can check. Implies --deep.",
        ),
    ] = None,
    overwrite: Overwrite = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Step through the win with the arrow keys.")
    ] = False,
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Say whether a deal can be won with every card known, and how."""
    effort = read_effort(budget, deep or cnf is not None, conflicts)
    if deals:
        if any(other is not None for other in (seed, position, pysol, cnf)) or watch:
            raise InputError(
                "--deals cannot be combined with a SEED, --position, --pysol, --cnf or --watch."
            )
        limits: dict[str, Any] = {"budget": budget, "deep": deep, "conflicts": conflicts}
        rule_set = Rules() if rules is None else rules
        print_solved(
            pipeline.solve_deals(deals, rule_set, workers=workers, **limits), effort.deep, form
        )
        return
    if watch and not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("--watch needs a terminal. Leave it out to print the moves.")
    if cnf:
        check_writable(cnf, overwrite, "cnf")
    start, title = chosen_position(rules, seed, position, pysol)

    from pipeline._cli.board import print_board
    from pipeline._cli.search_progress import show_search
    from sim._solver import decide, prove_in_clauses, solution_of

    if form == Format.table and seed is None:  # so that a misread deal is seen
        print_board(start, "This is the position that was read:", to_stderr=True)
    with show_search() as progress:
        result = (prove_in_clauses if cnf else decide)(start, effort, progress)
    _print_solution(start, title, solution_of(start, result), effort.deep, watch, form)
    if result.verdict == "unknown":
        named = {
            "--position": position,
            "--pysol": pysol,
            "--rules": start.rules.label,
            "--cnf": cnf,
        }
        words = [seed.strip()] if seed else []
        words += [str(word) for pair in named.items() if pair[1] for word in pair]
        words += _further(start, effort) + ["--overwrite"] * overwrite
        hint = f"To search further: {shlex.join(['thieves', 'solve', *words])}"
        (print if form == Format.table else say)(hint)
    if cnf:
        _write_clauses(cnf, start, result)


def _print_solution(
    start: "Position", title: str, found: "Solution", deep: bool, watch: bool, form: Format
) -> None:
    record = {key: value for key, value in vars(found).items() if deep or key != "conflicts"}
    if form == Format.json:
        context = {"rules": start.rules.to_dict(), "label": start.rules.label}
        print_object(record | context | {"position": start.to_dict()})
    elif form == Format.csv:
        print_records([record | {"moves": " ".join(found.moves)}], form)
    elif watch and found.moves:
        from pipeline._cli.viewer import step_through
        from sim import Game

        step_through(Game(start, found.moves, "won"), title, 0)
    else:
        outcome = {
            "winnable": f"winnable in {len(found.moves)} moves",
            "unwinnable": "proved unwinnable",
            "unknown": "unknown" if deep else "unknown; --deep or a larger --budget may decide it",
        }[found.verdict]
        conflicts = f", then {found.conflicts:,} SAT conflicts" if found.conflicts else ""
        print(f"{title}: {outcome} ({found.positions:,} positions searched{conflicts}).")
        for line in textwrap.wrap(" ".join(found.moves), 100, break_on_hyphens=False):
            print(line)


def _further(start: "Position", effort: SearchLimits) -> list[str]:
    """The flags of the next search to try."""
    from sim._solver import is_proved_for

    budget = [] if effort.budget <= DEFAULT_BUDGET else ["--budget", str(effort.budget)]
    if not effort.deep:
        return [*budget, "--deep"]
    if is_proved_for("order_game", start):
        return [*budget, "--conflicts", str(min(5 * effort.conflicts, MAX_COUNT))]
    return ["--deep", "--budget", str(min(5 * effort.budget, MAX_COUNT))]


def _write_clauses(path: Path, start: "Position", result: "SearchResult") -> None:
    from pipeline._store import replace_file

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
    result.clauses.write_dimacs(text := io.StringIO(), comments)
    replace_file(path, text.getvalue().encode())
    say(f"Wrote {result.clauses.size:,} clauses to {path}. Any SAT solver should answer UNSAT.")
