"""`thieves deal`."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

import typer

from pipeline._cli.options import Data, Format, RuleSet
from pipeline._cli.output import print_object, print_rows
from pipeline._cli.positions import OptionalSeed, PositionFile, Pysol, chosen_position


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
    rules: RuleSet = "forty-thieves",
    data: Data = None,
    form: Annotated[
        DealFormat, typer.Option("--format", case_sensitive=False, help="How to print the deal.")
    ] = DealFormat.table,
) -> None:
    """Show or convert a deal. Every format but the table includes the hidden cards."""
    start, title = chosen_position(rules, seed, position, pysol)
    if form == DealFormat.json:
        print_object(start.to_dict())
    elif form == DealFormat.solvitaire:
        print_object(start.to_solvitaire())
    elif form == DealFormat.text:
        print(start.to_text(), end="")
    elif form == DealFormat.csv:
        print_rows(["pile", "place", "card", "face_down"], _card_rows(start.to_dict()), Format.csv)
    else:
        from pipeline._cli.board import print_board

        print_board(start, title)


def _card_rows(position: dict[str, Any]) -> Iterator[list[Any]]:
    columns = zip(position["tableau"], position["face_down"], strict=True)
    piles = [(f"t{number}", *column) for number, column in enumerate(columns, 1)]
    piles += [("f", position["foundations"], 0), ("w", position["waste"], 0)]
    piles += [("s", position["stock"], len(position["stock"]))]
    for pile, cards, face_down in piles:
        for place, card in enumerate(cards, 1):
            yield [pile, place, card, place <= face_down]
