"""Which game the replay page's address names: a logged one, an imported one, or one to play now."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st

from dashboard.widgets.address import query_param, rules_as_written, rules_label, strategy_label
from dashboard.widgets.data import load, load_uncached, page_snapshot, stored_strategy_name
from dashboard.widgets.menus import rule_sets_of, strategies_of
from dashboard.widgets.searching import AT_ONCE, ask, deep_answer
from pipeline.analyses.games import list_games, rival_filters
from pipeline.analyses.queries import MAIN_GAMES, Pairing
from pipeline.presentation.names import strategy_name
from pipeline.store.games import game_of_row, stored_game
from pipeline.store.labels import import_label, without_version
from pipeline.store.manifest import Snapshot
from pipeline.store.places import Folder
from pipeline.wording import counted, player_name
from sim import Game, InputError, Position, Rules, Solution, Strategy, play, solve
from sim.families import CAUSES
from sim.parsing.values import match_name, quoted, read_seed
from sim.strategies.registry import BUILT_INS

_FINISHED = "The log stopped when only moves home were left, so the last moves were added."
_NOT_STORED = "played just now, and not stored"
_UNSOLVED = {
    "unwinnable": "The solver proves that this deal cannot be won.",
    "unknown": "The solver has found neither a win nor a proof that there is none.",
}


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
    label = rules_label(rules) if rules else [*rule_sets_of(pairings), MAIN_GAMES[0]][0]
    if strategy:
        # A plain name means an earlier version only if that one has played these rules.
        stored = {
            p.strategy
            for p in pairings
            if p.rules == label or without_version(p.strategy) == p.strategy
        }
        return Pairing(label, strategy_label(strategy, list(stored)))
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
            f"{player_name(pairing.strategy)} has no such game of {pairing.rules}: "
            f"{find.title.lower()}."
        )
    return found.first_games["game"].item()


def first_seed(pairing: Pairing, rival: Pairing | None) -> int:
    """That of a win if there is one, and of a deal that the rival has played too."""
    shared = rival_filters(rival)
    lists = (
        load(list_games, pairing, filters, 1) for filters in ({"won": True} | shared, shared, {})
    )
    return next((games.first_games["game"].item() for games in lists if games.count_of_all), 0)


class ShownGame(NamedTuple):
    game: Game
    address: Mapping[str, str]
    title: str
    news: str = ""
    is_played_out: bool = True  # if not, it is just a deal, and has no result to explain
    #: If it is stored: its rules, its strategy or import, and its seed or id.
    key: tuple[str, str, int | str] | None = None


def imported_game() -> ShownGame:
    name, game_id = query_param("imported") or "", query_param("id") or ""
    row = stored_game(page_snapshot(), None, import_label(name), game_id)
    peeked = ", after seeing new cards" * row["peeked"]
    undos = counted(row["undos"], "time")
    news = f"The player pressed Undo {undos}{peeked}. The moves that were undone are not shown."
    return ShownGame(
        game_of_row(row),
        {"imported": name, "id": game_id},
        f"{row['player'] or name}, game {game_id}",
        " ".join([news] * bool(row["undos"]) + [_FINISHED] * bool(row["auto_finished"])),
        key=(row["rules"], row["strategy"], game_id),
    )


def game_of_seed(choice: Choice) -> ShownGame:
    """The stored game, or else one that a built-in strategy plays now."""
    (rules, label), seed, address = choice.pairing, choice.seed, choice.address()
    if has_played(choice.pairing, seed) or not can_play_here(label):
        game = _logged_game(str(Folder()), rules, label, seed)
        return ShownGame(game, address, stored_strategy_name(label), key=(rules, label, seed))
    return _played_now(Position.deal(rules, seed), label, address, [], not choice.rival)


@st.cache_resource(max_entries=50, show_spinner=False)
def _logged_game(data: str, rules: str, strategy: str, seed: int) -> Game:
    """By labels alone, so that no link can make the server read a strategy's file."""
    return game_of_row(stored_game(Snapshot.take(Folder(data)), Rules.parse(rules), strategy, seed))


def can_play_here(label: str) -> bool:
    """Only built-in strategies, and none that is told to search harder than it usually does."""
    name = label.partition("+")[0]
    if label == "solver":  # which searches in the background
        return True
    if name not in BUILT_INS:
        return False
    strategy = Strategy.parse(label)
    harder = (
        value > BUILT_INS[name].parameters[key].default
        for key, value in strategy.overrides
        if key != "peek" and not isinstance(value, bool)
    )
    return not (strategy._is_deep or any(harder))


def game_of_own_deal() -> ShownGame:
    """The deal in the address, as the solver or a built-in strategy plays it."""
    spec = query_param("rules") or "forty-thieves"
    rules, player = Rules.parse(rules_label(spec)), query_param("strategy") or "solver"
    key = "pysol" if query_param("pysol") else "deal"
    written = query_param(key) or ""
    address = {"rules": rules_as_written(spec), key: written, "strategy": player}
    notes: list[str] = []
    if key == "pysol":
        start = Position.from_pysol(rules, written)
    else:
        start, notes = Position._with_notes(rules, written)
    if query_param("play"):
        return ShownGame(Game(start, [], "stalled"), address, "", is_played_out=False)
    if not can_play_here(label := strategy_label(player, [])):
        raise InputError(
            f"{quoted(player)} cannot be played in the dashboard. Choose a built-in strategy "
            "with its usual settings."
        )
    return _played_now(start, label, address, notes, True)


def _played_now(
    start: Position, label: str, address: Mapping[str, str], notes: list[str], may_go_deep: bool
) -> ShownGame:
    identity = start.rules.label, start.to_text()
    if label != "solver":
        title = f"{strategy_name(label, Strategy.parse(label).peeks)}, {_NOT_STORED}"
        return ShownGame(_played(start, label, *identity), address, title, " ".join(notes))
    found = deep_answer(start) or _solved_at_once(start, *identity)
    if may_go_deep and not query_param("play"):
        is_open = found.verdict == "unknown"
        ask(start, (lambda progress: solve(start, progress=progress)) if is_open else None)
    news = " ".join([*notes, _UNSOLVED.get(found.verdict, "")]).strip()
    won = found.verdict == "winnable"
    game = Game(start, found.moves, "won" if won else "stalled")
    return ShownGame(game, address, "The solver, which sees every card", news, won)


@st.cache_resource(
    max_entries=50,
    show_spinner="Playing. The first time takes longer, because it has to compile...",
)
def _played(_start: Position, label: str, *identity: object) -> Game:
    return play(_start, label)


@st.cache_resource(
    max_entries=50,
    show_spinner="Solving. The first time takes longer, because it has to compile...",
)
def _solved_at_once(_start: Position, *identity: object) -> Solution:
    return solve(_start, AT_ONCE)
