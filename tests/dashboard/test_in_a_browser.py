"""The pages and the card table, in Chromium."""

import re
from pathlib import Path

import polars as pl
import psutil
from playwright.sync_api import expect

from pipeline import causes, connect, load_game, win_rates
from pipeline._analyses.rates.compare import parting_ply
from pipeline._presentation.numbers import percent
from sim import Position, play
from tests import expected_log
from tests.commands import thieves
from tests.dashboard.visits import (
    LARGE_SEED,
    LARGEST,
    MARKUP,
    PAGES,
    SHORT,
    USERS_FILE,
    expect_board,
    visit,
)

TIPS = {"rules": "forty-thieves", "strategy": "tips"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_every_page_of_an_empty_store_says_what_to_run_and_new_games_appear(serve, page):
    server, site = serve("dashboard", "--data=my store")
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if not c.raddr]
    assert listening == ["127.0.0.1"]
    for path in PAGES[::-1]:
        visit(page, site, path)
        expect(page.get_by_text("thieves run --data 'my store'")).to_be_visible()
    thieves("run", "--strategy=tap", "--deals=7", data="my store")
    expect(page.get_by_text("From 7 games")).to_be_visible()  # with no reload
    for path in PAGES:
        visit(page, site, path)

    Path("my store/shards.jsonl").write_text("<b>\n")
    visit(page, site)
    expect(page.get_by_text("shards.jsonl is damaged")).to_be_visible()
    server.terminate()
    assert server.wait(60) == 0


def test_a_run_can_end_in_the_dashboard(serve, page):
    _, site = serve("run", "--strategy=tap", "--deals=3", "--dashboard")
    visit(page, site, "strategies", rules="no-such-game")
    expect(page.get_by_text("'no-such-game' has no such games here")).to_be_visible()


def test_every_page_of_a_filled_store_draws_its_charts(site, filled, page):
    charts = {"": 6, "rules": 2, "strategies": 2, "dead-ends": 2, "claims": 2, "runs": 3}
    for path in PAGES:
        visit(page, site, path)
        drawn = page.get_by_test_id("stVegaLiteChart").locator("svg.marks")
        if path in charts:
            expect(drawn.nth(charts[path] - 1)).to_be_attached()
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    visit(page, site, "rules", part="grid")
    expect(page.locator(".st-key-figure-grid .mark-text.role-mark text")).to_have_count(4)
    page.get_by_text("Find rules").click()
    expect(page.get_by_text("Target win rate")).to_be_visible()
    visit(page, site, "dead-ends", rules=SHORT)
    for part, last in [
        ("What blocks them", "places"),
        ("Won against lost", "path-home"),
        ("Bad luck", "timing"),
    ]:
        page.get_by_text(part).click()
        expect(page.locator(f".st-key-figure-{last} svg.marks")).to_be_attached()
    expect(page.get_by_text("From post-mortems of 10 losses")).to_be_visible()
    visit(page, site)
    best = win_rates(connect(filled), "robie", "tips")["win_rate"].item()
    expect(page.get_by_role("heading", name=percent(best))).to_be_visible()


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
    figure.get_by_text(f"Seed {seed},").click()
    game = load_game(seed, "robie", "greedy", filled)
    expect_board(page, game.positions()[-1], len(game.moves))
    expect(page.locator(".caption")).to_contain_text("lies deep in the waste")
    wanted = expected_log.of(game.start.rules.to_dict(), seed, game.moves).wanted
    strategy_name = page.locator(".wanted").evaluate_all(
        "cards => cards.map(card => card.dataset.card)"
    )
    assert sorted(strategy_name) == [card for card, _, _ in wanted]


