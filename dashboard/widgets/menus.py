"""Menus, which show what the address says and change it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.widgets.address import (
    change_filter,
    hold_widget,
    query_param,
    rules_as_written,
    rules_label,
    strategy_label,
)
from dashboard.widgets.data import load, say_no_player_has_played, stored_strategy_name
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


def choose_part(titles: Mapping[str, str], first: str = "") -> str:
    """Tabs, of which only the one shown is worked out."""
    first = first or next(iter(titles))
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
        say_no_player_has_played()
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
    current = _named("rules", options, rules_label) or options[0]
    about = plain(describe_rules(current))
    return choose(label, "rules", options, current, chosen_name, help=about)


def named_strategy(key: str, options: Sequence[str]) -> str:
    """The one that the address names, or else the first."""
    return _named(key, options, lambda spec: strategy_label(spec, options)) or options[0]


def choose_strategy(
    label: str,
    key: str,
    options: Sequence[str],
    current: str,
    on_change: Callable[[str], None] | None = None,
) -> str:
    about = about_strategies([current])
    return choose(label, key, options, current, stored_strategy_name, on_change, help=about)


def menu_row(key: str = "menus") -> DeltaGenerator:
    """Its menus stay side by side on a phone, where columns would stack."""
    return st.container(horizontal=True, vertical_alignment="bottom", key=key)


def choose_pairing(
    pairings: Sequence[Pairing], label: str = "Rule set", first: str = ""
) -> Pairing:
    """Two menus. `first` is the strategy to start with."""
    with menu_row():
        rules = choose_rules(pairings, label)
        strategies = sorted(strategies_of(pairings, rules), key=first.__ne__)
        strategy = named_strategy("strategy", strategies)
        return Pairing(rules, choose_strategy("Strategy", "strategy", strategies, strategy))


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
