"""The menus above the card table, which choose the game to replay."""

from collections.abc import Sequence

import streamlit as st

from dashboard._replay.choice import (
    FINDS,
    Choice,
    find_seed,
    first_seed,
    has_played,
    pairing_named,
    seed_in_address,
)
from dashboard._replay.own_deal import own_deal_form
from dashboard._widgets import (
    choose,
    chosen_name,
    load,
    navigate,
    plain,
    query_param,
    rule_sets_of,
    strategies_of,
)
from pipeline._analyses import Pairing, causes_met, rival_filters
from pipeline._presentation import describe_rules, game_name, strategy_name
from sim import InputError
from sim._strategies import BUILT_INS

#: What the address says about one game, and so must forget when another is chosen.
_OF_ONE_GAME = dict.fromkeys(("ply", "postmortem", "line", "play", "find"))


def chosen_game(pairings: Sequence[Pairing]) -> Choice:
    """Draws the menus whatever the address says, and then raises `InputError` if it is wrong."""
    pairing, seed, rival, fault = None, None, None, None
    try:
        pairing = pairing_named(pairings, query_param("rules"), query_param("strategy"))
        if query_param("versus") or query_param("versus_rules"):
            rules, strategy = query_param("versus_rules"), query_param("versus")
            rival = pairing_named(pairings, rules or pairing.rules, strategy or pairing.strategy)
            rival = None if rival == pairing else rival
        seed = seed_in_address(pairing, rival)
    except InputError as error:
        fault = error
    is_known = pairing and (pairing in pairings or pairing.strategy.partition("+")[0] in BUILT_INS)
    shown = pairing if pairing and is_known else pairing_named(pairings, None, None)
    _menus(pairings, shown, seed, rival)
    if pairing is None or seed is None:
        raise fault or InputError("This link does not say which game to show.")
    return Choice(pairing, seed, rival)


def _menus(
    pairings: Sequence[Pairing], pairing: Pairing, seed: int | None, rival: Pairing | None
) -> None:
    """Each change names the new game in full, so that Back returns to the game that was shown."""
    here = {} if seed is None else Choice(pairing, seed, rival).address()

    def open_game(**changes: object) -> None:
        navigate(**{**here, **_OF_ONE_GAME, **changes})

    def open_pairing(new: Pairing, beside: Pairing | None) -> None:
        keeps_seed = seed is not None and (has_played(new, seed) or new not in pairings)
        kept = seed if keeps_seed else first_seed(new, beside)
        rules = here.get("rules", new.rules) if new.rules == pairing.rules else new.rules
        open_game(rules=rules, strategy=new.strategy, seed=kept, **_beside(beside))

    def rules_changed(rules: str) -> None:
        same_player = pairing._replace(rules=rules)
        open_pairing(
            same_player if same_player in pairings else pairing_named(pairings, rules, None), None
        )

    def strategy_changed(strategy: str) -> None:
        new = pairing._replace(strategy=strategy)
        open_pairing(new, None if new == rival else rival)

    def find_chosen(name: str) -> None:
        if name:
            at_the_end = "end" if None not in FINDS[name].causes else None
            open_game(
                **pairing._asdict() | here | {"seed": find_seed(pairing, partner, name)},
                ply=at_the_end,
            )

    # A rival that shares no deal with this player cannot narrow what Find offers.
    partner = rival if rival and load(causes_met, pairing, rival_filters(rival)) else None
    endings = load(causes_met, pairing, rival_filters(partner))
    finds = {name: find.title for name, find in FINDS.items() if endings & set(find.causes)}
    columns = st.columns([11, 9, 5, 7, 11, 6], vertical_alignment="bottom")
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
            "Compare with",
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
        differences = [strategy_name(other.strategy)] * (other.strategy != pairing.strategy)
        differences += [game_name(other.rules)] * (other.rules != pairing.rules)
        if differences:
            rivals[" in ".join(differences)] = other
    return rivals
