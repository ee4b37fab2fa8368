"""`thieves replay`."""

import sys
from typing import Annotated

import typer

from pipeline._cli.options import Data, Format, OutputFormat, RuleSet
from pipeline._cli.output import print_object, print_rows
from sim import Rules
from sim._parsing import read_number, read_seed


def replay(
    seed: Annotated[str, typer.Argument(metavar="SEED", help="The deal, from 0 to 2^63-1.")],
    rules: RuleSet = "forty-thieves",
    strategy: Annotated[str, typer.Option(metavar="S", help="Who played the game.")] = "tips",
    ply: Annotated[
        str | None,
        typer.Option(metavar="N", help="Show the board after N moves; 0 is the deal."),
    ] = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Step through a logged game with the arrow keys, or print its board at one ply."""
    number, rule_set = read_seed(seed), Rules.parse(rules)

    from pipeline._cli.board import print_board
    from pipeline._cli.viewer import caption, closing_words, step_through
    from pipeline._store import Folder, Snapshot, player_label, stored_game

    snapshot = Snapshot.take(Folder(data))
    strategy = player_label(snapshot, rule_set, strategy, number)
    game = stored_game(snapshot, rule_set, strategy, number)
    chosen = None if ply is None else read_number(ply, "--ply", 0, len(game.moves), " in this game")
    title = f"{rule_set}, {strategy}, seed {number}"
    if form == Format.json:
        content = {
            "rules": rule_set.to_dict(),
            "label": rule_set.label,
            "strategy": strategy,
            "seed": number,
            "position": game.start.to_dict(),
            "moves": game.moves,
            "won": game.won,
            "ending": game.ending,
        }
        if chosen is not None:
            content |= {"ply": chosen, "position_at_ply": game.positions()[chosen].to_dict()}
        print_object(content)
    elif form == Format.csv:
        print_rows(["ply", "move"], enumerate(game.moves[:chosen], 1), form)
    elif sys.stdin.isatty() and sys.stdout.isatty():
        step_through(game, title, chosen or 0)
    else:
        shown = len(game.moves) if chosen is None else chosen
        last = game.moves[shown - 1] if shown else None
        heading = f"{title}\n{caption(game, shown)}\n{closing_words(game, shown)}".strip()
        print_board(game.positions()[shown], heading, last)
