import contextlib
import os
import shutil
import socket

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.commands import running, thieves
from tests.dashboard.visits import MARKUP, SHORT, STUDY, USERS_FILE
from tests.stores import import_sample

#: The first has no window of its own to draw, so it is the quickest.
CHROMIUMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
QUIET.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")


SCREEN = {"viewport": {"width": 1366, "height": 768}}


def installed(variable, *names):
    """The path of a browser. Naming one in the environment makes its absence a failure."""
    named = os.environ.get(variable)
    path = next(filter(None, map(shutil.which, [named] if named else names)), None)
    if path is None:
        assert not named, f"{variable} names no program"
        pytest.skip(f"none of these is installed: {', '.join(names)}")
    return path


@pytest.fixture(scope="module")
def playwright():
    expect.set_options(timeout=30_000)
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    """On a laptop's screen, with one cache of Streamlit's scripts for all its pages."""
    path = installed("THIEVES_BROWSER", *CHROMIUMS)
    return playwright.chromium.launch(executable_path=path, args=QUIET).new_context(**SCREEN)


@pytest.fixture(scope="module")
def firefox(playwright):
    """An ordinary Firefox, driven through WebDriver BiDi. It may look up no host."""
    path = installed("THIEVES_FIREFOX", "firefox-esr", "firefox")
    settings = {"executable_path": path, "firefox_user_prefs": {"network.dns.disabled": True}}
    return playwright.firefox.launch(channel="moz-firefox", **settings).new_context(**SCREEN)


@pytest.fixture(params=["browser", "firefox"])
def table_page(request):
    """A page in each browser, for the card table's own scripts."""
    yield from checked_page(request.getfixturevalue(request.param))


@pytest.fixture
def page(browser):
    yield from checked_page(browser)


def checked_page(browser):
    """It must ask for nothing beyond this machine, and raise no error."""
    page, faults = browser.new_page(), []

    def check(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            faults.append(request.url)

    page.on("request", check)
    page.on("pageerror", lambda error: faults.append(error))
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
    # Streamlit prints tracebacks to standard output. They would fill a pipe, and hang it.
    with running(*arguments, f"--port={port}", env=environment, stdout=None, **options) as server:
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
    import_sample(folder / "data", SHORT, MARKUP)
    return folder / "data"


@pytest.fixture(scope="module")
def site(filled):
    with serving("dashboard", cwd=filled.parent) as (_, address):
        yield address
