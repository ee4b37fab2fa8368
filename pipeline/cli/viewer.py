"""Stepping through a game with the keyboard."""

from contextlib import suppress

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from rich.console import Console
from rich.text import Text

from pipeline.presentation.game_summaries import ENDINGS, WAY_OUT_SENTENCES
from sim import Game
from sim.cards import MAX_PLIES
from sim.formats.terminal import draw_board
from sim.solving.verdicts import way_out

_STEPS = {
    1: ("right", "l", "space"),
    -1: ("left", "h", "backspace"),
    10: ("down", "j", "pagedown"),
    -10: ("up", "k", "pageup"),
    MAX_PLIES: ("end", "G"),
    -MAX_PLIES: ("home", "g"),
}
_HELP = "q: quit   Left, Right: one move   Up, Down: ten   Home, End: first, last"
_FRAME_LINES = 4  # the title, the caption, the closing words and the help


def caption(game: Game, ply: int) -> str:
    text = f"Move {ply} of {len(game.moves)}: {game.moves[ply - 1]}." if ply else "The deal."
    if ply < len(game.moves):
        return f"{text} Next: {game.moves[ply]}."
    return f"{text} {ENDINGS[game.ending]}."


def closing_words(game: Game, ply: int) -> str:
    """At the end of a lost game, whether it was a real dead end."""
    if game.won or ply < len(game.moves):
        return ""
    return WAY_OUT_SENTENCES[way_out(game._last_position())]


def step_through(game: Game, title: str, ply: int) -> None:
    positions, keys = game.positions(), KeyBindings()
    closing = closing_words(game, len(game.moves))  # now, since the solver may have to compile

    def bind(step: int, key: str) -> None:
        def move(event: KeyPressEvent) -> None:
            nonlocal ply
            ply = min(max(ply + step, 0), len(game.moves))

        keys.add(key)(move)

    for step, names in _STEPS.items():
        for name in names:
            bind(step, name)
    keys.add("c-l")(lambda event: event.app.renderer.clear())
    for name in ("q", "Q", "escape", "c-c", "c-d"):
        keys.add(name)(lambda event: None if event.app.is_done else event.app.exit())

    def frame() -> ANSI:
        console = Console(highlight=False)
        last = game.moves[ply - 1] if ply else None
        board = draw_board(
            positions[ply]._piles, console.width, last, console.height - _FRAME_LINES
        )
        with console.capture() as captured:
            for part in (
                Text(title, "bold"),
                Text(caption(game, ply)),
                Text(closing * (ply == len(game.moves))),
                board,
            ):
                console.print(part, no_wrap=True, overflow="ellipsis")
        return ANSI(captured.get())

    windows = [
        Window(FormattedTextControl(frame, show_cursor=False), dont_extend_height=True),
        Window(FormattedTextControl(_HELP), height=1, style="italic"),
    ]
    with suppress(EOFError):
        Application(Layout(HSplit(windows)), key_bindings=keys).run()
