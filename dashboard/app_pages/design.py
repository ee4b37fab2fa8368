"""A designer's workbench: a variant's fact sheet beside its base game's, and a search for rules."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import polars as pl
import streamlit as st

from dashboard.replay.card_table import show_layout
from dashboard.widgets.address import navigate, query_param, rules_label
from dashboard.widgets.data import load
from dashboard.widgets.figures import TableColumn, data_table, download, plain_chart, table_columns
from dashboard.widgets.menus import choose, choose_part, menu_row
from dashboard.widgets.searching import allow_again, ask, deep_answer, latest_draft
from dashboard.widgets.text import explain, headline, plain
from pipeline.analyses.options import spec_from
from pipeline.presentation.cells import TOO_FEW, Row, is_rough
from pipeline.presentation.charts.options import sheets_plot
from pipeline.presentation.fact_sheets import (
    DESIGN_NOTE,
    design_columns,
    facts,
    games_won,
    win_rate_text,
)
from pipeline.presentation.names import game_name
from pipeline.tasks.workbench.describing import Tallies, fact_sheet, sharpen, stored_tallies
from pipeline.tasks.workbench.designing import SECONDS, Goal, Search
from pipeline.wording import counted
from pipeline.workers.pools import open_pool
from sim import InputError, Position, Rules
from sim.parsing.specs import format_value
from sim.parsing.values import read_seed
from sim.rules import changed_options, presets, rules_in_words, varied
from sim.solving.limits import Progress
from sim.strategies.registry import FAIR_LEVELS

_PLAYING_SECONDS = 60  # of CPU time, for one pair of fact sheets
_YES_AND_NO = {"true": "yes", "false": "no"}
_VARIANT = "Your rules"


def choose_base() -> Rules:
    def changed(label: str) -> None:
        navigate(**dict.fromkeys(st.query_params) | {"rules": label, "part": query_param("part")})

    current = rules_label(query_param("rules") or "forty-thieves")
    games = list(dict.fromkeys([*(preset.label for preset in presets().values()), current]))
    return Rules.parse(choose("Base game", "rules", games, current, game_name, changed))


def choose_changes(base: Rules) -> dict[str, str]:
    """A menu for each option, in which any other value can be typed."""
    chosen, nearby_values, usual_values = {}, base.family.nearby_values(base), base.options
    with suppress(InputError):  # which is explained below the menus
        if columns := query_param("columns"):  # a staircase of depths follows their number
            usual_values = varied(base, {"columns": columns}).options | {"columns": base.columns}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="options"):
        for name, option in base.family.options.items():
            nearby, own = nearby_values[name], format_value(usual_values[name])
            current = query_param(name) or own
            usual = (format_value(value) for value in nearby if not str(value).startswith("-"))
            values = sorted({own, current, *usual}, key=lambda text: (len(text), text))
            if nearby:
                label = f"**:green[{option.title}]**" if current != own else option.title
                chosen[name] = choose(
                    label,
                    name,
                    values,
                    current,
                    _in_words,
                    accept_new_options=own not in _YES_AND_NO,
                )
    return {name: v for name, v in chosen.items() if v != format_value(usual_values[name])}


def _in_words(value: str) -> str:
    return _YES_AND_NO.get(value, value)


@st.cache_resource(max_entries=200, show_spinner=False)
def shared_tallies(rules: str, revision: object) -> Tallies:
    """It starts from the stored games, and grows as any viewer's page plays more."""
    return load(stored_tallies, rules)


def sheets_so_far(games: Mapping[str, Rules]) -> dict[str, Sequence[Row]]:
    """By name, each game's fact sheet. More games are played in the background."""
    tallies = {r: shared_tallies(r.label, st.session_state["revision"]) for r in games.values()}

    def work(progress: Progress) -> Iterator[float]:
        def report(*_: object) -> None:
            played = sum(tally.total() for each in tallies.values() for tally in each.values())
            progress(f"{counted(played, 'game')} so far", min(seconds / _PLAYING_SECONDS, 1))

        seconds, steps = 0.0, sharpen(tallies, report)
        while seconds < _PLAYING_SECONDS:
            report()
            yield (seconds := next(steps, _PLAYING_SECONDS))

    ask((*tallies, *map(id, tallies.values())), work, "Playing")
    return {name: fact_sheet(rules, tallies[rules]).to_dicts() for name, rules in games.items()}


def draw_headline(sheets: Mapping[str, Sequence[Row]]) -> None:
    """About the last game, beside the first."""
    rows = [row for sheet in sheets.values() for row in sheet if row["level"] == "average"]
    if TOO_FEW in map(win_rate_text, rows):
        headline("Playing", "the first games...")
        return
    base = next(iter(sheets))
    beside = f"of {base}. Change an option to see what it does."
    if len(rows) > 1:
        beside = f"under your rules, and {games_won(rows[0])} of {base}."
    sentence = f"An average player wins {games_won(rows[-1])} {beside}"
    headline(
        f"{rows[-1]['difficulty'].capitalize()}.",
        sentence,
        is_rough(rows[-1]["low"], rows[-1]["high"]),
    )


