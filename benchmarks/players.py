"""How often the searching players win, on seeds from 0, and at what cost."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline import connect, win_rates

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
_PART = '[[part]]\nrules = "{}"\nstrategies = "{}"\ndeals = {}\n'


def player_figures(quick: bool, scratch: Path) -> Iterator[Figure]:
    data, study = scratch / "players", scratch / "players.toml"
    parts = (_PART.format(*pair, n // 1000 + 1 if quick else n) for pair, n in PAIRINGS.items())
    study.write_text("".join(parts))
    cost_of([*THIEVES, "run", str(study), f"--data={data}"])
    connection = connect(data)
    for rules, strategy in PAIRINGS:
        [row] = win_rates(connection, rules, strategy).to_dicts()
        spent = "select sum(cpu_seconds) from shards where rules = ? and strategy = ?"
        [(seconds,)] = connection.execute(spent, [rules, strategy]).fetchall()
        beside = (
            f"{100 * row['low']:.1f} to {100 * row['high']:.1f} at 95%, of {row['games']:,} deals "
            f"at {row['games'] / seconds:,.1f} a CPU s"
        )
        yield Figure(f"{rules}, {strategy}, won", 100 * row["win_rate"], "%", beside)
