"""The causes of a loss.

The *key card* of a lost game is the less buried of the cards that the foundations need next in the
suit that has got least far. The cause says where its copies lay.
"""

from sim.causes import LEFT_UNPLAYED, UNDER_ITS_TWIN, key_card_cause

#: By name, in order of priority: where several fit, the first is the cause.
CAUSES = {
    "left-unplayed": LEFT_UNPLAYED,
    "under-twin": UNDER_ITS_TWIN,
    "at-the-bottom": key_card_cause(
        15,
        "At the bottom of a column",
        "A copy of the key card was at the bottom of a column, where a redeal would free it.",
        "lies at the bottom of a column, where another redeal would free it",
    ),
    "under-own-suit": key_card_cause(
        16,
        "Under its own suit",
        "A copy of the key card was under a card of its own suit.",
        "lies under a card of its own suit",
    ),
    "under-other-suits": key_card_cause(
        17,
        "Under other suits",
        "Every copy of the key card was under cards of other suits.",
        "lies under {cards} of other suits, with nowhere to put them",
    ),
}
