"""Each analysis as a table to read: a question, plain headings, and figures with intervals."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pipeline._percent import percent, points
from sim._codes import RANK_LETTERS

Row = Mapping[str, Any]
Cell = Callable[[Row], str]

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


def _text(name: str) -> Cell:
    return lambda row: "" if row[name] is None else str(row[name])


def _number(name: str, form: str = ",") -> Cell:
    return lambda row: "" if row[name] is None else format(row[name], form)


def _rate(name: str) -> Cell:
    return lambda row: "" if row[name] is None else percent(row[name])


def _rates(low: str = "low", high: str = "high") -> Cell:
    return lambda row: "" if row[low] is None else f"{percent(row[low])} to {percent(row[high])}"


def _part(name: str) -> Cell:
    return lambda row: percent(row[name] / row["losses"])


def _seeds(name: str = "seeds") -> Cell:
    return lambda row: " ".join(map(str, row[name]))


def _change(row: Row) -> str:
    return "{} ({} to {})".format(*points(row["change"], row["change_low"], row["change_high"]))


def _mean(name: str, ends: str, sign: str = "") -> Cell:
    def cell(row: Row) -> str:
        high = row[f"{ends}_high"]
        return f"{row[name]:{sign}.1f}" + ("" if high is None else f" ±{high - row[name]:.1f}")

    return cell


def _interaction(row: Row) -> str:
    return "" if row["interaction"] is None else f"{100 * row['interaction']:+.1f}"


def _settled(row: Row) -> str:
    more = f", ~{row['more_deals']:,} more deals" if row["more_deals"] else ""
    return "yes" if row["settled"] else f"no{more}"


def player(row: Row) -> str:
    return row["strategy"] + (" (sees hidden cards)" if row["peeks"] else "")


def claim_effect(row: Row) -> str:
    """A claim's effect, with its interval."""
    if not row["count"]:
        return "no games"
    values = [row[name] for name in ("effect", "effect_at_most", "low", "high")]
    if row["unit"] == "difference":
        texts, unit = points(*values), " points"
    elif row["unit"] == "share":
        texts, unit = list(map(percent, values)), ""
    else:
        texts, unit = [f"{value:g}" for value in values], " cards"
    seen = texts[0] if values[0] == values[1] else f"{texts[0]} to {texts[1]}"
    return f"{seen}{unit} ({texts[2]} to {texts[3]})"


_SIDE = {"rules": _text("rules"), "strategy": player}
_RATE = {"win rate": _rate("win_rate"), "95% interval": _rates()}
_SHARE = {"share": _rate("share"), "95% interval": _rates()}
_EXAMPLES = {"for example": _seeds()}
_GAMES = {"games": _number("games")}
_LOSSES = {"losses": _number("losses")}
_VARIANT = {
    "game": _text("base"),
    "strategy": player,
    "with": lambda row: f"{row['option']}={row['value']}",
}
_CAUSE: dict[str, Cell] = {"key card": lambda row: CAUSE_NAMES[row["cause"]].lower()}
_DEPTH = {"cards on it": _number("mean_depth", ".1f")}
_KEY_CARD = "The key card is the one at which the most backward suit stopped."

