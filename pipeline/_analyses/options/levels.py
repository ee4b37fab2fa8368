"""Each level of play under each rule option."""

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.options.variants import NO_FAMILY, families, variant_order
from pipeline._analyses.pairings import strategy_label
from pipeline._analyses.rates.win_rates import win_rates
from pipeline._analyses.rates.winnability import winnability
from sim import Rules
from sim._strategies import FAIR_LEVELS

_RATE_COLUMNS = ("strategy", "games", "wins", "win_rate", "low", "high")
_SOLVER_COLUMNS = (
    "deals",
    "winnable",
    "unwinnable",
    "unknown",
    "at_least",
    "at_most",
    "low",
    "high",
)


def option_levels(
    connection: DuckDBPyConnection, base: Rules | str = "forty-thieves"
) -> pl.DataFrame:
    """One row for a base game and for each rule set that differs from it in one `option`.

    The columns that start `beginner_`, `average_` and `strong_` are those of `win_rates`, for the
    newest stored versions of the strategies that stand for those levels. Those that start
    `perfect_` are of `winnability`. Each is over all of its own stored games, so the samples
    differ, and is null if there are none.

    Those that start `weak_` are for the worst at the base game of the fair strategies that have
    played most of these rule sets. If `planner` has played none, `strong_` is the best of them.
    """
    rates = win_rates(connection).filter(~pl.col("peeks"))
    found = list(families(connection, base, None))
    variants = pl.concat(family.described() for family in [NO_FAMILY, *found]).unique("rules")
    label = Rules.parse(base).label
    order = sorted(variants["rules"], key=lambda rules: variant_order(label, rules))
    rows = pl.DataFrame({"rules": [label, *order] if order else []}, {"rules": pl.String})
    rows = rows.join(
        variants.select("rules", "option", "value"), "rules", "left", maintain_order="left"
    )

    at_base = rates.filter(rules=label).sort("win_rate", "strategy")["strategy"]
    played = {family.base.strategy: len(family.variants) for family in found}
    most = max((played.get(name, 0) for name in at_base), default=0)
    players = [name for name in at_base if name in played and 2 * played[name] >= most]
    stored = {level: strategy_label(connection, level) for level in FAIR_LEVELS}
    strong = stored["strong"]
    levels = {"weak": players[:-1][:1], "strong": [strong] if strong in played else players[-1:]}
    parts = {
        level: rates.filter(pl.col("strategy").is_in(names)).select("rules", *_RATE_COLUMNS)
        for level, names in levels.items()
    }
    parts["perfect"] = winnability(connection).select("rules", *_SOLVER_COLUMNS)
    for level in ("beginner", "average"):
        parts[level] = rates.filter(strategy=stored[level]).select("rules", *_RATE_COLUMNS)
    for level, part in parts.items():
        prefixed = part.select("rules", pl.exclude("rules").name.prefix(f"{level}_"))
        rows = rows.join(prefixed, "rules", "left", maintain_order="left")
    return rows.select(pl.lit(label).alias("base"), pl.all()).head(len(rows))
