"""Imported games: how people do beside the levels of play, and why they lose."""

from textwrap import shorten
from typing import Any

import polars as pl
import streamlit as st

from dashboard.widgets.address import query_param
from dashboard.widgets.data import load
from dashboard.widgets.figures import RowGames, analysis_figure, analysis_table
from dashboard.widgets.game_lists import Listing, Selection, losses_by_cause
from dashboard.widgets.menus import choose, choose_part, menu_row
from dashboard.widgets.reviews import draw_postmortems, draw_reviews
from dashboard.widgets.text import headline, plain, what_to_run
from pipeline.analyses.games import example_file
from pipeline.analyses.imported import imported_levels, imported_win_rates
from pipeline.analyses.losses import causes
from pipeline.analyses.queries import Pairing
from pipeline.analyses.rates import win_rates
from pipeline.presentation.analysis import Needs
from pipeline.presentation.cells import Row, share_of
from pipeline.presentation.findings import fair_ladder, leading_games
from pipeline.presentation.names import game_name
from pipeline.presentation.suggestions import suggested_command
from pipeline.store.labels import IMPORTED, import_label
from pipeline.store.places import Folder
from pipeline.wording import counted, player_name
from sim.parsing.values import quoted


def games(heading: str, row: Row, **filters: Any) -> Listing:
    return Listing(heading, Pairing(row["rules"], import_label(row["name"])), filters)


def by_level(row: Row) -> Selection:
    if not row["strategy"]:
        listings = [games("Won", row, won=True), games("Lost", row, won=False)]
        return Selection("All the imported games", listings)
    return Selection(
        f"The imported games beside {row['level']} play",
        [
            games("Won only in the imported game", row, ids=row["ids_people_won"]),
            games(f"Won only by {row['level']}", row, ids=row["ids_level_won"]),
        ],
    )


def by_player(row: Row) -> Selection:
    player = row["player"] or ""
    listings = [
        games(h, row, player=player, won=won) for h, won in (("Won", True), ("Lost", False))
    ]
    return Selection(player or "Games with no player's name", listings)


def draw_levels(pairing: Pairing) -> None:
    name, rules = pairing.strategy.removeprefix(IMPORTED), pairing.rules
    with st.spinner("The computer players are playing the same deals..."):
        levels = load(imported_levels, name).filter(rules=rules)
    by_row, hidden = RowGames(["level"], by_level), dict.fromkeys(("name", "rules"))
    analysis_figure("levels", "imported_levels", levels, by_row)
    analysis_table("imported_levels", levels, by_row, hidden, "How far ahead is each level?", True)


def draw_causes(pairing: Pairing) -> None:
    mix = load(causes, *pairing)
    if mix.is_empty():
        st.info("None of these games was lost.")
    analysis_figure("causes", "causes", mix, RowGames(["cause"], losses_by_cause))


def draw_players(pairing: Pairing) -> None:
    name, rules = pairing.strategy.removeprefix(IMPORTED), pairing.rules
    players = load(imported_win_rates, name, True).filter(rules=rules)
    with menu_row("menus-player"):
        if typed := st.text_input("Find a player", max_chars=200).strip().lower():
            names = pl.col("player").str.to_lowercase()
            players = players.filter(names.str.contains(typed, literal=True))
    by_row, hidden = RowGames(["player"], by_player), dict.fromkeys(("name", "rules"))
    analysis_table("imported_win_rates", players, by_row, hidden, "How often does each player win?")


def offer_example() -> None:
    """A file of the best stored player's games, for a user who has none of their own yet."""
    for rules in load(leading_games)[:1]:
        for strategy in fair_ladder(load(win_rates, rules))["strategy"][:1]:
            example = load(example_file, Pairing(rules, strategy))
            st.subheader("Try it with an example", anchor=False)
            st.markdown(
                plain(
                    "Once you import games, this page shows how often their players win, why they "
                    "lose, and how they compare with the computer players on the same deals. This "
                    f"example file has {counted(example.games, 'game')} of {game_name(rules)} from "
                    f"your store. {player_name(strategy)} played them, and won {example.wins}. "
                    "It starts:"
                )
            )
            lines = example.text.splitlines()[:3]
            st.code("\n".join(shorten(line, 130, placeholder=" ...") for line in lines), None)
            st.download_button(
                "Download example.jsonl", example.text, "example.jsonl", on_click="ignore"
            )
            st.markdown("Save it in the folder where you run `thieves`, and import it:")
            words = "import", "example.jsonl", "--rules", rules, "--name", "example"
            st.code(Folder().command(*words), language="shell")


def choose_import(rates: pl.DataFrame) -> Row:
    names = list(dict.fromkeys(rates["name"]))
    if (asked := query_param("name")) and asked not in names:
        st.warning(plain(f"There is no import called {quoted(asked)}. The store has these:"))
        for name in names:
            st.page_link("app_pages/imported.py", label=plain(name), query_params={"name": name})
        st.stop()
    with menu_row():
        name = choose("Import", "name", names, asked)
        rule_sets = rates.filter(name=name)["rules"].to_list()
        rules = choose("Rule set", "rules", rule_sets, query_param("rules"), game_name)
        game_id = st.text_input("Replay the game with this id", max_chars=200).strip()
    if game_id:
        # Streamlit also gives this page the new query, and that is what Back returns to.
        here = {"name": name, "rules": rules, "part": query_param("part") or "levels"}
        st.switch_page("app_pages/replay.py", query_params=here | {"imported": name, "id": game_id})
    return rates.filter(name=name, rules=rules).row(0, named=True)


st.header("How do your players do?", anchor=False)
rates = load(imported_win_rates)
if rates.is_empty():
    what_to_run(
        "No games have been imported.", load(suggested_command, Needs.GAMES, None, IMPORTED)
    )
    offer_example()
    st.stop()
row = choose_import(rates)
shares = {
    key: share_of(row[key], row["games"]) for key in ("wins", "abandoned", "with_undo", "peeked")
}
headline(
    shares["wins"],
    f"of all {counted(row['games'], 'game')} were won, and {shares['abandoned']} were abandoned.",
)
parts = {
    "levels": ("Beside the computer players", draw_levels),
    "causes": ("Why they lose", draw_causes),
    "players": ("Each player", draw_players),
    "reviews": ("Bad luck or bad play?", draw_reviews),
    "postmortems": ("Fatal moves", draw_postmortems),
}
_, draw = parts[choose_part({key: title for key, (title, _) in parts.items()})]
draw(Pairing(row["rules"], import_label(row["name"])))
st.caption(
    plain(
        f"Undo was used in {shares['with_undo']} of the games. In {shares['peeked']}, the player "
        "saw a new card and then went back."
    )
)
