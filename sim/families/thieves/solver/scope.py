"""The rule options for which each proof rule has been proved.

A rule is off for any value that it does not list. So a new option, or a new value of an old one,
switches every rule off until someone has checked the rule's argument and added the value here.
"""

from collections.abc import Container, Mapping
from typing import Any

from sim.position import Position

Scope = Mapping[str, Container[Any]]

#: These only shape the deal, so they mean nothing once there is a position.
DEALING_OPTIONS = ("depth", "face_down", "aces_out", "cells_dealt")

#: These are written out, not taken from `sim.families.thieves.options`, so that a value added there
#: is not added here.
_CHECKED_OPTIONS: Scope = {
    "decks": (1, 2, 3),
    "ranks": range(3, 14),
    "columns": range(1, 17),
    "build": ("suit", "alternate", "other-suit", "any"),
    "groups": (False, True),
    "spaces": ("any", "king", "none", "refill"),
    "take_back": (False, True),
    "draw": (1, 2, 3),
    "redeals": (*range(1001), "unlimited"),
    "cells": (0,),
}
_WITH_CELLS: Scope = {**_CHECKED_OPTIONS, "cells": range(5)}
_NO_REFILL: Scope = {**_CHECKED_OPTIONS, "spaces": ("any", "king", "none")}
_IN_SUIT_ONE_PASS: Scope = {**_NO_REFILL, "build": ("suit",), "redeals": (0,)}

PROVED_FOR: Mapping[str, Scope] = {
    # The first entry says that the complete search's keys include all that matters about a
    # position. The next five are its shortcuts. Those that a refill would make unsound check for
    # one themselves, at each position.
    "complete_search": _WITH_CELLS,
    "symmetry": _WITH_CELLS,
    "settling": _WITH_CELLS,
    "late_turns": _WITH_CELLS,
    "whole_runs": {**_CHECKED_OPTIONS, "build": ("suit", "alternate", "any"), "groups": (True,)},
    "relaxation": _CHECKED_OPTIONS,
    "floating_game": _IN_SUIT_ONE_PASS,
    "cycling_game": {**_NO_REFILL, "decks": (1,)},
    "late_plays": {**_CHECKED_OPTIONS, "decks": (1,), "spaces": ("king", "none"), "draw": (1,)},
    "order_game": _IN_SUIT_ONE_PASS,
}


def is_proved_for(rule: str, position: Position) -> bool:
    scope = PROVED_FOR[rule]
    return all(value in scope.get(option, ()) for option, value in options_left(position).items())


def options_left(position: Position) -> dict[str, Any]:
    """The options as they apply to the rest of the game, such as the redeals that are left."""
    rules, layout = position.rules, position._layout
    options = {k: v for k, v in rules.to_dict().items() if k not in DEALING_OPTIONS}
    if not (layout.waste or layout.stock):
        options |= {"redeals": 0} | ({"spaces": "any"} if rules.spaces == "refill" else {})
    elif isinstance(rules.redeals, int):
        options["redeals"] = rules.redeals - layout.redeals_used
    return options
