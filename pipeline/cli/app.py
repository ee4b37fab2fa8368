"""The `thieves` command. Commands import what they need when called, to keep `--help` quick."""

import atexit
import gc
import math
import os
import re
import signal
import sys
import time
import warnings
from typing import Annotated

import typer

from pipeline.cli import (
    analyse,
    compare,
    dashboard,
    deal,
    design,
    export,
    importing,
    listings,
    postmortem,
    replay,
    run,
    solve,
    sql,
    tune,
    upkeep,
)
from pipeline.cli.options import Command
from pipeline.errors import RunError, StoreError
from pipeline.wording import naming_flags, say
from sim import InputError

app = typer.Typer(
    help="Simulate, log and analyse games of Forty Thieves, Spider, Crescent and their "
    "relatives.\n\nFor a first look, use: thieves run --dashboard",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich help takes three times as long to load
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    run.run,
    run.refine,
    dashboard.dashboard,
    design.describe,
    design.design,
    replay.replay,
    deal.deal,
    deal.hint,
    solve.solve,
    postmortem.postmortem,
    replay.review,
    export.export,
    compare.compare,
    tune.tune,
    tune.train,
    sql.sql,
    upkeep.status,
    upkeep.report,
    upkeep.verify,
    upkeep.prune,
    upkeep.sync,
    listings.rules,
    listings.strategies,
):
    app.command(cls=Command)(command)
app.command("import", cls=Command)(importing.import_games)
app.add_typer(
    typer.Typer(),
    name="analyse",
    cls=analyse.Analyses,
    help="Answer a question from the stored games.",
    no_args_is_help=True,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"thieves-lab {version('thieves-lab')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


_interrupted_at = [-math.inf]


def _interrupt(*_: object) -> None:
    """Like Ctrl-C. If a launcher passes on the same signal, that must not stop the tidying."""
    if time.monotonic() > _interrupted_at[0] + 1:
        _interrupted_at[0] = time.monotonic()
        raise KeyboardInterrupt


def main() -> None:
    """Exit 0 when done, 1 on failure, and 2 on wrong use or bad input."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # else idle threads spin in every process
    gc.set_threshold(100_000)  # else importing the libraries sets off hundreds of collections
    atexit.register(gc.freeze)  # nor is there any use in collecting them at the end
    _interrupted_at[0] = -math.inf
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # and not ignored
        signal.signal(signal.SIGINT, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(), naming_flags():
            warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
            app([_unmistakable(argument) for argument in sys.argv[1:]], prog_name="thieves")
    except (InputError, StoreError, RunError) as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        say(f"Error: {error}")
        sys.exit(1)


def _unmistakable(argument: str) -> str:
    """Keep a negative number or an SQL comment from being taken for an option."""
    return f" {argument}" if re.fullmatch(r"-\d+|--(\s|\w*\n).*", argument, re.DOTALL) else argument
