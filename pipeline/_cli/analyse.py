"""`thieves analyse`: a subcommand for each analysis in the registry."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from pipeline._cli.analysis_output import print_analysis
from pipeline._cli.options import Data, Format, OutputFormat, RuleSet
from pipeline._presentation import ANALYSES, Filters, Needs, lacks_levels
from pipeline._store import Folder, import_label
from pipeline._study import read_percent_range
from pipeline._tasks import say
from sim import InputError

app = typer.Typer(help="Answer a question from the stored games.", no_args_is_help=True)

AnyRules = Annotated[
    str | None, typer.Option("--rules", metavar="RULES", help="Only this rule set. Default: all.")
]
BaseGame = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="RULES",
        help="The base game, with which its variants are compared. Default: forty-thieves and "
        "robie.",
    ),
]
AnyStrategy = Annotated[
    str | None,
    typer.Option("--strategy", metavar="STRATEGY", help="Only this strategy. Default: all."),
]
AnyImport = Annotated[
    str | None,
    typer.Option(
        "--name",
        "--imported",
        metavar="NAME",
        help="Only the games imported under this name. Default: all.",
    ),
]
Imported = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Use the games imported under this name, and no strategy's."),
]
OneRuleSet = Annotated[
    str | None,
    typer.Option(
        "--rules", metavar="RULES", help="The rule set. Default: forty-thieves, or the import's."
    ),
]
OneStrategy = Annotated[
    str, typer.Option("--strategy", metavar="STRATEGY", help="The strategy whose games to use.")
]
Axis = Annotated[
    str | None,
    typer.Option(
        metavar="OPTION",
        help="The rule option on this side of the grid. Default: that of the largest stored grid.",
    ),
]


def _answer(name: str, data: str | None, form: Format, /, **arguments: Any) -> Any:
    from pipeline._presentation import suggested_command
    from pipeline._store import viewing

    if (imported := arguments.pop("imported", None)) is not None:
        arguments["strategy"] = import_label(imported)
    with viewing(Folder(data)) as connection:
        frame = ANALYSES[name].function(connection, **arguments)
        if frame.is_empty():
            rules = arguments.get("rules") or arguments.get("base")
            grid = arguments.get("rows"), arguments.get("columns")
            strategy = (
                import_label(arguments["name"])
                if "name" in arguments
                else arguments.get("strategy")
            )
            command = suggested_command(connection, ANALYSES[name].needs, rules, strategy, grid)
            lack = "rule set in that range" if name == "find_rules" else "games for that analysis"
            say(f"The store has no {lack}. To get some: {command}")
        elif ANALYSES[name].needs is Needs.LEVELS and lacks_levels(frame.to_dicts()):
            command = suggested_command(connection, Needs.LEVELS, arguments["base"])
            say(f"Not every level has played every variant. To fill the gaps: {command}")
    if form != Format.table or not frame.is_empty():
        print_analysis(name, frame, form)
    return frame


def _over_all(name: str) -> Callable[..., None]:
    def command(
        rules: AnyRules = None,
        strategy: AnyStrategy = None,
        imported: Imported = None,
        data: Data = None,
        form: OutputFormat = Format.table,
    ) -> None:
        _answer(name, data, form, imported=imported, rules=rules, strategy=strategy)

    return command


def _over_variants(name: str) -> Callable[..., None]:
    def command(
        rules: BaseGame = None,
        strategy: AnyStrategy = None,
        data: Data = None,
        form: OutputFormat = Format.table,
    ) -> None:
        _answer(name, data, form, base=rules, strategy=strategy)

    return command


def _over_rules(name: str) -> Callable[..., None]:
    def command(
        rules: AnyRules = None, data: Data = None, form: OutputFormat = Format.table
    ) -> None:
        _answer(name, data, form, rules=rules)

    return command


def _over_base(name: str) -> Callable[..., None]:
    def command(
        rules: RuleSet = "forty-thieves", data: Data = None, form: OutputFormat = Format.table
    ) -> None:
        _answer(name, data, form, base=rules)

    return command


def _over_one(name: str) -> Callable[..., None]:
    def command(
        rules: OneRuleSet = None,
        strategy: OneStrategy = "tips",
        imported: Imported = None,
        data: Data = None,
        form: OutputFormat = Format.table,
    ) -> None:
        _answer(name, data, form, imported=imported, rules=rules, strategy=strategy)

    return command


def _over_sample(name: str) -> Callable[..., None]:
    def command(
        rules: OneRuleSet = None,
        strategy: OneStrategy = "tips",
        games: Annotated[
            str | None, typer.Option(metavar="N", help="Read the first N games. Default: 40k.")
        ] = None,
        imported: Imported = None,
        data: Data = None,
        form: OutputFormat = Format.table,
    ) -> None:
        sample = {} if games is None else {"games": games}
        _answer(name, data, form, imported=imported, rules=rules, strategy=strategy, **sample)

    return command


def option_grid(
    rules: RuleSet = "forty-thieves",
    strategy: OneStrategy = "tips",
    rows: Axis = None,
    columns: Axis = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    _answer("option_grid", data, form, base=rules, strategy=strategy, rows=rows, columns=columns)


def find_rules(
    rates: Annotated[
        str, typer.Argument(metavar="RANGE", help="The win rates to look for, in percent.")
    ] = "30-40",
    strategy: Annotated[
        str | None,
        typer.Option(
            metavar="STRATEGY", help="A strategy, or a level such as average. Default: all."
        ),
    ] = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    low, high = read_percent_range(rates, "The win rates")
    if high < 1 and "%" not in rates:
        raise InputError(
            f"{rates} could mean fractions or percentages. Write it with a %, like 30-40%."
        )
    _answer("find_rules", data, form, low=low / 100, high=high / 100, strategy=strategy)


def claims(data: Data = None, form: OutputFormat = Format.table) -> None:
    frame = _answer("claims", data, form)
    if form == Format.table:
        print("\nThe tests:", *dict.fromkeys(frame["test"]), sep="\n  ")
    if commands := frame["command"].drop_nulls().to_list():
        say("\n  ".join(["\nFor the claims that are not settled, run:", *dict.fromkeys(commands)]))
    for row in frame.drop_nulls("obstacle").iter_rows(named=True):
        say(f"\n{row['claim']} ({row['rules']}): {row['obstacle']}")


def _over_the_store(name: str) -> Callable[..., None]:
    def command(data: Data = None, form: OutputFormat = Format.table) -> None:
        _answer(name, data, form)

    return command


def example_games(
    rules: OneRuleSet = None,
    strategy: OneStrategy = "tips",
    won: Annotated[
        bool | None,
        typer.Option("--won/--lost", help="List only wins, or only losses. Default: both."),
    ] = None,
    cause: Annotated[
        str | None,
        typer.Option(metavar="CAUSE", help="Only losses with this cause, such as under-king."),
    ] = None,
    rank: Annotated[
        str | None, typer.Option(metavar="RANK", help="Only losses whose key card has this rank.")
    ] = None,
    order: Annotated[
        str,
        typer.Option(
            metavar="ORDER",
            help="Sort by seed, shortest, longest, most-home, fewest-home or random.",
        ),
    ] = "seed",
    games: Annotated[str, typer.Option(metavar="N", help="How many games to list.")] = "20",
    imported: Imported = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    filters = {"won": won, "cause": cause, "rank": rank, "order": order, "games": games}
    _answer(
        "example_games", data, form, imported=imported, rules=rules, strategy=strategy, **filters
    )


def true_dead_ends(
    rules: OneRuleSet = None,
    strategy: AnyStrategy = None,
    games: Annotated[
        str,
        typer.Option(
            metavar="N", help="How many losses to examine for each rule set and strategy."
        ),
    ] = "100",
    variants: Annotated[
        bool, typer.Option(help="Also examine the rule sets that differ in one option.")
    ] = True,
    imported: Imported = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    arguments = {"base": rules, "strategy": strategy, "games": games, "variants": variants}
    _answer("true_dead_ends", data, form, imported=imported, **arguments)


def _over_imports(analysis: str) -> Callable[..., None]:
    def command(
        name: AnyImport = None, data: Data = None, form: OutputFormat = Format.table
    ) -> None:
        _answer(analysis, data, form, name=name)

    return command


def imported_win_rates(
    name: AnyImport = None,
    by_player: Annotated[bool, typer.Option("--by-player", help="Give each player a row.")] = False,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    _answer("imported_win_rates", data, form, name=name, by_player=by_player)


def imported_levels(
    name: AnyImport = None,
    games: Annotated[str, typer.Option(metavar="N", help="How many deals to play.")] = "200",
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    _answer("imported_levels", data, form, name=name, games=games)


_OWN_COMMANDS = {
    own.__name__: own
    for own in (
        option_grid,
        find_rules,
        claims,
        example_games,
        true_dead_ends,
        imported_win_rates,
        imported_levels,
    )
}
_COMMAND_MAKERS: dict[Filters, Callable[[str], Any]] = {
    Filters.NONE: _over_the_store,
    Filters.RULES: _over_rules,
    Filters.BASE: _over_base,
    Filters.RULES_AND_STRATEGY: _over_all,
    Filters.BASE_AND_STRATEGY: _over_variants,
    Filters.ONE_PAIRING: _over_one,
    Filters.SAMPLE: _over_sample,
    Filters.IMPORT: _over_imports,
    Filters.OWN: _OWN_COMMANDS.__getitem__,
}

for _name, _analysis in ANALYSES.items():
    _register = app.command(_name.replace("_", "-"), help=_analysis.question)
    _register(_COMMAND_MAKERS[_analysis.filters](_name))
