"""One game in words: how it ended, and where it was lost."""

from pipeline._presentation.cells import Row
from pipeline._presentation.registry import HINDSIGHT
from sim._codes import CAUSES, SUIT_LETTERS, card_symbol

_SUITS = dict(zip(SUIT_LETTERS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
_ENDINGS = {
    "blocked": "No move is left",
    "stalled": "The player has no move that it wants",
    "limit": "The game reached the limit of moves",
}


def how_it_ended(game: Row) -> str:
    if game["won"]:
        return "Won: every card is home."
    card, depth = game["key_card"], game["key_depth"]
    cause = CAUSES[game["cause"]].phrase.format(cards=f"{depth} card{'s' * (depth != 1)}")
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
