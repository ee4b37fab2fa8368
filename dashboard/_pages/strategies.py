"""Who wins most, at what cost, and two players on the same deals."""

import streamlit as st

from dashboard._address import choose_rules, choose_strategy, sides_or_stop, strategies_of
from dashboard._charts.parts import with_fields
from dashboard._charts.rows import share_bars
from dashboard._data import load
from dashboard._figure import Behind, Listing, Row, figure, table, wins
from dashboard._shared_figures import rate_chart
from dashboard._text import game_name, plain, what_to_run
from pipeline import compare, leaderboard, winnability
from pipeline._analyses import EXAMPLES
from pipeline._analyses.compare import lone_wins, verdict_in_words
from pipeline._analyses.supply import command
from pipeline._analyses.wording import marked
from pipeline._colours import strategy_colour
from pipeline._percent import change, percent
from pipeline._store.labels import runnable


def beside_rival(row: Row) -> Listing:
    heading, link = f"Deals that only {row['strategy']} won", {"versus": row["rival"]}
    return Listing(heading, row["rules"], row["strategy"], {"seeds": row["seeds"]}, link)


def draw_duel(rules: str, first: str, second: str) -> None:
    comparison = load(compare, (rules, first), (rules, second), EXAMPLES)
    [row] = comparison.to_dicts()
    if not row["deals"]:
        flags = "--strategy", runnable(first), "--strategy", runnable(second), "--deals", "2k"
        what_to_run("They have no deals in common.", load(command, "run", "--rules", rules, *flags))
        return
    difference = change(row["difference"], row["low"], row["high"])
    st.markdown(
        plain(
            f"On the same {row['deals']:,} deals, {marked(first)} wins "
            f"{percent(row['first_rate'])} and {marked(second)} {percent(row['second_rate'])}: "
            f"a difference of {difference}. "
        )
        + f"**{plain(verdict_in_words(row, first, second))}**"
    )
    alone = lone_wins(comparison)
    rows = with_fields(
        [{"deals": f"{count:,}"} for count in alone["deals"]],
        label=[f"only {marked(strategy)}" for strategy in alone["strategy"]],
        value=list(alone["share"]),
        low=list(alone["low"]),
        high=list(alone["high"]),
        text=[f"{count:,}" for count in alone["deals"]],
        colour=list(map(strategy_colour, alone["strategy"])),
    )
    note = f"Both won {row['both']:,}. A game opens beside its rival, where the two part."
    chart, behind = share_bars(rows, "Share of all deals"), Behind(["strategy"], beside_rival)
    figure("duel", "Which deals did just one of them win?", alone, chart, behind, note)


st.header("Who plays best?", anchor=False)
sides = sides_or_stop()
with st.columns(3)[0]:
    rules = choose_rules(sides)
board = load(leaderboard, rules)
ranges = load(winnability, rules).to_dicts()
note = "".join(
    f"With every card known, {percent(r['at_least'])} to {percent(r['at_most'])} of "
    f"{r['deals']:,} deals can be won."
    for r in ranges
)
question, behind = f"How often does each win {game_name(rules)}?", Behind(["strategy"], wins)
left, right = st.columns(2)
with left:
    figure("rates", question, board, rate_chart("leaderboard", board), behind, note)
with right:
    table("leaderboard", board, behind, without=["rules", "home", "95% interval"])

st.subheader("Head to head", anchor=False)
strategies = strategies_of(sides, rules)
if len(strategies) < 2:
    supply = load(command, "run", "--rules", rules, "--deals", "2k")
    what_to_run("It takes games by two strategies.", supply)
    st.stop()
left, right, _ = st.columns(3)
with left:
    first = choose_strategy(strategies, "First", "first")
with right:
    second = choose_strategy([name for name in strategies if name != first], "Second", "second")
draw_duel(rules, first, second)