def test_keys_and_clicks_step_the_board_with_no_word_to_the_server(site, filled, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    rules = "emperor+redeals=1+groups=true"
    visit(page, site, "replay", rules=rules, strategy="tips", seed=LARGE_SEED, ply=5)
    positions = load_game(LARGE_SEED, rules, "tips", filled).positions()
    expect_board(page, positions[5], 5)
    sent.clear()
    for key, ply in [("ArrowRight", 6), ("ArrowDown", 16), ("ArrowLeft", 15), ("Home", 0)]:
        page.keyboard.press(key)
        expect_board(page, positions[ply], ply)
    last = len(positions) - 2
    page.get_by_role("slider").fill(str(last))
    expect_board(page, positions[last], last)
    page.locator(".moves button").nth(40).click()
    press(page, "Forward")
    expect_board(page, positions[41], 41)
    link = page.get_by_text("Link to this ply").get_attribute("href")
    press(page, "Play")
    expect(page.locator(".table")).not_to_have_attribute("data-ply", "41")
    press(page, "Pause")
    assert sent == []
    page.goto(site + link)
    expect_board(page, positions[41], 41)


def test_a_large_seed_opens_that_very_game_and_the_largest_table_fits(site, page):
    page.goto(f"{site}/replay?rules={LARGEST}&strategy=tips&seed=9007199254740993")
    expect_board(page, Position.deal(LARGEST, 9007199254740993), 0)
    expect(page.get_by_label("Seed")).to_have_value("9007199254740993")
    for key in ("Home", "End"):
        page.keyboard.press(key)
        page.wait_for_function("!document.getAnimations().some(a => a.playState == 'running')")
        boxes = page.locator(".card").evaluate_all("cs => cs.map(c => c.getBoundingClientRect())")
        assert len(boxes) == 156
        assert all(
            box["right"] < 1366 and box["bottom"] < 768 and box["width"] > 44 for box in boxes
        )


def test_games_are_found_by_filter_and_shown_side_by_side(site, filled, page):
    games = connect(filled).sql("from games where rules = 'robie' and strategy = 'tips'").pl()
    seed = games.filter("won").sort("moves", "seed")["seed"][0]
    visit(page, site, "replay", rules="robie", strategy="tips", find="shortest-win", versus="tap")
    expect(page.get_by_label("Seed")).to_have_value(str(seed))
    pair = [load_game(seed, "robie", strategy, filled) for strategy in ("tips", "tap")]
    parting = parting_ply(pair[0].moves, pair[1].moves)
    expect_board(page, pair[0].positions()[parting - 1], parting - 1)
    page.keyboard.press("ArrowRight")
    for side, game in enumerate(pair):
        expect_board(page, game.positions()[parting], parting, side)


def test_a_post_mortem_marks_the_fatal_move_and_plays_the_saving_line(site, filled, page):
    fatal = (
        "select seed, first_lost_ply, winning_line from postmortems where fatal_move is not null"
    )
    seed, ply, line = connect(filled).execute(f"{fatal} order by seed").fetchone()
    positions = load_game(seed, SHORT, "greedy", filled).positions()
    visit(page, site, "replay", rules=SHORT, seed=seed)
    press(page, "Post-mortem")
    expect(page.locator(".news")).to_contain_text(f"{line[0]} would have won")
    expect_board(page, positions[ply], ply)
    expect(page.locator(".moves .fatal small")).to_have_text(str(ply))
    press(page, "Play the saving line")
    expect(page.locator(".caption")).to_contain_text("The saving line")
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text("Won.")
    expect(page.locator(".card[data-pile^=f]")).to_have_count(56)

    examined = "select seed from games anti join postmortems using (rules, strategy, seed)"
    [seed] = connect(filled).execute(f"{examined} where rules = ? and not won", [SHORT]).fetchone()
    visit(page, site, "replay", rules=SHORT, seed=seed, postmortem=1)
    expect(page.locator(".news")).to_contain_text(re.compile("fatal|lost|won"))


def test_a_deep_search_can_be_cancelled_and_holds_up_no_other_viewer(site, page, browser):
    game = {"rules": "forty-thieves", "strategy": "tips"}
    news, progress = page.locator(".news"), page.get_by_text("Searching deeper")
    visit(page, site, "replay", **game, seed=2, play="deal")  # a deal that takes half a minute
    press(page, "Still winnable?")
    expect(news).to_contain_text("The quick search could not tell")
    press(page, "Search deeper")
    expect(progress).to_contain_text("SAT conflicts")
    with browser.new_page() as other:
        visit(other, site, "replay", **game, seed=3, ply=4)
        expect(other.locator(".table")).to_have_attribute("data-ply", "4")
    press(page, "Cancel")
    expect(progress).to_have_count(0)
    expect(news).to_have_text("")

    visit(page, site, "replay", **game, seed=22, postmortem=1)
    expect(news).to_contain_text("quick search")
    press(page, "Search deeper")
    expect(news).to_contain_text("lost from the start")
    expect(page.get_by_role("button", name="Search deeper")).to_have_count(0)
    page.reload()
    expect(news).to_contain_text("lost from the start")


def test_playing_on_by_drag_tap_undo_and_hint(site, page):
    drawn = page.locator(".card[data-pile=w]")
    visit(page, site, "replay", rules="robie", strategy="tips", seed=1, ply=1)
    press(page, "Play from here")
    expect(page.locator(".playing")).to_be_visible()
    start = position = Position.deal("robie", 1).play("draw")
    card = position.to_dict()["waste"][-1]

    drawn.drag_to(page.locator("[data-slot=fC0]"), steps=3)  # which the engine does not offer
    drawn.drag_to(page.locator("[data-slot=t7]"), steps=3)
    expect_board(page, position.play(f"{card}:w-t7"), 2)
    press(page, "Undo")
    expect_board(page, start, 1)
    drawn.click()
    expect_board(page, position := start.play(play(start, "tap").moves[0]), 2)

    for _ in range(3):  # quicker than the server answers
        page.locator(".count").click(force=True)
        position = position.play("draw")
    expect_board(page, position, 5)
    page.reload()
    expect_board(page, position, 5)
    press(page, "Hint")
    expect(page.locator(".news")).to_contain_text(play(position, "planner").moves[0])
    expect(page.locator(".ring").first).to_be_visible()
    press(page, "Still winnable?")
    expect(page.locator(".news")).to_contain_text("Yes")
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    expect_board(page, Position.deal("robie", 1), 0)


def test_bad_links_get_a_friendly_page_and_never_a_strategy_file_loaded(site, filled, page):
    trap = filled.parent / "trap.py"
    trap.write_text("open('sprung', 'w')\ndef choose(: pass")
    links = [
        ({"seed": 10**6}, "thieves run --rules forty-thieves --strategy tips --first-seed 1000000"),
        ({"seed": "-1"}, "A seed must be a whole number"),
        ({"seed": 1, "ply": 9999}, "The ply must be"),
        ({"rules": "roby"}, "Did you mean 'robie'?"),
        ({"seed": 1, "play": "deal,KS:w-f"}, "is illegal"),
        ({"strategy": "trap.py:choose"}, "No strategy trap.py:choose has played here"),
        ({"versus": str(trap)}, "No strategy trap.py has played here"),
    ]
    for query, message in links:
        visit(page, site, "replay", **TIPS | query)
        expect(page.get_by_test_id("stCode")).to_contain_text(message)
    assert not (filled.parent / "sprung").exists()


def test_markup_in_names_stays_text(site, filled, page):
    [label] = (
        connect(filled)
        .execute("select strategy from strategies where origin is not null")
        .fetchone()
    )
    assert label.startswith(USERS_FILE)
    visits = [
        ("strategies", {"first": label, "pick": f"rates|{label}"}, "On the same 3 deals"),
        ("replay", {"strategy": label, "seed": 0}, "Ply 0"),
    ]
    for path, query, sentence in visits:
        visit(page, site, path, **query)
        shown = page.get_by_text(sentence).first.inner_text()
        assert label in shown.replace("\u2060", "")
        expect(page.locator("u, a[href=x], img[src=x], .katex")).to_have_count(0)
    visit(page, site, "runs")
    expect(page.get_by_test_id("glide-cell-2-0")).to_have_text(MARKUP)
    page.locator(".st-key-figure-games-per-second .mark-rect.role-mark path").first.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(MARKUP)


def test_the_sql_page_reads_the_views_and_nothing_else(site, filled, page):
    visit(page, site, "sql")
    page.get_by_label("DuckDB SQL").fill("select max(seed) as seed, '=1' as text from games")
    press(page, "Run")
    expect(page.get_by_test_id("glide-cell-0-0")).to_have_text(str(LARGE_SEED))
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
        expect(viewer.locator(".st-key-figure-causes")).to_contain_text(percent(mix["share"].max()))
        expect(viewer.get_by_text(f"Of {mix['losses'].sum():,} losses")).to_be_visible()
        viewer.close()
