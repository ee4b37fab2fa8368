"""The menus above the card table, which choose the game, and the form for a deal of one's own."""

from collections.abc import Sequence

import streamlit as st

from dashboard.replay.choice import (
    FINDS,
    Choice,
    find_seed,
    first_seed,
    has_played,
    pairing_named,
    seed_in_address,
)
from dashboard.widgets.address import hold_widget, navigate, query_param
from dashboard.widgets.data import load, stored_strategy_name
from dashboard.widgets.menus import (
    choose,
    choose_strategy,
    chosen_name,
    menu_row,
    rule_sets_of,
    strategies_of,
)
from dashboard.widgets.text import plain
from pipeline.analyses.games import causes_met, rival_filters
from pipeline.analyses.queries import Pairing
from pipeline.presentation.names import game_name
from sim import InputError, Position, Rules
from sim.parsing.text_files import decode_text
from sim.strategies.registry import BUILT_INS

_PASTE_HELP = (
    "The whole pack in dealing order, such as AC 10H QS ..., or one pile a line, or our JSON or "
    "Solvitaire's."
)
#: What the address says about one game, and so must forget when another is chosen.
_OF_ONE_GAME = dict.fromkeys(("ply", "postmortem", "line", "review", "better", "play", "find"))


def own_deal_form() -> None:
    rules, text, file, number = _own_deal_keys()
    with st.popover("Your own deal"), st.form("own-deal", border=False):
        st.text_input("Rules", query_param("rules") or "forty-thieves", key=rules)
        st.text_area("Paste a deal", key=text, placeholder=_PASTE_HELP, max_chars=20_000)
        st.file_uploader("Or upload one", key=file, max_upload_size=1)
        st.text_input("Or give a PySolFC game number", key=number, max_chars=30)
        with st.container(horizontal=True):
            st.form_submit_button("Play it", on_click=_open, args=(True,))
            st.form_submit_button("Watch it solved", on_click=_open, args=(False,))
        if fault := st.session_state.pop("own-fault", None):
            st.warning(plain(fault))


def _own_deal_keys() -> list[str]:
    """They change with each deal that opens, which empties the form. A refused one stays in it."""
    opened = st.session_state.get("own-deals", 0)
    return [f"own-{name}-{opened}" for name in ("rules", "text", "file", "pysol")]


def _open(to_play: bool) -> None:
    state = st.session_state
    spec, text, file, number = (state[key] for key in _own_deal_keys())
    text, number = text.strip(), number.strip()
    try:
        rules = Rules.parse(spec)
        if sum(map(bool, (text, file, number))) != 1:
            raise InputError("Fill in exactly one of the three: a deal, a file or a number.")
        if number:
            Position.from_pysol(spec, number)
            deal = {"pysol": number}
        else:
            text = text or decode_text(file.getvalue(), file.name, "paste the deal")
            start, notes = Position._with_notes(rules, text)
            deal = {"deal": start.to_text()}
            for note in notes:
                st.toast(plain(note), duration="long")
    except InputError as error:
        state["own-fault"] = str(error)
        return
    state["own-deals"] = state.get("own-deals", 0) + 1
    chosen = {"rules": rules.label, **deal, "play": "deal" if to_play else None}
    navigate(**dict.fromkeys(st.query_params) | chosen)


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

    def rival_chosen(name: str) -> None:
        open_game(**_beside(rivals[name]))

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
    rule_sets = list(dict.fromkeys([*rule_sets_of(pairings), pairing.rules]))
    stored = strategies_of(pairings, pairing.rules)
    strategies = list(dict.fromkeys([*stored, *BUILT_INS, pairing.strategy]))
    shown = query_param("seed") or "" if seed is None else str(seed)
    seed_typed = hold_widget("seed", shown, lambda typed: open_game(seed=typed.strip() or None))
    titles, rivals = {"": "Choose..."} | finds, _rivals(pairings, pairing, rival)
    current = next(key for key in rivals if rivals[key] == rival)
    with menu_row("menus-replay"):
        choose("Rule set", "rules", rule_sets, pairing.rules, chosen_name, rules_changed)
        choose_strategy("Strategy", "strategy", strategies, pairing.strategy, strategy_changed)
        st.text_input("Seed (the deal)", key="seed", max_chars=30, on_change=seed_typed)
        choose("Find", "find", list(titles), "", titles.__getitem__, find_chosen)
        choose("Compare with", "beside", list(rivals), current, str, rival_chosen)
        own_deal_form()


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
    family = Rules.parse(pairing.rules).family
    for other in [*others, *([rival] if rival else [])]:
        differences = [stored_strategy_name(other.strategy)] * (other.strategy != pairing.strategy)
        differences += [game_name(other.rules)] * (other.rules != pairing.rules)
        if differences and (other == rival or Rules.parse(other.rules).family is family):
            rivals[" in ".join(differences)] = other
    return rivals
