"""Who wins most, at what cost, and two players on the same deals."""

import streamlit as st

from dashboard._widgets import (
    Behind,
    Listing,
    analysis_figure,
    choose_rules,
    choose_strategy,
    figure,
    load,
    pairings_or_stop,
    plain,
    strategies_of,
    table,
    what_to_run,
    wins,
)
from pipeline import compare
from pipeline._analyses import EXAMPLES, exclusive_wins, leaderboard, store_command
from pipeline._presentation import Row, change, duel_plot, percent, strategy_name, verdict_in_words
from pipeline._store import without_version


def beside_rival(row: Row) -> Listing:
    heading, link = f"Deals that only {row['strategy']} won", {"versus": row["rival"]}
    return Listing(heading, row["rules"], row["strategy"], {"seeds": row["seeds"]}, link)


def draw_duel(rules: str, first: str, second: str) -> None:
    comparison = load(compare, (rules, first), (rules, second), EXAMPLES)
    [row] = comparison.to_dicts()
    if not row["deals"]:
        flags = (
            "--strategy",
            without_version(first),
            "--strategy",
            without_version(second),
            "--deals",
            "2k",
        )
        what_to_run(
            "They have no deals in common.", load(store_command, "run", "--rules", rules, *flags)
        )
        return
    difference = change(row["difference"], row["low"], row["high"])
    st.markdown(
        plain(
            f"On the same {row['deals']:,} deals, {strategy_name(first)} wins "
            f"{percent(row['first_rate'])} and "
            f"{strategy_name(second)} {percent(row['second_rate'])}: "
            f"a difference of {difference}. "
        )
        + f"**{plain(verdict_in_words(row, first, second))}**"
    )
    alone = exclusive_wins(comparison)
    figure("duel", duel_plot(alone.to_dicts()), alone, Behind(["strategy"], beside_rival))


st.header("Who plays best?", anchor=False)
pairings = pairings_or_stop()
with st.columns(3)[0]:
    rules = choose_rules(pairings)
board = load(leaderboard, rules)
behind = Behind(["strategy"], wins)
left, right = st.columns(2)
with left:
    analysis_figure("rates", "leaderboard", board, behind)
with right:
    table("leaderboard", board, behind, without=["rules", "cards home", "95% interval"])

st.subheader("Head to head", anchor=False)
strategies = strategies_of(pairings, rules)
if len(strategies) < 2:
    supply = load(store_command, "run", "--rules", rules, "--deals", "2k")
    what_to_run("It takes games by two strategies.", supply)
    st.stop()
left, right, _ = st.columns(3)
with left:
    first = choose_strategy(strategies, "First", "first")
with right:
    second = choose_strategy([name for name in strategies if name != first], "Second", "second")
draw_duel(rules, first, second)
