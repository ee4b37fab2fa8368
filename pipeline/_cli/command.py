"""What every command does alike: refuse a repeated filter, and report an interruption."""

from typing import Any

from typer import Typer
from typer.core import TyperCommand

from pipeline._errors import RunError
from sim import InputError

_FILTERS = ("rules", "strategy", "cause", "rank", "won", "rows", "columns")


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a filter that is given twice, where only its last value would count."""
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option in given:
            if option.name in _FILTERS and not option.multiple and given.count(option) > 1:
                flag = "/".join([*option.opts, *option.secondary_opts])
                raise InputError(
                    f"{flag} is given more than once, but {ctx.command_path} takes only one. "
                    "Run the command once for each."
                )
        return super().parse_args(ctx, args)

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
