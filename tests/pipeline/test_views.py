import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import duckdb
import polars as pl
import pyarrow.parquet as pq
import pytest

from pipeline import connect, load_game
from sim import Position, Rules, play
from tests import expected_log
from tests.commands import thieves

VIEWS = [
    "games",
    "moves",
    "wanted_cards",
    "verdicts",
    "postmortems",
    "rule_sets",
    "strategies",
    "runs",
    "shards",
]
AWKWARD = [
    "forty-thieves",
    "klondike+draw=3",
    "corona+redeals=2",
    "emperor+decks=3+columns=16+aces_out=true",
    "robie+ranks=3+spaces=none",
    "forty-thieves+decks=1+columns=1+depth=52",  # most of its games have no moves
]


def test_every_logged_game_replays_to_its_rows_and_result():
    first_seed = 2**63 - 6
    rule_flags = [f"--rules={spec}" for spec in AWKWARD]
    thieves("run", *rule_flags, "--deals=6", f"--first-seed={first_seed}")
    connection, key = connect(), ["rules", "strategy", "seed"]
    games = connection.sql("from games").pl()
    moves = connection.sql("from moves order by ply").pl().rows_by_key(key)
    wanted = connection.sql("select * exclude rank from wanted_cards").pl().rows_by_key(key)
    assert len(games) == len(AWKWARD) * 4 * 6
    assert games["moves"].min() == 0
    for game in games.iter_rows(named=True):
        identity = rules, strategy, seed = game["rules"], game["strategy"], game["seed"]
        line = [move for _, move, *_ in moves.get(identity, [])]
        expected = expected_log.of(Rules.parse(rules).to_dict(), seed, line)
        assert [(ply, *rest) for ply, _, *rest in moves.get(identity, [])] == expected.moves
        assert sorted(wanted.get(identity, [])) == expected.wanted
        assert expected.facts.items() <= game.items()
        assert (game["ending"], game["moves"]) == (expected.ending, len(line))
        assert game["won"] == (expected.ending == "won")
        for name in (name for name in game if name.startswith("wanted_")):
            place = name.removeprefix("wanted_").replace("_", "-")
            assert game[name] == sum(found == place for _, found, _ in expected.wanted)
        assert line == play(Position.deal(rules, seed), strategy).moves


@pytest.mark.parametrize(
    ("view", "key"),
    [
        ("games", "rules, strategy, seed"),
        ("moves", "rules, strategy, seed, ply"),
        ("rule_sets", "rules"),
        ("strategies", "strategy"),
        ("runs", "run"),
        ("shards", "rules, strategy, first_seed"),
    ],
)
def test_keys(store, view, key):
    rows, keys = (
        connect(store).execute(f"select count(*), count(distinct ({key})) from {view}").fetchone()
    )
    assert rows == keys > 0


def test_the_small_views(store):
    connection = connect(store)
    for row in connection.sql("from rule_sets").pl().iter_rows(named=True):
        assert Rules.parse(row.pop("rules")) == Rules(**row)
    strategies = "select strategy, version, peeks, hold_space, parameters->>'low_home'"
    assert connection.sql(f"{strategies} from strategies order by 1").fetchall() == [
        ("greedy", 1, False, None, None),
        ("tips", 3, False, True, "true"),
    ]
    [run] = connection.sql("from runs").pl().iter_rows(named=True)
    assert (run["run"], run["status"], run["games_played"]) == (1, "finished", 1200)
    assert (run["moves"],) == connection.execute("select count(*) from moves").fetchone()
    assert run["bytes"] == sum(path.stat().st_size for path in store.rglob("*.parquet"))
    assert run["started_at"] < run["finished_at"]


@pytest.mark.parametrize("view", VIEWS)
def test_a_missing_store_has_the_same_columns_and_is_not_created(store, tmp_path, view):
    with pytest.warns(UserWarning, match="no store"):
        empty = connect(tmp_path / "none").sql(f"from {view}").pl()
    assert empty.is_empty()
    assert empty.schema == connect(store).sql(f"from {view} limit 1").pl().schema
    assert not list(tmp_path.iterdir())


