"""The options and the behaviour that several commands share."""

from enum import StrEnum
from typing import Annotated, Any

import typer
from typer import TyperException
from typer.core import TyperCommand

from pipeline.errors import RunError
from pipeline.wording import naming_players_as
from pipeline.workers.jobs import MAX_WORKERS
from sim import InputError
from sim.parsing.text_files import reading_as
from sim.parsing.values import one_or_many
from sim.solving.limits import DEFAULT_CONFLICTS


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


Data = Annotated[
    str | None,
    typer.Option(
        "--data",
        metavar="DIR",
        help="The folder that holds the stored games. Default: $THIEVES_DATA, or else data.",
    ),
]
OutputFormat = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
WorkerCount = Annotated[
    int | None,
    typer.Option(
        "--workers",
        metavar="N",
        min=1,
        max=MAX_WORKERS,
        help="How many worker processes to use. Default: one for each core.",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Use the workers of this Dask cluster, such as tcp://HOST:8786.",
    ),
]
RuleSet = Annotated[
    str,
    typer.Option(
        "--rules", metavar="RULES", help="The rule set, such as robie or robie+redeals=1."
    ),
]
Budget = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help="Use only the quick search, on at most this many positions, such as 100k. More "
        "verdicts are then unknown.",
    ),
]
Deep = Annotated[
    bool | None,
    typer.Option(
        "--deep/--no-deep",
        help="Whether to go on to the deep methods if the quick search cannot decide. Default: "
        "yes, unless you give only --budget.",
        show_default=False,
    ),
]
Conflicts = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help="How much work the SAT solver may do on a position, counted in conflicts. "
        f"Default: {DEFAULT_CONFLICTS:,}.",
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")]


def _read_files_as(context: typer.Context, encoding: str | None) -> None:
    context.with_resource(reading_as(encoding))


Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=_read_files_as,
        is_eager=True,
        help="The encoding of any file that is read, such as windows-1252. Default: UTF-8.",
    ),
]
_FILTERS = ("rules", "base", "strategy", "imported", "cause", "rank", "won", "rows", "columns")


class Command(TyperCommand):
    """What every command does alike: check its arguments, and report an interruption."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = list(args)
        try:
            self._refuse_repeated_filters(ctx, args)
            return super().parse_args(ctx, args)
        except (InputError, TyperException) as error:
            if self.name == "run" and "--dry-run" not in words:
                self._note_refusal(ctx, words, getattr(error, "format_message", error.__str__)())
            if "unexpected extra argument" in str(error) and "--rules" in self._flags():
                advice = "A rule set is one word, as in --rules klondike+draw=3."
                raise InputError(f"{str(error).rstrip('.')}. {advice}") from None
            raise

    def _flags(self) -> list[str]:
        return [flag for parameter in self.params for flag in parameter.opts]

    def _note_refusal(self, ctx: Any, words: list[str], message: str) -> None:
        """A scheduled run with a mistyped flag has failed too, and `status` must say so."""
        from pipeline.store.run_records import note_refusal

        ctx.resilient_parsing = ctx.ignore_unknown_options = True
        options, _, _ = self.make_parser(ctx).parse_args(args=words)
        note_refusal(options.get("data"), message)

    def _refuse_repeated_filters(self, ctx: Any, args: list[str]) -> None:
        """Only the last value of a filter that is given twice would count."""
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option in given:
            if option.name in _FILTERS and not option.multiple and given.count(option) > 1:
                flag = "/".join([*option.opts, *option.secondary_opts])
                raise InputError(
                    f"{flag} is given more than once, but {ctx.command_path} takes only one. "
                    "Run the command once for each."
                )

    def invoke(self, ctx: Any) -> Any:
        try:
            with naming_players_as(one_or_many(ctx.params.get("strategy"))):
                return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:  # a task notes on it what has been kept
            if notes := getattr(interrupt, "__notes__", None):
                raise RunError(" ".join(notes)) from None
            raise
