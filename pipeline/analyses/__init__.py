"""Analyses: functions from a connection to a Polars frame. Their queries are in `sql/`.

`pipeline.presentation.registry` lists the public ones, with their questions, tables and charts.
"""
