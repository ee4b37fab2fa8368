"""Filters that live in the page's address, which is the only record of them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import streamlit as st

from dashboard._widgets.data import follow_the_store, load
from dashboard._widgets.text import what_to_run
from pipeline._analyses import MAIN_GAMES, Pairing, stored_pairings
from pipeline._presentation import game_name, strategy_name
from pipeline._store import Folder, find_label
from sim import InputError, Rules
from sim._parsing import quoted

_FAVOURITES = ("planner", "tips", "expert", "greedy", "tap", "random")


def query_param(key: str) -> str | None:
    return st.query_params.get(key) or None


def navigate(**changes: object) -> None:
    """Change the address. None takes a key out."""
    for key, value in changes.items():
        if value is None:
            st.query_params.pop(key, None)
        else:
            st.query_params[key] = str(value)


def choose(
    label: str,
    key: str,
    options: Sequence[str],
    current: str | None,
    shown: Callable[[str], str] = str,
    clears: Sequence[str] = ("pick",),
) -> str:
    """A menu of options that is set to `current`, or else to the first."""
    widget = f"choose-{key}"
    st.session_state[widget] = current if current in options else options[0]

    def changed() -> None:
        navigate(**dict.fromkeys(clears) | {key: st.session_state[widget] or None})

    return st.selectbox(label, options, format_func=shown, key=widget, on_change=changed)


def choose_part(titles: Mapping[str, str]) -> str:
    """Tabs, of which only the one shown is worked out."""
    first = next(iter(titles))
    st.session_state["part"] = query_param("part") if query_param("part") in titles else first
    chosen = st.segmented_control(
        "Part",
        titles,
        required=True,
        format_func=titles.__getitem__,
        key="part",
        on_change=lambda: navigate(part=st.session_state["part"], pick=None),
        label_visibility="collapsed",
    )
    return chosen or first


def rules_label(spec: str) -> str:
    return Rules.parse(_with_plus_signs(spec)).label


def strategy_label(spec: str, stored: Sequence[str]) -> str:
    """A link names stored strategies and built-in ones. It never makes the server read a file."""
    return find_label(stored, spec if spec in stored else _with_plus_signs(spec), read_files=False)


def _with_plus_signs(spec: str) -> str:
    """In an address typed by hand, each + has become a space."""
    return "+".join(spec.split()) if "=" in spec and "+" not in spec else spec


def pairings_or_stop() -> list[Pairing]:
    pairings = load(stored_pairings)
    if not pairings:
        what_to_run("There are no games here yet.", Folder().command("run"))
        follow_the_store()
        st.stop()
    return pairings


def rule_sets_of(pairings: Sequence[Pairing]) -> list[str]:
    stored = dict.fromkeys(pairing.rules for pairing in pairings)
    return list(dict.fromkeys([*(rules for rules in MAIN_GAMES if rules in stored), *stored]))


def strategies_of(pairings: Sequence[Pairing], rules: str) -> list[str]:
    stored = [pairing.strategy for pairing in pairings if pairing.rules == rules]
    return list(dict.fromkeys([*(name for name in _FAVOURITES if name in stored), *stored]))


def choose_rules(pairings: Sequence[Pairing], label: str = "Rule set") -> str:
    options = rule_sets_of(pairings)
    return choose(label, "rules", options, _named("rules", options, rules_label), game_name)


def choose_strategy(options: Sequence[str], label: str = "Strategy", key: str = "strategy") -> str:
    current = _named(key, options, lambda spec: strategy_label(spec, options))
    return choose(label, key, options, current, strategy_name)


def choose_pairing(
    pairings: Sequence[Pairing], title: str = "Rule set", usual: str = ""
) -> Pairing:
    left, right, _ = st.columns(3)
    with left:
        rules = choose_rules(pairings, title)
    with right:
        return Pairing(
            rules, choose_strategy(sorted(strategies_of(pairings, rules), key=usual.__ne__))
        )


def _named(key: str, options: Sequence[str], read: Callable[[str], str]) -> str | None:
    """The option that the address names. If it names none, a note says so."""
    spec = query_param(key)
    if spec is None:
        return None
    with suppress(InputError):
        if (label := read(spec)) in options:
            return label
    st.text(
        f"{quoted(spec)} has no such games here, so this shows another. See thieves run --help."
    )
    return None
