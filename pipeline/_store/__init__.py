"""The store: a cache of games, in Parquet files that one run at a time adds to.

data/README.md shows the layout, and docs/tables.md the format.
"""
