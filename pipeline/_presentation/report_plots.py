"""Which plots the report has."""

import re

from duckdb import DuckDBPyConnection

from pipeline._analyses import (
    Family,
    causes,
    families,
    imported_causes,
    loss_timing,
    option_effects,
    win_rates,
    winnability,
)
from pipeline._presentation.charts.parts import Plot
from pipeline._presentation.charts.rates import ladder_plot
from pipeline._presentation.findings import fair_ladder, leading_games
from pipeline._presentation.registry import ANALYSES

_MOST_IMPORTS = 4


def report_plots(connection: DuckDBPyConnection) -> dict[str, Plot]:
    """By a name that can be a file's."""
    games = leading_games(connection)
    kinds = {"ladder": _ladder, "options": _options, "causes": _causes, "timing": _timing}
    imported = ANALYSES["imported_causes"].plots(imported_causes(connection))[:_MOST_IMPORTS]
    return {
        re.sub(r"\W+", "-", f"{kind}-{rules}"): plot
        for kind, draw in kinds.items()
        for rules in games
        for plot in draw(connection, rules)
    } | {f"causes-imported-{number}": plot for number, plot in enumerate(imported, 1)}


def _ladder(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    rates, winnable = win_rates(connection, rules), winnability(connection, rules)
    return [ladder_plot(rates.to_dicts(), winnable.to_dicts())]


def _options(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the best fair player of those that have played most variants."""
    rates = {row["strategy"]: row for row in win_rates(connection, rules).to_dicts()}

    def merit(family: Family) -> tuple[int, bool, float]:
        base = rates[family.base.strategy]
        return len(family.variants), not base["peeks"], base["win_rate"]

    best = sorted(families(connection, rules, None), key=merit)[-1:]
    effects = (option_effects(connection, *family.base) for family in best)
    return [plot for rows in effects for plot in ANALYSES["option_effects"].plots(rows)]


def _causes(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the best fair player."""
    best = fair_ladder(win_rates(connection, rules))["strategy"][:1]
    return [p for name in best for p in ANALYSES["causes"].plots(causes(connection, rules, name))]


def _timing(connection: DuckDBPyConnection, rules: str) -> list[Plot]:
    """For the strategy with most post-mortems."""
    timing = loss_timing(connection, rules)
    chosen = max(timing.partition_by("strategy"), key=lambda part: part["games"][0], default=timing)
    return ANALYSES["loss_timing"].plots(chosen)
