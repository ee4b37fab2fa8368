"""Each analysis as a table to read: a question, plain headings, and figures with intervals."""

import re
from typing import NamedTuple

import polars as pl
from rich.filesize import decimal

from pipeline._analyses.cells import (
    Cell,
    base_winnable_cell,
    change_cell,
    claim_effect,
    interaction_cell,
    mean_cell,
    number_cell,
    part_cell,
    player,
    rate_cell,
    rates_cell,
    seeds_cell,
    settled_cell,
    text_cell,
    winnable_cell,
)
from pipeline._percent import duration
from sim._built_ins import BUILT_INS
from sim._codes import RANK_LETTERS

CAUSE_NAMES = {
    "left-unplayed": "Left unplayed",
    "under-twin": "Under its twin",
    "under-king": "Under a king",
    "next-to-turn": "Next to turn up",
    "face-down": "Deep face down",
    "in-columns": "Buried in the columns",
    "column-and-waste": "In a column and the waste",
    "high-in-waste": "High in the waste",
    "deep-in-waste": "Deep in the waste",
}
HINDSIGHT = '"Fatal" is judged with every card known, so it need not have been a mistake.'


class Wording(NamedTuple):
    question: str
    columns: dict[str, Cell]
    note: str = ""


_SIDE = {"rules": text_cell("rules"), "strategy": player}
_RATE = {"win rate": rate_cell("win_rate"), "95% interval": rates_cell()}
_SHARE = {"share": rate_cell("share"), "95% interval": rates_cell()}
_EXAMPLES = {"for example": seeds_cell()}
_GAMES = {"games": number_cell("games")}
_LOSSES = {"losses": number_cell("losses")}
_VARIANT = {
    "game": text_cell("base"),
    "strategy": player,
    "with": lambda row: f"{row['option']}={row['value']}",
}
_CAUSE: dict[str, Cell] = {"key card": lambda row: CAUSE_NAMES[row["cause"]].lower()}
_DEPTH = {"cards on it": number_cell("mean_depth", ".1f")}
_WINNABLE: dict[str, Cell] = {"winnable deals": winnable_cell}
_SOLVED = (
    "Winnable deals are those that can be won with every card known, with a 95% interval. They "
    "are blank until the strategy solver or solver+deep=true has played that rule set."
)
_KEY_CARD = "The key card is the one at which the most backward suit stopped."

