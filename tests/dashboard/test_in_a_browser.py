"""The pages and the card table, in Chromium."""

import random
import re
from pathlib import Path

import polars as pl
import psutil
import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from pipeline import causes, compare, connect, example_games, load_game, run_history, win_rates
from pipeline._analyses.rates.compare import parting_ply
from pipeline._presentation.names import move_text
from pipeline._presentation.numbers import percent
from sim import Position, Rules, play
from tests import expected_log
from tests.commands import running, thieves
from tests.dashboard.visits import (
    LARGE_SEED,
    LARGEST,
    MARKUP,
    PAGES,
    SHORT,
    USERS_FILE,
    address,
    click_on,
    eventually,
    expect_board,
    expect_cards_in_sight,
    expect_selection,
    let_cards_land,
    pick_option,
    press,
    settle,
    visit,
)

# On a busy machine a click can outrun the page, so a test may try twice. The summary counts reruns.
pytestmark = pytest.mark.flaky(reruns=1)
TIPS = {"rules": "forty-thieves", "strategy": "tips"}


def test_every_page_of_an_empty_store_says_what_to_run_and_new_games_appear(serve, page):
    server, site = serve("dashboard", "--data=my store")
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if not c.raddr]
    assert listening == ["127.0.0.1"]
    for path in PAGES[::-1]:
        visit(page, site, path)
        expect(page.get_by_text("thieves run --data 'my store'")).to_be_visible()
    thieves("run", "--strategy=tap", "--deals=7", data="my store")
    expect(page.get_by_text("have played 7 games")).to_be_visible()  # with no reload
    for path in PAGES:
        visit(page, site, path)

    Path("my store/shards.jsonl").write_text("<b>\n")
    visit(page, site)
    expect(page.get_by_text("(shards.jsonl: damaged)")).to_be_visible()
    server.terminate()
    assert server.wait(60) == 0


def test_a_run_can_end_in_the_dashboard(serve, page):
    _, site = serve("run", "--strategy=tap", "--deals=3", "--dashboard")
    visit(page, site, "strategies", rules="no-such-game")
    expect(page.get_by_text("'no-such-game' are stored for this")).to_be_visible()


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
    page.get_by_text("Weak, strong and perfect").click()
    expect(page.locator(".st-key-figure-levels")).to_contain_text("strong (tips)")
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
    expect(page.get_by_text("The solver examined 10 losses")).to_be_visible()
    visit(page, site)
    best = win_rates(connect(filled), "robie", "tips")["win_rate"].item()
    expect(page.get_by_role("heading", name=percent(best), exact=True)).to_be_visible()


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
    wanted = expected_log.of(game.start.rules.to_dict(), seed, game.moves).wanted
    marked = page.locator(".wanted").evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert sorted(marked) == [card for card, _, _ in wanted]
    painted = "cards => cards.map(c => [c.dataset.card, getComputedStyle(c).backgroundColor])"
    colours = dict(page.locator(".wanted").evaluate_all(painted))
    key_card = example_games(connect(filled), "robie", "greedy", seeds=[seed])["key_card"].item()
    assert colours.pop(key_card) not in colours.values()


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
        ("replay", {"strategy": label, "seed": 0}, "Move 0"),
    ]
    for path, query, sentence in visits:
        visit(page, site, path, **query)
        shown = page.get_by_text(sentence).first.inner_text()
        assert label in shown.replace("\u2060", "")
        expect(page.locator("u, a[href=x], img[src=x], .katex")).to_have_count(0)
    visit(page, site, "runs")
    expect(page.locator(".data-table td").nth(1)).to_have_text(MARKUP)
    page.locator(".st-key-figure-speed .mark-rect.role-mark path").first.hover()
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
        expect(viewer.locator(".st-key-figure-causes")).to_contain_text(percent(mix["share"].max()))
        expect(viewer.get_by_text(f"Of {mix['losses'].sum():,} losses")).to_be_visible()
        viewer.close()


