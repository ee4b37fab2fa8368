"""`thieves deal`."""

from enum import StrEnum
from typing import Annotated

import typer

from pipeline._cli.options import Data, Format
from pipeline._cli.output import print_object, print_rows
from pipeline._cli.positions import (
    OptionalSeed,
    PositionFile,
    PositionRules,
    Pysol,
    chosen_position,
)
from pipeline._tasks import say


class DealFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    solvitaire = "solvitaire"
    text = "text"


def deal(
    seed: OptionalSeed = None,
    position: PositionFile = None,
    pysol: Pysol = None,
    rules: PositionRules = None,
    data: Data = None,
    form: Annotated[
        DealFormat, typer.Option("--format", case_sensitive=False, help="How to print the deal.")
    ] = DealFormat.table,
) -> None:
    """Show a deal, or convert it to another format.

    Every format except the table includes the hidden cards.
    """
    start, title = chosen_position(rules, seed, position, pysol)

    from sim._formats import CARD_COLUMNS, lost_in_solvitaire, to_card_rows

    if form == DealFormat.json:
        print_object(start.to_dict())
    elif form == DealFormat.solvitaire:
        print_object(start.to_solvitaire())
        if lost := lost_in_solvitaire(start.rules, start._layout):
            say(
                f"Warning: Solvitaire's format cannot record {lost}, so Solvitaire would read a "
                "different position."
            )
    elif form == DealFormat.text:
        print(start.to_text(), end="")
    elif form == DealFormat.csv:
        print_rows(CARD_COLUMNS, to_card_rows(start._layout), Format.csv)
    else:
        from pipeline._cli.board import print_board

        print_board(start, title)
