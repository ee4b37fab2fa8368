"""`thieves analyse`: a subcommand for each analysis, with a flag for each of its arguments."""

from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from pipeline.cli.options import Command, Data, Format, OutputFormat
from pipeline.cli.output import print_analysis
from pipeline.presentation.analysis import Needs
from pipeline.presentation.cells import claim_summary
from pipeline.presentation.registry import ANALYSES
from pipeline.store.labels import import_label
from pipeline.store.places import Folder
from pipeline.study.amounts import read_shares
from pipeline.wording import say
from sim.parsing.values import match_name

_AXIS = "The rule option on this side of the grid. Default: that of the largest stored grid."
#: By the name of an argument, its flags, the word for its value, and its help.
_FLAGS = {
    "rules": ("--rules", "RULES", "Only this rule set."),
    "base": ("--rules", "RULES", "The base game, with which its variants are compared."),
    "strategy": ("--strategy", "STRATEGY", "Only this strategy, or a level such as average."),
    "imported": ("--imported", "NAME", "Use the games imported under this name, and no others."),
    "name": ("--imported --name", "NAME", "Only the games imported under this name."),
    "games": ("--games", "N", "How many games to use."),
    "rows": ("--rows", "OPTION", _AXIS),
    "columns": ("--columns", "OPTION", _AXIS),
    "won": ("--won/--lost", None, "List only wins, or only losses."),
    "cause": ("--cause", "CAUSE", "Only losses with this cause, such as under-king."),
    "rank": ("--rank", "RANK", "Only losses whose key card has this rank."),
    "order": (
        "--order",
        "ORDER",
        "One of seed, shortest, longest, most-home, fewest-home, random.",
    ),
    "variants": (
        "--variants/--no-variants",
        None,
        "Also use the rule sets that differ in one option.",
    ),
    "by_player": ("--by-player", None, "Give each player a row."),
}
_Range = Annotated[
    str, typer.Argument(metavar="RANGE", help="The win rates to look for, in percent.")
]


class Analyses(TyperGroup):
    """A subcommand is made only when it is needed, since that loads its analysis."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [name.replace("_", "-") for name in ANALYSES]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        name = match_name(cmd_name, self.list_commands(ctx), "analysis").replace("-", "_")

        def command(**arguments: Any) -> None:
            data, form = arguments.pop("data"), arguments.pop("form")
            _answer(name, data, form, {k: v for k, v in arguments.items() if v is not None})

        vars(command)["__signature__"] = Signature(_parameters(name))
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(cmd_name, cls=Command, help=ANALYSES[name].question)(command)
        return typer.main.get_command(app)


def _parameters(name: str) -> list[Parameter]:
    own = signature(ANALYSES[name].function).parameters
    defaults = {key: own[key].default for key in own if key in _FLAGS}
    follows_seeds = name == "convergence" or ANALYSES[name].needs in (Needs.VARIANTS, Needs.GRID)
    if "strategy" in own and not follows_seeds:
        defaults["imported"] = None
    typed: dict[str, tuple[Any, Any]] = {"rates": (_Range, "30-40")} if "low" in own else {}
    for key, default in defaults.items():
        flag, word, words = _FLAGS[key]
        option = typer.Option(*flag.split(), metavar=word, help=words)
        typed[key] = Annotated[str | None if word else bool | None, option], default
    typed |= {"data": (Data, None), "form": (OutputFormat, Format.table)}
    return [
        Parameter(key, Parameter.KEYWORD_ONLY, annotation=kind, default=default)
        for key, (kind, default) in typed.items()
    ]


def _answer(name: str, data: str | None, form: Format, arguments: dict[str, Any]) -> None:
    from pipeline.analyses.losses import require_stock
    from pipeline.presentation.charts.options import lacks_levels
    from pipeline.presentation.suggestions import suggested_command
    from pipeline.store.views import viewing

    if "imported" in arguments:
        arguments["strategy"] = import_label(arguments.pop("imported"))
    if "rates" in arguments:
        arguments["low"], arguments["high"] = read_shares(arguments.pop("rates"), "The win rates")
    needs, rules = ANALYSES[name].needs, arguments.get("rules") or arguments.get("base")
    if name == "loss_timing" and rules:  # for which no command could make any rows
        require_stock(rules)
    with viewing(Folder(data)) as connection:
        frame = ANALYSES[name].function(connection, **arguments)
        if frame.is_empty():
            grid = arguments.get("rows"), arguments.get("columns")
            of_imports = name.startswith("imported_")
            source = (
                import_label(arguments.get("name")) if of_imports else arguments.get("strategy")
            )
            command = suggested_command(connection, needs, rules, source, grid)
            lack = "rule set in that range" if "low" in arguments else "games for that analysis"
            lack = "games with move rows for that analysis" if needs is Needs.MOVE_ROWS else lack
            say(f"The store has no {lack}. To get some: {command}")
        elif needs is Needs.LEVELS and lacks_levels(frame.to_dicts()):
            command = suggested_command(connection, needs, rules)
            say(f"Not every level has played every variant. To fill the gaps: {command}")
    if form != Format.table or not frame.is_empty():
        print_analysis(name, frame, form)
    if name == "claims":
        _explain_claims(frame, form)


def _explain_claims(frame: Any, form: Format) -> None:
    if form == Format.table:
        print("\nThe tests:", *dict.fromkeys(frame["test"]), sep="\n  ")
        for tests in frame.partition_by("claim", "rules"):
            if len(tests) > 2 and (summary := claim_summary(tests.to_dicts())):
                print(f'\nThe claim: "{tests["claim"][0]}". {summary}')
    for command in frame["command"].drop_nulls()[:1]:
        say(f"\nTo play more games for the claims that are not settled: {command}")
