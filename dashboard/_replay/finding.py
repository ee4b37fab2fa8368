"""Which game the address names, and the menus that change that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import streamlit as st

from dashboard._widgets import (
    choose,
    load,
    load_uncached,
    navigate,
    query_param,
    rule_sets_of,
    rules_label,
    strategies_of,
    strategy_label,
)
from pipeline._analyses import Pairing, example_games
from pipeline._presentation import game_name, strategy_name
from sim import InputError
from sim._codes import CAUSES
from sim._parsing import match_name, read_seed

#: What the address says about one game, and so must forget when another is chosen.
OF_ONE_GAME = ("ply", "postmortem", "line", "play", "find")
_FINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "random": ("A game at random", {"order": "random"}),
    "random-win": ("A win at random", {"won": True, "order": "random"}),
    "shortest-win": ("The shortest win", {"won": True, "order": "shortest"}),
    "nearest-miss": ("The nearest miss", {"won": False, "order": "most-home"}),
    **{
        cause: (f"Lost: {name.lower()}", {"cause": cause, "order": "random"})
        for cause, name in ((name, c.title) for name, c in CAUSES.items())
    },
}


class Choice(NamedTuple):
    pairing: Pairing
    seed: int
    rival: Pairing | None

    def address(self) -> dict[str, str]:
        keys = {**self.pairing._asdict(), "seed": str(self.seed)}
        if self.rival:
            keys |= {"versus": self.rival.strategy, "versus_rules": self.rival.rules}
        return keys


def chosen_game(pairings: Sequence[Pairing]) -> Choice:
    """Draws the menus whatever the address says, and then raises `InputError` if it is wrong."""
    pairing, seed, rival, fault = None, None, None, None
    try:
        pairing = _side(pairings, query_param("rules"), query_param("strategy"))
        if query_param("versus") or query_param("versus_rules"):
            names = (
                query_param("versus_rules") or pairing.rules,
                query_param("versus") or pairing.strategy,
            )
            rival = _side(pairings, *names)
        seed = _seed(pairing)
    except InputError as error:
        fault = error
    _menus(
        pairings,
        pairing if pairing in pairings and pairing else _side(pairings, None, None),
        seed,
        rival,
    )
    if pairing is None or seed is None:
        raise fault or InputError("The link names no game.")
    return Choice(pairing, seed, None if rival == pairing else rival)


def _side(pairings: Sequence[Pairing], rules: str | None, strategy: str | None) -> Pairing:
    label = rules_label(rules) if rules else rule_sets_of(pairings)[0]
    if strategy:
        return Pairing(
            label, strategy_label(strategy, list({pairing.strategy for pairing in pairings}))
        )
    return Pairing(label, next(iter(strategies_of(pairings, label)), "tips"))


def _seed(pairing: Pairing) -> int:
    if find := query_param("find"):
        title, filters = _FINDS[match_name(find, _FINDS, "kind of game")]
        seeds = load_uncached(example_games, *pairing, games=1, **filters)["seed"].to_list()
        if not seeds:
            raise InputError(
                f"{pairing.strategy} has no such game of {pairing.rules}: {title.lower()}."
            )
        navigate(
            find=None,
            seed=seeds[0],
            ply="end" if filters.get("won") is False or "cause" in filters else None,
        )
        return seeds[0]
    if seed := query_param("seed"):
        return read_seed(seed)
    wins = load(example_games, *pairing, won=True, games=1)["seed"].to_list()
    return next(iter(wins or load(example_games, *pairing, games=1)["seed"]), 0)


def _menus(
    pairings: Sequence[Pairing], pairing: Pairing, seed: int | None, rival: Pairing | None
) -> None:
    rules, strategy, number, find, versus = st.columns([4, 4, 3, 4, 4])
    strategies = strategies_of(pairings, pairing.rules)
    with rules:
        forgotten = (*OF_ONE_GAME, "strategy", "seed", "versus", "versus_rules")
        choose("Rule set", "rules", rule_sets_of(pairings), pairing.rules, game_name, forgotten)
    with strategy:
        choose("Strategy", "strategy", strategies, pairing.strategy, strategy_name, OF_ONE_GAME)
    with number:
        st.session_state["seed"] = query_param("seed") or "" if seed is None else str(seed)
        st.text_input("Seed", key="seed", max_chars=30, on_change=_seed_typed)
    with find:
        titles = {"": "Choose..."} | {key: title for key, (title, _) in _FINDS.items()}
        choose("Find", "find", list(titles), "", titles.__getitem__, OF_ONE_GAME)
    with versus:
        _rival_menu(pairings, pairing, rival)


def _seed_typed() -> None:
    navigate(**dict.fromkeys(OF_ONE_GAME), seed=st.session_state["seed"].strip() or None)


def _rival_menu(pairings: Sequence[Pairing], pairing: Pairing, rival: Pairing | None) -> None:
    """Other strategies under these rules, then this strategy under others."""
    others = [s for s in pairings if s.rules == pairing.rules] + [
        s for s in pairings if s.strategy == pairing.strategy
    ]
    rivals = {"Nothing": None} | {
        strategy_name(other.strategy)
        if other.rules == pairing.rules
        else f"under {other.rules}": other
        for other in [*others, *([rival] if rival else [])]
        if other != pairing
    }
    st.session_state["rival"] = next((key for key in rivals if rivals[key] == rival), "Nothing")

    def changed() -> None:
        rules, strategy = rivals[st.session_state["rival"]] or (None, None)
        navigate(**dict.fromkeys(OF_ONE_GAME), versus=strategy, versus_rules=rules)

    st.selectbox("Beside", list(rivals), key="rival", on_change=changed)
