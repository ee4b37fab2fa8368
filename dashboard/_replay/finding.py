"""Which game the address names, and the menus that change that."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import streamlit as st

from dashboard._replay.own_deal import own_deal_form
from dashboard._widgets import (
    choose,
    chosen_name,
    load,
    load_uncached,
    navigate,
    page_snapshot,
    plain,
    query_param,
    rule_sets_of,
    rules_as_written,
    rules_label,
    strategies_of,
    strategy_label,
)
from pipeline._analyses import Pairing, causes_met, list_games, rival_filters
from pipeline._presentation import describe_rules, game_name, strategy_name
from sim import InputError
from sim._codes import CAUSES
from sim._parsing import match_name, read_seed
from sim._strategies import BUILT_INS

#: What the address says about one game, and so must forget when another is chosen.
OF_ONE_GAME = dict.fromkeys(("ply", "postmortem", "line", "play", "find"))


class _Find(NamedTuple):
    title: str
    filters: dict[str, Any]
    order: str
    causes: Collection[str | None]  # it has games if any ended in one of these ways; None is a win


_FINDS = {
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


def chosen_game(pairings: Sequence[Pairing]) -> Choice:
    """Draws the menus whatever the address says, and then raises `InputError` if it is wrong."""
    pairing, seed, rival, fault = None, None, None, None
    try:
        pairing = _pairing(pairings, query_param("rules"), query_param("strategy"))
        if query_param("versus") or query_param("versus_rules"):
            rules, strategy = query_param("versus_rules"), query_param("versus")
            rival = _pairing(pairings, rules or pairing.rules, strategy or pairing.strategy)
            rival = None if rival == pairing else rival
        seed = _seed(pairing, rival)
    except InputError as error:
        fault = error
    is_known = pairing and (pairing in pairings or pairing.strategy.partition("+")[0] in BUILT_INS)
    shown = pairing if pairing and is_known else _pairing(pairings, None, None)
    _menus(pairings, shown, seed, rival)
    if pairing is None or seed is None:
        raise fault or InputError("This link does not say which game to show.")
    return Choice(pairing, seed, rival)


def has_played(pairing: Pairing, seed: int) -> bool:
    return any(
        seed in shard.seeds
        for (rules, strategy), shards in page_snapshot().by_pairing().items()
        if (rules.label, strategy.label) == pairing
        for shard in shards
    )


def _pairing(pairings: Sequence[Pairing], rules: str | None, strategy: str | None) -> Pairing:
    label = rules_label(rules) if rules else rule_sets_of(pairings)[0]
    if strategy:
        return Pairing(label, strategy_label(strategy, list({p.strategy for p in pairings})))
    return Pairing(label, next(iter(strategies_of(pairings, label)), "tips"))


def _seed(pairing: Pairing, rival: Pairing | None) -> int:
    if name := query_param("find"):
        # The card table puts the seed in the address. Until the server hears of that, it must
        # keep to the game that it found.
        asked = pairing, rival, name
        if st.session_state.get("found", [None])[0] != asked:
            st.session_state["found"] = asked, _find(pairing, rival, name)
        return st.session_state["found"][1]
    st.session_state.pop("found", None)
    seed = query_param("seed")
    return read_seed(seed) if seed else _first_seed(pairing, rival)


def _find(pairing: Pairing, rival: Pairing | None, name: str) -> int:
    find = _FINDS[match_name(name, _FINDS, "kind of game")]
    found = load_uncached(list_games, pairing, find.filters | rival_filters(rival), 1, find.order)
    if not found.count_of_all:
        raise InputError(
            f"{pairing.strategy} has no such game of {pairing.rules}: {find.title.lower()}."
        )
    return found.first_games["seed"].item()


def _first_seed(pairing: Pairing, rival: Pairing | None) -> int:
    """That of a win if there is one, and of a deal that the rival has played too."""
    shared = rival_filters(rival)
    lists = (
        load(list_games, pairing, filters, 1) for filters in ({"won": True} | shared, shared, {})
    )
    return next((games.first_games["seed"].item() for games in lists if games.count_of_all), 0)


def _menus(
    pairings: Sequence[Pairing], pairing: Pairing, seed: int | None, rival: Pairing | None
) -> None:
    """Each change names the new game in full, so that Back returns to the game that was shown."""
    here = {} if seed is None else Choice(pairing, seed, rival).address()

    def open_game(**changes: object) -> None:
        navigate(**{**here, **OF_ONE_GAME, **changes})

    def open_pairing(new: Pairing, beside: Pairing | None) -> None:
        keeps_seed = seed is not None and (has_played(new, seed) or new not in pairings)
        kept = seed if keeps_seed else _first_seed(new, beside)
        rules = here.get("rules", new.rules) if new.rules == pairing.rules else new.rules
        open_game(rules=rules, strategy=new.strategy, seed=kept, **_beside(beside))

    def rules_changed(rules: str) -> None:
        same_player = pairing._replace(rules=rules)
        open_pairing(
            same_player if same_player in pairings else _pairing(pairings, rules, None), None
        )

    def strategy_changed(strategy: str) -> None:
        new = pairing._replace(strategy=strategy)
        open_pairing(new, None if new == rival else rival)

    def find_chosen(name: str) -> None:
        if name:
            at_the_end = "end" if None not in _FINDS[name].causes else None
            open_game(
                **pairing._asdict() | here | {"seed": _find(pairing, partner, name)}, ply=at_the_end
            )

    # A rival that shares no deal with this player cannot narrow what Find offers.
    partner = rival if rival and load(causes_met, pairing, rival_filters(rival)) else None
    endings = load(causes_met, pairing, rival_filters(partner))
    finds = {name: find.title for name, find in _FINDS.items() if endings & set(find.causes)}
    columns = st.columns([4, 4, 3, 4, 4, 3], vertical_alignment="bottom")
    with columns[5]:
        own_deal_form()
    with columns[0]:
        choose(
            "Rule set",
            "rules",
            list(dict.fromkeys([*rule_sets_of(pairings), pairing.rules])),
            pairing.rules,
            chosen_name,
            rules_changed,
            help=plain(describe_rules(pairing.rules)),
        )
    with columns[1]:
        stored = strategies_of(pairings, pairing.rules)
        strategies = list(dict.fromkeys([*stored, *BUILT_INS, pairing.strategy]))
        choose(
            "Strategy", "strategy", strategies, pairing.strategy, strategy_name, strategy_changed
        )
    with columns[2]:
        st.session_state["seed"] = query_param("seed") or "" if seed is None else str(seed)
        st.text_input(
            "Seed (the deal)",
            key="seed",
            max_chars=30,
            on_change=lambda: open_game(seed=st.session_state["seed"].strip() or None),
        )
    with columns[3]:
        titles = {"": "Choose..."} | finds
        choose("Find", "find", list(titles), "", titles.__getitem__, find_chosen)
    with columns[4]:
        rivals = _rivals(pairings, pairing, rival)
        current = next(key for key in rivals if rivals[key] == rival)
        choose(
            "Beside",
            "beside",
            list(rivals),
            current,
            str,
            lambda key: open_game(**_beside(rivals[key])),
        )


def _beside(rival: Pairing | None) -> dict[str, str | None]:
    return {
        "versus": rival.strategy if rival else None,
        "versus_rules": rival.rules if rival else None,
    }


def _rivals(
    pairings: Sequence[Pairing], pairing: Pairing, rival: Pairing | None
) -> dict[str, Pairing | None]:
    """By name: the other strategies under these rules, and then this strategy under others."""
    others = [other for other in pairings if other.rules == pairing.rules]
    others += [other for other in pairings if other.strategy == pairing.strategy]
    rivals: dict[str, Pairing | None] = {"Nothing": None}
    for other in [*others, *([rival] if rival else [])]:
        where = f" in {game_name(other.rules)}" * (other.rules != pairing.rules)
        if other != pairing:
            rivals[strategy_name(other.strategy) + where] = other
    return rivals
