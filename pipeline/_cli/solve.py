"""`thieves solve`."""

import sys
import textwrap
from typing import Annotated

import typer

from pipeline._cli.options import Data, Format, OutputFormat, RuleSet
from pipeline._cli.output import print_object, print_records
from pipeline._cli.positions import OptionalSeed, PositionFile, Pysol, chosen_position
from sim import InputError
from sim._built_ins import DEFAULT_BUDGET
from sim._spelling import read_count


def solve(
    seed: OptionalSeed = None,
    position: PositionFile = None,
    pysol: Pysol = None,
    rules: RuleSet = "forty-thieves",
    budget: Annotated[
        str, typer.Option(metavar="N", help="The most positions to look at, such as 50M.")
    ] = f"{DEFAULT_BUDGET:_}",
    watch: Annotated[
        bool, typer.Option("--watch", help="Step through the win with the arrow keys.")
    ] = False,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Say whether a deal can be won with every card known, and how."""
    limit = read_count(budget, "--budget")
    if watch and not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("--watch needs a terminal. Leave it out to print the moves.")
    start, title = chosen_position(rules, seed, position, pysol)

    import sim

    found = sim.solve(start, limit)
    if form == Format.json:
        context = {"rules": start.rules.to_dict(), "label": start.rules.label}
        print_object(vars(found) | context | {"position": start.to_dict()})
    elif form == Format.csv:
        print_records([vars(found) | {"moves": " ".join(found.moves)}], form)
    elif watch and found.moves:
        from pipeline._cli.viewer import step_through

        step_through(sim.Game(start, found.moves, "won"), title, 0)
    else:
        outcome = {
            "winnable": f"winnable in {len(found.moves)} moves",
            "unwinnable": "proved unwinnable",
            "unknown": "unknown; a larger --budget may decide it",
        }[found.verdict]
        print(f"{title}: {outcome} ({found.positions:,} positions searched).")
        for line in textwrap.wrap(" ".join(found.moves), 100, break_on_hyphens=False):
            print(line)
