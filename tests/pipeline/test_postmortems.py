import polars as pl
import pytest

from pipeline import connect, fatal_moves, load_game, loss_timing, postmortem_outcomes
from pipeline.presentation.game_summaries import where_it_was_lost
from sim import postmortem
from tests.commands import thieves

RULES = "forty-thieves+ranks=7+columns=5+depth=3"
PAIRING = f"--rules={RULES}", "--strategy=greedy"


def examined():
    return connect().sql("from postmortems order by seed").pl()


def test_the_sample_is_the_first_losses_and_it_resumes_and_sharpens():
    thieves("run", *PAIRING, "--deals=60")
    losses = connect().sql("select seed from games where not won order by seed").pl()["seed"]
    rough = "postmortem", *PAIRING, "--budget=300"
    assert "Examined 7 " in thieves(*rough, "--games=7").err
    assert "Examined 13 " in thieves(*rough, "--games=20").err
    assert "Examined" not in thieves(*rough, "--games=20").err
    first = examined()
    assert first["seed"].to_list() == losses[:20].to_list()

    still_open = first.filter(pl.col("fatal_kind").is_null(), pl.col("outcome") != "dealt-lost")
    result = thieves("postmortem", *PAIRING, "--games=20", "--budget=50k")
    assert f"Examined {len(still_open)} " in result.err
    assert "need not have been a mistake" in " ".join(result.out.split())
    rows = examined()
    assert rows["seed"].equals(first["seed"])
    for row, sharper in zip(first.to_dicts(), rows.to_dicts(), strict=True):
        game = load_game(row["seed"], RULES, "greedy")
        found = vars(postmortem(game, row["budget"]))
        assert (found | {"winning_line": found["winning_line"] or None}).items() <= row.items()
        # The second look starts from the first, so its search and its line may differ.
        found = vars(postmortem(game, sharper["budget"]))
        for name in ("last_winnable_ply", "first_lost_ply", "fatal_move", "fatal_kind"):
            assert found[name] == sharper[name]

    replay = result.err.split("games was lost: thieves ")[1].splitlines()[0].split()
    [shown] = rows.filter(seed=int(replay[1])).to_dicts()
    assert " ".join(thieves(*replay).out.split()).startswith(where_it_was_lost(shown))

    connection = connect()
    outcomes = postmortem_outcomes(connection)
    assert dict(outcomes["outcome", "games"].rows()) == dict(rows["outcome"].value_counts().rows())
    assert outcomes["share"].sum() == pytest.approx(1)
    kinds = dict(rows["fatal_kind"].drop_nulls().value_counts().rows())
    assert dict(fatal_moves(connection)["kind", "games"].rows()) == kinds != {}
    proved, stopped = rows["first_lost_ply"].is_not_null(), rows["fatal_kind"].eq_missing("stop")
    assert stopped.any()
    for row in loss_timing(connection).iter_rows(named=True):
        assert row["at_least"] == (proved & (rows["least_drawn_after"] >= row["cards"])).mean()
        assert row["at_most"] == (~stopped & (rows["most_drawn_after"] >= row["cards"])).mean()


def test_with_no_lost_game_it_says_what_to_run():
    assert "thieves run --rules robie" in thieves("postmortem", "--rules=robie", code=2).err
