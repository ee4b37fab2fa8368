"""What would settle a claim that the stored games do not."""

from math import ceil

from duckdb import DuckDBPyConnection

from pipeline._analyses.advice.claim_tests import ClaimTest
from pipeline._analyses.losses.dead_ends import dead_ends
from pipeline._analyses.queries import run_query, store_command
from pipeline._store import without_version
from sim import Strategy

#: An effect that is not settled is measured only roughly, and may well be half as large as it
#: looks. That takes four times the deals, which is asked for wherever games are cheap.
_MARGIN, _MARGIN_IF_SLOW = 4, 1.5

_SHARDS_A_NIGHT, _MOST_POSTMORTEMS = 2500, 20_000  # each about a night's work on two cores
_MANY_DEALS = 100_000  # from which a command keeps few move rows


def how_to_settle(
    connection: DuckDBPyConnection, test: ClaimTest, more_needed: int | None
) -> dict[str, str]:
    """A `command`, or an `obstacle`."""
    count, players = (
        test.evidence.count,
        [Strategy.parse(without_version(n)) for n in test.strategies],
    )
    is_slow = test.needs_postmortems or any(player._is_slow for player in players)
    if not count:
        return _command(connection, test, test.first_deals)
    if more_needed is not None:
        deals = (count + more_needed) * (_MARGIN_IF_SLOW if is_slow else _MARGIN)
        if deals <= _SHARDS_A_NIGHT * min(player._shard_games for player in players) and not (
            test.needs_postmortems and deals > _MOST_POSTMORTEMS
        ):
            return _command(connection, test, _rounded_up(deals))
        return {
            "obstacle": "No run of a practical length can settle this. The result is so near "
            "the claim's threshold that it would take about "
            f"{_rounded_up(count + more_needed):,} deals."
        }
    least, most = test.evidence.effect
    if (
        least != most
        and run_query(connection, "unfinished_postmortems", **test.pairing._asdict()).item()
    ):
        return _command(connection, test, max(count, test.first_deals))
    if count < test.first_deals:
        return _command(connection, test, test.first_deals)
    if least != most:
        return {
            "obstacle": "More deals cannot settle this. Even the deep solver leaves so many games "
            "undecided that the claim could be either true or false."
        }
    return {
        "obstacle": f"No number of deals is sure to settle this. After {count:,} deals, the "
        "result lies exactly on the claim's threshold, so any effect is too small to matter."
    }


def _command(connection: DuckDBPyConnection, test: ClaimTest, deals: int) -> dict[str, str]:
    game = "--rules", test.pairing.rules
    flags = [word for name in test.strategies for word in ("--strategy", without_version(name))]
    if test.needs_postmortems:
        examine = store_command(
            connection, "postmortem", *game, *flags, "--games", str(deals), "--deep"
        )
        losses = dead_ends(connection, *test.pairing)["losses"].sum()
        play = store_command(connection, "run", *game, *flags, "--deals", str(2 * deals))
        is_current = "@" not in test.pairing.strategy
        return {"command": examine if is_current and losses >= deals else f"{play} && {examine}"}
    flags += ["--deals", str(deals), *["--keep-moves", "0.1%"] * (deals >= _MANY_DEALS)]
    return {"command": store_command(connection, "run", *game, *flags)}


def _rounded_up(number: float) -> int:
    """To two significant digits."""
    unit = 10 ** max(len(str(int(number))) - 2, 0)
    return ceil(number / unit) * unit
