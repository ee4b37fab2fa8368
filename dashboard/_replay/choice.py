"""Which game the replay page's address names."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import streamlit as st

from dashboard._widgets import (
    load,
    load_uncached,
    page_snapshot,
    query_param,
    rule_sets_of,
    rules_as_written,
    rules_label,
    strategies_of,
    strategy_label,
)
from pipeline._analyses import Pairing, list_games, rival_filters
from sim import InputError
from sim._codes import CAUSES
from sim._parsing import match_name, read_seed


class _Find(NamedTuple):
    title: str
    filters: dict[str, Any]
    order: str
    causes: Collection[str | None]  # it has games if any ended in one of these ways; None is a win


FINDS = {
    "random": _Find("A game at random", {}, "random", [None, *CAUSES]),
    "random-win": _Find("A win at random", {"won": True}, "random", [None]),
    "shortest-win": _Find("The shortest win", {"won": True}, "shortest", [None]),
    "nearest-miss": _Find("The nearest miss", {"won": False}, "most-home", CAUSES),
    **{
        name: _Find(f"Lost: {cause.title.lower()}", {"cause": name}, "random", [name])
        for name, cause in CAUSES.items()
    },
}


class Choice(NamedTuple):
    pairing: Pairing
    seed: int
    rival: Pairing | None  # whose game of the same deal is shown beside it

    def address(self) -> dict[str, str]:
        rules = query_param("rules")
        keys = {
            "rules": rules_as_written(rules) if rules else self.pairing.rules,
            "strategy": self.pairing.strategy,
            "seed": str(self.seed),
        }
        if self.rival:
            keys |= {"versus": self.rival.strategy, "versus_rules": self.rival.rules}
        return keys


def has_played(pairing: Pairing, seed: int) -> bool:
    return any(
        seed in shard.seeds
        for (rules, strategy), shards in page_snapshot().by_pairing.items()
        if (rules.label, strategy.label) == pairing
        for shard in shards
    )


def pairing_named(pairings: Sequence[Pairing], rules: str | None, strategy: str | None) -> Pairing:
    label = rules_label(rules) if rules else rule_sets_of(pairings)[0]
    if strategy:
        return Pairing(label, strategy_label(strategy, list({p.strategy for p in pairings})))
    return Pairing(label, next(iter(strategies_of(pairings, label)), "tips"))


def seed_in_address(pairing: Pairing, rival: Pairing | None) -> int:
    if name := query_param("find"):
        # The card table puts the seed in the address. Until the server hears of that, it must
        # keep to the game that it found.
        asked = pairing, rival, name
        if st.session_state.get("found", [None])[0] != asked:
            st.session_state["found"] = asked, find_seed(pairing, rival, name)
        return st.session_state["found"][1]
    st.session_state.pop("found", None)
    seed = query_param("seed")
    return read_seed(seed) if seed else first_seed(pairing, rival)


def find_seed(pairing: Pairing, rival: Pairing | None, name: str) -> int:
    find = FINDS[match_name(name, FINDS, "kind of game")]
    found = load_uncached(list_games, pairing, find.filters | rival_filters(rival), 1, find.order)
    if not found.count_of_all:
        raise InputError(
            f"{pairing.strategy} has no such game of {pairing.rules}: {find.title.lower()}."
        )
    return found.first_games["game"].item()


def first_seed(pairing: Pairing, rival: Pairing | None) -> int:
    """That of a win if there is one, and of a deal that the rival has played too."""
    shared = rival_filters(rival)
    lists = (
        load(list_games, pairing, filters, 1) for filters in ({"won": True} | shared, shared, {})
    )
    return next((games.first_games["game"].item() for games in lists if games.count_of_all), 0)
