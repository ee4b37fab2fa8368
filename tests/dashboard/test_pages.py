"""The pages with their charts, tables and links, in Chromium."""

import http.client
import json
import re
import shlex
from pathlib import Path

import polars as pl
import psutil
import pytest
from playwright.sync_api import expect

from pipeline import causes, compare, connect, example_games, load_game, run_history, win_rates
from pipeline.presentation.cells import one_decimal, percents
from sim import Position, Rules
from sim.families import CAUSES
from tests import expected_log
from tests.commands import running, thieves
from tests.dashboard.visits import (
    LARGE_SEED,
    MARKUP,
    SHORT,
    TIPS,
    USERS_FILE,
    click_on,
    eventually,
    expect_board,
    expect_selection,
    follow,
    pick_option,
    press,
    settle,
    visit,
)
from tests.stores import assert_gone, runs


def test_new_games_and_imports_appear_with_no_reload(serve, page):
    server, site = serve("dashboard", "--data=my store")
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if not c.raddr]
    assert listening == ["127.0.0.1"]
    visit(page, site)
    expect(page.get_by_text("thieves run --data 'my store'")).to_be_visible()
    thieves("run", "--strategy=tap", "--deals=7", data="my store")
    expect(page.get_by_text("have played 7 games")).to_be_visible()  # with no reload

    visit(page, site, "your-games")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download example.jsonl").click()
    download.value.save_as("example.jsonl")
    thieves(*shlex.split(page.get_by_text("thieves import example.jsonl").inner_text())[1:])
    expect(page.get_by_text("0% of all 7 games were won")).to_be_visible()

    thieves("import", "example.jsonl", "--rules=forty-thieves", "--name=two", data="my store")
    for name in ("example", "two"):
        visit(page, site, "your-games", name=name, part="players")
        game_id = json.loads(Path("example.jsonl").read_text().splitlines()[0])["id"]
        page.get_by_label("Replay the game with this id").fill(str(game_id))
        page.keyboard.press("Enter")
        expect(page.locator(".table .card").first).to_be_visible()
        page.go_back()
        expect(page.get_by_role("combobox").first).to_have_value(name)

    Path("my store/store.json").write_text("<b>\n")
    visit(page, site)
    expect(page.get_by_text("store.json is damaged")).to_be_visible()
    server.terminate()
    assert server.wait(60) == 0


def test_a_run_opens_the_dashboard_and_refines_until_a_viewer_stops_it(serve, page):
    run, site = serve("run", "--strategy=tap", "--deals=3", "--dashboard", "--workers=1")
    visit(page, site, "strategies", rules="no-such-game")
    expect(page.get_by_text("'no-such-game' are stored for this")).to_be_visible()
    press(page, "Stop refining")
    press(page, "Refine the figures")
    expect(page.get_by_text("Refining:")).to_be_visible()
    assert runs("study, ended_by") == [(None, "done"), ("refine", "stopped"), ("refine", None)]
    started = psutil.Process(run.pid).children(recursive=True)
    run.kill()
    assert_gone(started)


def test_the_server_answers_only_to_its_own_names(site):
    def handshake(host):
        keys = {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}
        headers = keys | {"Connection": "Upgrade", "Upgrade": "websocket", "Host": host}
        connection = http.client.HTTPConnection(site.removeprefix("http://"))
        connection.request("GET", "/_stcore/stream", headers=headers | {"Origin": f"http://{host}"})
        return connection.getresponse().status

    assert (handshake("localhost"), handshake("another.example")) == (101, 403)


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (390, 844)])
def test_each_page_has_its_headline_and_a_wide_chart_in_the_first_screenful(
    site, page, width, height
):
    page.set_viewport_size({"width": width, "height": height})
    for path in ("", "rules", "strategies", "dead-ends", "claims", "your-games", "runs"):
        visit(page, site, path)
        expect(page.locator(".st-key-headline")).to_be_in_viewport(ratio=1)
        plot_area = page.locator("svg.marks .role-frame .background").first
        expect(plot_area).to_be_in_viewport()
        assert plot_area.bounding_box()["width"] > min(width / 3 + 100, 350), path
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert page.locator(".data-table th").count() <= 6  # of Runs


