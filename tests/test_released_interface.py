"""Programs written for a release keep working. Each fixture is `tests.interface` as it was then."""

import json
from pathlib import Path

import pytest

from tests.interface import describe


@pytest.mark.parametrize(
    "release",
    sorted(Path(__file__).parent.glob("fixtures/interface-*.json")),
    ids=lambda path: path.stem,
)
def test_every_released_name_is_still_there(release):
    then, now = json.loads(release.read_text()), describe()
    for name, parameters in then["python"].items():
        assert now["python"][name][: len(parameters)] == parameters, name
        added = now["python"][name][len(parameters) :]
        assert all("=" in parameter or "*" in parameter for parameter in added), name
    for kind in ("commands", "views"):
        for name, entries in then[kind].items():
            assert set(entries) <= set(now[kind][name]), name
