"""The figures from stored reviews and post-mortems, for a strategy or an import."""

import polars as pl
import streamlit as st

from dashboard.widgets.data import load
from dashboard.widgets.figures import RowGames, analysis_figure
from dashboard.widgets.game_lists import (
    AT_THE_POSTMORTEM,
    Listing,
    Selection,
    losses,
    pairing_of,
    row_game_name,
    written_link,
)
from dashboard.widgets.refining import say_what_is_lacking
from dashboard.widgets.text import plain
from pipeline.analyses.losses import fatal_moves, has_stock, loss_timing, postmortem_outcomes
from pipeline.analyses.queries import Pairing
from pipeline.analyses.reviews import costly_mistakes, option_outcomes, review_outcomes
from pipeline.presentation.analysis import Needs
from pipeline.presentation.cells import Row
from pipeline.presentation.charts.losses import FATAL_KINDS, OUTCOMES
from pipeline.presentation.charts.reviews import LOST_TO, mistake_name
from pipeline.presentation.registry import HINDSIGHT
from pipeline.store.labels import IMPORTED, is_import
from pipeline.wording import counted, player_name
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


def draw_postmortems(pairing: Pairing) -> None:
    outcomes = load(postmortem_outcomes, *pairing)
    if outcomes.is_empty():
        lack = "The solver has not examined any of these losses."
        say_what_is_lacking(lack, Needs.POSTMORTEMS, *pairing)
        return
    st.caption(
        f"The solver examined {counted(int(outcomes['games'].sum()), 'loss')}, looking for the "
        f"fatal move: the one after which the game could no longer be won. {plain(HINDSIGHT)}"
    )

    def by_outcome(row: Row) -> Selection:
        return losses(OUTCOMES[row["outcome"]], row, AT_THE_POSTMORTEM, outcome=row["outcome"])

    def by_kind(row: Row) -> Selection:
        return losses(FATAL_KINDS[row["kind"]], row, AT_THE_POSTMORTEM, fatal_kind=row["kind"])

    def by_timing(row: Row) -> Selection:
        title = f"Proved lost at least {counted(row['cards'], 'card')} before the end"
        return losses(title, row, AT_THE_POSTMORTEM, lost_at_least=row["cards"])

    left, right = st.columns(2)
    with left:
        analysis_figure(
            "outcomes", "postmortem_outcomes", outcomes, RowGames(["outcome"], by_outcome)
        )
        analysis_figure(
            "fatal", "fatal_moves", load(fatal_moves, *pairing), RowGames(["kind"], by_kind)
        )
    if not has_stock(pairing.rules):
        return
    with right:
        analysis_figure(
            "timing", "loss_timing", load(loss_timing, *pairing), RowGames(["cards"], by_timing)
        )