#: By the name of the analysis's function.
WORDINGS = {
    "win_rates": Wording(
        "How often does each strategy win?",
        _SIDE | _GAMES | {"wins": _number("wins")} | _RATE | {"home": _number("mean_home", ".1f")},
    ),
    "winnability": Wording(
        "How many deals can be won with every card known?",
        {"rules": _text("rules")}
        | {name: _number(name) for name in ("deals", "winnable", "unwinnable", "unknown")}
        | {"winnable share": _rates("at_least", "at_most"), "95% interval": _rates()},
    ),
    "option_effects": Wording(
        "What is each rule option worth?",
        _VARIANT
        | {"deals": _number("deals"), "win rate": _rate("win_rate"), "was": _rate("base_rate")}
        | {"change in points": _change, "settled": _settled}
        | {"cards home": _mean("home_change", "home", "+"), "newly won": _seeds("gained_seeds")},
        "Changes are from the base game on the same deals, with 95% intervals.",
    ),
    "option_grid": Wording(
        "How do two options work together?",
        {"game": _text("base"), "strategy": player}
        | {"with": lambda row: f"{row['row_option']}={row['row_value']}"}
        | {"and": lambda row: f"{row['column_option']}={row['column_value']}"}
        | {"deals": _number("deals")}
        | _RATE
        | {"change in points": _change}
        | {"beyond the sum": _interaction},
        "Beyond the sum: the change, less those that the two options make alone.",
    ),
    "find_rules": Wording(
        "Which rule sets give that win rate?",
        _SIDE | _GAMES | _RATE | {"fit": _text("fit")},
        "Sure: the whole interval is in range. Likely: the rate is. Possible: part of it.",
    ),
    "dead_ends": Wording(
        "How do lost games end?",
        _SIDE
        | _LOSSES
        | {"blocked": _part("blocked"), "stalled": _part("stalled")}
        | {"home": _number("mean_home", ".1f"), "moves": _number("mean_moves", ".0f")}
        | {"last home at": _number("mean_last_home_ply", ".0f")}
        | {"last space at": _number("mean_last_space_ply", ".0f")}
        | {"never a space": _part("never_a_space")}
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
        | {"of losses": _rate("share"), "was": _rate("base_share")}
        | {"change in points of all deals": _change}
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
        | {"last": _text("event")}
        | {"with stock": lambda row: "never" if row["stock"] is None else str(row["stock"])}
        | _LOSSES
        | _SHARE
        | _EXAMPLES,
    ),
    "wanted_places": Wording(
        "Where did the cards lie that the foundations wanted?",
        _SIDE
        | {"place": _text("place"), "cards on it": _text("depth"), "share": _rate("share")}
        | {"per loss": _number("per_loss", ".3f"), "of losses": _number("losses")}
        | _EXAMPLES,
    ),
    "trajectories": Wording(
        "How do won and lost games drift apart?",
        _SIDE
        | {"result": lambda row: "won" if row["won"] else "lost", "stock": _text("stock")}
        | _GAMES
        | {name: _mean(name, name) for name in ("waste", "spaces", "home")}
        | {"of stored games": _rate("covered")},
        "Means just after each draw of the first pass, with 95% intervals.",
    ),
    "example_games": Wording(
        "Which games are those?",
        _SIDE
        | {name: _text(name) for name in ("seed", "ending", "moves", "home", "cause")}
        | {"key card": _text("key_card"), "cards on it": _text("key_depth")},
    ),
    "postmortem_outcomes": Wording(
        "Were lost games dealt lost, or thrown away?",
        _SIDE
        | {"outcome": _text("outcome")}
        | _GAMES
        | _SHARE
        | {"fatal move known": _number("pinned")}
        | {"cards early": lambda r: f"{r['least_drawn_after']:g} to {r['most_drawn_after']:g}"}
        | _EXAMPLES,
        f"Cards early: bounds on the median of cards drawn once a game was lost.\n{HINDSIGHT}",
    ),
    "fatal_moves": Wording(
        "Which kinds of move are fatal?",
        _SIDE
        | {"move": _text("kind")}
        | _GAMES
        | _SHARE
        | {"cards early": _number("drawn_after", "g")}
        | _EXAMPLES,
        f"Late moves are the easiest to prove fatal, so these lean to the end.\n{HINDSIGHT}",
    ),
    "loss_timing": Wording(
        "How many cards before the end were games lost?",
        _SIDE
        | {"cards or more": _text("cards")}
        | _GAMES
        | {"share": _rates("at_least", "at_most"), "95% interval": _rates()}
        | _EXAMPLES,
        "The share runs from the games proved lost by then to all those not proved winnable.",
    ),
    "claims": Wording(
        "Which advice is true?",
        {"claim": _text("claim"), "game": _text("rules"), "player": _text("strategy")}
        | {"verdict": _text("verdict"), "effect": claim_effect, "deals": _number("count")}
        | {"more needed": _number("more_needed")},
        "The intervals are widened so that all hold at once 95% of the time.",
    ),
}
