"""`thieves describe` and `thieves design`."""

from typing import Annotated

import typer

import pipeline
from pipeline.cli.options import Data, Format, OutputFormat, WorkerCount
from pipeline.cli.output import print_paragraphs, print_rows, print_table
from pipeline.errors import RunError
from pipeline.presentation.names import game_name
from pipeline.store.places import Folder
from pipeline.wording import say
from sim import InputError, Rules
from sim.rules import rules_in_words
from sim.strategies.registry import STAND_INS


def describe(
    named: Annotated[
        str | None,
        typer.Argument(
            metavar="[RULES]", help="The rule set, such as robie+redeals=1. Default: forty-thieves."
        ),
    ] = None,
    rules: Annotated[str | None, typer.Option("--rules", hidden=True)] = None,  # as elsewhere
    time_limit: Annotated[
        str,
        typer.Option("--for", metavar="TIME", help="How long to play the games that it lacks."),
    ] = "20s",
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Print a game's fact sheet: its rules, difficulty and win rates."""
    from pipeline.presentation.fact_sheets import facts, fair_levels, win_rate_text

    if named and rules:
        raise InputError("describe takes one rule set. Leave out --rules.")
    rules = named or rules or "forty-thieves"
    sheet = pipeline.describe(rules, time_limit=time_limit, data=data, workers=workers)
    if form != Format.table:
        print_rows(sheet.columns, sheet.iter_rows(), form)
        return
    rule_set, rows = Rules.parse(rules), sheet.to_dicts()
    print_paragraphs(f"{game_name(rule_set.label)}\n\n{rules_in_words(rule_set)}\n\n")
    print_paragraphs("\n".join(f"{name}: {text}" for name, text in facts(rows).items()), "- ")
    print()
    print_table(
        ["level of play", "wins (95% interval)", "games"],
        ([row["level"], win_rate_text(row), f"{row['games']:,}"] for row in fair_levels(rows)),
    )
    print_paragraphs(f"\n{STAND_INS}")
    if not sheet["is_precise"].all():
        say(f"For finer figures: {Folder(data).command('describe', rule_set.label, '--for', '5m')}")


def design(
    win_rate: Annotated[
        str,
        typer.Option(metavar="RANGE", help="The level's win rate in percent, such as 20-30."),
    ],
    level: Annotated[
        str,
        typer.Option(
            "--level", metavar="LEVEL", help="Whose win rate: beginner, casual, average or strong."
        ),
    ] = "average",
    rules: Annotated[
        str, typer.Option("--rules", metavar="RULES", help="The game to start from.")
    ] = "forty-thieves",
    winnable: Annotated[
        str | None,
        typer.Option(
            metavar="RANGE",
            help="The percentage of deals that can be won: the least, such as 90, or a range.",
        ),
    ] = None,
    length: Annotated[
        str | None,
        typer.Option(metavar="RANGE", help="The moves in a usual win, such as 150-250."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OPTION",
            help="An option that may change, such as columns or columns=7,8. May be repeated. "
            "Default: all may.",
        ),
    ] = None,
    time_limit: Annotated[
        str, typer.Option("--for", metavar="TIME", help="The longest that it may search.")
    ] = "100s",
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Search for rules that give a win rate, with as few changes as possible."""
    from pipeline.presentation.fact_sheets import DESIGN_NOTE, design_columns

    found = pipeline.design(
        rules,
        level=level,
        win_rate=win_rate,
        winnable=winnable,
        length=length,
        vary=vary or (),
        time_limit=time_limit,
        workers=workers,
    )
    if form != Format.table:
        print_rows(found.columns, found.iter_rows(), form)
    if found.is_empty():
        raise RunError(
            "No rule set was shown to meet the goal. Search --for longer, widen the goal, let more "
            "options --vary, or start from other --rules."
        )
    if form == Format.table:
        columns = design_columns(Rules.parse(rules).label)
        del columns["what changes"]  # which the label says in short
        cells = {name: c.texts(found.to_dicts()) for name, c in columns.items()}
        cells = {name: texts for name, texts in cells.items() if any(texts)}
        print_table(list(cells), zip(*cells.values(), strict=True))
        print_paragraphs(f"\n{DESIGN_NOTE}")
        say(
            f"For the first one's fact sheet: {Folder(data).command('describe', found[0, 'rules'])}"
        )
