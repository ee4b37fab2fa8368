"""What a cause of loss is, and the causes that several families have."""

from typing import NamedTuple


class Cause(NamedTuple):
    code: int  # stored in the files, so it never changes; a new cause takes the next free number
    title: str
    meaning: str  # a sentence that defines it
    #: What happened in one game. It may have `{card}` for the key card, `{suit}` for how far its
    #: suit got, `{cards}` for the cards on it, `{face_down}`, `{breaks}`, and the `{stock}` at the
    #: last space.
    sentence: str


def key_card_cause(code: int, title: str, meaning: str, place: str) -> Cause:
    return Cause(code, title, meaning, f"{{suit}}: the {{card}} {place}.")


LEFT_UNPLAYED = key_card_cause(
    0,
    "Left unplayed",
    "The key card could still have gone home, or was still in the stock.",
    "was left unplayed",
)
UNDER_ITS_TWIN = key_card_cause(
    1,
    "Under its twin",
    "The key card was in a column, under another copy of itself.",
    "lies under its own twin",
)
