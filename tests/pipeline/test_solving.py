from pathlib import Path

import pytest

from pipeline import connect, load_game, winnability
from sim import Position, Rules, Strategy, play, solve
from sim.strategies import solver
from tests.commands import thieves

RULES = Rules.parse("klondike+draw=3")
RUN = ["run", f"--rules={RULES}", "--deals=30"]


def rows(query, data=None):
    return connect(data).sql(query).fetchall()


def test_the_solver_is_logged_and_replayed_like_any_strategy():
    table = thieves(*RUN, "--strategy=solver+budget=3k").out
    assert "solver+budget=3000 (sees hidden cards)" in table
    assert "winnable share" in table
    assert rows("select peeks, budget from strategies") == [(True, 3000)]
    for seed, verdict, positions in rows("select seed, verdict, positions from verdicts"):
        deal = Position.deal(RULES, seed)
        game, found = load_game(seed, RULES, "solver+budget=3k"), solve(deal, 3000)
        assert game == play(deal, "solver+budget=3k")
        assert (verdict, positions) == ("winnable" if game.won else found.verdict, found.positions)


def test_any_logged_win_makes_a_deal_winnable_and_the_range_brackets_the_unknown():
    thieves("run", "--rules=klondike", "--deals=40", "--strategy=solver+budget=1")
    thieves("run", "--rules=klondike", "--deals=60", "--strategy=greedy", "--strategy=random")
    won = "select distinct seed from games where won and seed < 40 order by seed"
    assert rows("select seed from verdicts where verdict = 'winnable' order by seed") == rows(won)
    assert len(rows(won)) > len(rows("from games where won and strategy like 'solver%'"))

    [row] = thieves("analyse", "winnability", "--format=json").json
    assert [row] == winnability(connect()).to_dicts()
    assert row["deals"] == 40 == row["winnable"] + row["unwinnable"] + row["unknown"]
    assert (row["at_least"], row["at_most"]) == (len(rows(won)) / 40, (40 - row["unwinnable"]) / 40)
    assert row["low"] < row["at_least"] < row["at_most"] <= row["high"]


def test_a_larger_budget_searches_only_the_unknown_deals(monkeypatch):
    larger = Strategy.parse("solver+budget=100k")
    thieves(*RUN, "--strategy=solver+budget=15k")
    [(unknown,)] = rows("select count(*) from _store.games where verdict = 0")
    assert 0 < unknown < 30

    searched, decide = [], solver.decide
    monkeypatch.setattr(solver, "decide", lambda p, e, _: searched.append(e.budget) or decide(p, e))
    thieves(*RUN, f"--strategy={larger}")
    assert searched.count(100_000) == unknown

    thieves(*RUN, f"--strategy={larger}", data="fresh")
    query = (
        f"select * exclude (run, file) from _store.games where strategy = '{larger}' order by seed"
    )
    assert rows(query) == rows(query, "fresh")
    assert rows("select count(*) from verdicts") == [(30,)]


def test_winnability_of_an_empty_store_says_what_to_run():
    result = thieves("analyse", "winnability", "--format=json")
    assert result.json == []
    assert "thieves run --strategy solver" in result.err


@pytest.mark.parametrize("form", ["json", "solvitaire", "text"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_solve_reads_what_deal_writes(form, encoding):
    rules = "--rules=klondike"
    written = thieves("deal", "--pysol=1", rules, f"--format={form}").out
    Path("deal").write_text(written, encoding=encoding, newline="\r\n")
    found = thieves("solve", "--position=deal", rules, "--format=json").json
    expected = solve(Position.from_pysol("klondike", 1))
    assert (found["verdict"], found["moves"]) == ("winnable", expected.moves)


def test_solve_in_words():
    moves = solve(Position.deal("robie", 1)).moves
    title, line = thieves("solve", 1, "--rules=robie").out.split("\n", 1)
    assert title.startswith(f"robie, seed 1: winnable in {len(moves)} moves")
    assert line.split() == moves
    assert "To search further" in thieves("solve", 1, "--budget=1").out
    assert thieves("solve", 1, "--budget=1", "--format=csv").out.startswith(
        "verdict,moves,positions,conflicts\nunknown,,"
    )


@pytest.mark.parametrize(
    ("content", "message"), [("t1: AS AS AS", "Missing: "), (" " * 1_000_001, "1 MB")], ids=[0, 1]
)
def test_a_bad_file_is_refused(content, message):
    Path("deal.txt").write_text(content)
    error = thieves("solve", "--position=deal.txt", code=2).err
    assert "deal.txt" in error
    assert message in error


def test_solve_shows_the_board_that_it_read_and_what_it_assumed():
    start = Position.deal("robie", 1)
    Path("pack.txt").write_text(" ".join(start.to_dict()["stock"]).replace(" ", "\n"))
    result = thieves("solve", "--position=pack.txt", "--rules=robie")
    assert "winnable in" in result.out
    assert "in dealing order" in result.err
    assert str(start) in result.err
