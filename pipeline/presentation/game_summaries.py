"""One game in words: how it ended, where it was lost, and its review."""

from typing import TYPE_CHECKING

from pipeline.presentation.cells import Row
from pipeline.presentation.names import move_text
from pipeline.presentation.registry import HINDSIGHT
from pipeline.wording import counted
from sim.cards import SUIT_LETTERS
from sim.families import CAUSES
from sim.moves import card_symbol

if TYPE_CHECKING:
    from sim import Mistake, Review

WHAT_A_CHANCE_IS = (
    "The chance of winning is that of planner, a strong player, seeing only what this player saw. "
    "A point is a percentage point of that chance."
)
_BETTER_MOVES_SHOWN = 8
_SUITS = dict(zip(SUIT_LETTERS, ("Clubs", "Diamonds", "Hearts", "Spades"), strict=True))
ENDINGS = {
    "won": "The game is won",
    "blocked": "No move is left",
    "stalled": "The player found no useful move",
    "abandoned": "The game was abandoned",
    "limit": "The game reached the limit of moves",
}
WAY_OUT_SENTENCES = {
    "no_way_out": "The solver proves that there is no way out from here.",
    "win_still_there": "The solver, which sees every card, finds a win still there.",
    "unknown": "A short search could not tell whether there is a way out from here.",
}


def why_it_was_lost(end: Row) -> str:
    """From what `end_of` says of a lost game."""
    card = end["key_card"]
    progress = "got least far" if card[1] in end["suits_started"] else "never started"
    cause = CAUSES[end["cause"]].sentence.format(
        card=card_symbol(card),
        suit=f"{_SUITS[card[1]]} {progress}",
        cards=counted(end["key_depth"], "card"),
        face_down=counted(end["face_down"], "card"),
        breaks=counted(end["breaks"] or 0, "break"),
        stock=counted(end["last_space_stock"] or 0, "card"),
    )
    return f"{ENDINGS[end['ending']]}. {cause}"


def where_it_was_lost(found: Row) -> str:
    won, lost = found["last_winnable_ply"], found["first_lost_ply"]
    if found["fatal_move"]:
        return (
            f"Move {lost}, {move_text(found['fatal_move'])}, was fatal; "
            f"{move_text(found['saving_move'])} would have won. {HINDSIGHT}"
        )
    if found["fatal_kind"]:
        return "The final position can still be won: the player stopped too soon."
    if lost == 0:
        return "This deal was lost from the start: no play could have won it."
    still = f"after move {won}" if won else "at the start"
    known = [f"it could still be won {still}"] * (won is not None)
    known += [f"it was lost by move {lost}"] * (lost is not None)
    search = "solver" if found["conflicts"] else "quick search"
    if not known:
        return f"The {search} could not decide any position of this game."
    return (
        f"With every card known, {' and '.join(known)}. The {search} could not find the exact move."
    )


def mistake_in_words(mistake: "Mistake") -> str:
    what = f"Move {mistake.ply + 1}, {mistake.move}," if mistake.move else "Stopping"
    points, low, high = (round(100 * x) for x in (mistake.cost, mistake.low, mistake.high))
    sure = "left a sure win for a position in which planner finds none"
    cost = sure if low == 100 else f"cost {points} points ({low} to {high})"
    shown = " ".join(mistake.better[:_BETTER_MOVES_SHOWN])
    rest = len(mistake.better) - _BETTER_MOVES_SHOWN
    more = f", and {counted(rest, 'more move')}" * (rest > 0)
    return f"{what} {cost}. Better was {shown}{more}."


def luck_in_words(review: "Review") -> list[str]:
    lucks = {"best": review.luckiest, "worst": review.unluckiest}
    return [
        f"The {kind} luck was {' '.join(luck.cards)} at move {luck.ply + 1}, which "
        f"{'added' if luck.change > 0 else 'took'} {100 * abs(luck.change):.0f} points."
        for kind, luck in lucks.items()
        if luck
    ]