def test_keys_and_clicks_step_the_board_with_no_word_to_the_server(site, filled, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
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
    eventually(lambda: address(page)["ply"], "41")
    link = page.evaluate("location.href")
    press(page, "Play")
    expect(page.locator(".table")).not_to_have_attribute("data-ply", "41")
    press(page, "Pause")
    requests = [BackMsg.FromString(frame).rerun_script for frame in sent]
    assert [r for r in requests if not r.is_auto_rerun] == []  # the page does watch for new games
    page.goto(link)
    expect_board(page, positions[41], 41)


def test_a_large_seed_opens_that_very_game_and_the_largest_table_fits(site, page):
    page.goto(f"{site}/replay?rules={LARGEST}&strategy=tips&seed=9007199254740993")
    expect_board(page, Position.deal(LARGEST, 9007199254740993), 0)
    expect(page.get_by_label("Seed")).to_have_value("9007199254740993")
    for key in ("Home", "End"):
        page.keyboard.press(key)
        let_cards_land(page)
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
    expect(page.locator(".moves .parting small")).to_have_text(str(parting))
    expect(page.locator(".progress .parting")).to_have_count(1)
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
    press(page, "Where was it lost?")
    expect(page.locator(".news")).to_contain_text(f"{move_text(line[0])} would have won")
    expect_board(page, positions[ply], ply)
    expect(page.locator(".moves .fatal small")).to_have_text(str(ply))
    expect(page.locator(".progress .fatal")).to_have_count(1)
    press(page, "Show what would have won")
    expect(page.locator(".caption")).to_contain_text("The winning line")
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
    expect(page.locator(".progress rect.bracket")).to_be_visible()
    expect(page.locator(".moves .bracket").first).to_be_visible()
    press(page, "Search deeper")
    expect(news).to_contain_text("lost from the start")
    expect(page.get_by_role("button", name="Search deeper")).to_have_count(0)
    page.reload()
    expect(news).to_contain_text("lost from the start")


def test_back_returns_to_the_game_and_ply_that_were_shown(site, page):
    def shown():
        return page.locator(".caption").inner_text(), page.get_by_label("Seed").input_value()

    visit(page, site, "replay", **TIPS, find="random")
    page.keyboard.press("ArrowDown")
    eventually(lambda: address(page).get("ply"), "10")
    seen, entries = [shown()], page.evaluate("history.length")
    for menu, option in [("Find", "The nearest miss"), ("Rule set", "Robie"), ("Strategy", "tap")]:
        pick_option(page, menu, option)
        eventually(lambda: shown() != seen[-1], True)
        settle(page)
        seen.append(shown())
    assert page.evaluate("history.length") == entries + 3
    for earlier in seen[-2::-1]:
        page.go_back()
        eventually(shown, earlier)
    page.reload()
    eventually(shown, seen[0])


def test_find_offers_only_games_that_exist_and_that_the_rival_has_played_too(site, page):
    visit(page, site, "replay", rules="robie", strategy="tips", seed=200, versus="solver+budget=5k")
    expect(page.locator(".news")).to_contain_text("has not played this deal")
    page.get_by_role("combobox", name="Find").click()
    expect(page.get_by_role("option", name="A game at random")).to_be_visible()
    expect(page.get_by_role("option", name="face down")).to_have_count(0)
    page.get_by_role("option", name="A game at random").click()
    expect(page.locator(".felt")).to_have_count(2)
    assert int(address(page)["seed"]) < 4


def test_the_address_the_highlight_and_the_list_agree_after_each_step_back(site, filled, page):
    visit(page, site, "dead-ends", **TIPS)
    king, twin = ("causes|under-king", "under a king"), ("causes|under-twin", "under its twin")
    label = page.locator(".st-key-figure-causes .role-axis-label").get_by_text
    entries = page.evaluate("history.length")
    click_on(page, label("Under a king"))
    expect_selection(page, *king)
    losses = causes(connect(filled), "forty-thieves", "tips").filter(cause="under-king")["losses"]
    games = page.locator(".st-key-games")
    expect(games).to_contain_text(f"{losses.item()} games, of which these are 12")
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

    page.get_by_role("combobox", name="Why are games lost under each option").focus()
    page.keyboard.type("columns = 12: deep")
    expect(page.get_by_role("option").first).to_contain_text("deep in the waste")
    page.keyboard.press("Enter")
    key = f"cause-mix|{Rules(columns=12)}|deep-in-waste"
    expect_selection(page, key, "Forty Thieves with columns = 12")
    for expected in (king, (None,), king):  # the same row again lets it go, and again takes it
        settle(page)
        click_on(page, label("Under a king"))
        expect_selection(page, *expected)


def test_a_table_sorts_by_value_and_its_selection_is_a_row_not_a_place(site, page):
    visit(page, site, "rules", part="finder", target="0-100")
    table, name = page.locator(".data-table"), "Forty Thieves with redeals = 1"
    expect(table.locator("tbody tr")).to_have_count(
        6
    )  # of 7 rule sets, since Emperor is no variant
    table.get_by_role("button", name="Win rate").click()
    rates = [float(text[:-1]) for text in table.locator("td:nth-child(3)").all_inner_texts()]
    assert rates == sorted(rates, reverse=True) != sorted(rates, key=str, reverse=True)
    table.get_by_role("row").filter(has_text=name).press("Enter")
    expect(page.locator(".st-key-games")).to_contain_text(f"tips playing {name}")
    table.get_by_role("button", name="Win rate").click()
    expect(table.locator("[aria-selected=true]")).to_contain_text(name)
    page.get_by_role("slider").first.press("ArrowRight")
    expect(table.locator("[aria-selected=true]")).to_have_count(0)
    expect(page.locator(".st-key-games")).to_have_count(0)


def test_a_claim_lists_both_sides_and_a_player_is_not_compared_with_itself(site, filled, page):
    visit(page, site, "claims", pick="tips-forty-thieves|hold_middle")
    sides = ("forty-thieves", "tips"), ("forty-thieves", "tips+hold_middle=false")
    [row] = compare(connect(filled), *sides).to_dicts()
    games = page.locator(".st-key-games")
    expect(games).to_contain_text(f"won only with the tip: {row['first_only']} game")
    expect(games).to_contain_text(f"won only without: {row['second_only']} game")
    visit(page, site, "strategies", first="tips", second="tips")
    expect(page.get_by_text("Both sides are the same strategy")).to_be_visible()


def test_the_sql_editor_keeps_its_text_and_its_rows_lead_to_replays(site, page):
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
    editor.blur()  # which sends the text, unless the page changes in the same instant
    page.wait_for_timeout(1000)
    settle(page)
    for name in ("Runs", "SQL"):
        page.get_by_test_id("stTopNavLink").filter(has_text=name).first.click()
        expect(page).to_have_title(re.compile(name))
    expect(editor).to_have_value("select 'not run yet'")
    write("select " + "1, " * 14_000)
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_text("It is too long for this page")).to_be_visible()
    press(page, "The shortest wins")
    page.locator(".data-table a").first.click()
    expect(page.locator(".caption")).to_contain_text("It wins.")


