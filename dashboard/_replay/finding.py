"""Which game the address names, and the menus that change that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import streamlit as st

from dashboard._address import (
    asked,
    choose,
    go,
    rule_sets_of,
    rules_label,
    strategies_of,
    strategy_label,
)
from dashboard._data import load, load_afresh
from dashboard._text import game_name
from pipeline import example_games
from pipeline._analyses.sides import Side
from pipeline._analyses.wording import CAUSE_NAMES, marked
from sim import InputError
from sim._spelling import match_name, read_seed

#: What the address says about one game, and so must forget when another is chosen.
OF_ONE_GAME = ("ply", "postmortem", "line", "play", "find")
_FINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "random": ("A game at random", {"order": "random"}),
    "random-win": ("A win at random", {"won": True, "order": "random"}),
    "shortest-win": ("The shortest win", {"won": True, "order": "shortest"}),
    "nearest-miss": ("The nearest miss", {"won": False, "order": "most-home"}),
    **{
        cause: (f"Lost: {name.lower()}", {"cause": cause, "order": "random"})
        for cause, name in CAUSE_NAMES.items()
    },
}


class Choice(NamedTuple):
    side: Side
    seed: int
    rival: Side | None

    def address(self) -> dict[str, str]:
        keys = {**self.side._asdict(), "seed": str(self.seed)}
        if self.rival:
            keys |= {"versus": self.rival.strategy, "versus_rules": self.rival.rules}
        return keys


def chosen_game(sides: Sequence[Side]) -> Choice:
    """Draws the menus whatever the address says, and then raises `InputError` if it is wrong."""
    side, seed, rival, fault = None, None, None, None
    try:
        side = _side(sides, asked("rules"), asked("strategy"))
        if asked("versus") or asked("versus_rules"):
            names = asked("versus_rules") or side.rules, asked("versus") or side.strategy
            rival = _side(sides, *names)
        seed = _seed(side)
    except InputError as error:
        fault = error
    _menus(sides, side if side in sides and side else _side(sides, None, None), seed, rival)
    if side is None or seed is None:
        raise fault or InputError("The link names no game.")
    return Choice(side, seed, None if rival == side else rival)


def _side(sides: Sequence[Side], rules: str | None, strategy: str | None) -> Side:
    label = rules_label(rules) if rules else rule_sets_of(sides)[0]
    if strategy:
        return Side(label, strategy_label(strategy, list({side.strategy for side in sides})))
    return Side(label, next(iter(strategies_of(sides, label)), "tips"))


def _seed(side: Side) -> int:
    if find := asked("find"):
        title, filters = _FINDS[match_name(find, _FINDS, "kind of game")]
        seeds = load_afresh(example_games, *side, games=1, **filters)["seed"].to_list()
        if not seeds:
            raise InputError(f"{side.strategy} has no such game of {side.rules}: {title.lower()}.")
        go(
            find=None,
            seed=seeds[0],
            ply="end" if filters.get("won") is False or "cause" in filters else None,
        )
        return seeds[0]
    if seed := asked("seed"):
        return read_seed(seed)
    wins = load(example_games, *side, won=True, games=1)["seed"].to_list()
    return next(iter(wins or load(example_games, *side, games=1)["seed"]), 0)


def _menus(sides: Sequence[Side], side: Side, seed: int | None, rival: Side | None) -> None:
    rules, strategy, number, find, versus = st.columns([4, 4, 3, 4, 4])
    strategies = strategies_of(sides, side.rules)
    with rules:
        forgotten = (*OF_ONE_GAME, "strategy", "seed", "versus", "versus_rules")
        choose("Rule set", "rules", rule_sets_of(sides), side.rules, game_name, forgotten)
    with strategy:
        choose("Strategy", "strategy", strategies, side.strategy, marked, OF_ONE_GAME)
    with number:
        st.session_state["seed"] = asked("seed") or "" if seed is None else str(seed)
        st.text_input("Seed", key="seed", max_chars=30, on_change=_seed_typed)
    with find:
        titles = {"": "Choose..."} | {key: title for key, (title, _) in _FINDS.items()}
        choose("Find", "find", list(titles), "", titles.__getitem__, OF_ONE_GAME)
    with versus:
        _rival_menu(sides, side, rival)


def _seed_typed() -> None:
    go(**dict.fromkeys(OF_ONE_GAME), seed=st.session_state["seed"].strip() or None)


def _rival_menu(sides: Sequence[Side], side: Side, rival: Side | None) -> None:
    """Other strategies under these rules, then this strategy under others."""
    others = [s for s in sides if s.rules == side.rules] + [
        s for s in sides if s.strategy == side.strategy
    ]
    rivals = {"Nothing": None} | {
        marked(other.strategy) if other.rules == side.rules else f"under {other.rules}": other
        for other in [*others, *([rival] if rival else [])]
        if other != side
    }
    st.session_state["rival"] = next((key for key in rivals if rivals[key] == rival), "Nothing")

    def changed() -> None:
        rules, strategy = rivals[st.session_state["rival"]] or (None, None)
        go(**dict.fromkeys(OF_ONE_GAME), versus=strategy, versus_rules=rules)

    st.selectbox("Beside", list(rivals), key="rival", on_change=changed)
