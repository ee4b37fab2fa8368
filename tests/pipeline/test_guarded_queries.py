"""The guards of the dashboard's SQL page."""

import shutil
from pathlib import Path

import duckdb
import pytest

from pipeline.presentation.suggestions import SQL_EXAMPLES
from pipeline.store import guarded_queries as guarded, guarded_queries as limits
from pipeline.store.places import Folder
from sim import InputError

REFUSED = [
    "copy (select 1) to '{file}'",
    "with x as (copy (select 1) to '{file}') select 1",
    "select 1; copy (select 1) to '{file}'",
    "attach 'new.duckdb'",
    "drop view games",
    "set enable_external_access = true",
    "from read_text('mine.csv')",
    "from 'mine.csv'",
    "from '{store}/store.json'",
    "from glob('*')",
    "select _store_false_proof(1)",
    "pivot (from read_csv('mine.csv')) on secret",
    "with x as (copy (select 1) to '{file}') pivot rule_sets on decks",
    "pivot rule_sets on decks; copy (select 1) to '{file}'",
    "from query('from read_csv(''mine.csv'')')",
]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("parser", ["with the parser's check", "by DuckDB's locks alone"])
def test_nothing_is_written_and_no_other_file_is_read(store, monkeypatch, parser):
    shutil.copytree(store, "data")
    Path("mine.csv").write_text("secret\n1\n")
    if "alone" in parser:
        monkeypatch.setattr(guarded, "_check", lambda *_: None)
    before, shard = contents(), next(Path("data/games").rglob("*.parquet")).absolute()
    for query in REFUSED:
        with pytest.raises((InputError, duckdb.Error, guarded.StoreError)):
            guarded.answer(Folder(), query.format(file=shard, store=Path("data").absolute()))
    assert contents() == before


@pytest.mark.parametrize("query", [*SQL_EXAMPLES.values(), "describe games; -- the columns"])
def test_the_examples_run(store, query):
    assert guarded.answer(Folder(store), query)["columns"]


@pytest.mark.parametrize(
    "query",
    [
        "pivot games on strategy using count(*) group by rules order by rules",
        "from (PIVOT (select rules, 'é', strategy from games) ON strategy) order by rules; -- x",
        "with g as (select rules, strategy from games) pivot g on strategy -- the players",
    ],
)
def test_a_pivot_finds_its_own_columns(store, query):
    answer = guarded.answer(Folder(store), query)
    assert answer["columns"][-2:] == ["greedy", "tips"]
    assert [row[-2:] for row in answer["rows"]] == [(200, 200)] * 3


def test_rows_time_and_memory_have_limits(store, monkeypatch):
    columns, rows, cut = limits.run_guarded(Folder(store), "select ply from moves")
    assert (columns, len(rows), cut) == (["ply"], limits.MAX_ROWS, True)
    with pytest.raises(InputError, match="no_such_column"):
        limits.run_guarded(Folder(store), "select no_such_column from games")
    endless = "select sum(hash(range)) from range(1_000_000_000_000_000)"
    monkeypatch.setattr(limits, "MAX_SECONDS", 1)
    with pytest.raises(InputError, match="stopped after 1 s"):
        limits.run_guarded(Folder(store), endless)
    monkeypatch.setattr(limits, "MAX_SECONDS", 100)
    monkeypatch.setattr(limits, "MAX_MEMORY", 50 * 10**6)
    with pytest.raises(InputError, match="needs over"):
        limits.run_guarded(Folder(store), endless)


def test_a_query_that_is_larger_than_a_pipe_is_answered_at_once(store):
    text = "é" * 19_000
    assert limits.run_guarded(Folder(store), f"select length('{text}')").rows == [[len(text)]]
