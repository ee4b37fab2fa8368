"""Menus, which show what the address says and change it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from dashboard.widgets.address import (
    change_filter,
    hold_widget,
    query_param,
    rules_as_written,
    rules_label,
    strategy_label,
)
from dashboard.widgets.data import load, say_store_is_empty, stored_strategy_name
from dashboard.widgets.text import about_strategies, plain
from pipeline.analyses.queries import BASE_GAMES, Pairing, stored_pairings
from pipeline.presentation.names import describe_rules, game_name
from sim import InputError
from sim.parsing.values import quoted
from sim.strategies.registry import LEVELS

_FAVOURITES = ("planner", LEVELS["average"].strategy, "tips", "expert", "greedy", "tap", "random")


def choose(
    label: str,
    key: str,
    options: Sequence[str],
    current: str | None,
    shown: Callable[[str], str] = str,
    on_change: Callable[[str], None] | None = None,
    **looks: Any,
) -> str:
    """A menu that is set to `current`, or else to the first option.

    A choice goes into the address under `key`, unless `on_change` deals with it.
    """
    widget = f"choose-{key}"
    changed = hold_widget(
        widget,
        current if current in options else options[0],
        on_change or (lambda choice: change_filter(**{key: choice})),
    )
    return st.selectbox(label, options, format_func=shown, key=widget, on_change=changed, **looks)


def choose_titled(label: str, key: str, titles: Mapping[str, str], **looks: Any) -> str:
    return choose(label, key, list(titles), query_param(key), titles.__getitem__, **looks)


def choose_part(titles: Mapping[str, str]) -> str:
    """Tabs, of which only the one shown is worked out."""
    first = next(iter(titles))
    shown = query_param("part") if query_param("part") in titles else first
    chosen = st.segmented_control(
        "Part",
        titles,
        required=True,
        format_func=titles.__getitem__,
        key="part",
        on_change=hold_widget("part", shown, lambda part: change_filter(part=part)),
        label_visibility="collapsed",
    )
    return chosen or first


def pairings_or_stop() -> list[Pairing]:
    pairings = load(stored_pairings)
    if not pairings:
        say_store_is_empty()
        st.stop()
    return pairings


def rule_sets_of(pairings: Sequence[Pairing]) -> list[str]:
    stored = dict.fromkeys(pairing.rules for pairing in pairings)
    return list(dict.fromkeys([*(rules for rules in BASE_GAMES if rules in stored), *stored]))


def strategies_of(pairings: Sequence[Pairing], rules: str) -> list[str]:
    stored = [pairing.strategy for pairing in pairings if pairing.rules == rules]
    return list(dict.fromkeys([*(name for name in _FAVOURITES if name in stored), *stored]))


def chosen_name(rules: str) -> str:
    """A rule set's name, written as in the address if that names it."""
    with suppress(InputError):
        if (spec := query_param("rules")) and rules_label(spec) == rules:
            return game_name(rules_as_written(spec))
    return game_name(rules)


def choose_rules(pairings: Sequence[Pairing], label: str = "Rule set") -> str:
    options = rule_sets_of(pairings)
    return choose(label, "rules", options, _named("rules", options, rules_label), chosen_name)


def choose_strategy(options: Sequence[str], label: str = "Strategy", key: str = "strategy") -> str:
    current = _named(key, options, lambda spec: strategy_label(spec, options))
    return choose(label, key, options, current, stored_strategy_name)


def choose_pairing(
    pairings: Sequence[Pairing], label: str = "Rule set", first: str = ""
) -> Pairing:
    """Two menus, with a line on each choice. `first` is the strategy to start with."""
    left, middle, right = st.columns([3, 3, 7], vertical_alignment="bottom")
    with left:
        rules = choose_rules(pairings, label)
    with middle:
        strategy = choose_strategy(sorted(strategies_of(pairings, rules), key=first.__ne__))
    right.caption(f"{plain(describe_rules(rules))}  \n{about_strategies([strategy])}")
    return Pairing(rules, strategy)


def _named(key: str, options: Sequence[str], read: Callable[[str], str]) -> str | None:
    """The option that the address names. If it names none, a note says so."""
    spec = query_param(key)
    if spec is None:
        return None
    with suppress(InputError):
        if (label := read(spec)) in options:
            return label
    st.caption(plain(f"No games of {quoted(spec)} are stored for this, so another is shown."))
    return None
