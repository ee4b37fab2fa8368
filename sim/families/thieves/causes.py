"""The causes of a loss.

The *key card* of a lost game is the card needed next by the suit that has got least far. The cause
says where the copies of that card lay.
"""

from sim.causes import LEFT_UNPLAYED, UNDER_ITS_TWIN, key_card_cause

#: By name, in order of priority: where several fit, the first is the cause.
CAUSES = {
    "left-unplayed": LEFT_UNPLAYED,
    "under-twin": UNDER_ITS_TWIN,
    "under-king": key_card_cause(
        2,
        "Under a king",
        "A copy of the key card was under a king, which can go only to an empty column.",
        "is pinned under a king",
    ),
    "next-to-turn": key_card_cause(
        3,
        "Next to turn up",
        "A copy of the key card was the uppermost face-down card of a column.",
        "would have been the next card of its column to turn up",
    ),
    "face-down": key_card_cause(
        4,
        "Deep face down",
        "A copy of the key card was under other face-down cards.",
        "lies deep among the face-down cards",
    ),
    "in-columns": key_card_cause(
        5,
        "Buried in the columns",
        "Every copy of the key card was under other cards in the columns.",
        "is buried in the columns, under at least {cards}",
    ),
    "column-and-waste": key_card_cause(
        6,
        "In a column and the waste",
        "One copy of the key card was buried in a column, and another in the waste.",
        "is buried both in a column and in the waste",
    ),
    "high-in-waste": key_card_cause(
        7,
        "High in the waste",
        "Every copy of the key card was in the waste, and one was in its top third.",
        "lies high in the waste, under {cards}",
    ),
    "deep-in-waste": key_card_cause(
        8,
        "Deep in the waste",
        "Every copy of the key card was in the waste, below its top third.",
        "lies deep in the waste, under {cards}",
    ),
}
