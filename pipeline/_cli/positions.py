"""The position that a command is given: a seed, a file or a PySolFC game number."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline._tasks import say
from sim import InputError, Rules
from sim._parsing import read_seed, read_text

if TYPE_CHECKING:
    from sim import Position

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
) -> tuple["Position", str]:
    """The position, and a title for it."""
    rules = Rules() if spec is None else Rules.parse(spec)
    if sum(source is not None for source in (seed, file, pysol)) != 1:
        raise InputError("Give exactly one of a SEED, --position FILE and --pysol NUMBER.")
    # What can be refused is refused before Numba is loaded.
    if seed and seed.lower().endswith((".txt", ".json")):
        raise InputError(f"{seed} is a file. Put --position before it.")
    number = None if seed is None else read_seed(seed)
    text = read_text(file) if file else ""

    from sim import Position
    from sim._formats import rules_named_in

    if number is not None:
        return Position.deal(rules, number), f"{rules}, seed {number}"
    if pysol is not None:
        return Position.from_pysol(rules, pysol), f"{rules}, PySolFC game {pysol.strip()}"
    if spec is None:
        rules = rules_named_in(text) or rules
    try:
        position, notes = Position._with_notes(rules, text)
    except InputError as error:
        hint = " If it is another game, name that with --rules." * (rules.label in str(error))
        raise InputError(f"{file}: {error}{hint}") from None
    for note in notes:
        say(f"{file}: {note}")
    return position, f"{rules}, {file}"