#: By the name of the analysis's function.
WORDINGS = {
    "win_rates": Wording(
        "How often does each strategy win?",
        _SIDE
        | _GAMES
        | {"wins": number_cell("wins")}
        | _RATE
        | {"home": number_cell("mean_home", ".1f")},
    ),
    "winnability": Wording(
        "How many deals can be won with every card known?",
        {"rules": text_cell("rules")}
        | {name: number_cell(name) for name in ("deals", "winnable", "unwinnable", "unknown")}
        | {"winnable share": rates_cell("at_least", "at_most"), "95% interval": rates_cell()},
        "To decide more of the unknown deals, run the same deals with --strategy solver+deep=true.",
    ),
    "option_effects": Wording(
        "What is each rule option worth?",
        _VARIANT
        | {
            "deals": number_cell("deals"),
            "win rate": rate_cell("win_rate"),
            "was": rate_cell("base_rate"),
        }
        | {"change in points": change_cell, "settled": settled_cell}
        | _WINNABLE
        | {"winnable before": base_winnable_cell}
        | {
            "cards home": mean_cell("home_change", "home", "+"),
            "newly won": seeds_cell("gained_seeds"),
        },
        f"Changes are from the base game on the same deals, with 95% intervals. {_SOLVED}",
    ),
    "option_grid": Wording(
        "How do two options work together?",
        {"game": text_cell("base"), "strategy": player}
        | {"with": lambda row: f"{row['row_option']}={row['row_value']}"}
        | {"and": lambda row: f"{row['column_option']}={row['column_value']}"}
        | {"deals": number_cell("deals")}
        | _RATE
        | {"change in points": change_cell}
        | {"beyond the sum": interaction_cell}
        | _WINNABLE,
        f"Beyond the sum: the change, less those that the two options make alone. {_SOLVED}",
    ),
    "find_rules": Wording(
        "Which rule sets give that win rate?",
        _SIDE | _GAMES | _RATE | {"fit": text_cell("fit")},
        "Sure: the whole interval is in range. Likely: the rate is. Possible: part of it.",
    ),
    "dead_ends": Wording(
        "How do lost games end?",
        _SIDE
        | _LOSSES
        | {"blocked": part_cell("blocked"), "stalled": part_cell("stalled")}
        | {"home": number_cell("mean_home", ".1f"), "moves": number_cell("mean_moves", ".0f")}
        | {"last home at": number_cell("mean_last_home_ply", ".0f")}
        | {"last space at": number_cell("mean_last_space_ply", ".0f")}
        | {"never a space": part_cell("never_a_space")}
        | _EXAMPLES,
        "Cards home, moves and plies are means over the lost games.",
    ),
    "causes": Wording(
        "Why are games lost?", _SIDE | _CAUSE | _LOSSES | _SHARE | _DEPTH | _EXAMPLES, _KEY_CARD
    ),
    "cause_shifts": Wording(
        "How does each option shift the causes of losses?",
        _VARIANT
        | _CAUSE
        | {"of losses": rate_cell("share"), "was": rate_cell("base_share")}
        | {"change in points of all deals": change_cell}
        | _EXAMPLES,
        _KEY_CARD,
    ),
    "blocking_ranks": Wording(
        "Which ranks block most?",
        _SIDE
        | {"key card": lambda row: RANK_LETTERS[row["rank"] - 1]}
        | _LOSSES
        | _SHARE
        | _DEPTH
        | _EXAMPLES,
        _KEY_CARD,
    ),
    "last_progress": Wording(
        "Where in the stock do games die?",
        _SIDE
        | {"last": text_cell("event")}
        | {"with stock": lambda row: "never" if row["stock"] is None else str(row["stock"])}
        | _LOSSES
        | {"share by then": rate_cell("share"), "95% interval": rates_cell()}
        | _EXAMPLES,
    ),
    "wanted_places": Wording(
        "Where did the cards lie that the foundations wanted?",
        _SIDE
        | {
            "place": text_cell("place"),
            "cards on it": text_cell("depth"),
            "share": rate_cell("share"),
        }
        | {"per loss": number_cell("per_loss", ".3f"), "of losses": number_cell("losses")}
        | _EXAMPLES,
    ),
    "trajectories": Wording(
        "How do won and lost games drift apart?",
        _SIDE
        | {"result": lambda row: "won" if row["won"] else "lost", "stock": text_cell("stock")}
        | _GAMES
        | {name: mean_cell(name, name) for name in ("waste", "spaces", "home")}
        | {"of stored games": rate_cell("covered")},
        "Means just after each draw of the first pass, with 95% intervals.",
    ),
    "example_games": Wording(
        "Which games are those?",
        _SIDE
        | {name: text_cell(name) for name in ("seed", "ending", "moves", "home", "cause")}
        | {"key card": text_cell("key_card"), "cards on it": text_cell("key_depth")},
    ),
    "postmortem_outcomes": Wording(
        "Were lost games dealt lost, or thrown away?",
        _SIDE
        | {"outcome": text_cell("outcome")}
        | _GAMES
        | _SHARE
        | {"fatal move known": number_cell("pinned")}
        | {"cards early": lambda r: f"{r['least_drawn_after']:g} to {r['most_drawn_after']:g}"}
        | _EXAMPLES,
        f"Cards early: bounds on the median of cards drawn once a game was lost.\n{HINDSIGHT}",
    ),
    "fatal_moves": Wording(
        "Which kinds of move are fatal?",
        _SIDE
        | {"move": text_cell("kind")}
        | _GAMES
        | _SHARE
        | {"cards early": number_cell("drawn_after", "g")}
        | _EXAMPLES,
        f"Late moves are the easiest to prove fatal, so these lean to the end.\n{HINDSIGHT}",
    ),
    "loss_timing": Wording(
        "How many cards before the end were games lost?",
        _SIDE
        | {"cards or more": text_cell("cards")}
        | _GAMES
        | {"share": rates_cell("at_least", "at_most"), "95% interval": rates_cell()}
        | _EXAMPLES,
        "The share runs from the games proved lost by then to all those not proved winnable.",
    ),
    "leaderboard": Wording(
        "Who wins most, and at what cost?",
        _SIDE
        | _GAMES
        | _RATE
        | {"home": number_cell("mean_home", ".1f")}
        | {"CPU a game": lambda row: duration(row["cpu_seconds"])},
    ),
    "run_history": Wording(
        "What ran, and did it finish?",
        {name: text_cell(name) for name in ("run", "study", "status")}
        | {"started (UTC)": number_cell("started", "%Y-%m-%d %H:%M")}
        | {"took": lambda row: duration(row["seconds"]), "games": number_cell("games_played")}
        | {
            "of": number_cell("games_planned"),
            "games a second": number_cell("games_per_second", ",.0f"),
        }
        | {"post-mortems": number_cell("postmortems"), "disk": lambda row: decimal(row["bytes"])},
    ),
    "convergence": Wording(
        "How has the estimate tightened?", _SIDE | {"run": text_cell("run")} | _GAMES | _RATE
    ),
    "claims": Wording(
        "Which advice is true?",
        {"claim": text_cell("claim"), "game": text_cell("rules"), "player": text_cell("strategy")}
        | {"verdict": text_cell("verdict"), "effect": claim_effect, "deals": number_cell("count")}
        | {"more needed": number_cell("more_needed")},
        "The intervals are widened so that all hold at once 95% of the time.",
    ),
}


def marked(label: str) -> str:
    """A strategy's label, saying so if it sees hidden cards."""
    built_in = BUILT_INS.get(re.split("[+@]", label)[0])
    return player({"strategy": label, "peeks": bool(built_in and built_in.peeks)})


def in_words(name: str, frame: pl.DataFrame) -> dict[str, list[str]]:
    """By heading, the cells of an analysis's table."""
    rows = frame.to_dicts()
    return {heading: list(map(cell, rows)) for heading, cell in WORDINGS[name].columns.items()}
