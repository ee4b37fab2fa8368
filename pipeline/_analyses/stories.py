"""One game in words: how it ended, and where it was lost."""

from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyConnection

from pipeline._analyses import ask
from pipeline._analyses.wording import HINDSIGHT
from sim._codes import SUIT_LETTERS
from sim._notation import card_symbol

Row = Mapping[str, Any]
_SUITS = dict(zip(SUIT_LETTERS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
_ENDINGS = {
    "blocked": "No move is left",
    "stalled": "The player has no move that it wants",
    "limit": "The game reached the limit of moves",
}
_CAUSES = {
    "left-unplayed": "was left unplayed",
    "under-twin": "lies under its own twin",
    "under-king": "is pinned under a king",
    "next-to-turn": "would have been the next card of its column to turn up",
    "face-down": "lies deep among the face-down cards",
    "in-columns": "is buried in the columns, under {cards} at the least",
    "column-and-waste": "is buried both in a column and in the waste",
    "high-in-waste": "lies high in the waste, under {cards}",
    "deep-in-waste": "lies deep in the waste, under {cards}",
}


def game_row(connection: DuckDBPyConnection, rules: str, strategy: str, seed: int) -> Row | None:
    rows = ask(connection, "one_game", rules=rules, strategy=strategy, seed=seed)
    return next(rows.iter_rows(named=True), None)


def postmortem_row(
    connection: DuckDBPyConnection, rules: str, strategy: str, seed: int
) -> Row | None:
    rows = ask(connection, "one_postmortem", rules=rules, strategy=strategy, seed=seed)
    return next(rows.iter_rows(named=True), None)


def how_it_ended(game: Row) -> str:
    if game["won"]:
        return "Won: every card is home."
    card, depth = game["key_card"], game["key_depth"]
    cause = _CAUSES[game["cause"]].format(cards=f"{depth} card{'s' * (depth != 1)}")
    return (
        f"{_ENDINGS[game['ending']]}, with {game['home']} home: the {_SUITS[card[1]]} stopped at "
        f"the {card_symbol(card)}, which {cause}."
    )


def where_it_was_lost(found: Row) -> str:
    won, lost = found["last_winnable_ply"], found["first_lost_ply"]
    if found["fatal_move"]:
        return (
            f"Move {lost}, {found['fatal_move']}, was fatal; "
            f"{found['saving_move']} would have won. {HINDSIGHT}"
        )
    if found["fatal_kind"]:
        return "The final position can still be won: the player stopped too soon."
    if lost == 0:
        return "This deal was lost from the start: no play could have won it."
    known = [f"it could still be won at ply {won}"] * (won is not None)
    known += [f"it was lost by ply {lost}"] * (lost is not None)
    search = "deep search" if found["deep"] else "quick search"
    if not known:
        return f"The {search} could decide no position of this game."
    return f"With every card known, {' and '.join(known)}. The {search} could not say more."
