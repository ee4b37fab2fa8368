"""The causes of a loss.

The *key card* of a lost game is the card needed next by the suit that has got least far. The cause
says where the copies of that card lay.
"""

from sim.family import Cause

#: By name, in order of priority: where several fit, the first is the cause.
CAUSES = {
    "left-unplayed": Cause(0, "Left unplayed", "was left unplayed"),
    "under-twin": Cause(1, "Under its twin", "lies under its own twin"),
    "under-king": Cause(2, "Under a king", "is pinned under a king"),
    "next-to-turn": Cause(
        3, "Next to turn up", "would have been the next card of its column to turn up"
    ),
    "face-down": Cause(4, "Deep face down", "lies deep among the face-down cards"),
    "in-columns": Cause(
        5, "Buried in the columns", "is buried in the columns, under at least {cards}"
    ),
    "column-and-waste": Cause(
        6, "In a column and the waste", "is buried both in a column and in the waste"
    ),
    "high-in-waste": Cause(7, "High in the waste", "lies high in the waste, under {cards}"),
    "deep-in-waste": Cause(8, "Deep in the waste", "lies deep in the waste, under {cards}"),
}
