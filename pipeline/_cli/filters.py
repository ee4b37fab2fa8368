"""Refusing a filter that is given twice, where only its last value would count."""

from typing import Any

from typer import Typer
from typer.core import TyperCommand

from sim import InputError

_FILTERS = ("rules", "strategy", "cause", "rank", "won", "rows", "columns")


class _StrictCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option in given:
            if option.name in _FILTERS and not option.multiple and given.count(option) > 1:
                flag = "/".join([*option.opts, *option.secondary_opts])
                raise InputError(
                    f"{flag} is given more than once, but {ctx.command_path} takes only one. "
                    "Run the command once for each."
                )
        return super().parse_args(ctx, args)


def refuse_repeated_filters(app: Typer) -> None:
    """In every command of an app and of the apps under it."""
    for command in app.registered_commands:
        command.cls = _StrictCommand
    for group in app.registered_groups:
        if group.typer_instance:
            refuse_repeated_filters(group.typer_instance)
