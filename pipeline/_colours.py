"""One colour for each strategy, in the dashboard and in reports."""

import re
import zlib

# Okabe and Ito's palette, which stays distinct under colour blindness.
_STRATEGY_COLOURS = {
    "random": "#999999",
    "tap": "#E69F00",
    "greedy": "#56B4E9",
    "tips": "#009E73",
    "planner": "#0072B2",
    "expert": "#D55E00",
    "solver": "#CC79A7",
}
_SPARE_COLOURS = ("#8C6D31", "#7B68AE")  # for users' own


def strategy_colour(label: str) -> str:
    """A strategy's variants share its colour, so charts name them on an axis too."""
    name = re.split("[+@]", label)[0]
    spare = _SPARE_COLOURS[zlib.crc32(name.encode()) % len(_SPARE_COLOURS)]
    return _STRATEGY_COLOURS.get(name, spare)
