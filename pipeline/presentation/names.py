"""Rule sets and strategies as a newcomer reads them: a name, and a line that explains it."""

import re

from pipeline.presentation.cells import Row
from pipeline.store.labels import IMPORTED, is_import
from pipeline.wording import player_name
from sim import Rules
from sim.moves import card_symbol
from sim.parsing.specs import format_value
from sim.rules import changed_options
from sim.strategies.registry import BUILT_INS, LEVELS, level_of

_SPELLINGS = {"and": "and", "napoleons": "Napoleon's", "fortunes": "Fortune's"}


def game_name(rules: str) -> str:
    """A rule set's label or spec, in words.

    >>> game_name("forty-thieves"), game_name("robie+redeals=1+draw=3")
    ('Forty Thieves', 'Robie with redeals = 1, draw = 3')
    """
    preset, *changes = rules.split("+")
    title = " ".join(_SPELLINGS.get(word, word.title()) for word in preset.split("-"))
    return f"{title} with {', '.join(changes).replace('=', ' = ')}" if changes else title


def describe_rules(rules: str) -> str:
    """What a rule set is, by how it differs from the first game of its family."""
    ours = Rules.parse(rules)
    sentences = describe_changes(ours.family.best_known[0], rules)
    first = game_name(ours.family.best_known[0])
    differences = f"{game_name(rules)} differs from {first} like this: {sentences}"
    return differences if sentences else ours.family.summary


def describe_changes(base: str, rules: str) -> str:
    ours = Rules.parse(rules)
    changed = changed_options(Rules.parse(base), ours)
    return " ".join(ours.family.options[name].describe(value) for name, value in changed.items())


def describe_option(row: Row) -> str:
    """What the changed `option` of a row's `rules` means."""
    rules = Rules.parse(row["rules"])
    return rules.family.options[row["option"]].describe(rules.options[row["option"]])


def move_text(text: str) -> str:
    """A move, or a sentence with moves and cards in it, as the dashboard writes them.

    >>> move_text("TD:t9-f is illegal: no foundation is ready for TD.")
    '10♦ t9→f is illegal: no foundation is ready for 10♦.'
    """
    arrows = re.sub(r"\b(\w\w):(\w+)-(\w+)", r"\1 \2→\3", text)
    return re.sub(r"\b[A2-9TJQK][CDHS]\b", lambda card: card_symbol(card[0]), arrows)


def strategy_name(label: str, peeks: bool) -> str:
    """A strategy's label, with its level if it stands for one, and whether it sees hidden cards.

    >>> strategy_name("tips", False), strategy_name("planner+peek=3", True)
    ('tips (beginner)', 'planner+peek=3 (sees hidden cards)')
    """
    if is_import(label):
        return f"the people imported as {label.removeprefix(IMPORTED)}"
    name, level = player_name(label), level_of(label)
    notes = [level] if level and level != name else []
    notes += ["sees hidden cards"] * peeks
    return f"{name} ({', '.join(notes)})" if notes else name


def tests_advice(label: str) -> bool:
    """Whether a built-in strategy has a tip, or tapping, switched on or off."""
    return bool(re.match(r"(tips|planner)\b[^.:]*=(true|false)", label))


def describe_strategy(label: str) -> str:
    """
    >>> describe_strategy("tips+low_home=false")
    'tips+low_home=false is tips without the tip "send aces and twos home at once".'
    """
    if is_import(label):
        return f"These games were imported as {label.removeprefix(IMPORTED)}."
    if (name := player_name(label)) in LEVELS:
        return f"{name} is the level of play that {LEVELS[name].meaning}."
    origin, *overrides = label.split("+")
    name, _, version = origin.partition("@")
    if name not in BUILT_INS:
        return f"{label} is a strategy of your own."
    if version:
        return f"{label} is an earlier version of {name}, which played differently."
    built_in = BUILT_INS[name]
    changes = dict(override.partition("=")[::2] for override in overrides)
    meanings = {
        key: built_in.parameters[key].meaning for key in changes.keys() & built_in.parameters
    }
    if name == "tips" and meanings:
        dropped = " or ".join(f'"{meanings[key]}"' for key in sorted(meanings))
        return f"{label} is tips without the tip {dropped}."
    if name == "planner" and len(changes) == 1 and tests_advice(label):
        [(key, value)] = changes.items()
        how = "made to follow the rule" if value == "true" else "forbidden to"
        return f'{label} is planner, {how} "{meanings[key]}".'
    details = "".join(
        f" Its {key} ({meaning}) is {changes[key]}, "
        f"not the usual {format_value(built_in.parameters[key].default)}."
        for key, meaning in sorted(meanings.items())
    )
    if level := level_of(label):
        details += f' It stands for the level "{level}".'
    return f"{label} {built_in.summary}.{details}"


def row_strategy_name(row: Row) -> str:
    return strategy_name(row["strategy"], row.get("peeks", False))
