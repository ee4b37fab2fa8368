"""`thieves deal` and `thieves hint`, and reading the position that a command is given."""

import textwrap
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import sim
from pipeline.cli.options import Data, Encoding, Format, OutputFormat
from pipeline.cli.output import print_object, print_rows
from pipeline.wording import say
from sim import InputError, Move, Position, Rules
from sim.formats.other_programs import lost_in_solvitaire
from sim.formats.reading import rules_named_in
from sim.formats.text import CARD_COLUMNS, to_card_rows
from sim.parsing.text_files import read_text
from sim.parsing.values import read_seed

OptionalSeed = Annotated[
    str | None, typer.Argument(metavar="SEED", help="The seed of the deal, from 0 to 2^63-1.")
]
PositionFile = Annotated[
    Path | None,
    typer.Option(
        "--position",
        metavar="FILE",
        help="A file with a position as JSON, CSV or text, or with a whole pack in dealing order.",
    ),
]
PositionRules = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="RULES",
        help="The rule set, such as robie or robie+redeals=1. Default: the one that the file of "
        "--position names, or else forty-thieves.",
    ),
]
Pysol = Annotated[
    str | None, typer.Option("--pysol", metavar="NUMBER", help="A PySolFC game number.")
]


def chosen_position(
    spec: str | None, seed: str | None, file: Path | None, pysol: str | None
) -> tuple[Position, str]:
    """The position, and a title for it."""
    rules = Rules() if spec is None else Rules.parse(spec)
    if sum(source is not None for source in (seed, file, pysol)) != 1:
        raise InputError("Give exactly one of a SEED, --position FILE and --pysol NUMBER.")
    if seed and seed.lower().endswith((".txt", ".json")):
        raise InputError(f"{seed} is a file. Put --position before it.")
    number = None if seed is None else read_seed(seed)
    text = read_text(file) if file else ""
    if number is not None:
        return Position.deal(rules, number), f"{rules}, seed {number}"
    if pysol is not None:
        return Position.from_pysol(spec or rules, pysol), f"{rules}, PySolFC game {pysol.strip()}"
    if spec is None:
        rules = rules_named_in(text) or rules
    try:
        position, notes = Position._with_notes(rules, text)
    except InputError as error:
        hint = " If it is another game, name that with --rules." * (rules.label in str(error))
        raise InputError(f"{file}: {error}{hint}") from None
    if spec is None and not rules_named_in(text) and any(position.to_dict()["face_down"]):
        raise InputError(
            f"{file} has face-down cards, which Forty Thieves does not. Name its game with --rules."
        )
    for note in notes:
        say(f"{file}: {note}")
    return position, f"{rules}, {file}"


def print_board(
    position: Position, title: str, last: Move | None = None, to_stderr: bool = False
) -> None:
    from rich.console import Console
    from rich.text import Text

    from sim.formats.terminal import draw_board

    console = Console(highlight=False, stderr=to_stderr)
    console.print(
        Text(title, "bold"),
        "",
        draw_board(position._piles, console.width, last),
        sep="\n",
    )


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
    encoding: Encoding = None,
    data: Data = None,
    form: Annotated[
        DealFormat, typer.Option("--format", case_sensitive=False, help="How to print the deal.")
    ] = DealFormat.table,
) -> None:
    """Show a deal, or convert it to another format.

    Every format except the table includes the hidden cards.
    """
    start, title = chosen_position(rules, seed, position, pysol)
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
        print_board(start, title)


def hint(
    seed: OptionalSeed = None,
    position: PositionFile = None,
    pysol: Pysol = None,
    rules: PositionRules = None,
    encoding: Encoding = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Say what to play next, from only the cards in sight."""
    start, title = chosen_position(rules, seed, position, pysol)
    moves = sim.hint(start)
    if form == Format.json:
        print_object({"moves": moves})
    elif form == Format.csv:
        print_rows(["move"], ([move] for move in moves), form)
    else:
        print_board(start, title)
        nothing = "The game is won." if start.won else "No move would help."
        print(f"\n{textwrap.fill(' '.join(moves), 100, break_on_hyphens=False) or nothing}")