def test_the_other_parts_of_the_pages_draw_their_charts(site, filled, page):
    visit(page, site)
    best = win_rates(connect(filled), "forty-thieves", "tips")["win_rate"].item()
    expect(page.locator(".st-key-figure-ladder")).to_contain_text(percents([best])[0])
    visit(page, site, "rules", part="grid")
    expect(page.locator(".st-key-figure-grid .mark-text.role-mark text")).to_have_count(4)
    page.get_by_text("Beginner to perfect").click()
    expect(page.locator(".st-key-figure-levels")).to_contain_text("beginner")
    page.get_by_text("Why games are lost").click()
    expect(page.locator(".st-key-figure-cause-mix")).to_contain_text(CAUSES["under-king"].meaning)
    visit(page, site, "dead-ends", rules=SHORT)
    for part, last in [
        ("Really no way out", "way-out"),
        ("What blocks them", "places"),
        ("Won against lost", "path-0"),
        ("Bad luck", "costs"),
        ("Fatal moves", "timing"),
    ]:
        page.get_by_text(part).click()
        expect(page.locator(f".st-key-figure-{last} svg.marks")).to_have_count(1)
        settle(page)  # or the next click could land while this part is still being drawn
    expect(page.get_by_text("The solver examined 10 losses")).to_be_visible()


def test_a_chart_leads_to_its_games_and_they_to_their_replays(site, filled, page):
    visit(page, site, "dead-ends", rules="Robie", strategy="greedy")
    figure = page.locator(".st-key-figure-causes")
    expected = causes(connect(filled), "robie", "greedy")
    with page.expect_download() as download:
        figure.get_by_role("button", name="CSV").first.click()
    assert pl.read_csv(download.value.path()).drop("seeds").equals(expected.drop("seeds"))

    figure.locator(".mark-rect.role-mark").last.locator("path").last.click()
    seed = expected["seeds"][-1][0]
    expect(page).to_have_url(re.compile("pick=causes.*deep-in-waste"))
    page.reload()
    page.get_by_text(f"Seed {seed},").click()
    game = load_game(seed, "robie", "greedy", filled)
    expect_board(page, game.positions()[-1], len(game.moves))
    expect(page.locator(".caption")).to_contain_text("lies deep in the waste")
    expect(page.locator(".caption")).to_contain_text("there is no way out from here")
    wanted = expected_log.of(game.start.rules.to_dict(), seed, game.moves).wanted
    marked = page.locator(".wanted").evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert sorted(marked) == [card for card, _, _ in wanted]
    painted = "cards => cards.map(c => [c.dataset.card, getComputedStyle(c).backgroundColor])"
    colours = dict(page.locator(".wanted").evaluate_all(painted))
    key_card = example_games(connect(filled), "robie", "greedy", seeds=[seed])["key_card"].item()
    assert colours.pop(key_card) not in colours.values()


def test_markup_in_names_stays_text(site, filled, page):
    [label] = (
        connect(filled)
        .execute("select strategy from strategies where origin is not null")
        .fetchone()
    )
    assert label.startswith(USERS_FILE)
    visits = [
        ("strategies", {"first": label, "pick": f"duel|{label}"}, "On the same 3 deals"),
        ("replay", {"strategy": label, "seed": 0}, "The deal."),
    ]
    for path, query, sentence in visits:
        visit(page, site, path, **query)
        shown = page.get_by_text(sentence).first.inner_text()
        assert label in shown.replace("\u2060", "")
        expect(page.locator("u, a[href=x], img[src=x], .katex")).to_have_count(0)
    visit(page, site, "runs")
    expect(page.locator(".data-table tr").last).to_contain_text(MARKUP)
    page.locator(".st-key-figure-games .mark-rect.role-mark path").first.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(MARKUP)


def test_the_sql_page_reads_the_views_and_nothing_else(site, filled, page):
    visit(page, site, "sql")
    page.get_by_label("DuckDB SQL").fill("select max(seed) as seed, '=1' as text from games")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".data-table td").first).to_have_text(str(LARGE_SEED))
    with page.expect_download() as download:
        page.locator(".st-key-download-query button").click()
    assert Path(download.value.path()).read_text() == f"seed,text\n{LARGE_SEED},'=1\n"
    for query in ("copy (select 1) to 'written.csv'", "from read_text('study.toml')"):
        visit(page, site, "sql", query=query)
        expect(page.get_by_text("Only one SELECT over the views")).to_be_visible()
    assert not (filled.parent / "written.csv").exists()


