"""`thieves tune`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline._cli.options import Data, Format, OutputFormat, Overwrite, WorkerCount, check_writable
from pipeline._cli.output import print_rows, print_table, say
from pipeline._errors import RunError
from sim import InputError, Rules, Strategy
from sim._spelling import read_count, read_seed

if TYPE_CHECKING:
    import polars as pl

    from pipeline._tuning.tuning import Tuning
    from sim._styles import Style


def tune(
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="R", help="The rule set to tune for. Repeat it to tune for a mix."),
    ] = None,
    strategy: Annotated[
        str, typer.Option(metavar="S", help="planner, expert, or a strategy file to go on from.")
    ] = "planner",
    out: Annotated[Path, typer.Option(metavar="FILE", help="The strategy file to write.")] = Path(
        "tuned.toml"
    ),
    games: Annotated[str, typer.Option(metavar="N", help="Games to spend on tuning.")] = "100k",
    deals: Annotated[str, typer.Option(metavar="N", help="Other deals to report on.")] = "5k",
    first_seed: Annotated[str, typer.Option(metavar="K", help="The first of those.")] = "0",
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Tune only this weight. May be repeated."),
    ] = None,
    step: Annotated[
        float,
        typer.Option(metavar="X", min=0.01, max=10, help="How far to look; 1 is a third."),
    ] = 0.7,
    trial: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**6, help="Another number, other tuning seeds.")
    ] = 0,
    overwrite: Overwrite = False,
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Tune a strategy's weights for a rule set, and write them to a strategy file."""
    from pipeline._cli.progress import show_progress
    from pipeline._run.jobs import compile_jobs
    from pipeline._run.pools import open_pool
    from pipeline._tuning.tuning import FIRST_TUNING_SEED, Tuning, improve, report

    rule_sets = list(dict.fromkeys(map(Rules.parse, rules or ["forty-thieves"])))
    player, budget = Strategy.parse(strategy), read_count(games, "--games")
    tuning = Tuning(rule_sets, player, weight or [], budget, step, trial)
    seeds = range(first := read_seed(first_seed), first + read_count(deals, "--deals"))
    if seeds.stop > FIRST_TUNING_SEED:
        raise InputError(f"Seeds from {FIRST_TUNING_SEED} up are for tuning. Lower --first-seed.")
    if out.suffix.lower() != ".toml":
        raise InputError(f"--out must name a file that ends in .toml, not {out}.")
    check_writable(out, overwrite)

    style, played = tuning.start, 0
    try:
        with open_pool(workers) as pool:
            list(pool.results(compile_jobs([player])))
            heading = f"Tuning {len(tuning.free)} weights over {tuning.generations} generations."
            with show_progress(heading, tuning.generations * tuning.generation_games) as advance:
                for style in improve(tuning, pool):
                    played += tuning.generation_games
                    _write(out, tuning, style, played)
                    advance(tuning.generation_games)
            say(f"Wrote {out}. Trying it on seeds {seeds[0]} to {seeds[-1]}, new to it.")
            _print_report(report(tuning, style, seeds, pool), form)
    except KeyboardInterrupt:
        kept = f"{out} holds the best weights so far" if played else "Nothing was written"
        raise RunError(f"Tuning was interrupted. {kept}.") from None
    command = ["thieves", "run", "--rules", rule_sets[0].label, "--strategy", str(out)]
    say(f"Play it with: {shlex.join(command)}")


def _write(out: Path, tuning: "Tuning", style: "Style", played: int) -> None:
    from pipeline._store.folder import replace_file
    from sim._strategy_files import strategy_text

    note = f"From thieves tune, on {played:,} games of {', '.join(map(str, tuning.rule_sets))}."
    text = strategy_text(tuning.strategy.name, dict(tuning.strategy.overrides), style, note)
    replace_file(out, text.encode())


def _print_report(results: "pl.DataFrame", form: Format) -> None:
    from pipeline._percent import change, percent

    names = {"first": "tuned", "second": "start"}
    results = results.rename(
        {f"{side}_{end}": f"{names[side]}_{end}" for side in names for end in ("only", "rate")}
    )
    if form != Format.table:
        print_rows(results.columns, results.iter_rows(), form)
        return
    print_table(
        ["rules", "deals", "before", "tuned", "change (95% interval)", "settled"],
        (
            [
                row["rules"],
                f"{row['deals']:,}",
                percent(row["start_rate"]),
                percent(row["tuned_rate"]),
                change(row["difference"], row["low"], row["high"]),
                "yes" if row["settled"] else "no",
            ]
            for row in results.iter_rows(named=True)
        ),
    )
