"""What every command does alike: check its arguments, and report an interruption."""

from typing import Any

from typer import Typer, TyperException
from typer.core import TyperCommand

from pipeline._errors import RunError
from sim import InputError

_FILTERS = ("rules", "strategy", "cause", "rank", "won", "rows", "columns")


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = list(args)
        try:
            self._refuse_repeated_filters(ctx, args)
            return super().parse_args(ctx, args)
        except (InputError, TyperException) as error:
            if self.name == "run" and "--dry-run" not in words:
                self._note_refusal(ctx, words, getattr(error, "format_message", error.__str__)())
            raise

    def _note_refusal(self, ctx: Any, words: list[str], message: str) -> None:
        """A scheduled run with a mistyped flag has failed too, and `status` must say so."""
        from pipeline._store import note_refusal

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
            return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:  # a task notes on it what has been kept
            if notes := getattr(interrupt, "__notes__", None):
                raise RunError(" ".join(notes)) from None
            raise


def use_shared_behaviour(app: Typer) -> None:
    """In every command of an app and of the apps under it."""
    for command in app.registered_commands:
        command.cls = _Command
    for group in app.registered_groups:
        if group.typer_instance:
            use_shared_behaviour(group.typer_instance)
