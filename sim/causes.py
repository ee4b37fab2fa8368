"""What a cause of loss is, and the causes that several families have."""

from typing import NamedTuple


class Cause(NamedTuple):
    code: int  # stored in the files, so it never changes; a new cause takes the next free number
    title: str
    #: What happened. It may have `{card}` for the key card, `{suit}` for its suit, `{cards}` for
    #: the cards on it, `{face_down}`, `{breaks}`, and the `{stock}` at the last space.
    sentence: str


def key_card_cause(code: int, title: str, place: str) -> Cause:
    return Cause(code, title, f"The {{suit}} stopped at the {{card}}, which {place}.")


LEFT_UNPLAYED = key_card_cause(0, "Left unplayed", "was left unplayed")
UNDER_ITS_TWIN = key_card_cause(1, "Under its twin", "lies under its own twin")
