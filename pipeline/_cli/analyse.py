"""`thieves analyse`: one subcommand an analysis, named like its function in `pipeline`."""

import re
from typing import Annotated, Any

import typer

from pipeline._cli.options import Data, Format, OutputFormat, RuleSet
from pipeline._cli.output import say
from sim import InputError
from sim._errors import quoted

app = typer.Typer(help="Answer a question from the stored games.", no_args_is_help=True)

AnyRules = Annotated[
    str | None, typer.Option("--rules", metavar="R", help="Only this rule set. Default: all.")
]
BaseGame = Annotated[
    str | None,
    typer.Option("--rules", metavar="R", help="The base game. Default: forty-thieves and robie."),
]
AnyStrategy = Annotated[
    str | None, typer.Option("--strategy", metavar="S", help="Only this strategy. Default: all.")
]
OneStrategy = Annotated[str, typer.Option("--strategy", metavar="S", help="Whose games.")]
Axis = Annotated[str | None, typer.Option(metavar="OPTION", help="Default: the fullest grid's.")]
_RANGE = re.compile(r"\s*(\d*\.?\d+)\s*%?\s*(?:-|\u2013|to|\.\.)\s*(\d*\.?\d+)\s*(%?)\s*")


def _answer(name: str, data: str | None, form: Format, **arguments: Any) -> Any:
    import pipeline
    from pipeline._analyses.supply import supplying
    from pipeline._cli.tables import print_analysis
    from pipeline._store.folder import Folder
    from pipeline._store.views import viewing

    with viewing(Folder(data)) as connection:
        frame = getattr(pipeline, name)(connection, **arguments)
        if frame.is_empty():
            rules = arguments.get("rules") or arguments.get("base")
            grid = arguments.get("rows"), arguments.get("columns")
            supply = supplying(connection, name, rules, arguments.get("strategy"), grid)
            lack = "rule set is in that range" if name == "find_rules" else "games answer that"
            say(f"No stored {lack}. To get some: {supply}")
    if form != Format.table or not frame.is_empty():
        print_analysis(name, frame, form)
    return frame


def _over_all(name: str, summary: str) -> None:
    @app.command(name.replace("_", "-"), help=summary)
    def command(
        rules: AnyRules = None,
        strategy: AnyStrategy = None,
        data: Data = None,
        form: OutputFormat = Format.table,
    ) -> None:
        _answer(name, data, form, rules=rules, strategy=strategy)


def _over_variants(name: str, summary: str) -> None:
    @app.command(name.replace("_", "-"), help=summary)
    def command(
        rules: BaseGame = None,
        strategy: AnyStrategy = None,
        data: Data = None,
        form: OutputFormat = Format.table,
    ) -> None:
        _answer(name, data, form, base=rules, strategy=strategy)


def _over_rules(name: str, summary: str) -> None:
    @app.command(name.replace("_", "-"), help=summary)
    def command(
        rules: AnyRules = None, data: Data = None, form: OutputFormat = Format.table
    ) -> None:
        _answer(name, data, form, rules=rules)


def _over_one(name: str, summary: str) -> None:
    @app.command(name.replace("_", "-"), help=summary)
    def command(
        rules: RuleSet = "forty-thieves",
        strategy: OneStrategy = "tips",
        data: Data = None,
        form: OutputFormat = Format.table,
    ) -> None:
        _answer(name, data, form, rules=rules, strategy=strategy)


def _over_sample(name: str, summary: str) -> None:
    @app.command(name.replace("_", "-"), help=summary)
    def command(
        rules: RuleSet = "forty-thieves",
        strategy: OneStrategy = "tips",
        games: Annotated[
            str | None, typer.Option(metavar="N", help="Read the first N games. Default: 40k.")
        ] = None,
        data: Data = None,
        form: OutputFormat = Format.table,
    ) -> None:
        sample = {} if games is None else {"games": games}
        _answer(name, data, form, rules=rules, strategy=strategy, **sample)


_over_all("win_rates", "How often each strategy wins.")


_over_rules("leaderboard", "Who wins most, and at what cost.")
_over_rules("winnability", "The share of deals that can be won, from the solver's games.")
_over_variants("option_effects", "What each rule option is worth.")


@app.command()
def option_grid(
    rules: RuleSet = "forty-thieves",
    strategy: OneStrategy = "tips",
    rows: Axis = None,
    columns: Axis = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """How two options work together."""
    _answer("option_grid", data, form, base=rules, strategy=strategy, rows=rows, columns=columns)


@app.command()
def find_rules(
    rates: Annotated[str, typer.Argument(metavar="RANGE", help="In percent.")] = "30-40",
    strategy: AnyStrategy = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Which rule sets give a player, say, 30-40%."""
    match = _RANGE.fullmatch(rates[:100])
    if not match or not float(match[1]) <= float(match[2]) <= 100:
        raise InputError(f"{quoted(rates)} is no range of win rates. Write it like 30-40.")
    if float(match[2]) < 1 and not match[3]:
        raise InputError(f"{rates} may be shares or percent. Write it with a %, like 30-40%.")
    low, high = float(match[1]) / 100, float(match[2]) / 100
    _answer("find_rules", data, form, low=low, high=high, strategy=strategy)


_over_all("dead_ends", "How lost games end, and how far they get.")
_over_all("causes", "The main cause of each loss.")
_over_variants("cause_shifts", "How each option shifts those causes.")
_over_all("blocking_ranks", "Which ranks block most.")


_over_one("last_progress", "Where in the stock games die.")
_over_sample("wanted_places", "Where the wanted cards lay, and how deep.")
_over_sample("trajectories", "How won and lost games drift apart.")
_over_all("postmortem_outcomes", "Dealt lost, thrown away or undecided.")
_over_all("fatal_moves", "Which kinds of move are fatal.")
_over_all("loss_timing", "How many cards before the end games were lost.")


@app.command()
def claims(data: Data = None, form: OutputFormat = Format.table) -> None:
    """Which advice is true."""
    frame = _answer("claims", data, form)
    if form == Format.table:
        print("\nThe tests:", *dict.fromkeys(frame["test"]), sep="\n  ")
    if lacking := frame.filter(count=0)["command"].to_list():
        say("\n  ".join(["\nFor the claims that have no games, run:", *dict.fromkeys(lacking)]))


_over_one("convergence", "How an estimate has tightened.")


@app.command()
def run_history(data: Data = None, form: OutputFormat = Format.table) -> None:
    """What ran, whether it finished, and how fast."""
    _answer("run_history", data, form)


@app.command()
def example_games(
    rules: RuleSet = "forty-thieves",
    strategy: OneStrategy = "tips",
    won: Annotated[bool | None, typer.Option("--won/--lost", help="Default: both.")] = None,
    cause: Annotated[str | None, typer.Option(metavar="C", help="Such as under-king.")] = None,
    rank: Annotated[str | None, typer.Option(metavar="K", help="Of the key card.")] = None,
    order: Annotated[
        str, typer.Option(metavar="O", help="Also shortest, longest, most-home, random.")
    ] = "seed",
    games: Annotated[str, typer.Option(metavar="N", help="How many to list.")] = "20",
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """The games behind a figure, to replay."""
    filters = {"won": won, "cause": cause, "rank": rank, "order": order, "games": games}
    _answer("example_games", data, form, rules=rules, strategy=strategy, **filters)