def test_pages_follow_a_run_and_say_when_it_dies_fails_or_loses_files(serve, page):
    Path("broken.py").write_text("def choose(view, moves):\n    raise KeyError('no luck')\n")
    thieves("run", "--strategy=broken.py", code=1)
    _, site = serve("dashboard")
    visit(page, site, "runs")
    expect(page.locator(".data-table")).to_contain_text("no luck")
    visit(page, site, "strategies")
    with running("run", "--strategy=planner", "--deals=100k", "--workers=1"):
        expect(page.locator(".data-table")).to_contain_text("planner")
        expect(page.get_by_text("Run 2 is going on")).to_be_visible()
        assert run_history(connect())["games_per_second"][0] > 0
    expect(page.get_by_text("Run 2 stopped without warning")).to_be_visible()
    next(Path("data/games").rglob("*.parquet")).unlink()
    expect(page.get_by_text("500 games are left out")).to_be_visible()


def test_no_card_is_hidden_after_a_jump_and_the_keys_work_after_a_click(site, filled, table_page):
    page = table_page
    visit(page, site, "replay", **TIPS, seed=6)
    page.get_by_label("Seed").click()
    for key in ("End", "Backspace", "7", "Enter"):
        page.keyboard.press(key)
    eventually(lambda: address(page)["seed"], "7")
    positions = load_game(7, *TIPS.values(), filled).positions()
    expect(page.locator(".caption")).to_contain_text(f"of {len(positions) - 1}.")
    for key, ply in [("End", len(positions) - 1), ("Home", 0)]:
        page.keyboard.press(key)
        expect_board(page, positions[ply], ply)
        expect_cards_in_sight(page)
    for ply in random.Random(0).sample(range(len(positions)), 8):
        page.get_by_role("slider").fill(str(ply))
        expect_board(page, positions[ply], ply)
        expect_cards_in_sight(page)

    for target in (".felt", "input[type=range]", "[aria-label=First]"):
        page.locator(target).click()
        for button in ("Pause", "Play"):
            page.keyboard.press(" ")
            expect(page.locator(f".step[aria-label={button}]")).to_be_visible()
    page.keyboard.press("Home")
    page.locator(".moves button").nth(12).dblclick(delay=50)
    expect_board(page, positions[12], 12)


