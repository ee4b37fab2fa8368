"""How quickly games are imported, and how well the difficulty score predicts losses.

`python -m benchmarks.own_games` prints the sample games in docs.
"""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from scipy.stats import spearmanr

from benchmarks.measure import THIEVES, Figure, cost_of
from sim import Position, play, solve
from sim.strategies.difficulties import difficulty, shares_home

_DIFFERENT_GAMES = 2000
_UNDO_CHANCE = 0.02
_OTHER_PLAYS = range(1000, 1020)  # none of which the score uses


def made_up_games(rules: str, strategies: Sequence[str], seeds: range) -> Iterator[dict[str, Any]]:
    """Our strategies' games in the form for import, with some moves made, undone and made again.

    They give their deals as a seed, a position and a pack in turn.
    """
    for seed in seeds:
        start, strategy = Position.deal(rules, seed), strategies[seed // 3 % len(strategies)]
        rng, moves, layout = random.Random(seed), [], start.to_dict()
        for move in map(str, play(start, strategy).moves):
            moves += [move, "undo", move] if rng.random() < _UNDO_CHANCE else [move]
        depth = max(map(len, layout["tableau"]))
        rows = [
            card for row in range(depth) for pile in layout["tableau"] for card in pile[row:][:1]
        ]
        pack = " ".join(rows + layout["stock"])
        deals: list[dict[str, Any]] = [{"seed": seed}, {"position": layout}, {"cards": pack}]
        game = {"id": f"sample-{seed}", "player": f"computer: {strategy}"}
        yield game | deals[seed % 3] | {"moves": " ".join(moves)}


def import_figures(sizes: Sequence[int], scratch: Path) -> Iterator[Figure]:
    """The same games are repeated under new ids. The importer checks each one afresh."""
    seeds = range(min(_DIFFERENT_GAMES, *sizes))
    games = list(made_up_games("forty-thieves", ["tips", "average"], seeds))
    for size in (1, *sizes):  # the first compiles
        file, data = scratch / "games.jsonl", scratch / f"imported-{size}"
        with file.open("w", encoding="utf-8") as lines:
            lines.writelines(
                f"{json.dumps(games[n % len(games)] | {'id': n})}\n" for n in range(size)
            )
        cost = cost_of(
            [*THIEVES, "import", str(file), "--rules=forty-thieves", "--name=x", f"--data={data}"]
        )
        if size > 1:
            beside = f"{cost.cpu_seconds:.0f} CPU s, {cost.peak_bytes / 1e6:,.0f} MB of memory"
            yield Figure(f"importing {size:,} games", cost.seconds, "s", beside)


def difficulty_figures(deals: int) -> Iterator[Figure]:
    """Against the losses of other fair plays, on the deals that a short search can win."""
    for rules in ("forty-thieves", "klondike+draw=3"):
        starts = (Position.deal(rules, seed) for seed in range(deals))
        winnable = [start for start in starts if solve(start, "100k").verdict == "winnable"]
        scores = list(map(difficulty, winnable))
        losses = [sum(share < 1 for share in shares_home(s, _OTHER_PLAYS)) for s in winnable]
        beside = f"Spearman's, with {len(_OTHER_PLAYS)} other plays of {len(winnable)} deals"
        yield Figure(
            f"{rules}, difficulty", spearmanr(scores, losses).statistic, "correlation", beside
        )


if __name__ == "__main__":
    for made_up in made_up_games("forty-thieves", ["tips", "average", "planner"], range(18)):
        print(json.dumps(made_up))
