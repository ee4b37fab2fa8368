"""Which plots the report has."""

import re

from duckdb import DuckDBPyConnection

from pipeline._analyses import causes, loss_timing, option_effects, win_rates, winnability
from pipeline._presentation.charts.parts import Plot
from pipeline._presentation.charts.rates import ladder_plot
from pipeline._presentation.findings import fair_ladder, leading_games
from pipeline._presentation.registry import ANALYSES


def report_plots(connection: DuckDBPyConnection) -> dict[str, Plot]:
    """By a name that can be a file's."""
    games = leading_games(connection)
    kinds = {"ladder": _ladder, "options": _options, "causes": _causes, "timing": _timing}
    return {
        re.sub(r"\W+", "-", f"{kind}-{rules}"): plot
        for kind, draw in kinds.items()
        for rules in games
        for plot in draw(connection, rules)
    }


def _ladder(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    rates, winnable = win_rates(connection, rules), winnability(connection, rules)
    return [ladder_plot(rates.to_dicts(), winnable.to_dicts())]


def _options(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the best fair player of those that have played most variants."""
    effects = option_effects(connection, rules)
    chosen = max(
        effects.partition_by("strategy"),
        key=lambda part: (len(part), not part["peeks"][0], part["base_rate"][0]),
        default=effects,
    )
    return ANALYSES["option_effects"].plots(chosen)


def _causes(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the best fair player."""
    best = fair_ladder(connection, rules)["strategy"][:1]
    return [p for name in best for p in ANALYSES["causes"].plots(causes(connection, rules, name))]


def _timing(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the strategy with most post-mortems."""
    timing = loss_timing(connection, rules)
    chosen = max(timing.partition_by("strategy"), key=lambda part: part["games"][0], default=timing)
    return ANALYSES["loss_timing"].plots(chosen)
