"""Printing what `thieves solve --deals` found."""

from typing import TYPE_CHECKING

from pipeline._cli.options import Format
from pipeline._cli.output import print_rows, print_table
from pipeline._errors import RunError
from pipeline._plurals import counted
from pipeline._tasks import say

if TYPE_CHECKING:
    from pipeline import SolvedDeals

_MOVES_SHOWN = 5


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
        say(f"Unknown deals: {unknown:,}. To search further, add --deep.")
    for fault in result.faults:
        say(str(fault))
    if result.not_reached:
        raise RunError(f"That was interrupted, with {counted(result.not_reached, 'deal')} to go.")
    if result.faults:
        raise RunError(f"{counted(len(result.faults), 'deal')} had to be skipped.")


def _start(moves: list[str]) -> str:
    return " ".join(moves[:_MOVES_SHOWN]) + " ..." * (len(moves) > _MOVES_SHOWN)
