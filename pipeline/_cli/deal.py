"""`thieves deal`."""

from collections.abc import Iterator
from typing import Any

from pipeline._cli.options import Data, Format, OutputFormat, RuleSet, Seed
from pipeline._cli.output import print_object, print_rows
from sim import Rules
from sim._spelling import read_seed


def deal(
    seed: Seed,
    rules: RuleSet = "forty-thieves",
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Show the deal of a seed. JSON and CSV include the hidden cards."""
    number, rule_set = read_seed(seed), Rules.parse(rules)

    from pipeline._cli.board import print_board
    from sim import Position

    position = Position.deal(rule_set, number)
    if form == Format.json:
        print_object(position.to_dict())
    elif form == Format.csv:
        print_rows(["pile", "place", "card", "face_down"], _card_rows(position.to_dict()), form)
    else:
        print_board(position, f"{rule_set}, seed {number}")


def _card_rows(position: dict[str, Any]) -> Iterator[list[Any]]:
    columns = zip(position["tableau"], position["face_down"], strict=True)
    piles = [(f"t{number}", *column) for number, column in enumerate(columns, 1)]
    piles += [("f", position["foundations"], 0), ("w", position["waste"], 0)]
    piles += [("s", position["stock"], len(position["stock"]))]
    for pile, cards, face_down in piles:
        for place, card in enumerate(cards, 1):
            yield [pile, place, card, place <= face_down]
