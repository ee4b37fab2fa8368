"""How long each page of the dashboard takes to draw on a large store, in Chromium."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.analyses import large_store
from benchmarks.measure import THIEVES, Figure

#: Each page's title in the menu, and what is on it once it is drawn.
_PAGES = {
    "Overview": ".st-key-figure-ladder svg.marks",
    "Design": ".st-key-fact-sheet svg.marks",
    "Rule options": ".st-key-figure-effects svg.marks",
    "Strategies": ".st-key-figure-rates svg.marks",
    "Dead ends": ".st-key-figure-causes svg.marks",
    "Claims": ".st-key-figure-tips svg.marks",
    "Your games": "text=Download example.jsonl",
    "Replay": ".table .card",
    "Runs": "svg.marks",
    "SQL": "text=wanted_cards",
}
_IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
_START_UP_SECONDS = 4


def page_figures(games: int, quick: bool, scratch: Path) -> Iterator[Figure]:
    """From the click in the menu. Cold is on a new server, which has cached no figure.

    When `quick`, the pages share a server, and with it some of their figures.
    """
    chromium = shutil.which(os.environ.get("THIEVES_BROWSER", "chromium"))
    if chromium is None:
        raise SystemExit("The pages' benchmark needs Chromium. Install it, or use --only.")
    data = large_store(games, scratch)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for titles in [[*_PAGES][:-1]] if quick else ([title] for title in _PAGES):
            with _server(data) as address, browser.new_page() as page:
                start_page = "Runs" if titles == ["SQL"] else "SQL"
                page.goto(f"{address}/{start_page.lower()}")
                page.wait_for_selector(_PAGES[start_page])
                time.sleep(0 if quick else _START_UP_SECONDS)
                cold = {title: _seconds_to_draw(page, title) for title in [*titles, start_page]}
                for title in titles:
                    warm = f"warm {_seconds_to_draw(page, title):.2f}"
                    yield Figure(f"page {title}, cold", cold[title], "s", warm)


def _seconds_to_draw(page: Page, title: str) -> float:
    link = page.get_by_test_id("stTopNavLink").filter(has_text=title).first
    link.hover()
    started = time.perf_counter()
    link.dispatch_event("click")
    for selector in (_PAGES[title], _IDLE):
        page.wait_for_selector(selector, state="attached")
    return time.perf_counter() - started


@contextmanager
def _server(data: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*THIEVES, "dashboard", f"--data={data}", f"--port={port}"]
    quiet = os.environ | {"BROWSER": "true"}  # the program that does nothing
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=quiet) as server:
        try:
            next(line for line in server.stderr or () if "The dashboard is at" in line)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
