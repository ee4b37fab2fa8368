from pathlib import Path

import pytest

from pipeline.study.loading import load_study
from sim import InputError
from sim.parsing.values import read_count
from tests.commands import thieves

STUDY = """\
# True to its name
name = "Redeals"
rules = ["forty-thieves", "robie"]
first_seed = 10

[strategies]
greedy = "1M"
"tips+hold_space=false" = 500

[vary]
redeals = [1, "unlimited"]
groups = [true]
"""


def study_of(content, **flags):
    Path("study.toml").write_bytes(content.encode() if isinstance(content, str) else content)
    study = load_study("study.toml", **flags)
    return {(r.rules.label, r.strategy.label, r.seeds) for r in study.requests}


def rule_sets(content):
    return {rules for rules, _, _ in study_of(content)}


def test_options_vary_one_at_a_time_and_each_strategy_has_its_own_deals():
    labels = ["forty-thieves", "josephine", "robie", "robie+groups=true"]
    labels += [
        f"{base}+redeals={n}" for base in ("forty-thieves", "robie") for n in (1, "unlimited")
    ]
    players = [("greedy", range(10, 1_000_010)), ("tips+hold_space=false", range(10, 510))]
    assert study_of(STUDY) == {(label, *player) for label in labels for player in players}


def test_a_grid_is_every_combination():
    assert rule_sets('rules = "robie"\n[grid]\ncolumns = [8, 9]\ndraw = [1, 3]') == {
        "robie+columns=8",
        "robie+columns=9",
        "robie+columns=8+draw=3",
        "robie+columns=9+draw=3",
    }
    assert rule_sets("[grid]\ncolumns = 2\ndepth = [[1, 2]]") == {
        "forty-thieves+columns=2+depth=1,2"
    }


def test_parts_inherit_and_their_overlaps_merge():
    content = """
    strategies = [{name = "tap", deals = 5}, "greedy"]
    deals = 8
    [[part]]
    [[part]]
    first_seed = 7
    """
    assert study_of(content) == {
        ("forty-thieves", "tap", range(5)),
        ("forty-thieves", "tap", range(7, 12)),
        ("forty-thieves", "greedy", range(15)),
    }


def test_flags_replace_the_files_keys():
    found = study_of(STUDY, rules=["lucas"], deals="2k", first_seed="0")
    assert {seeds for _, _, seeds in found} == {range(2000)}
    assert all(rules.startswith("lucas") for rules, _, _ in found)


def test_a_flag_may_list_values_and_an_option_that_cannot_vary_is_refused():
    study = load_study(None, ["robie"], ["tap"], vary=["columns=7, 8", "groups"])
    labels = [request.rules.label for request in study.requests]
    assert labels == ["robie", "robie+columns=7", "robie+columns=8", "robie+groups=true"]
    with pytest.raises(InputError, match="No other usual value of columns"):
        load_study(None, ["klondike"], grid=["columns", "draw"])


def test_the_starter_study_has_a_million_games():
    assert load_study() == load_study("Starter")
    assert sum(len(request.seeds) for request in load_study().requests) >= 1_000_000


@pytest.mark.parametrize(
    "saved",
    [
        STUDY.encode("utf-8-sig"),
        STUDY.encode("utf-16"),
        f"\ufeff{STUDY}".encode("utf-16-be"),
        STUDY.replace("name\n", "café\n").encode(),
        STUDY.replace("\n", "\r\n"),
        STUDY.replace("\n", "\r"),
        STUDY.upper(),
        STUDY.title(),
        STUDY.replace(" = ", "\u00a0=\u00a0"),
        STUDY.replace('"robie"', "\u201crobie\u201d"),
        STUDY.replace("first_seed", "first-seed"),
        *(STUDY.replace('"1M"', n) for n in ("1_000_000", "1e6", '"1,000,000"', '"1000k"')),
    ],
    ids=range(15),
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert study_of(saved) == study_of(STUDY)


@pytest.mark.parametrize(
    "value", [0, -5, 1.5, True, "1.000", "1,5M", "1,00", "x", "1e13", "9" * 5000]
)
def test_counts_that_are_refused(value):
    with pytest.raises(InputError, match=r"ambiguous|must be a whole number"):
        read_count(value, "deals")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("rulez = []", "Did you mean 'rules'"),
        ('strategy = "tips"', "Did you mean 'strategies'"),
        ("[[part]]\ndeal = 5", "in part 1: Unknown study key 'deal'. Did you mean 'deals'"),
        ('rules = "robbie"', "Did you mean 'robie'"),
        ("[strategies]\ntipz = 5", "Did you mean 'tips'"),
        ("[strategies]\ntips = 0", "deals must be a whole number"),
        ("[vary]\ncolums = [8]", "Did you mean 'columns'"),
        ("[vary]\ndepth = [3, 12]", "forty-thieves+depth=12: The columns need 120 cards"),
        ("[vary]\ndraw = []", "draw is an empty list"),
        ("[vary]\ndraw = [2]\ndeals = 5", "'deals' is under [vary]. Move it above"),
        ("vary = 3", "vary must be a table"),
        ("rules = [3]", "rules 1 must be text in quotes"),
        ("deals = 5\nDeals = 6", "given twice"),
        ("deals = 10.000", "is ambiguous"),
        ("next = true", "as the flag --next"),
        ("dry_run = true", "as the flag --dry-run"),
        ("redeals = 1", "is a rule option"),
        ("[vary]\nhold_space = [false]", "tips+hold_space=VALUE"),
        ("deals = 1M", "deals = 1M"),
        ("first_seed = -1", "A seed must be"),
        ("first_seed = 9223372036854775807\ndeals = 2", "would pass the last seed"),
        (f"[grid]\nredeals = {list(range(1000))}\ncolumns = [1, 2, 3]", "the limit of 10,000"),
        ('[[part]]\nvary = "all"\n' * 999, "the limit of 10,000"),
        ('[[part]]\nvary = "all"\n' * 18_000, "the limit is 1,000"),
        ("a." * 20_000 + "a = 1", "dots"),
        ("time_limit = 6", "needs a time and its unit"),
        ("until = -1", "until"),
        ("# nothing", "The study is empty"),
        ("#" * 1_000_001, "over the limit of 1 MB"),
        ("PK\3\4\0\0", "not text"),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_a_bad_study_is_refused_before_anything_is_written(content, message):
    Path("study.toml").write_text(content)
    error = thieves("run", "study.toml", code=2).err
    assert message in error
    assert "study.toml" in error
    assert not Path("data").exists()
