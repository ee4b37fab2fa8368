"""Every analysis has a chart."""

import re
from xml.etree import ElementTree

import pytest

import pipeline
from pipeline import chart, connect
from pipeline.presentation.registry import ANALYSES
from sim import InputError
from tests.commands import thieves
from tests.stores import import_sample

SHORT = "forty-thieves+ranks=7+columns=5+depth=3"
STUDY = f"""
[[part]]
strategies = ["tips", "tips+low_home=false"]
deals = 60
[[part]]
strategies = "tips"
deals = 60
grid = {{ columns = [10, 12], redeals = [0, 1] }}
[[part]]
rules = "{SHORT}"
strategies = {{ greedy = 20, solver = 5 }}
postmortems = 8
postmortem_budget = "30k"
"""
ARGUMENTS = {"find_rules": (0, 1), "option_outcomes": (SHORT, "greedy")}


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("charts")
    (folder / "study.toml").write_text(STUDY)
    thieves("run", folder / "study.toml", data=folder / "data")
    import_sample(folder / "data", SHORT)
    thieves("review", f"--rules={SHORT}", "--strategy=greedy", "--games=2", data=folder / "data")
    return connect(folder / "data")


def texts(drawn):
    return list(ElementTree.fromstring(drawn.to_svg()).itertext())


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_draws_marks_under_a_question(name, connection):
    drawn = chart(getattr(pipeline, name), connection, *ARGUMENTS.get(name, ()))
    shown = texts(drawn)
    assert any(text.endswith("?") for text in shown)
    assert not re.search("NaN|undefined|null|None", " ".join(shown))
    assert all(plot["data"]["values"] for plot in drawn.to_dict()["vconcat"])


def test_a_chart_shows_the_figures_of_the_frame_that_it_is_given(connection, tmp_path):
    frame = pipeline.option_effects(connection).filter(option="redeals")
    shown = texts(chart("option_effects", frame))
    assert {"redeals = 1", f"wins {frame['base_rate'].item():.0%} of 60"} <= set(shown)
    assert "columns = 12" not in shown
    sides = ("forty-thieves", "tips"), ("forty-thieves+redeals=1", "tips")
    saved = chart(pipeline.compare, connection, *sides).save(tmp_path / "duel.png")
    assert saved.read_bytes().startswith(b"\x89PNG")
    for source, message in [(frame, "has no column"), (connect(), "nothing to draw")]:
        with pytest.raises(InputError, match=message):
            chart(pipeline.causes, source)
