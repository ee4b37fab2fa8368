"""How often the searching players win, on seeds from 0, and at what cost."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline import connect, win_rates
from sim import Strategy
from sim._batch import compile_strategy

#: With the deals of a full measurement.
PAIRINGS = {
    ("forty-thieves", "planner+effort=1"): 10_000,
    ("forty-thieves", "planner+effort=10"): 10_000,
    ("forty-thieves", "planner"): 10_000,
    ("robie", "planner+effort=1"): 5000,
    ("robie", "planner"): 5000,
    ("forty-thieves", "expert"): 2000,
    ("robie", "expert"): 300,
}


def player_figures(quick: bool, scratch: Path) -> Iterator[Figure]:
    for (rules, strategy), deals in PAIRINGS.items():
        compile_strategy(Strategy.parse(strategy))
        data, count = scratch / "players", deals // 200 + 1 if quick else deals
        pairing = f"--rules={rules}", f"--strategy={strategy}"
        cost_of([*THIEVES, "run", *pairing, f"--deals={count}", f"--data={data}"])
        connection = connect(data)
        [row] = win_rates(connection, rules, strategy).to_dicts()
        spent = "select sum(cpu_seconds) from shards where rules = ? and strategy = ?"
        [(seconds,)] = connection.execute(spent, [rules, strategy]).fetchall()
        beside = (
            f"{100 * row['low']:.1f} to {100 * row['high']:.1f} at 95%, of {count:,} deals "
            f"at {count / seconds:,.1f} a CPU s"
        )
        yield Figure(f"{rules}, {strategy}, won", 100 * row["win_rate"], "%", beside)
