"""`thieves replay` and `thieves review`."""

import sys
from dataclasses import asdict, replace
from itertools import count
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

import pipeline
import sim
from pipeline.cli.options import Data, Format, OutputFormat, RuleSet, Scheduler, WorkerCount
from pipeline.cli.output import print_object, print_paragraphs, print_rows
from pipeline.cli.postmortem import print_findings, replay_options
from pipeline.store.labels import IMPORTED, import_label, is_import
from pipeline.store.places import Folder
from pipeline.wording import player_name, printable, say
from sim import Rules
from sim.parsing.values import read_number, read_seed

if TYPE_CHECKING:
    from sim import Game


class _Found(NamedTuple):
    game: "Game"
    title: str
    identity: dict[str, Any]  # the keys of the JSON that say which game it is
    postmortem: dict[str, Any] | None


_Seed = Annotated[
    str,
    typer.Argument(
        metavar="SEED", help="The seed of the deal. With --imported, the id of the game."
    ),
]
_Player = Annotated[
    str, typer.Option(metavar="STRATEGY", help="The strategy that played the game.")
]
_Imported = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Take a game that was imported under this name. --rules and --strategy are then "
        "ignored.",
    ),
]


def replay(
    seed: _Seed,
    rules: RuleSet = "forty-thieves",
    strategy: _Player = "tips",
    imported: _Imported = None,
    ply: Annotated[
        str | None,
        typer.Option(metavar="N", help="Show the board after N moves. 0 is the deal."),
    ] = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Step through a stored game with the arrow keys.

    If the output is not a terminal, print the board at --ply, or at the end of the game. If the
    game has a stored post-mortem, say where it was lost.
    """
    in_words = form == Format.table
    player = strategy if imported is None else import_label(imported)
    game, title, identity, postmortem = _find(seed, Rules.parse(rules), player, data, in_words)

    from pipeline.cli.deal import print_board
    from pipeline.cli.viewer import caption, closing_words, step_through
    from pipeline.presentation.game_summaries import where_it_was_lost

    chosen = None if ply is None else read_number(ply, "--ply", 0, len(game.moves), " in this game")
    if postmortem and in_words:
        print_paragraphs(where_it_was_lost(postmortem))
    if form == Format.json:
        content = {
            "rules": game.start.rules.to_dict(),
            "label": game.start.rules.label,
            **identity,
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


def review(
    seed: Annotated[
        str | None,
        typer.Argument(
            metavar="[SEED]", help="The seed of one deal. With --imported, the id of one game."
        ),
    ] = None,
    rules: RuleSet = "forty-thieves",
    strategy: _Player = "tips",
    imported: _Imported = None,
    games: Annotated[
        str,
        typer.Option(metavar="N", help="With no SEED, how many stored lost games to review."),
    ] = "20",
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Tell mistakes from luck, judging by only the cards that the player saw.

    With a SEED, this reviews one game. Without, it reviews the first lost games, stores the
    reviews, and adds them up.
    """
    player = strategy if imported is None else import_label(imported)
    if seed is not None:
        _review_one(seed, Rules.parse(rules), player, data, form)
        return
    result = pipeline.review(
        rules, player, games=games, data=data, workers=workers, scheduler=scheduler
    )
    print_findings(result, ["review_outcomes", "costly_mistakes"], form)
    for examples in result.costly_mistakes.select("^(seeds|ids)$").to_series()[:1]:
        options = replay_options(result.rules, result.strategy)
        say(f"\nTo see one of these: {Folder(data).command('review', str(examples[0]), *options)}")


def _review_one(seed: str, rules: Rules, player: str, data: str | None, form: Format) -> None:
    from pipeline.presentation import game_summaries as words
    from pipeline.store.games import NotStoredError
    from pipeline.tasks.progress import show_search

    try:
        game, title, _, _ = _find(seed, rules, player, data, with_postmortem=False)
    except NotStoredError:
        game = sim.play(sim.Position.deal(rules, read_seed(seed)), player)
        title = printable(f"{rules}, {player}, seed {read_seed(seed)}, played just now")
    with show_search() as progress:
        found = sim.review(game, progress=progress)
    if form == Format.json:
        print_object({"moves": game.moves, **asdict(found), "summary": found.summary})
    elif form == Format.csv:
        rows = zip(count(), [None, *game.moves], found.chances, strict=False)
        print_rows(["ply", "move", "chance"], rows, form)
    else:
        best = max(found.chances)
        chances = f"The chance of winning was {found.chances[0]:.0%} at the deal."
        if ply := found.chances.index(best):
            chances += f" Its highest was {best:.0%}, after {ply} of the {len(game.moves)} moves."
        mistakes = map(words.mistake_in_words, found.mistakes)
        print_paragraphs(f"{title}\n{words.WHAT_A_CHANCE_IS}")
        print_paragraphs("\n".join([chances, *mistakes, *words.luck_in_words(found)]), "- ")
        print_paragraphs(found.summary)


def _find(key: str, rules: Rules, strategy: str, data: str | None, with_postmortem: bool) -> _Found:
    from pipeline.store.games import find_game, game_of_row
    from pipeline.store.manifest import Snapshot

    game = key if is_import(strategy) else read_seed(key)
    snapshot = Snapshot.take(Folder(data))
    row = find_game(snapshot, rules, strategy, game)
    played, label, postmortem = game_of_row(row), row["strategy"], None
    examined = [shard for shard in snapshot.of_kind("postmortems") if shard.keys == row["keys"]]
    if with_postmortem and examined and not played.won:
        from pipeline.analyses.games import postmortem_row  # only now, since DuckDB is slow to load
        from pipeline.store.views import viewing

        with viewing(replace(snapshot, entries=examined)) as connection:
            postmortem = postmortem_row(connection, row["rules"], label, row.get("id", game))
    if isinstance(game, int):
        title, identity = f"{player_name(label)}, seed {game}", {"strategy": label, "seed": game}
    else:
        name = label.removeprefix(IMPORTED)
        title = f"imported as {name}, id {game}"
        identity = {"name": name} | {key: row[key] for key in ("id", "player", "seed")}
    return _Found(played, printable(f"{row['rules']}, {title}"), identity, postmortem)
