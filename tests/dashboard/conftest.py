import contextlib
import os
import shutil
import socket

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.commands import running

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("THIEVES_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        assert not os.environ.get("THIEVES_BROWSER"), "THIEVES_BROWSER names no program"
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that must ask for nothing beyond this machine."""
    page, outside = browser.new_page(), []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith("http://127.0.0.1:"), refuse)
    yield page
    page.close()
    assert outside == []


@pytest.fixture
def serve():
    """Starts `thieves` with these arguments, and gives the process and its address."""
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            screens = ("DISPLAY", "WAYLAND_DISPLAY")
            environment = {k: v for k, v in os.environ.items() if k not in screens}
            environment["BROWSER"] = "true"  # the program that does nothing
            server = stack.enter_context(running(*arguments, f"--port={port}", env=environment))
            address = f"http://127.0.0.1:{port}"
            assert any(address in line for line in server.stderr)
            return server, address

        yield start
