"""Other programs can read the store's files."""

import json
import os
import shutil
import subprocess

import polars as pl
import pyarrow.parquet as pq
import pytest

from tests.commands import thieves
from tests.stores import FORMAT_1, TINY, contents, files

TABLES = "games", "moves", "postmortems"
PORTABLE = {"PLAIN", "RLE", "RLE_DICTIONARY", "DELTA_BINARY_PACKED"}
OLD_READER = """
import duckdb, json, sys
query = "from read_parquet(?, hive_partitioning = false)"
rows = [row for file in sys.argv[1:] for row in duckdb.execute(query, [file]).fetchall()]
print(json.dumps([duckdb.__version__, rows], default=list))
"""


def encodings(table):
    footers = map(pq.read_metadata, files(table))
    groups = [footer.row_group(n) for footer in footers for n in range(footer.num_row_groups)]
    return {e for g in groups for n in range(g.num_columns) for e in g.column(n).encodings}


def rows_by_pyarrow(table):
    rows = [row for path in files(table) for row in pq.ParquetFile(path).read().to_pylist()]
    assert rows
    return rows


@pytest.fixture
def rewritten():
    """A released store, rewritten, to which a run has added."""
    shutil.copytree(FORMAT_1, "data")
    assert "BYTE_STREAM_SPLIT" in encodings("moves")
    assert thieves("prune", "--rewrite", "--wait=0", "--format=json").json["rewritten"] == 5
    assert contents() == contents(FORMAT_1)
    thieves("run", f"--rules={TINY}", "--strategy=greedy", "--deals=300")
    thieves("postmortem", f"--rules={TINY}", "--strategy=greedy", "--games=2")


def test_new_and_rewritten_files_have_only_the_common_encodings(rewritten):
    assert "none faulty" in thieves("verify").out
    for table in TABLES:
        assert encodings(table) <= PORTABLE
        frames = (pl.read_parquet(path, hive_partitioning=False) for path in files(table))
        assert [row for frame in frames for row in frame.to_dicts()] == rows_by_pyarrow(table)


@pytest.mark.skipif(
    not os.environ.get("THIEVES_OLD_DUCKDB"),
    reason="THIEVES_OLD_DUCKDB does not name a Python that has DuckDB 1.4",
)
def test_duckdb_1_4_reads_every_value(rewritten):
    for table in TABLES:
        command = [os.environ["THIEVES_OLD_DUCKDB"], "-I", "-c", OLD_READER, *files(table)]
        version, rows = json.loads(subprocess.check_output(command))
        expected = json.dumps([list(row.values()) for row in rows_by_pyarrow(table)], default=list)
        assert (version[:4], rows) == ("1.4.", json.loads(expected))
