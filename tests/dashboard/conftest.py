import contextlib
import os
import shutil
import socket

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.commands import running, thieves
from tests.dashboard.visits import STUDY, USERS_FILE

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
QUIET.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")


@pytest.fixture(scope="module")
def browser():
    """On a laptop's screen, with one cache of Streamlit's scripts for all its pages."""
    names = [os.environ.get("THIEVES_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        assert not os.environ.get("THIEVES_BROWSER"), "THIEVES_BROWSER names no program"
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium.new_context(viewport={"width": 1366, "height": 768})


@pytest.fixture
def page(browser):
    """It must ask for nothing beyond this machine, and raise no error."""
    page, faults = browser.new_page(), []

    def check(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            faults.append(request.url)

    page.on("request", check)
    page.on("pageerror", faults.append)
    yield page
    page.close()
    assert faults == []


@contextlib.contextmanager
def serving(*arguments, **options):
    """Starts `thieves` with these arguments, and gives the process and its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    environment["BROWSER"] = "true"  # the program that does nothing
    with running(*arguments, f"--port={port}", env=environment, **options) as server:
        address = f"http://127.0.0.1:{port}"
        assert any(address in line for line in server.stderr)
        yield server, address


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(serving(*arguments))


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """A store with something for every page, in a folder that also holds a user's strategy."""
    folder = tmp_path_factory.mktemp("site")
    (folder / USERS_FILE).write_text("def choose(view, moves):\n    return None\n")
    (folder / "study.toml").write_text(STUDY)
    thieves("run", folder / "study.toml", data=folder / "data")
    return folder / "data"


@pytest.fixture(scope="module")
def site(filled):
    with serving("dashboard", cwd=filled.parent) as (_, address):
        yield address
