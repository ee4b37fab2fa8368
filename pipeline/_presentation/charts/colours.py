"""The colours of strategies, causes and verdicts, which are the same in every chart."""

import re
import zlib

from pipeline._store import is_import
from sim._codes import CAUSES
from sim._strategies import LEVELS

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
    if is_import(label):
        return PEOPLE_COLOUR
    name = re.split("[+@]", label)[0]
    spare = _SPARE_COLOURS[zlib.crc32(name.encode()) % len(_SPARE_COLOURS)]
    return _STRATEGY_COLOURS.get(name, spare)


# Paul Tol's muted palette, which does too. A cause takes the colour at its code.
_MUTED = [
    *("#BBBBBB", "#882255", "#5E4FB8", "#AA4499", "#CC6677"),
    *("#88CCEE", "#44AA99", "#DDCC77", "#999933", "#117733"),
]
CAUSE_COLOURS = {name: _MUTED[cause.code % len(_MUTED)] for name, cause in CAUSES.items()}

NEUTRAL = "#8A8F98"
VERDICT_COLOURS = {"supported": "#009E73", "contradicted": "#D55E00", "not settled": NEUTRAL}
WAY_OUT_COLOURS = {"no_way_out": "#0072B2", "win_still_there": "#E69F00", "unknown": NEUTRAL}
#: Two levels are played by `planner`, so the weaker takes a lighter shade of its colour.
LEVEL_COLOURS = {name: strategy_colour(level.strategy) for name, level in LEVELS.items()}
LEVEL_COLOURS["average"] = "#7FB8D8"
PEOPLE_COLOUR = _SPARE_COLOURS[0]
