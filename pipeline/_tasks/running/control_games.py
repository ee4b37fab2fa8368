"""Control games: stored games that a run plays again, to check that play has not changed."""

from collections.abc import Sequence

from pipeline._store import Place, Shard, Snapshot, read_rows
from pipeline._study import Request
from pipeline._workers import Job
from sim import Rules, Strategy
from sim._solver import DEFAULT_BUDGET

_RULE_SETS = 3
_MOST_GAMES = 10


def control_shards(
    requests: Sequence[Request], snapshot: Snapshot, run: int
) -> dict[tuple[Rules, Strategy], Shard]:
    """A few shards of each strategy. The rule sets rotate from run to run."""
    stored = snapshot.by_pairing
    players: dict[Strategy, list[Rules]] = {}
    for rules, strategy, *_ in requests:
        if (rules, strategy) in stored:
            players.setdefault(strategy, []).append(rules)
    return {
        (rules, strategy): stored[rules, strategy][0]
        for strategy, played in players.items()
        for turn in range(_RULE_SETS * run, _RULE_SETS * (run + 1))
        for rules in [played[turn % len(played)]]
    }


def control_job(place: Place, rules: Rules, strategy: Strategy, shard: Shard) -> Job:
    """A job that plays the shard's first few games again."""
    rows = read_rows(place, shard, "games", ["seed", "positions", "line"])
    count = min(max(strategy._shard_games // 20, 2), _MOST_GAMES)
    lines = {
        row["seed"]: row["line"]
        for row in rows.slice(0, count).to_pylist()
        if (row["positions"] or 0) < _most_positions(strategy)
    }
    return Job(
        f"playing control games of {rules} with {strategy}",
        "pipeline._tasks.running.shard_jobs:first_change",
        (rules, strategy, lines),
        strategy,
        rules,
    )


def _most_positions(strategy: Strategy) -> int:
    """A stored game serves as a control only if its search took fewer positions than this.

    A long search would make the check slow. A deep search cannot be checked at all, since another
    version of the SAT library may find a different, equally valid win.
    """
    longest = 2 * DEFAULT_BUDGET
    return min(strategy.parameters["budget"], longest) if strategy._is_deep else longest
