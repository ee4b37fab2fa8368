"""Writing graded deals as CSV, JSON or Parquet, in ways that stop readers rounding large seeds."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

import polars as pl

Records = Sequence[dict[str, Any]]
_COLUMNS = (
    "rules",
    "seed",
    "grade",
    "won_by",
    "solver_positions",
    "position",
    "moves",
    "difficulty",
)
#: From here up, a spreadsheet shows a number in scientific notation, and saves it that way.
_SPREADSHEET_LIMIT = 10**11


def _as_json(records: Records) -> bytes:
    """Seeds are text, since JavaScript rounds numbers above 2^53."""
    lines = (json.dumps(record | {"seed": str(record["seed"])}) for record in records)
    return ("[\n" + ",\n".join(lines) + "\n]\n").encode()


def _as_csv(records: Records) -> bytes:
    """A large seed has its digits grouped by `_`, which makes it text to a spreadsheet."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    for record in records:
        seed = format(record["seed"], "_" if record["seed"] >= _SPREADSHEET_LIMIT else "")
        lists = {key: " ".join(record[key]) for key in ("won_by", "moves")}
        writer.writerow(record | lists | {"seed": seed, "position": json.dumps(record["position"])})
    return text.getvalue().encode()


def deals_frame(records: Records) -> pl.DataFrame:
    texts = pl.List(pl.String)
    piles = {"tableau": pl.List(texts), "face_down": pl.List(pl.Int32)}
    piles |= dict.fromkeys(("foundations", "waste", "stock"), texts)
    position = pl.Struct({**piles, "redeals_used": pl.Int32})
    kinds: Any = (pl.String, pl.Int64, pl.String, texts, pl.Int64, position, texts, pl.Float64)
    return pl.DataFrame(records, dict(zip(_COLUMNS, kinds, strict=True)))


def _as_parquet(records: Records) -> bytes:
    deals_frame(records).write_parquet(file := io.BytesIO())
    return file.getvalue()


DEAL_WRITERS = {"csv": _as_csv, "json": _as_json, "parquet": _as_parquet}
