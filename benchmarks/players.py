"""What it costs each player to play a deal on one core, with no log, on seeds from 0."""

import time
from collections.abc import Iterator

from benchmarks.measure import Figure
from sim import Rules, Strategy
from sim.strategies.playing import compile_strategy, play_batches

_GAMES = ("forty-thieves", "robie", "spider", "crescent")
#: Enough deals for some seconds of play, at most.
_DEALS = {
    "greedy": 100_000,
    "beginner": 20_000,
    "casual": 1000,
    "average": 1000,
    "strong": 200,
    "expert": 20,
}


def player_figures(quick: bool) -> Iterator[Figure]:
    for name, most_deals in _DEALS.items():
        deals, strategy = most_deals // (10 if quick else 1), Strategy.parse(name)
        for rules in map(Rules.parse, _GAMES):
            compile_strategy(rules, strategy)
            started = time.thread_time()
            batches = play_batches(rules, strategy, range(deals))
            moves = sum(len(batch.lines.moves) for batch in batches)
            seconds = time.thread_time() - started
            speed = f"{moves / seconds:,.0f} moves/CPU s, on {deals:,} deals"
            yield Figure(f"{rules}, {name}", 1e6 * seconds / deals, "CPU µs/deal", speed)
