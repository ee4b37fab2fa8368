"""How often the searching players win, on seeds from 0, at what cost, and how they stop."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks.measure import THIEVES, Figure, cost_of
from pipeline import connect, true_dead_ends, win_rates
from pipeline._analyses import MAIN_GAMES

#: With the deals of a full measurement.
PAIRINGS = {
    ("forty-thieves", "average"): 10_000,
    ("forty-thieves", "planner"): 10_000,
    ("robie", "average"): 5000,
    ("robie", "planner"): 5000,
    ("klondike+draw=3", "planner"): 5000,
    ("forty-thieves", "expert"): 2000,
    ("robie", "expert"): 200,
    ("klondike+draw=3", "expert"): 1000,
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
        [(seconds,)] = connection.execute(spent, [rules, row["strategy"]]).fetchall()
        beside = (
            f"{100 * row['low']:.1f} to {100 * row['high']:.1f} at 95%, of {row['games']:,} deals "
            f"at {row['games'] / seconds:,.1f} a CPU s"
        )
        yield Figure(f"{rules}, {strategy}, won", 100 * row["win_rate"], "%", beside)


def stopping_figures(quick: bool, scratch: Path) -> Iterator[Figure]:
    """Over each game and its one-option variants, the losses that end with a win still there."""
    data = scratch / "stopping"
    for strategy, deals in {"tips": 10_000, "planner": 1000}.items():
        games = [f"--rules={rules}" for rules in MAIN_GAMES[: 1 if quick else None]]
        played = f"--strategy={strategy}", f"--deals={2 if quick else deals}"
        varied = f"--vary={'columns' if quick else 'all'}"
        cost_of([*THIEVES, "run", *games, *played, varied, "--keep-moves=0", f"--data={data}"])
        ends = pl.concat(true_dead_ends(connect(data), game, strategy, 200) for game in MAIN_GAMES)
        worst = ends.sort("win_still_there_share").row(-1, named=True)
        beside = f"{worst['win_still_there']} of {worst['losses']} losses of {worst['rules']}"
        share = 100 * worst["win_still_there_share"]
        yield Figure(f"{strategy} stops with a win still there, at most", share, "%", beside)
