"""Intervals, as Polars expressions."""

from statistics import NormalDist

import polars as pl

from pipeline.statistics.sample_sizes import Z_95


def wilson_interval(
    successes: pl.Expr, trials: pl.Expr, z: float = Z_95
) -> tuple[pl.Expr, pl.Expr]:
    """The ends of the 95% Wilson score interval, which stays sound at rates near 0 and 1."""
    hits, tries = successes.cast(pl.Float64), trials.cast(pl.Float64)
    centre = (hits + z**2 / 2) / (tries + z**2)
    half_width = z * (hits * (tries - hits) / tries + z**2 / 4).sqrt() / (tries + z**2)
    return (
        pl.when(hits == 0).then(0.0).otherwise(centre - half_width),
        pl.when(hits == tries).then(1.0).otherwise(centre + half_width),
    )


def share_columns(
    name: str, hits: str, trials: str | pl.Expr, weight: pl.Expr | float = 1
) -> dict[str, pl.Expr]:
    """Columns for a share, called `name`, and its interval from `low` to `high`.

    They are null where there are no trials. `weight` is from `game_weights`.
    """
    tries = pl.col(trials) if isinstance(trials, str) else trials
    tries = pl.when(tries > 0).then(tries)
    low, high = wilson_interval(pl.col(hits) * weight, tries * weight)
    return {name: pl.col(hits) / tries, "low": pl.when(tries > 0).then(low), "high": high}


def game_weights(games: pl.DataFrame, groups: list[str], value: pl.Expr) -> pl.DataFrame:
    """For each group of games, the `weight` of one game in the mean of a value.

    Games that share a `deal` tend to go alike, so they say less than as many independent games
    would. This is Korn and Graubard's effective sample size, as a share of the games. It comes from
    how much the value varies between deals, and allows for how few deals that is judged from. It
    is never below Kish's bound, at which all the games of a deal go the same way. Nothing better is
    known where the value never varies.
    """
    number = value.cast(pl.Float64)
    deals = games.group_by(*groups, "deal").agg(
        size=pl.len().cast(pl.Float64), total=number.sum(), squares=(number**2).sum()
    )
    size, total = pl.col("size"), pl.col("total")
    mean = total.sum() / size.sum()
    sums = deals.group_by(groups).agg(
        games=size.sum(),
        deals=pl.len().cast(pl.Float64),
        least=size.sum() / (size**2).sum(),
        between_games=pl.col("squares").sum() - mean * total.sum(),
        between_deals=((total - mean * size) ** 2).sum(),
    )

    def spread(unit: str) -> pl.Expr:
        count = pl.col(unit)
        t = count.map_batches(_critical_t, pl.Float64)
        return t**2 * pl.col(f"between_{unit}") * count / (count - 1)

    weight = (spread("games") / spread("deals")).fill_nan(None).fill_null(0)
    return sums.select(*groups, weight=weight.clip(pl.col("least"), 1.0))


def range_columns(
    surely: pl.Expr, possibly: pl.Expr, trials: pl.Expr, weight: pl.Expr | float = 1
) -> dict[str, pl.Expr]:
    """Columns for a share that is known only to lie between `at_least` and `at_most`.

    `low` and `high` are the outer ends of those two bounds' intervals.
    """
    return {
        "at_least": surely / trials,
        "at_most": possibly / trials,
        "low": wilson_interval(surely * weight, trials * weight)[0],
        "high": wilson_interval(possibly * weight, trials * weight)[1],
    }


def critical_z(tests: int) -> float:
    """The z at which this many intervals all hold together 95% of the time (Bonferroni)."""
    return NormalDist().inv_cdf(1 - 0.025 / tests)


def paired_interval(
    first_only: pl.Expr, second_only: pl.Expr, pairs: pl.Expr, z: float = Z_95
) -> tuple[pl.Expr, pl.Expr]:
    """The ends of Bonett and Price's interval for a difference of rates on the same deals.

    Only the deals that just one side won carry evidence. The method adds one such deal for each
    side, which keeps the interval sound when there are few or none.
    """
    size = pairs.cast(pl.Float64) + 2
    first, second = (first_only + 1) / size, (second_only + 1) / size
    half_width = z * ((first + second - (first - second) ** 2) / size).sqrt()
    return (first - second - half_width).clip(-1, 1), (first - second + half_width).clip(-1, 1)


def paired_columns() -> dict[str, pl.Expr]:
    """Columns for a paired comparison, from `deals`, `both`, `first_only` and `second_only`.

    A difference is `settled` if its interval excludes 0. `more_deals` estimates how many more deals
    would settle a difference of the observed size, with an 80% chance. It is null if the difference
    is already settled, or is 0.
    """
    deals, first, second = (
        pl.col(name).cast(pl.Float64) for name in ("deals", "first_only", "second_only")
    )
    deals = pl.when(deals > 0).then(deals)
    difference = (first - second) / deals
    low, high = paired_interval(first, second, deals)
    settled = ((low > 0) | (high < 0)).fill_null(False)
    variance = (first + second + 2) / (deals + 2) - ((first - second) / (deals + 2)) ** 2
    return {
        "first_rate": (pl.col("both") + first) / deals,
        "second_rate": (pl.col("both") + second) / deals,
        "difference": difference,
        "low": low,
        "high": high,
        "settled": settled,
        "more_deals": pl.when(~settled).then(more_needed(difference, variance, deals)),
    }


def mean_interval(mean: pl.Expr, deviation: pl.Expr, count: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """The ends of the 95% Student interval for a mean. With one observation, they are null."""
    half_width = count.map_batches(_critical_t, pl.Float64) * deviation / count.sqrt()
    return mean - half_width, mean + half_width


def _critical_t(counts: pl.Series) -> pl.Series:
    from scipy.special import stdtrit  # slow to import, and most commands do not need it

    return pl.Series(stdtrit(counts.cast(pl.Float64).to_numpy() - 1, 0.975)).fill_nan(None)


def more_needed(effect: pl.Expr, variance: pl.Expr, count: pl.Expr, z: float = Z_95) -> pl.Expr:
    """How many observations beyond `count` give an 80% chance of detecting this effect."""
    needed = (z + NormalDist().inv_cdf(0.8)) ** 2 * variance / effect**2
    rounded = (needed - count).clip(10, 1e15).round_sig_figs(2).round().cast(pl.Int64, strict=False)
    return pl.when(effect != 0).then(rounded)
