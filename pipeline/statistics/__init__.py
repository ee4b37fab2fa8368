"""Intervals and paired comparisons. docs/statistics.md gives the methods."""
