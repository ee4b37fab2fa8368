"""Who wins most, at what cost, and two players on the same deals."""

import streamlit as st

from dashboard.widgets.data import load, stored_strategy_name
from dashboard.widgets.figures import RowGames, analysis_figure, analysis_table, figure
from dashboard.widgets.game_lists import Selection, only_one_won, pairing_of, wins_and_losses
from dashboard.widgets.menus import choose_rules, choose_strategy, pairings_or_stop, strategies_of
from dashboard.widgets.text import STILL_COUNTING, plain, what_to_run
from pipeline import compare
from pipeline.analyses.paired import exclusive_wins
from pipeline.analyses.queries import Pairing, store_command
from pipeline.analyses.rates import leaderboard
from pipeline.presentation.cells import Column, Row, change, rate_of
from pipeline.presentation.charts.rates import duel_plot
from pipeline.presentation.findings import verdict_in_words, winnable_headlines
from pipeline.presentation.names import describe_rules, describe_strategy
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
    verdict = verdict_in_words(row, first.strategy, second.strategy)
    st.markdown(f"{plain(summary)} **{plain(verdict)}**")

    def games(won: Row) -> Selection:
        rival = Pairing(won["rules"], won["rival"])
        listings = only_one_won(
            pairing_of(won), rival, (f"Lost by {player_name(rival.strategy)}", "")
        )
        return Selection(f"Deals that only {won['strategy']} won", listings[:1])

    alone = exclusive_wins(comparison)
    note = (
        f"Both won {row['both']:,}. Each game opens beside the other player's, at the first move "
        "where they differ."
    )
    plot = duel_plot(alone.to_dicts())._replace(note=note)
    figure("duel", plot, alone, RowGames(["strategy"], games))


st.header("Who plays best?", anchor=False)
pairings = pairings_or_stop()
left, right = st.columns([3, 10], vertical_alignment="bottom")
with left:
    rules = choose_rules(pairings)
right.caption(plain(describe_rules(rules)))
board, games = load(leaderboard, rules), RowGames(["strategy"], wins_and_losses)
for headline in load(winnable_headlines, rules):
    badge = STILL_COUNTING * headline.is_rough
    st.markdown(f"**{plain(headline.figure)}** {plain(headline.sentence)} {badge}")
analysis_figure("rates", "leaderboard", board, games)
columns = {"rules": None, "how it plays": Column(lambda row: describe_strategy(row["strategy"]))}
analysis_table("leaderboard", board, games, columns)

st.subheader("Head to head", anchor=False)
strategies = strategies_of(pairings, rules)
if len(strategies) < 2:
    command = load(store_command, "run", "--rules", rules, "--deals", "2k")
    what_to_run("Only one strategy has played this rule set.", command)
    st.stop()
left, right, _ = st.columns(3)
with left:
    first = choose_strategy(strategies, "First", "first")
with right:
    second = choose_strategy(sorted(strategies, key=first.__eq__), "Second", "second")
if first == second:
    st.info("Both sides are the same strategy. Choose two different ones to compare them.")
else:
    draw_duel(Pairing(rules, first), Pairing(rules, second))
