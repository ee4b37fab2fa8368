"""Printing a position in the terminal."""

from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from sim import Move
from sim._formats import draw_board

if TYPE_CHECKING:
    from sim import Position


def print_board(
    position: "Position", title: str, last: Move | None = None, to_stderr: bool = False
) -> None:
    console = Console(highlight=False, stderr=to_stderr)
    console.print(
        Text(title, "bold"),
        "",
        draw_board(position.rules, position.to_dict(), console.width, last),
        sep="\n",
    )
