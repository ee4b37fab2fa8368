"""How far reviews of Forty Thieves can be trusted, checked by playouts that they did not use."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import mean

from benchmarks.deep import Record, measured
from benchmarks.measure import Figure
from sim import Game, Move, Position, Rules, play, review
from sim.reviewing.judge import Judge, guesses
from sim.reviewing.mistakes import Suspect, measure

_RULES = "forty-thieves"
_PLAYERS = ("average", "tips", "planner")  # who take the seeds in turn
_CHECKING_PAIRS = 500
_BLUNDER, _PLIES_TRIED = 0.15, 30


def review_figures(games: int, journal: Path) -> Iterator[Figure]:
    records = measured(check_review, _RULES, range(games), journal)
    yield Figure("review", mean(r["seconds"] for r in records), "CPU s/game", f"on {games} games")
    tenths = defaultdict(list)
    for stated, won in (pair for record in records for pair in record["chances"]):
        tenths[min(int(10 * stated), 9)].append((stated, won))
    for tenth, pairs in sorted(tenths.items()):
        stated, won = (100 * mean(values) for values in zip(*pairs, strict=True))
        note = f"stated {stated:.1f}, at {len(pairs)} positions"
        yield Figure(f"won from a chance of {10 * tenth} to {10 * tenth + 10}", won, "%", note)
    for name in ("mistakes confirmed", "blunders found"):
        results = [result for record in records for result in record[name]]
        yield Figure(name, 100 * mean(results or [0]), "%", f"of {len(results)}")


def check_review(rules: str, seed: int) -> Record:
    """A worker's job."""
    start = Position.deal(rules, seed)
    game, judge = play(start, _PLAYERS[seed % len(_PLAYERS)]), Judge(start.rules)
    judge.plan(start)  # which compiles it
    started = time.process_time()
    found = review(game)
    seconds, positions = time.process_time() - started, game.positions()
    suspects = [
        Suspect(0, m.ply, positions[m.ply], m.move, m.better, False) for m in found.mistakes
    ]
    blunder = _with_a_blunder(judge, start.rules, random.Random(seed))
    return {
        "seed": seed,
        "seconds": seconds,
        "chances": [
            (stated, mean(map(judge.wins, islice(guesses(position, "check"), 10))))
            for stated, position in list(zip(found.chances, positions, strict=True))[::6]
        ],
        "mistakes confirmed": [measure(judge, s, _CHECKING_PAIRS).low > 0 for s in suspects],
        "blunders found": [
            any(mistake.ply == ply for mistake in review(planted).mistakes)
            for planted, ply in filter(None, [blunder])
        ],
    }


def _with_a_blunder(judge: Judge, rules: Rules, rng: random.Random) -> tuple[Game, int] | None:
    """A game of `planner` with one random move that costs enough, and its ply, if one is found.

    It starts from a win, since in most other games no move can cost that much.
    """
    games = (play(Position.deal(rules, rng.randrange(10**9)), "planner") for _ in count())
    game = next(game for game in games if game.won)
    start, positions = game.start, game.positions()[:-1]
    for ply in rng.sample(range(len(positions)), _PLIES_TRIED):
        others: list[Move] = [m for m in positions[ply].legal_moves() if m != game.moves[ply]]
        if others:
            suspect = Suspect(0, ply, positions[ply], move := rng.choice(others), [], False)
            # Each measurement has its own shuffles, so only the last decides.
            if all(measure(judge, suspect, pairs).cost >= _BLUNDER for pairs in (20, 301)):
                rest = play(positions[ply].play(move), "planner")
                return Game(start, [*game.moves[:ply], move, *rest.moves], rest.ending), ply
    return None