def test_several_viewers_at_once_each_get_their_own_answers(site, filled, browser):
    sides = [("forty-thieves", "tap"), ("robie", "tap"), ("robie", "tips+move_first=false")]
    pages = [browser.new_page() for _ in sides]
    for viewer, (rules, strategy) in zip(pages, sides, strict=True):
        viewer.goto(f"{site}/dead-ends?rules={rules}&strategy={strategy}", wait_until="commit")
    for viewer, side in zip(pages, sides, strict=True):
        mix = causes(connect(filled), *side)
        expect(viewer.locator(".st-key-figure-causes")).to_contain_text(
            one_decimal(mix["share"].max())
        )
        expect(viewer.get_by_text(f"Of {mix['losses'].sum():,} losses")).to_be_visible()
        viewer.close()


def test_the_address_the_highlight_and_the_list_agree_after_each_step_back(site, filled, page):
    visit(page, site, "dead-ends", **TIPS)
    king, twin = ("causes|under-king", "under a king"), ("causes|under-twin", "under its twin")
    label = page.locator(".st-key-figure-causes .role-axis-label").get_by_text
    entries = page.evaluate("history.length")
    click_on(page, label("Under a king"))
    expect_selection(page, *king)
    losses = causes(connect(filled), "forty-thieves", "tips").filter(cause="under-king")["losses"]
    games = page.locator(".st-key-games")
    expect(games).to_contain_text(f"{losses.item()} games, with 12 listed here")
    press(page, "Show more")
    expect(games.get_by_test_id("stPageLink")).to_have_count(min(losses.item(), 48))
    click_on(page, label("Under its twin"))
    expect_selection(page, *twin)
    pick_option(page, "Rule set", "Robie")
    expect_selection(page, None)
    assert page.evaluate("history.length") == entries + 4
    page.go_back()
    expect_selection(page, *twin)
    page.go_back()
    expect_selection(page, *king)
    page.reload()
    expect_selection(page, *king)

    page.get_by_role("combobox", name="How did the lost games end").focus()
    page.keyboard.type("deep in")
    expect(page.get_by_role("option").first).to_contain_text("deep in the waste")
    page.keyboard.press("Enter")
    expect_selection(page, "causes|deep-in-waste", "deep in the waste")
    for expected in (king, (None,), king):  # the same row again lets it go, and again takes it
        settle(page)
        click_on(page, label("Under a king"))
        expect_selection(page, *expected)


def test_a_table_sorts_by_value_and_its_selection_is_a_row_not_a_place(site, page):
    visit(page, site, "strategies", rules="robie")
    expect(page.locator(".st-key-figure-rates")).to_contain_text("greedy")
    expect(page.locator(".st-key-figure-rates")).not_to_contain_text("hold_middle")
    page.get_by_text("how each one plays").click()
    table, name = page.locator(".data-table"), "tips+hold_middle=false"
    table.get_by_role("button", name="Games", exact=True).click()
    games = list(map(int, table.locator("td:nth-child(2)").all_inner_texts()))
    assert games == sorted(games, reverse=True) != sorted(games, key=str, reverse=True)
    table.get_by_role("row").filter(has_text=name).press("Enter")
    expect(page.locator(".st-key-games")).to_contain_text(f"{name} playing Robie")
    table.get_by_role("button", name="Win rate").click()
    expect(table.locator("[aria-selected=true]")).to_contain_text(name)
    page.get_by_text("Head to head").click()
    expect(table.locator("[aria-selected=true]")).to_have_count(0)
    expect(page.locator(".st-key-games")).to_have_count(0)


def test_the_design_page_shows_a_change_beside_its_base_game_and_plays_a_deal_of_it(site, page):
    visit(page, site, "design", rules=SHORT)
    pick_option(page, "Number of columns", "6")
    rules = Rules.parse(SHORT).replace(columns=6)
    expect(page.locator(".layout .card[data-pile=t6]")).to_have_count(3)
    sheet = page.locator(".st-key-fact-sheet")
    expect(sheet.locator("th").last).to_have_text("Your rules")
    expect(sheet.get_by_text("A win usually takes about")).to_have_count(2)
    page.get_by_role("link", name="Play this deal").click()
    expect(page.locator(".playing")).to_be_visible()
    expect_board(page, Position.deal(rules, 0), 0)
    page.go_back()
    expect(sheet.locator("th").last).to_have_text("Your rules")

    visit(page, site, "design", rules="klondike", columns=4)
    expect(page.locator(".st-key-choose-depth input")).to_have_value("1,2,3,4")
    visit(page, site, "design", rules=SHORT, columns=99)
    expect(page.get_by_text("from 1 to 16")).to_be_visible()
    visit(page, site, "design", rules=SHORT, part="search")
    press(page, "Search")
    page.locator(".data-table a").first.click(timeout=120_000)
    expect(page.locator(".layout .card").first).to_be_visible()


