"""What the pages say, where that needs no browser."""

import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import dashboard
from dashboard.replay.choice import pairing_named
from dashboard.widgets import figures
from dashboard.widgets.figures import RowGames
from pipeline.analyses.queries import Pairing
from tests.commands import thieves
from tests.dashboard.visits import SHORT, TIPS
from tests.stores import runs

FOLDER = Path(dashboard.__file__).parent
PAGES = [path.stem for path in sorted(FOLDER.glob("app_pages/[a-z]*.py"))]
PAGES.remove("design")  # which needs no stored game


@pytest.fixture
def open_page(monkeypatch):
    def opened(data, name, /, **query):
        monkeypatch.setenv("THIEVES_DATA", str(data))
        app = AppTest.from_file(FOLDER / "app.py", default_timeout=60).run()
        app.query_params.update({key: str(value) for key, value in query.items()})
        assert not app.switch_page(f"app_pages/{name}.py").run().exception
        return app

    return opened


@pytest.mark.parametrize("name", PAGES)
def test_a_page_of_an_empty_store_says_what_to_run_and_then_shows_a_few_games(open_page, name):
    data = Path("my store").resolve()
    command = "import FILE --rules RULES --name NAME" if name == "imported" else "run"
    assert f"thieves {command} --data '{data}'" in open_page(data, name).code.values
    thieves("run", "--strategy=tap", "--deals=7", data=data)
    assert f"thieves run --data '{data}'" not in open_page(data, name).code.values


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"strategy": "expert+samples=9999", "seed": 7}, "+samples=9999 --first-seed 7"),
        ({"imported": "x", "id": "y"}, "No game with the id 'y' is imported as 'x'"),
        ({"pysol": 1, "strategy": "solver+conflicts=1e9"}, "cannot be played in the dashboard"),
        ({"seed": "-1"}, "A seed must be a whole number"),
        ({"seed": 1, "ply": "x"}, "The move must be"),
        ({"rules": "roby"}, "Did you mean 'robie'?"),
        ({"seed": 1, "play": "deal,KS:w-f"}, "is illegal"),
        ({"strategy": "trap.py:choose"}, "No strategy trap.py:choose has played here"),
        ({"versus": "./trap.py"}, "No strategy trap.py has played here"),
    ],
)
def test_a_bad_link_gets_a_message_and_never_loads_a_strategy_file(
    store, open_page, query, message
):
    Path("trap.py").write_text("open('sprung', 'w')\ndef choose(view, moves): pass")
    assert message in open_page(store, "replay", **TIPS | query).code[0].value
    assert not Path("sprung").exists()


def test_read_only_offers_no_refining_and_a_link_starts_nothing(store, open_page, monkeypatch):
    before = runs("run", store)
    buttons = open_page(store, "claims", refine=1, start=1).button
    assert "Refine the figures" in [button.label for button in buttons]
    monkeypatch.setenv("THIEVES_READ_ONLY", "yes")
    claims = open_page(store, "claims")
    assert "Refine the figures" not in [button.label for button in claims.button]
    assert (len(claims.code), runs("run", store)) == (0, before)


def test_a_player_called_none_has_another_row_than_the_games_with_no_player():
    keyed = RowGames(["player"], str).by_key("table", [{"player": None}, {"player": "None"}])
    assert len(dict(keyed)) == 2


def test_a_name_means_an_earlier_version_only_under_rules_that_it_played():
    stored = [Pairing("robie", "planner@2")]
    assert pairing_named(stored, "robie", "planner") == stored[0]
    assert pairing_named(stored, "klondike", "planner").strategy == "planner"


def texts(app):
    shown = (*app.markdown, *app.caption, *app.info, *app.warning)
    return " ".join(element.value for element in shown).replace("\\", "").replace("\u2060", "")


def import_games(count, data):
    records = ({"id": f"g{n}", "player": f"p{n}", "seed": n, "moves": "draw"} for n in range(count))
    Path("games.jsonl").write_text("\n".join(map(json.dumps, records)))
    thieves("import", "games.jsonl", f"--rules={SHORT}", "--name=site", data=data)


def test_a_store_with_only_imports_does_not_say_that_it_has_no_games(open_page):
    import_games(2, data := Path("data").resolve())
    assert "This store has imported games" in texts(open_page(data, "overview"))
    for name in PAGES:
        assert "no games here" not in texts(open_page(data, name))


def test_your_games_names_its_sample_has_every_player_and_shows_no_other_import(
    open_page, monkeypatch
):
    import_games(230, data := Path("data").resolve())
    assert "a sample of 200 of the 230 imported games" in texts(open_page(data, "imported"))
    downloads = []
    monkeypatch.setattr(figures, "download", lambda name, columns, rows: downloads.append(rows))
    monkeypatch.setattr(figures, "_MOST_ROWS", 210)
    assert "the first 210 rows" in texts(open_page(data, "imported", part="players"))
    assert [len(list(rows())) for rows in downloads] == [230]
    removed = texts(open_page(data, "imported", name="gone"))
    assert "no import called 'gone'" in removed
    assert "were won" not in removed
