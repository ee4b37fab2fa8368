"""The manual's examples run, and its tables name what the code has."""

import configparser
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline import connect
from sim.compile.cache import cache_folder
from sim.families import OPTIONS
from sim.rules import presets
from sim.strategies.registry import BUILT_INS
from tests.commands import thieves

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "data/README.md",
    *sorted(ROOT.glob("docs/*.md")),
]


VARYING = (
    r"Compiling .*|[\d.,]+ (m?s|[kMG]B|bytes|games/s|SAT conflicts)\b|\d{4}-\d\d-\d\d[ T\d:.+]*"
    r'|"stored_bytes.*|(?<=@)\w{8}'
)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def opening(output):
    """The first lines, without what depends on the clock, the machine or a library's version."""
    output = re.sub(VARYING, "#", output)
    lines = (" ".join(line.split())[:120] for line in output.splitlines() if " left" not in line)
    return "\n".join([line for line in lines if re.search(r"\w", line)][:4])


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "(?:console|python|toml)")],
    ids=lambda page: page.name,
)
def test_examples_run(page, capsys, snapshot):
    if page.name != "tutorial.md":  # which starts with no games
        thieves("run", "--rules=robie", "--strategy=tips", "--deals=10")
    Path("docs").symlink_to(ROOT / "docs")
    for name, text in re.findall(r"^```\w+ (\S+)\n(.*?)^```", text_of(page), re.S | re.M):
        Path(name).write_text(text)
    for command, shown in re.findall(
        r"^\$ thieves (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE
    ):
        result = thieves(*shlex.split(command, comments=True))
        if words := shown.removesuffix("...\n").split():
            assert result.out.split()[: len(words)] == words
        else:
            assert opening(result.out or result.err) == snapshot(
                name=command.split("  #")[0].strip()
            )
    for study in blocks(page, "toml"):
        Path("my-study.toml").write_text(study)
        assert "95% interval" in thieves("run", "my-study.toml").out
    for code in blocks(page, "python"):
        exec(code, {})
        assert capsys.readouterr().out


def test_links_lead_somewhere():
    pattern = r"\]\((?!http)([^)#]*)#?([^)]*)"
    links = [(page, *link) for page in PAGES for link in re.findall(pattern, text_of(page))]
    assert links

    def exists(page, file, anchor):
        target = page.parent / file if file else page
        if not anchor:
            return target.exists()
        headings = re.findall(r"^#+ (.*)", text_of(target).lower(), re.MULTILINE)
        return anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]

    assert [link for link in links if not exists(*link)] == []


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)", text_of("README.md")))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_every_name_is_documented():
    columns = "select column_name from duckdb_columns() where schema_name = 'main' and not internal"
    parameters = {name for built_in in BUILT_INS.values() for name in built_in.parameters}
    stored = {name for (name,) in connect().sql(columns).fetchall()} - parameters - set(OPTIONS)
    pages = {
        "docs/rules.md": [*OPTIONS, *presets()],
        "docs/strategies.md": [*BUILT_INS, *parameters],
        "docs/tables.md": stored,
    }
    for page, names in pages.items():
        assert set(names) - set(re.findall(r"[\w-]+", text_of(page))) == set()


def test_the_cron_line_and_the_systemd_units_run_with_an_empty_environment(tmp_path):
    """As written, but for a short night."""
    (project := tmp_path / "thieves-lab").mkdir()
    (project / ".venv").symlink_to(sys.prefix)
    environment = {"HOME": str(tmp_path), "THIEVES_CACHE": str(cache_folder().parent)}
    *times, line = blocks("docs/nightly.md", "crontab")[0].split(maxsplit=5)
    assert all(re.fullmatch(r"\d+|\*", field) for field in times)
    assert "%" not in line  # which cron would take for a new line
    units = configparser.ConfigParser(interpolation=None)
    units.read_string("".join(blocks("docs/nightly.md", r"ini \S+")).replace("%h", str(tmp_path)))
    service = units["Service"]

    def night(script, study):
        (project / "report.html").unlink(missing_ok=True)
        command = ["/bin/sh", "-c", script.replace("run nightly", f"run {study} --for 50s")]
        done = subprocess.run(command, env=environment, check=False, capture_output=True, text=True)
        thieves("status", data=project / "data", code=done.returncode)
        assert (project / "report.html").exists()
        return done.returncode, done.stdout

    study = "--strategy greedy --deals 5"
    assert night(f"cd {service['WorkingDirectory']} && {service['ExecStart']}", study)[0] == 0
    assert night(line, study) == (0, "")  # cron sends mail if anything is printed
    code, mail = night(line, "nihgtly")
    assert (code, "nihgtly" in mail) == (1, True)
    thieves(
        "import",
        ROOT / "docs/sample-games.jsonl",
        "--rules=forty-thieves",
        "--name=site",
        data=project / "data",
    )
    next((project / "data/imported").rglob("games-*")).unlink()
    code, mail = night(line, study)
    assert (code, "is missing" in mail) == (1, True)