def test_a_claim_lists_both_sides_and_a_player_is_not_compared_with_itself(site, filled, page):
    visit(page, site, "claims", pick="tips|hold_middle")
    sides = ("forty-thieves", "tips"), ("forty-thieves", "tips+hold_middle=false")
    [row] = compare(connect(filled), *sides).to_dicts()
    games = page.locator(".st-key-games")
    expect(games).to_contain_text(f"For it: only tips won: {row['first_only']} game")
    expect(games).to_contain_text(f"only tips+hold_middle=false won: {row['second_only']} game")
    visit(page, site, "strategies", part="duel")
    second = page.get_by_role("combobox", name="Second").input_value()
    pick_option(page, "First", "tap")
    expect(page.get_by_text("deals, tap wins")).to_be_visible()
    expect(page.get_by_role("combobox", name="Second")).to_have_value(second)
    visit(page, site, "strategies", first="tips", second="tips")
    expect(page.get_by_text("Both sides are the same strategy")).to_be_visible()


def test_the_sql_editor_keeps_its_text_and_its_rows_lead_to_replays(site, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, site, "sql")
    editor, cells = page.get_by_label("DuckDB SQL"), page.locator(".data-table td")

    def write(text):
        settle(page)  # or the end of the last run could put its own text back
        editor.fill(text)

    write("select 1\nfrom form games x")
    editor.press("Control+Enter")
    expect(page.get_by_test_id("stCode").first).to_contain_text("Line 2: from form games x")
    write("select random()")
    drawn = set()
    for _ in range(2):
        page.get_by_role("button", name="Run").click()
        eventually(lambda: bool(set(cells.all_inner_texts()) - drawn), True)
        drawn.update(cells.all_inner_texts())
    press(page, "The shortest wins")
    expect(editor).to_have_value(re.compile("order by moves"))
    expect(page.locator(".data-table a").first).to_be_visible()
    write("select 'not run yet'")
    editor.blur()
    eventually(lambda: page.title() and any(b"not run yet" in frame for frame in sent), True)
    settle(page)
    follow(page, "Runs")
    follow(page, "SQL")
    expect(editor).to_have_value("select 'not run yet'")
    write("select " + "1, " * 14_000)
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_text("It is too long for this page")).to_be_visible()
    press(page, "The shortest wins")
    page.locator(".data-table a").first.click()
    expect(page.locator(".caption")).to_contain_text("The deal. This game is won in")
    for query, caption in [
        ("from moves where rules = 'robie' and strategy = 'tap' and ply = 7", "tap: Move 7 of"),
        ("from imported_moves where ply = 3 order by id", "game sample-0: Move 3 of"),
    ]:
        visit(page, site, "sql", query=query)
        page.locator(".data-table a").first.click()
        expect(page.locator(".caption")).to_contain_text(caption)


def test_pages_follow_a_run_and_say_when_it_dies_fails_or_loses_files(serve, page):
    Path("broken.py").write_text("def choose(view, moves):\n    raise KeyError('no luck')\n")
    thieves("run", "--strategy=broken.py", code=1)
    _, site = serve("dashboard")
    visit(page, site, "runs")
    expect(page.locator(".data-table")).to_contain_text("no luck")
    visit(page, site, "strategies")
    with running("run", "--strategy=planner", "--deals=100k", "--workers=1"):
        expect(page.locator(".data-table")).to_contain_text("planner")
        expect(page.get_by_text("Run 2 is in progress")).to_be_visible()
        assert run_history(connect())["games_per_second"][0] > 0
    expect(page.get_by_text("Run 2 stopped without warning")).to_be_visible()
    next(Path("data/games").rglob("*.parquet")).unlink()
    thieves("verify", code=1)
    expect(page.get_by_text("is missing. To repair").first).to_be_visible()
