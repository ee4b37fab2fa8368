"""A worker's job: finding the winnable deals in a range of seeds, and grading their difficulty."""

from typing import Any

from pipeline._tasks.exporting.search import Wanted
from sim import Position, Rules, play, solve
from sim._solver import shortened
from sim._strategies import difficulty

_SIMPLE_PLAYERS = ("tap", "greedy", "tips")
#: A deal that the solver wins within this many positions has many ways to win.
_LITTLE_EFFORT = 10_000


def graded_deals(
    rules: Rules, seeds: range, wanted: Wanted, budget: int
) -> tuple[int, list[dict[str, Any]]]:
    """The first seed, and a record for each winnable deal that is wanted."""
    records = (_graded(rules, seed, wanted, budget) for seed in seeds)
    return seeds.start, [record for record in records if record]


def _graded(rules: Rules, seed: int, wanted: Wanted, budget: int) -> dict[str, Any] | None:
    grades, (least, most) = wanted
    start = Position.deal(rules, seed)
    wins = {name: game.moves for name in _SIMPLE_PLAYERS if (game := play(start, name)).won}
    easy = bool(wins)
    if not ({"easy"} if easy else {"medium", "hard"}) & set(grades):
        return None
    if (game := play(start, "planner")).won:
        wins["planner"] = game.moves
    solution = solve(start, budget)
    solved = solution.verdict == "winnable"
    open_to_skill = "planner" in wins or solution.positions <= _LITTLE_EFFORT
    grade = "easy" if easy else "medium" if open_to_skill else "hard"
    if not (wins or solved) or grade not in grades:
        return None
    if not least <= (score := difficulty(start)) <= most:
        return None
    shortest = min([*wins.values(), *([solution.moves] if solved else [])], key=len)
    return {
        "rules": rules.label,
        "seed": seed,
        "grade": grade,
        "won_by": list(wins),
        "solver_positions": solution.positions if solved else None,
        "position": start.to_dict(),
        "moves": list(map(str, shortened(start, shortest))),
        "difficulty": score,
    }
