"""Figures that more than one page has."""

from typing import Any

import polars as pl

from dashboard._charts.parts import Chart, tips_of, with_fields
from dashboard._charts.rows import cause_mix, rate_dots, share_bars
from dashboard._figure import Behind, Listing, Row, figure
from pipeline._analyses.wording import CAUSE_NAMES, marked
from pipeline._colours import strategy_colour
from pipeline._percent import percent


def rate_rows(analysis: str, rates: pl.DataFrame) -> list[dict[str, Any]]:
    return with_fields(
        tips_of(analysis, rates),
        label=list(map(marked, rates["strategy"])),
        value=list(rates["win_rate"]),
        low=list(rates["low"]),
        high=list(rates["high"]),
        text=list(map(percent, rates["win_rate"])),
        colour=list(map(strategy_colour, rates["strategy"])),
    )


def rate_chart(analysis: str, rates: pl.DataFrame) -> Chart:
    return rate_dots(rate_rows(analysis, rates))


def share_chart(
    analysis: str, frame: pl.DataFrame, labels: list[str], colours: list[str], title: str
) -> Chart:
    rows = with_fields(
        tips_of(analysis, frame),
        label=labels,
        value=list(frame["share"]),
        low=list(frame["low"]),
        high=list(frame["high"]),
        text=list(map(percent, frame["share"])),
        colour=colours,
    )
    return share_bars(rows, title)


def variant_labels(frame: pl.DataFrame) -> list[str]:
    return [f"{option} = {value}" for option, value in frame.select("option", "value").iter_rows()]


def lost_to(row: Row) -> Listing:
    heading = f"Losses under {row['rules']}: {CAUSE_NAMES[row['cause']].lower()}"
    return Listing(heading, row["rules"], row["strategy"], {"cause": row["cause"]}, {"ply": "end"})


def cause_mix_figure(shifts: pl.DataFrame, base: pl.DataFrame, labels: list[str]) -> None:
    """From `cause_shifts`, and `causes` of the base game, whose row is the first of `labels`."""
    tips = tips_of("causes", base) + tips_of("cause_shifts", shifts)
    frame = pl.concat([base, shifts], how="diagonal_relaxed")
    rows = with_fields(
        tips,
        label=[labels[0]] * len(base) + variant_labels(shifts),
        cause=[CAUSE_NAMES[cause] for cause in frame["cause"]],
        order=[list(CAUSE_NAMES).index(cause) for cause in frame["cause"]],
        value=list(frame["share"]),
        text=[f"{losses:,}" for losses in frame.select(pl.sum("losses").over("rules")).to_series()],
    )
    figure(
        "cause-mix",
        "Why are games lost under each option?",
        frame,
        cause_mix(rows, labels),
        Behind(("rules", "cause"), lost_to),
        "Where the card lay at which the most backward suit stopped. The figure counts the losses.",
    )
