"""The kinds of move, as the `moves` view and post-mortems name them."""

from sim._codes.numbers import HOME, STOCK, WASTE

#: For each kind of move, the words for what the player is doing.
MOVE_KINDS = {
    "draw": "Drawing",
    "redeal": "Redealing",
    "home": "Sending a card home",
    "take-back": "Taking a card back",
    "build": "Building",
    "space": "Filling a space",
}


def move_kind(source: int, target: int, target_was_empty: bool) -> str:
    if target in (WASTE, STOCK, HOME):
        return {WASTE: "draw", STOCK: "redeal", HOME: "home"}[target]
    if source == HOME:
        return "take-back"
    return "space" if target_was_empty else "build"
