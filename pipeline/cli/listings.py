"""`thieves rules` and `thieves strategies`."""

from typing import Annotated, Any

import typer

from pipeline.cli.options import Data, Format, OutputFormat
from pipeline.cli.output import print_object, print_records, print_table
from sim import Rules, Strategy
from sim.families import FAMILIES
from sim.parsing.specs import format_value
from sim.rules import aliases, presets
from sim.strategies.registry import BUILT_INS, LEVELS, STAND_INS


def rules(
    spec: Annotated[
        str | None, typer.Argument(metavar="RULES", help="A rule set whose options to show.")
    ] = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """List the named games and rule options, or show one rule set."""
    chosen = None if spec is None else Rules.parse(spec)
    if chosen and form == Format.json:
        print_object(_record(chosen, form))
    elif form != Format.table:
        listed = {chosen.label: chosen} if chosen else presets()
        records = [
            _record(each, form) | {"rules": name, "family": each.family.name}
            for name, each in listed.items()
        ]
        blank = {key: None for record in records for key in record}
        print_records([blank | record for record in records], form)
    elif chosen:
        print(f"{chosen.label}\n")
        _print_options(chosen, "value")
    else:
        for number, family in enumerate(FAMILIES.values()):
            games = (name for name, preset in presets().items() if preset.family is family)
            print(end="\n" * bool(number))
            print_table(
                ["preset", f"differences from {family.best_known[0]}"], map(_summary, games)
            )
            print()
            _print_options(Rules(family=family.name), "default")


def _print_options(rules: Rules, heading: str) -> None:
    rows = (
        [name, format_value(rules.options[name]), option.values, option.meaning]
        for name, option in rules.family.options.items()
    )
    print_table(["option", heading, "values", "meaning"], rows)


def _record(rules: Rules, form: Format) -> dict[str, Any]:
    options = rules.to_dict()
    if form == Format.csv:
        options = {name: format_value(value) for name, value in options.items()}
    return {"rules": rules.label} | options


def _summary(preset: str) -> list[str]:
    rules = presets()[preset]
    changed = [
        f"{name}={format_value(value)}"
        for name, value in rules.options.items()
        if value != rules.family.options[name].default
    ]
    also = [f"(also {', '.join(aliases(preset))})"] if aliases(preset) else []
    return [preset, " ".join(changed + also)]


def strategies(data: Data = None, form: OutputFormat = Format.table) -> None:
    """List the strategies, their parameters, and the levels of play."""
    records = [
        {
            "strategy": name,
            "version": built_in.version,
            "peeks": built_in.peeks,
            "summary": built_in.summary,
            "parameters": dict(Strategy.parse(name).parameters),
        }
        for name, built_in in BUILT_INS.items()
    ]
    if form != Format.table:
        print_records(records, form)
        return
    print_table(
        ["strategy", "version", "sees hidden cards", "plays"],
        ([n, b.version, "yes" if b.peeks else "no", b.summary] for n, b in BUILT_INS.items()),
    )
    print()
    print_table(
        ["strategy", "parameter", "default", "meaning"],
        (
            [name, key, Strategy.parse(name).parameters[key], parameter.meaning]
            for name, built_in in BUILT_INS.items()
            for key, parameter in built_in.parameters.items()
        ),
    )
    print()
    print_table(
        ["level", "is played by", "which"],
        ([name, level.strategy, level.meaning] for name, level in LEVELS.items()),
    )
    print(f"\nA level can be given wherever a strategy can. {STAND_INS}")
