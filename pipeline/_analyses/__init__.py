"""Analyses: each a function from a connection to a Polars frame, with its SQL in `sql/`."""

from pathlib import Path


def query(name: str) -> str:
    return (Path(__file__).with_name("sql") / f"{name}.sql").read_text(encoding="utf-8")