def draw_deal(base: Rules, rules: Rules) -> None:
    seed = read_seed(query_param("seed") or 0)
    show_layout(Position.deal(rules, seed))
    with st.container(horizontal=True, vertical_alignment="center", key="deal-buttons"):
        game = {"rules": spec_from(base.label, rules.label), "seed": str(seed), "play": "deal"}
        st.page_link(
            "app_pages/replay.py",
            label="Play this deal",
            icon=":material/play_arrow:",
            query_params=game,
        )
        st.button("Deal again", on_click=lambda: navigate(seed=random.randrange(10**6)))
        if rules != base:
            st.button("Undo my changes", on_click=navigate, kwargs=dict.fromkeys(base.options))


def try_changes(base: Rules) -> None:
    answer = st.container()
    rules = varied(base, choose_changes(base))
    left, right = st.container(key="deal-and-facts").columns([2, 3])
    with left:
        draw_deal(base, rules)
        st.markdown(f"**How to play** `{rules.label}`")
        st.caption(plain(rules_in_words(rules)))
    games = {game_name(base.label): base} | ({_VARIANT: rules} if rules != base else {})
    with right:
        figures = st.container()
        sheets = sheets_so_far(games)
    with answer:
        draw_headline(sheets)
    with figures.container(border=True, key="fact-sheet", gap="xsmall"):
        plot = sheets_plot(sheets)
        st.markdown(f"**{plot.title}**", help=plot.note)
        plain_chart(plot)
        cells = {name: facts(sheet) for name, sheet in sheets.items()}
        columns = {"": list(next(iter(cells.values())))}
        columns |= {name: list(texts.values()) for name, texts in cells.items()}
        data_table("facts", [TableColumn(name, texts, texts) for name, texts in columns.items()])
        st.caption(
            "This page plays more games than the store has, so other pages may differ a little."
        )


def choose_goal(base: Rules) -> None:
    options = {
        n: base.family.options[n].title for n, v in base.family.nearby_values(base).items() if v
    }
    with st.form("goal"):
        who, rate, winnable, length = st.columns([2, 3, 3, 2], gap="medium")
        goal: tuple[Any, ...] = (
            who.selectbox("Level of play", FAIR_LEVELS, FAIR_LEVELS.index("average")),
            "{}-{}%".format(*rate.slider("Its win rate", 0, 100, (20, 30), format="%d%%")),
            winnable.slider("Deals that can be won", 0, 100, (0, 100), format="%d%%"),
            length.text_input("Moves in a win", placeholder="Any, or like 150-250", max_chars=20),
        )
        vary = st.multiselect(
            "Options that may change", options, format_func=options.__getitem__, placeholder="All"
        )
        if st.form_submit_button("Search", type="primary"):
            level, win_rate, share, moves = goal
            share = None if share == (0, 100) else "{}-{}%".format(*share)
            read = Goal.read(level, win_rate, share, moves.strip() or None)
            st.session_state["design"] = base, read, tuple(vary)
            allow_again()


def search_for_rules(base: Rules) -> None:
    answer = st.container()
    choose_goal(base)
    question = st.session_state.get("design", (None,))

    def work(progress: Progress) -> Iterator[tuple[pl.DataFrame, str]]:
        search = Search(*question)
        with open_pool(None) as pool:
            search.load_players(pool)
            yield from ((found, "") for found in search.run(pool, SECONDS, progress))
        yield search.results(), search.summary()

    is_asked = question[0] == base
    is_searching = ask(question, work if is_asked else None)
    found, summary = (is_asked and (deep_answer(question) or latest_draft())) or (
        pl.DataFrame(),
        "",
    )
    with answer:
        if len(found):
            figure = counted(len(found), "rule set")
            headline(
                figure, f"met the goal{' so far' * is_searching}. Click one to try it. {summary}"
            )
        elif summary:
            headline("No rule set", f"met the goal. {summary} Widen the goal, or try another game.")
        else:
            headline("Set a goal.", f"Searching takes up to {SECONDS} seconds.")
    if len(found):
        draw_found(base, found)


def draw_found(base: Rules, found: pl.DataFrame) -> None:
    def address(rules: str) -> str:
        changes = changed_options(base, Rules.parse(rules))
        written = {option: format_value(value) for option, value in changes.items()}
        return f"design?{urlencode({'rules': base.label} | written)}"

    columns = table_columns(design_columns(base.label), found.to_dicts())
    data_table("found", columns, links=(0, list(map(address, found["rules"]))))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(plain(DESIGN_NOTE), width="stretch")
        download("rules", found.columns, found.iter_rows)


st.header("Which rules make the game that you want?", anchor=False)
try:
    with menu_row():
        base = choose_base()
        part = choose_part({"try": "Try a change", "search": "Search for rules"})
    (try_changes if part == "try" else search_for_rules)(base)
except InputError as error:
    explain("That will not work, for this reason:", str(error))
