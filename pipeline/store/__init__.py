"""The store: Parquet files that one writer at a time adds to, and the SQL views over them.

data/README.md shows the layout, and docs/tables.md the format.
"""