def test_playing_on_explains_refusals_and_looks_back_without_losing_moves(site, table_page):
    page, news = table_page, table_page.locator(".news")
    drawn = page.locator(".card[data-pile=w]")
    visit(page, site, "replay", rules="robie", strategy="tips", seed=1, ply=1)
    press(page, "Play from here")
    expect(page.locator(".playing")).to_be_visible()
    start = Position.deal("robie", 1).play("draw")
    card = start.to_dict()["waste"][-1]

    let_cards_land(page)
    drawn.drag_to(page.locator("[data-slot=fC0]"), steps=3)
    reason = f"{card}:w-f is illegal: no foundation is ready for {card}."
    expect(news).to_have_text(move_text(reason))
    let_cards_land(page)
    drawn.drag_to(page.locator("[data-slot=t7]"), steps=3)
    expect_board(page, start.play(f"{card}:w-t7"), 2)
    press(page, "Undo")
    expect_board(page, start, 1)
    drawn.click()
    expect_board(page, tapped := start.play(play(start, "tap").moves[0]), 2)

    position = tapped
    for _ in range(3):  # quicker than the server answers
        page.locator(".count").click(force=True)
        position = position.play("draw")
    expect_board(page, position, 5)
    expect_cards_in_sight(page)
    page.locator(".card[data-pile=w][data-index='0']").click(position={"x": 5, "y": 5})
    expect(news).to_contain_text("it is covered")
    page.locator(".moves button").nth(2).click()
    expect_board(page, tapped, 2)
    eventually(lambda: address(page)["ply"], "2")
    page.reload()
    expect_board(page, tapped, 2)
    for _ in range(3):
        press(page, "Redo")
    expect_board(page, position, 5)
    press(page, "Hint")
    expect(news).to_contain_text(move_text(play(position, "planner").moves[0]))
    expect(page.locator(".ring").first).to_be_visible()
    press(page, "Still winnable?")
    expect(news).to_contain_text("Yes")


def test_a_finger_takes_back_the_very_card_that_it_drags(site, filled, page):
    seed = example_games(connect(filled), "robie", "tips", won=True)["seed"][0]
    game = load_game(seed, "robie", "tips", filled)
    ply, move = next(
        (ply, move)
        for ply, position in enumerate(game.positions())
        for move in position.legal_moves()
        if move.source == "f" and position.to_dict()["foundations"].count(move.card) == 2
    )
    line = ",".join(["deal", *game.moves[:ply]])
    visit(page, site, "replay", rules="robie", strategy="tips", seed=seed, play=line)
    twin = page.locator(f".card[data-card='{move.card}'][data-pile=f{move.card[1]}1]")
    twin.hover()  # which waits for the cards to come to rest
    number = twin.get_attribute("data-number")
    ends = twin.bounding_box(), page.locator(f"[data-slot={move.target}]").bounding_box()
    touch = page.context.new_cdp_session(page)
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for kind, box in [("touchStart", ends[0]), ("touchMove", ends[1]), ("touchEnd", None)]:
        points = [{"x": box["x"] + 20, "y": box["y"] + 20}] if box else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator(f"[data-number='{number}']")).to_have_attribute("data-pile", move.target)
