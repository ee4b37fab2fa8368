from pathlib import Path

import polars as pl
import psutil
from playwright.sync_api import expect

from pipeline import connect, win_rates
from pipeline._percent import percent
from tests.commands import thieves


def charts(page):
    return page.get_by_test_id("stVegaLiteChart")


def test_the_page_charts_the_store_and_filters_by_its_address(store, serve, page):
    server, address = serve("dashboard", f"--data={store}")
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if not c.raddr]
    assert listening == ["127.0.0.1"]
    page.goto(address)
    expect(page.get_by_text("From 1,200 games")).to_be_visible()
    expect(charts(page)).to_have_count(3)

    page.goto(f"{address}/?rules=klondike&strategy=tips&scale=Linear")
    expected = win_rates(connect(store)).filter(rules="klondike", strategy="tips")
    expect(charts(page)).to_have_count(1)
    expect(charts(page)).to_contain_text(percent(expected["win_rate"].item()))
    with page.expect_download() as download:
        page.get_by_text("Download as CSV").last.click()
    assert pl.read_csv(download.value.path()).equals(expected)

    server.terminate()
    assert server.wait(60) == 0


def test_an_empty_store_says_what_to_run_and_new_games_appear(serve, page):
    _, address = serve("dashboard", "--data=my store")
    page.goto(address)
    expect(page.get_by_text("thieves run --data 'my store'")).to_be_visible()
    thieves("run", "--strategy=tap", "--deals=7", data="my store")
    page.reload()
    expect(page.get_by_text("From 7 games")).to_be_visible()

    Path("my store/shards.jsonl").write_text("<b>\n")
    page.reload()
    expect(page.get_by_text("shards.jsonl is damaged")).to_be_visible()


def test_a_run_can_end_in_the_dashboard(serve, page):
    _, address = serve("run", "--strategy=tap", "--deals=3", "--dashboard")
    page.goto(f"{address}/?rules=no-such-game")
    expect(charts(page)).to_have_count(1)
