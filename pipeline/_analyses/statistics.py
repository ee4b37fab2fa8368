"""Intervals, as Polars expressions."""

from statistics import NormalDist

import polars as pl

Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: pl.Expr, trials: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """The ends of the 95% Wilson score interval, which stays sound at rates near 0 and 1."""
    hits, tries = successes.cast(pl.Float64), trials.cast(pl.Float64)
    centre = (hits + Z_95**2 / 2) / (tries + Z_95**2)
    half_width = Z_95 * (hits * (tries - hits) / tries + Z_95**2 / 4).sqrt() / (tries + Z_95**2)
    return (
        pl.when(hits == 0).then(0.0).otherwise(centre - half_width),
        pl.when(hits == tries).then(1.0).otherwise(centre + half_width),
    )
