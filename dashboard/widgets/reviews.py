"""The figures from stored reviews, for a strategy or an import."""

import polars as pl
import streamlit as st

from dashboard.widgets.data import load
from dashboard.widgets.figures import RowGames, analysis_figure
from dashboard.widgets.game_lists import Listing, Selection, pairing_of, row_game_name, written_link
from dashboard.widgets.refining import say_what_is_lacking
from pipeline.analyses.queries import Pairing
from pipeline.analyses.reviews import costly_mistakes, option_outcomes, review_outcomes
from pipeline.presentation.analysis import Needs
from pipeline.presentation.cells import Row
from pipeline.presentation.charts.reviews import LOST_TO, mistake_name
from pipeline.store.labels import IMPORTED, is_import
from pipeline.wording import player_name
from sim.strategies.registry import FAIR_LEVELS, LEVELS

_AT_THE_REVIEW = {"review": "1"}
_LEVEL_ORDER = {LEVELS[level].strategy: place for place, level in enumerate(FAIR_LEVELS)}


def _by_outcome(row: Row) -> Selection:
    listings = [
        Listing(name, pairing_of(row), {"lost_to": outcome}, _AT_THE_REVIEW | written_link(row))
        for outcome, name in LOST_TO.items()
        if row["outcome"] in (outcome, None)
    ]
    part = LOST_TO.get(row["outcome"], "The reviewed losses").lower()
    return Selection(f"{player_name(row['strategy'])}, {row_game_name(row)}: {part}", listings)


def _by_mistake(row: Row) -> Selection:
    filters = {"mistake": [row["kind"], row["aim"]]}
    return Selection(mistake_name(row), [Listing("Lost", pairing_of(row), filters, _AT_THE_REVIEW)])


def draw_reviews(pairing: Pairing) -> None:
    """The pairing's losses stand beside those of every other reviewed player of its game."""
    parts = [load(review_outcomes, pairing.rules, who) for who in (None, IMPORTED)]
    outcomes = pl.concat([part.drop("seeds", "ids", strict=False) for part in parts])
    if pairing.strategy not in outcomes["strategy"]:
        say_what_is_lacking("None of these losses has been reviewed.", Needs.REVIEWS, *pairing)
    place = pl.col("strategy").replace_strict(_LEVEL_ORDER, default=len(_LEVEL_ORDER))
    games = RowGames(["rules", "strategy", "outcome"], _by_outcome)
    left, right = st.columns(2)
    with left:
        ordered = outcomes.sort(place, "strategy", maintain_order=True)
        analysis_figure("lost-to", "review_outcomes", ordered, games)
    with right:
        costs = load(costly_mistakes, *pairing)
        analysis_figure("costs", "costly_mistakes", costs, RowGames(["kind", "aim"], _by_mistake))
    if not is_import(pairing.strategy):
        options = load(option_outcomes, *pairing)
        if options["option"].count():
            analysis_figure("options-lost-to", "option_outcomes", options, games)
