"""Who wins most, at what cost, and two players on the same deals."""

from functools import partial

import polars as pl
import streamlit as st

from dashboard.widgets.address import change_filter, query_param
from dashboard.widgets.data import load, stored_strategy_name
from dashboard.widgets.figures import RowGames, analysis_figure, analysis_table, figure
from dashboard.widgets.game_lists import Selection, only_one_won, pairing_of, wins_and_losses
from dashboard.widgets.menus import (
    choose_part,
    choose_rules,
    choose_strategy,
    menu_row,
    named_strategy,
    pairings_or_stop,
    strategies_of,
)
from dashboard.widgets.text import headline, plain, what_to_run
from pipeline import compare
from pipeline.analyses.paired import exclusive_wins
from pipeline.analyses.queries import Pairing, store_command
from pipeline.analyses.rates import leaderboard
from pipeline.presentation.cells import Column, Row, change, rate_of
from pipeline.presentation.charts.rates import duel_plot
from pipeline.presentation.findings import best_player, verdict_in_words
from pipeline.presentation.names import describe_strategy, tests_advice
from pipeline.store.labels import without_version
from pipeline.wording import counted, player_name


def draw_duel(first: Pairing, second: Pairing) -> None:
    comparison = load(compare, first, second, 0)
    [row] = comparison.to_dicts()
    if not row["deals"]:
        players = (without_version(pairing.strategy) for pairing in (first, second))
        flags = [word for player in players for word in ("--strategy", player)]
        command = load(store_command, "run", "--rules", first.rules, *flags, "--deals", "100")
        what_to_run("They have no deals in common.", command)
        return
    names = stored_strategy_name(first.strategy), stored_strategy_name(second.strategy)
    rates = [rate_of(row[f"{side}_rate"], row["deals"]) for side in ("first", "second")]
    difference = change(row["difference"], row["low"], row["high"])
    summary = (
        f"On the same {counted(row['deals'], 'deal')}, {names[0]} wins {rates[0]} and {names[1]} "
        f"{rates[1]}: a difference of {difference}."
    )
    verdict = verdict_in_words(row, player_name(first.strategy), player_name(second.strategy))
    st.markdown(f"{plain(summary)} **{plain(verdict)}**")

    def games(won: Row) -> Selection:
        rival = Pairing(won["rules"], won["rival"])
        listings = only_one_won(
            pairing_of(won), rival, (f"Lost by {player_name(rival.strategy)}", "")
        )
        return Selection(f"Deals that only {player_name(won['strategy'])} won", listings[:1])

    alone = exclusive_wins(comparison)
    note = (
        f"Both won {row['both']:,}. Each game opens beside the other player's, at the first move "
        "where they differ."
    )
    plot = duel_plot(alone.to_dicts())._replace(note=note)
    figure("duel", plot, alone, RowGames(["strategy"], games))


def draw_leaderboard(board: pl.DataFrame) -> None:
    """The players that only test a piece of advice are left to the table."""
    games, tests = (
        RowGames(["strategy"], wins_and_losses),
        list(map(tests_advice, board["strategy"])),
    )
    main = board if all(tests) else board.filter(~pl.Series(tests))
    analysis_figure("rates", "leaderboard", main, games)
    about = Column(lambda row: describe_strategy(row["strategy"]))
    title = f"{counted(len(board), 'player')}: how each one plays, and how long it takes"
    analysis_table("leaderboard", board, games, {"rules": None, "how it plays": about}, title, True)


def change_side(sides: dict[str, str], key: str, choice: str) -> None:
    """The address names both sides, so that the other one stays as it is."""
    change_filter(**sides | {key: choice})


def choose_duel(rules: str, strategies: list[str]) -> None:
    if len(strategies) < 2:
        command = load(store_command, "run", "--rules", rules, "--deals", "2k")
        what_to_run("Only one strategy has played this rule set.", command)
        return
    with menu_row("menus-duel"):
        first = named_strategy("first", strategies)
        second = named_strategy("second", sorted(strategies, key=first.__eq__))
        for key, current in (sides := {"first": first, "second": second}).items():
            choose_strategy(
                key.capitalize(), key, strategies, current, partial(change_side, sides, key)
            )
    if first == second:
        st.info("Both sides are the same strategy. Choose two different ones to compare them.")
    else:
        draw_duel(Pairing(rules, first), Pairing(rules, second))


st.header("Who plays best?", anchor=False)
pairings = pairings_or_stop()
with menu_row():
    rules = choose_rules(pairings)
board = load(leaderboard, rules)
for best in best_player(board):
    headline(best.figure, best.sentence, best.is_rough)
is_duel_named = query_param("first") or query_param("second")
parts = {"rates": "Leaderboard", "duel": "Head to head"}
if choose_part(parts, first="duel" if is_duel_named else "rates") == "rates":
    draw_leaderboard(board)
else:
    choose_duel(rules, strategies_of(pairings, rules))
