"""Spider, Crescent and free cells, from a run to its analyses, imports and exports."""

import json
from pathlib import Path

import polars as pl
import pytest

import pipeline
from pipeline.presentation.registry import ANALYSES
from sim import Position, play
from tests import reference_families as plain
from tests.commands import thieves

GAMES = ["spider-2-suits", "crescent"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("families") / "data"
    rules = [f"--rules={name}" for name in GAMES]
    thieves("run", *rules, "--strategy=tips", "--vary=all", "--deals=30", data=folder)
    thieves("run", *rules, "--strategy=average", "--deals=10", data=folder)
    thieves("run", *rules, "--strategy=solver+budget=200k", "--deals=3", data=folder)
    thieves("run", "--rules=squadron", "--strategy=greedy", "--deals=10", data=folder)
    for flag in rules:
        thieves("postmortem", flag, "--strategy=tips", "--games=1", "--budget=50k", data=folder)
    return folder


@pytest.mark.parametrize("rules", GAMES)
def test_the_views_agree_with_the_plain_engines(data, rules):
    connection = pipeline.connect(data)
    where = f"where rules = '{rules}' and strategy = 'average'"
    for game in connection.sql(f"from games {where}").pl().to_dicts():
        query = (
            f"select move, stock, spaces from moves {where} and seed = {game['seed']} order by ply"
        )
        rows, start = connection.sql(query).fetchall(), Position.deal(rules, game["seed"])
        line = plain.replay(start.rules.to_dict(), start.to_dict(), [row[0] for row in rows])
        counts = [(len(at.get("stock", [])), at["tableau"].count([])) for at in line[1:]]
        assert [row[1:] for row in rows] == counts
        assert (game["won"], game["face_down"]) == (
            plain.is_won(line[-1]),
            sum(line[-1]["face_down"]),
        )


def test_each_family_has_its_own_options_and_kinds_of_move(data):
    connection = pipeline.connect(data)
    options = "select family, count(suits) > 0, count(wrap) > 0, count(cells) > 0 from rule_sets"
    assert sorted(connection.sql(f"{options} group by all").fetchall()) == [
        ("crescent", False, True, False),
        ("spider", True, False, False),
        ("thieves", False, False, True),
    ]
    kinds = (
        "select distinct kind, source[1] || target[1] from moves where kind in ('cell', 'transfer')"
    )
    assert set(connection.sql(kinds).fetchall()) >= {
        ("cell", "tc"),
        ("transfer", "fk"),
        ("transfer", "kf"),
    }


@pytest.mark.parametrize("rules", GAMES)
def test_option_effects_have_every_option_of_the_family_and_no_other(data, rules):
    effects = pipeline.option_effects(pipeline.connect(data)).filter(base=rules)
    assert set(effects["option"]) == set(Position.deal(rules, 0).rules.options) - {"spades"}


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize(
    "name",
    [
        "dead_ends",
        "causes",
        "cause_shifts",
        "blocking_ranks",
        "wanted_places",
        "last_progress",
        "trajectories",
        "postmortem_outcomes",
    ],
)
def test_each_analysis_of_losses_answers_or_says_why_not(data, rules, name):
    command = "analyse", name.replace("_", "-"), f"--rules={rules}", "--strategy=tips"
    if rules == "crescent" and name in ("last_progress", "trajectories"):
        assert "crescent has none" in thieves(*command, data=data, code=2).err
        return
    rows = getattr(pipeline, name)(pipeline.connect(data), rules, "tips")
    assert len(thieves(*command, data=data).out.splitlines()) > min(len(rows), 20) > 0
    assert name == "dead_ends" or ANALYSES[name].plots(rows)


def test_only_a_game_with_a_stock_counts_the_cards_drawn_after_it_was_lost(data):
    rows = pipeline.postmortem_outcomes(pipeline.connect(data))
    assert set(rows["rules"]) == set(GAMES)
    assert rows.drop_nulls("most_drawn_after")["rules"].to_list() == ["spider-2-suits"]
    assert (
        "has none" in thieves("analyse", "loss-timing", "--rules=crescent", data=data, code=2).err
    )


def test_the_report_has_a_headline_for_each_game(data):
    thieves("report", "--out=report.html", data=data)
    text = Path("report.html").read_text()
    assert all(words in text for words in ("Spider 2 Suits", "Crescent", "lost ended like this"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["run", "--rules=spider", "--vary=redeals"],
            "Unknown spider option 'redeals'. Choose from: suits",
        ),
        (["run", "--rules=crescent", "--strategy=tips+low_home=false"], "advice for Forty Thieves"),
        (["compare", "--rules=spider", "--rules=crescent", "--deals=1"], "share no deal"),
        (["tune", "--rules=spider", "--out=x.toml"], "no weights to tune"),
        (["solve", "1", "--rules=spider", "--cnf=x.cnf"], "has no clauses"),
        (
            ["deal", "1", "--rules=crescent", "--format=solvitaire"],
            "Solvitaire cannot play crescent",
        ),
    ],
)
def test_what_does_not_apply_is_refused_before_anything_is_stored(arguments, message):
    assert message in " ".join(thieves(*arguments, code=2).err.split())
    assert not list(Path().rglob("*.parquet"))


def won_game(rules):
    games = (play(Position.deal(rules, seed), "planner+effort=10") for seed in range(50))
    return next(game for game in games if game.won)


@pytest.mark.parametrize("rules", [*GAMES, "squadron"])
def test_a_won_game_is_imported_as_it_was_played(rules):
    game = won_game(rules)
    # Spider apps take a finished run home unasked, and log nothing for it.
    logged = [move for move in game.moves if "spider" not in rules or move.target != "f"]
    record = {"id": "a", "position": game.start.to_dict(), "moves": [*logged[:1], "undo", *logged]}
    Path("games.jsonl").write_text(json.dumps(record))
    thieves("import", "games.jsonl", f"--rules={rules}", "--name=site")
    assert pipeline.load_game("a", rules, "imported:site") == game


@pytest.mark.parametrize("rules", ["spider-1-suit", "crescent"])
def test_an_exported_deal_has_its_position_and_a_line_that_wins(rules, monkeypatch):
    monkeypatch.setattr("sim.strategies.difficulties.PLAYS", range(3))
    thieves("export", f"--rules={rules}", "--deals=1", "--out=deals.parquet")
    [deal] = pl.read_parquet("deals.parquet").to_dicts()
    start = Position.deal(rules, deal["seed"])
    assert deal["position"] == start.to_dict()
    assert plain.is_won(plain.replay(start.rules.to_dict(), deal["position"], deal["moves"])[-1])


def test_a_spider_file_is_not_taken_for_another_game_or_other_suits():
    Path("deal.txt").write_text(Position.deal("spider", 1).to_text())
    assert "Name its game with --rules" in thieves("solve", "--position=deal.txt", code=2).err
    Path("deal.txt").write_text(Position.deal("spider-1-suit", 1).to_text().replace("C", "S"))
    reading = "deal", "--position=deal.txt", "--format=json"
    assert "add +spades=true" in thieves(*reading, "--rules=spider-1-suit", code=2).err
    in_spades = thieves(*reading, "--rules=spider-1-suit+spades=true").json
    assert in_spades == Position.deal("spider-1-suit+spades=true", 1).to_dict()
