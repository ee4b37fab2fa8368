"""Why games are lost, where, and what blocks them."""

import streamlit as st

from dashboard.widgets.data import load
from dashboard.widgets.figures import RowGames, analysis_figure, analysis_table, figure
from dashboard.widgets.game_lists import (
    AT_THE_END,
    Listing,
    Selection,
    losses,
    losses_by_cause,
    pairing_of,
    row_game_name,
    written_link,
)
from dashboard.widgets.menus import choose_pairing, choose_part, pairings_or_stop
from dashboard.widgets.refining import say_what_is_lacking
from dashboard.widgets.reviews import draw_postmortems, draw_reviews
from dashboard.widgets.text import ASKING_THE_SOLVER, headline, plain
from pipeline.analyses.losses import (
    blocking_ranks,
    causes,
    dead_ends,
    has_stock,
    last_progress,
    last_sampled_seed,
    trajectories,
    wanted_places,
)
from pipeline.analyses.queries import Pairing
from pipeline.analyses.ways_out import true_dead_ends
from pipeline.presentation.analysis import Needs
from pipeline.presentation.cells import Row, percent, share_of
from pipeline.presentation.charts.losses import PLACE_NAMES, RANK_NAMES
from pipeline.presentation.charts.options import WAY_OUT_TITLES
from pipeline.presentation.findings import commonest_cause
from pipeline.presentation.names import game_name
from pipeline.presentation.registry import ANALYSES
from pipeline.wording import counted, player_name


def by_rank(row: Row) -> Selection:
    title = f"The key card is of rank {RANK_NAMES[row['rank']]}"
    return losses(title, row, AT_THE_END, rank=row["rank"])


def by_last_progress(row: Row) -> Selection:
    column = "last_home_stock" if row["event"] == "card home" else "last_space_stock"
    title = f"The last {row['event']} came with {counted(row['stock'], 'card')} in the stock"
    return losses(title, row, AT_THE_END, **{column: row["stock"]})


def by_result(row: Row) -> Selection:
    result = "Won" if row["won"] else "Lost"
    return Selection(f"{result} games", [Listing(result, pairing_of(row), {"won": row["won"]})])


def draw_causes(pairing: Pairing) -> None:
    analysis_figure(
        "causes", "causes", load(causes, *pairing), RowGames(["cause"], losses_by_cause)
    )
    [row] = load(dead_ends, *pairing).to_dicts()
    left_over = {
        "waste": "cards in the waste",
        "face_down": "cards face down",
        "breaks": "breaks in runs",
    }
    means = [
        f"{row[f'mean_{k}']:.0f} {words}" for k, words in left_over.items() if row[f"mean_{k}"]
    ]
    st.markdown(
        plain(
            f"Of {counted(row['losses'], 'loss')}, {share_of(row['blocked'], row['losses'])} ended "
            f"with no legal move left. On average, a lost game got {row['mean_home']:.0f} cards "
            f"home (on the foundations) in {row['mean_moves']:.0f} moves"
            f"{', and left ' * bool(means)}{' and '.join(means)}."
        )
    )
    address = pairing._asdict() | {"part": "causes"}
    st.page_link("app_pages/rules.py", label="The causes under each option →", query_params=address)


def by_way_out(row: Row) -> Selection:
    link = AT_THE_END | written_link(row)
    listings = [
        Listing(title, pairing_of(row), {"seeds": row[f"{name}_seeds"]}, link)
        for name, title in WAY_OUT_TITLES.items()
        if row["way_out"] in (name, None)
    ]
    part = WAY_OUT_TITLES.get(row["way_out"], "The losses examined").lower()
    return Selection(f"{row_game_name(row)}: {part}", listings)


def draw_ways_out(pairing: Pairing) -> None:
    left, right = st.columns([2, 3])
    games = RowGames(["rules", "way_out"], by_way_out)
    with (
        left,
        st.spinner(ASKING_THE_SOLVER),
    ):
        own = load(true_dead_ends, *pairing, variants=False)
    with left:
        analysis_figure("way-out", "true_dead_ends", own, games)
    with right, st.spinner("Asking the solver about each rule option..."):
        every = load(true_dead_ends, *pairing)
    with right:
        if len(every) > 1:
            analysis_figure("ways-out", "true_dead_ends", every, games)
        else:
            lack = f"{player_name(pairing.strategy)} has lost no game under a variant of this game."
            say_what_is_lacking(lack, Needs.VARIANTS, *pairing)
            return
    whole_rows = RowGames(["rules"], lambda row: by_way_out({**row, "way_out": None}))
    columns = dict.fromkeys(("game", "strategy", "seeds with a win"))
    analysis_table(
        "true_dead_ends", every, whole_rows, columns, "The same figures as a table", True
    )


def draw_blocks(pairing: Pairing) -> None:
    left, right = st.columns(2)
    with left:
        ranks = load(blocking_ranks, *pairing)
        analysis_figure("ranks", "blocking_ranks", ranks, RowGames(["rank"], by_rank))
    with right:
        if has_stock(pairing.rules):
            games = RowGames(["event", "stock"], by_last_progress)
            analysis_figure("last", "last_progress", load(last_progress, *pairing), games)
    last_seed = load(last_sampled_seed, *pairing)

    def by_place(row: Row) -> Selection:
        place = PLACE_NAMES[row["place"]].lower()
        title = f"A needed card is {place}, with {counted(row['depth'], 'card')} on it"
        where = {"place": row["place"], "depth": row["depth"], "last_seed": last_seed}
        return losses(title, row, AT_THE_END, **where)

    games = RowGames(["place", "depth"], by_place)
    analysis_figure("places", "wanted_places", load(wanted_places, *pairing), games)


def draw_trajectories(pairing: Pairing) -> None:
    if not has_stock(pairing.rules):
        name = game_name(pairing.rules)
        st.info(plain(f"This chart follows games through the stock, and {name} has none."))
        return
    paths = load(trajectories, *pairing)
    if paths.is_empty():
        lack = "This needs the moves table, which has no rows for these games."
        say_what_is_lacking(lack, Needs.MOVE_ROWS, *pairing)
        return
    st.caption(
        "Each line is the average just after each draw, in the first pass through the stock. "
        f"This covers {percent(paths['covered'][0])} of the stored games."
    )
    plots, games = ANALYSES["trajectories"].plots(paths), RowGames(["won"], by_result)
    for number, (column, plot) in enumerate(zip(st.columns(len(plots)), plots, strict=True)):
        with column:
            figure(f"path-{number}", plot, paths, games)


st.header("Why are games lost?", anchor=False)
pairing = choose_pairing(pairings_or_stop())
mix = load(causes, *pairing)
if mix.is_empty():
    lack = f"{player_name(pairing.strategy)} has lost no game of {game_name(pairing.rules)}."
    say_what_is_lacking(lack, Needs.GAMES, *pairing)
    st.stop()
commonest = commonest_cause(mix)
headline(commonest.figure, commonest.sentence, commonest.is_rough)
parts = {
    "causes": ("Causes", draw_causes),
    "ways-out": ("Really no way out?", draw_ways_out),
    "blocks": ("What blocks them, and when", draw_blocks),
    "paths": ("Won against lost", draw_trajectories),
    "reviews": ("Bad luck or bad play?", draw_reviews),
    "postmortems": ("Fatal moves", draw_postmortems),
}
parts[choose_part({key: title for key, (title, _) in parts.items()})][1](pairing)
