"""What the stored reviews of lost games found, judging by only the cards that were in sight."""

import polars as pl
from duckdb import DuckDBPyConnection

import sim
from pipeline.analyses.losses import count_by_pairing, with_shares
from pipeline.analyses.options import NO_VARIANTS, variant_sets
from pipeline.analyses.queries import SomeRules, SomeStrategy, finished, run_query, with_weights
from pipeline.statistics.intervals import mean_interval
from sim import Move, Rules
from sim.strategies.strategy import StrategySpec

OUTCOMES = ("deal", "mistake", "luck")


def review_outcomes(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """The `share` of reviewed lost `games` by what lost them: the `deal`, a `mistake` or `luck`."""
    counts = count_by_pairing(connection, "review_outcomes", rules, strategy, outcomes=OUTCOMES)
    return with_shares(connection, counts, "games", "outcome", "lost_to")


def option_outcomes(
    connection: DuckDBPyConnection,
    base: Rules | str = "forty-thieves",
    strategy: StrategySpec = "average",
) -> pl.DataFrame:
    """`review_outcomes` for a base game, and for each that differs from it in one `option`."""
    outcomes, label = review_outcomes(connection, None, strategy), Rules.parse(base).label
    variants = next(variant_sets(connection, base, strategy), NO_VARIANTS)
    rows = pl.concat(
        [pl.DataFrame({"rules": [label]}), variants.described().select("rules", "option", "value")],
        how="diagonal",
    )
    return rows.select(pl.lit(label).alias("base"), pl.all()).join(
        outcomes, "rules", maintain_order="left_right"
    )


def costly_mistakes(
    connection: DuckDBPyConnection, rules: SomeRules = None, strategy: SomeStrategy = None
) -> pl.DataFrame:
    """One row for each `kind` of move that was a mistake, and `aim` of the better moves.

    In so many `reviews` of lost games there were so many such `mistakes`, at a `mean_cost`. `cost`
    is their total divided by the reviews, with a 95% interval from `low` to `high`. Costs are
    chances of winning, from 0 to 1.
    """
    rows = count_by_pairing(connection, "costly_mistakes", rules, strategy)
    rows = with_weights(connection, rows, "nullif(lost_to is null, true)")
    count = pl.col("reviews") * pl.col("weight")
    low, high = mean_interval(pl.col("cost"), pl.col("deviation"), count)
    kept = pl.exclude("deviation", "seeds")
    return finished(connection, rows.select(kept, low=low.clip(0), high=high, seeds="seeds"))


def stored_review(
    connection: DuckDBPyConnection, rules: str, strategy: str, game: int | str
) -> "sim.Review | None":
    for row in run_query(
        connection, "one_review", rules=rules, strategy=strategy, game=game
    ).to_dicts():
        mistakes = [
            sim.Mistake(
                **m | {"move": m["move"] and Move(m["move"]), "better": [*map(Move, m["better"])]}
            )
            for m in row["mistakes"]
        ]
        lucks = [row[name] and sim.Luck(**row[name]) for name in ("luckiest", "unluckiest")]
        return sim.Review(row["chances"], mistakes, lucks[0], lucks[1], row["outcome"])
    return None
