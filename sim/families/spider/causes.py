"""The causes of a loss, which say what became of the spaces.

The *key card* of a lost game is the one that would lengthen the longest run of one suit: its
parent, or for a run that starts with a king, its child.
"""

from sim.causes import Cause


def _cause(code: int, title: str, meaning: str, what_happened: str = "") -> Cause:
    left = "The columns have {face_down} face down and {breaks}. The longest run needs the {card}."
    return Cause(code, title, meaning, f"{what_happened or meaning} {left}")


#: By name, in order of priority: where several fit, the first is the cause.
CAUSES = {
    "rows-undealt": _cause(9, "Rows still to deal", "Not every row was dealt."),
    "never-a-space": _cause(10, "Never a space", "No column was ever emptied."),
    "space-buried-early": _cause(
        11,
        "Last space buried early",
        "The last empty column was filled with two rows or more still to deal.",
        "The last space was filled with {stock} still to deal.",
    ),
    "space-buried-last": _cause(
        12, "Last space buried by the last row", "No column was emptied after the last row."
    ),
    "cards-face-down": _cause(
        13,
        "Cards left face down",
        "A column was emptied after the last row, but some cards stayed face down.",
    ),
    "broken-runs": _cause(
        14, "Broken runs", "Every card was turned up, but the runs stayed broken."
    ),
}