def test_the_files_are_plain_hive_parquet(store):
    pattern = f"{store}/games/**/*.parquet"
    assert duckdb.execute(f"select count(distinct rules_key) from '{pattern}'").fetchone() == (3,)
    assert pl.read_parquet(store / "games")["strategy_key"].n_unique() == 2
    assert len(pq.read_table(store / "games").to_pandas()) == 1200
    moves = pl.read_parquet(store / "moves")
    assert len(moves) == pl.read_parquet(store / "games")["moves"].cast(pl.Int64).sum()
    assert all(part["seed"].is_sorted() for part in moves.partition_by("rules_key", "strategy_key"))


@pytest.mark.parametrize("name", ["it's a [store]*?", "seed=5/run=9", "déjà vu, {x}"])
def test_any_folder_name_will_do(store, tmp_path, name):
    shutil.copytree(store, tmp_path / name)
    query = "select sum(seed), max(run), count(distinct rules) from games"
    assert connect(tmp_path / name).sql(query).fetchall() == connect(store).sql(query).fetchall()


def test_games_and_replays_outlive_the_moves_files(store, tmp_path):
    shutil.copytree(store, tmp_path / "data")
    shutil.rmtree(tmp_path / "data" / "moves")
    assert connect().execute("select count(*) from games").fetchone() == (1200,)
    assert "is missing" in thieves("sql", "from moves", code=1).err
    assert load_game(7, "robie", "tips") == play(Position.deal("robie", 7), "tips")


def test_cursors_see_every_view(store):
    connection = connect(store)
    with ThreadPoolExecutor(3) as pool:
        rows = pool.map(lambda view: connection.cursor().execute(f"from {view}").fetchone(), VIEWS)
    assert [bool(row) for row in rows] == [
        view not in ("verdicts", "postmortems") for view in VIEWS
    ]


QUERIES = {
    "select cause, sum(count(*)) over (partition by rules) as total from games "
    "where rules = 'robie' and strategy = 'tips' and not won group by rules, cause": lambda games: (
        (lost := games.filter(rules="robie", strategy="tips", won=False))
        .select("cause")
        .unique()
        .with_columns(total=len(lost))
    ),
    "select rules, strategy, sum(sum(home)) over (partition by strategy) as total from games "
    "group by rules, strategy": lambda games: games.select(
        "rules", "strategy", total=pl.sum("home").over("strategy")
    ).unique(),
    "select seed, strategy, count(*) over (partition by seed) as total from games "
    "where won": lambda games: games.filter("won").select(
        "seed", "strategy", total=pl.len().over("seed")
    ),
    "select rules, seed, rank() over (partition by rules order by moves) as total from games "
    "where strategy = 'tips'": lambda games: games.filter(strategy="tips").select(
        "rules", "seed", total=pl.col("moves").rank("min").over("rules")
    ),
    "select rules, count(*) as total from games a join games b using (rules, seed) "
    "where a.home > b.home group by rules": lambda games: (
        games.join(games, on=["rules", "seed"])
        .filter(pl.col("home") > pl.col("home_right"))
        .group_by("rules")
        .agg(total=pl.len())
    ),
    "select rules, strategy, count(*) as total from moves join games using (rules, strategy, seed) "
    "where won group by all": lambda games: (
        games.filter("won").group_by("rules", "strategy").agg(total=pl.sum("moves"))
    ),
    "select ending, count(*) as total from games group by rollup (ending)": lambda games: pl.concat(
        [games.group_by("ending").agg(total=pl.len()), games.select(total=pl.len())], how="diagonal"
    ),
}


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_windows_joins_and_groups_over_the_views_agree_with_polars(store, query):
    connection = connect(store)
    expected = QUERIES[query](connection.sql("from games").pl())
    for reader in (connection, connection.cursor()):
        assert Counter(reader.execute(query).fetchall()) == Counter(expected.rows())
