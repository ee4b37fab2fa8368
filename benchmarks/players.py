"""What it costs each player to play a deal, on seeds from 0."""

import time
from collections.abc import Iterator

from benchmarks.measure import Figure
from sim import Rules, Strategy
from sim.strategies.playing import compile_strategy, play_batches

_GAMES = ("forty-thieves", "robie", "klondike+draw=3")
#: Enough deals of each game for some seconds of play.
_DEALS = {
    "greedy": 200_000,
    "tips": 50_000,
    "average": 1000,
    "planner": 300,
    "planner+peek=1": 100,
    "planner+peek=all": 20,
    "expert": 10,
}
#: The games of the other families take longer to play.
_FAMILIES = ("spider-2-suits", "crescent")
_FEWER_DEALS = {"greedy": 20_000, "tips": 5000, "average": 300, "planner": 50, "expert": 10}
#: Here the columns are not built in suit, so there are far more moves to try.
_ACROSS_SUITS = "forty-thieves+build=alternate"


def player_figures(quick: bool) -> Iterator[Figure]:
    wanted = [(rules, name, deals) for name, deals in _DEALS.items() for rules in _GAMES]
    wanted += [(_ACROSS_SUITS, "tips", 500), (_ACROSS_SUITS, "planner", 100)]
    wanted += [(rules, name, deals) for name, deals in _FEWER_DEALS.items() for rules in _FAMILIES]
    for rules, name, most_deals in wanted:
        deals, strategy = most_deals // (10 if quick else 1), Strategy.parse(name)
        compile_strategy(Rules.parse(rules), strategy)
        started = time.thread_time()
        for _ in play_batches(Rules.parse(rules), strategy, range(deals)):
            pass
        microseconds = 1e6 * (time.thread_time() - started) / deals
        yield Figure(f"{rules}, {name}", microseconds, "CPU µs/deal", f"on {deals:,} deals")
