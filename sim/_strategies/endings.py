"""What the log would say about the end of a game that it does not hold."""

from typing import Any

import numpy as np

from sim._codes import CARD_NAMES, CAUSES_BY_CODE
from sim._game import Game
from sim._strategies.recorded import RecordedGame, logged


def end_of(game: Game) -> dict[str, Any]:
    """Its `won`, `ending`, `home`, `cause`, `key_card`, `key_depth` and `wanted` cards."""
    line = np.array([move._code for move in game.moves], np.uint16)
    [facts] = logged([RecordedGame(game.start, line)]).facts
    wanted = {CARD_NAMES[card] for card in facts["wanted_card"][: facts["wanted"]].tolist()}
    return {
        "won": game.won,
        "ending": game.ending,
        "home": int(facts["home"]),
        "cause": None if game.won else CAUSES_BY_CODE[facts["cause"]],
        "key_card": CARD_NAMES.get(int(facts["key_card"])),
        "key_depth": None if game.won else int(facts["key_depth"]),
        "wanted": sorted(wanted),
    }
