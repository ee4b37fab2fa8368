import polars as pl
import pytest
from scipy.stats import binomtest

from pipeline import connect, win_rates
from pipeline.statistics.intervals import wilson_interval
from sim import Position, play


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 500), (3, 10), (10**9, 4 * 10**9)])
def test_intervals_match_scipy(wins, games):
    counts = pl.DataFrame({"wins": [wins], "games": [games]}).cast(pl.UInt32)
    low, high = wilson_interval(pl.col("wins"), pl.col("games"))
    expected = binomtest(wins, games).proportion_ci(method="wilson")
    assert counts.select(low=low, high=high).row(0) == pytest.approx(expected, abs=1e-12)


def test_rates_count_the_games_that_play_wins(store):
    rates = win_rates(connect(store))
    assert len(rates) == 6
    for row in rates.iter_rows(named=True):
        wins = sum(play(Position.deal(row["rules"], n), row["strategy"]).won for n in range(200))
        assert (row["games"], row["wins"], row["win_rate"]) == (200, wins, wins / 200)
        assert row["low"] <= row["win_rate"] < row["high"]


def test_an_empty_store_has_no_rates():
    assert win_rates(connect()).is_empty()
