"""The Replay page and its card table, in Chromium. Tests with `table_page` run in Firefox too."""

import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from pipeline import connect, example_games, load_game
from pipeline.analyses.paired import parting_ply
from pipeline.presentation.names import move_text
from sim import Position, play
from sim.strategies.recorded import end_of
from tests.dashboard.visits import (
    LARGE_SEED,
    LARGEST,
    SHORT,
    TIPS,
    address,
    click_on,
    eventually,
    expect_board,
    expect_cards_in_sight,
    let_cards_land,
    pick_option,
    press,
    settle,
    visit,
)
from tests.sim.test_reviews import TRAP, TRAP_RULES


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
    expect(page.locator(".names b")).to_have_text(["tips", "tap"])
    marked = page.locator(".differs").evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert {game.moves[parting - 1].card for game in pair} - {None} <= set(marked)
    assert len(marked) <= 4
    page.keyboard.press("End")  # where one caption is longer than the other
    left, right = (felt.bounding_box() for felt in page.locator(".felt").all())
    assert (left["y"], left["height"]) == (right["y"], right["height"])

    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, site, "replay", rules="robie", strategy="tips", seed=10**6, versus="tap", ply=9999)
    unstored = [play(Position.deal("robie", 10**6), strategy) for strategy in ("tips", "tap")]
    for side, game in enumerate(unstored):
        expect_board(page, game.positions()[-1], max(len(g.moves) for g in unstored), side)
    expect(page.locator(".felt").first).to_be_in_viewport(ratio=1)
    assert page.locator(".card").first.bounding_box()["width"] > 28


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
    expect(page.locator(".victory")).to_contain_text("Won in")
    expect(page.locator(".card[data-pile^=f]")).to_have_count(56)

    [game] = example_games(connect(filled), SHORT, "greedy", seeds=[seed]).to_dicts()
    visit(page, site, "dead-ends", rules=SHORT, pick=f"causes|{game['cause']}")
    page.get_by_text(f"Seed {seed},").click()
    expect(page.locator(".moves .fatal small")).to_have_text(str(ply))
    for key in ("End", "Home"):
        page.keyboard.press(key)
        expect(page.locator(".caption")).to_contain_text(f"the {move_text(game['key_card'])}")

    examined = "select seed from games anti join postmortems using (rules, strategy, seed)"
    [seed] = connect(filled).execute(f"{examined} where rules = ? and not won", [SHORT]).fetchone()
    visit(page, site, "replay", rules=SHORT, seed=seed, postmortem=1)
    expect(page.locator(".news")).to_contain_text(re.compile("fatal|lost|won"))


def test_a_review_charts_the_chance_and_leads_from_a_mistake_to_the_better_line(site, page):
    start = Position.from_dict(TRAP_RULES, TRAP)
    visit(page, site, "replay", rules=TRAP_RULES, deal=start.to_text(), play="deal,draw")
    press(page, "Review")
    expect(page.locator(".news")).to_contain_text("1 clear mistake so far", timeout=120_000)
    expect(page.locator(".progress polyline.chance")).to_have_count(1)
    expect(page.locator(".moves .mistake small")).to_have_text("1")
    press(page, "Better than move 1")
    expect(page.locator(".caption")).to_contain_text("The better line")
    page.keyboard.press("ArrowRight")
    expect_board(page, start.play("AC:w-f"), 1)
    press(page, "Back to the game")
    expect(page.locator(".playing")).to_have_count(1)
    expect_board(page, start, 0)


def test_a_deep_search_can_be_cancelled_and_holds_up_no_other_viewer(site, page, browser):
    game = {"rules": "forty-thieves", "strategy": "tips"}
    news, progress = page.locator(".news"), page.get_by_text("Searching:")
    visit(page, site, "replay", **game, seed=2**62 + 36, play="deal")  # which takes minutes
    press(page, "Still winnable?")
    expect(news).to_contain_text("still searching")
    expect(progress).to_contain_text("SAT conflicts")
    with browser.new_page() as other:
        visit(other, site, "replay", **game, seed=3, ply=4)
        expect(other.locator(".table")).to_have_attribute("data-ply", "4")
    press(page, "Cancel")
    expect(progress).to_have_count(0)
    expect(news).to_have_text("")

    visit(page, site, "replay", **game, seed=2**62 + 36, postmortem=1)
    expect(page.locator(".progress rect.bracket")).to_be_visible()
    expect(page.locator(".moves .bracket").first).to_be_visible()
    press(page, "Cancel")
    expect(progress).to_have_count(0)
    press(page, "Where was it lost?")
    expect(progress).to_be_visible()

    visit(page, site, "replay", **game, seed=22, postmortem=1)
    expect(news).to_contain_text("lost from the start")
    page.reload()
    expect(news).to_contain_text("lost from the start")


def test_back_returns_to_the_game_and_ply_that_were_shown(site, page):
    def shown():
        return page.locator(".caption").inner_text(), page.get_by_label("Seed").input_value()

    visit(page, site, "replay", **TIPS, find="shortest-win")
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


def test_find_offers_only_games_that_exist_and_that_the_rival_has_played_too(site, filled, page):
    [rival] = (
        connect(filled).execute("select strategy from strategies where origin > ''").fetchone()
    )
    visit(page, site, "replay", rules="robie", strategy="tips", seed=200, versus=rival)
    expect(page.locator(".news")).to_contain_text("has not played this deal")
    page.get_by_role("combobox", name="Find").click()
    expect(page.get_by_role("option", name="A game at random")).to_be_visible()
    expect(page.get_by_role("option", name="face down")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator(".table")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".table")).to_have_attribute("data-ply", "1")
    drawn = Position.deal("robie", 200).to_dict()["stock"][0]
    expect(page.locator(".moves .current")).to_contain_text(f"draw {move_text(drawn)}")
    pick_option(page, "Find", "A game at random")
    expect(page.locator(".felt")).to_have_count(2)
    assert int(address(page)["seed"]) < 3


def test_a_lost_game_keeps_its_face_down_cards_face_down(site, page):
    games = (play(Position.deal("emperor", seed), "tips") for seed in range(20))
    seed, game = next((n, g) for n, g in enumerate(games) if end_of(g)["cause"] == "face-down")
    visit(page, site, "replay", rules="emperor", strategy="tips", seed=seed, ply="end")
    expect_board(page, game.positions()[-1], len(game.moves))
    expect(page.locator(".key-card.down").first).to_be_visible()


def test_a_double_click_plays_one_move(site, table_page):
    page, start = table_page, Position.from_dict(TRAP_RULES, TRAP)
    visit(page, site, "replay", rules=TRAP_RULES, deal=start.to_text(), play="deal")
    let_cards_land(page)
    page.locator(".card[data-card=AC][data-pile=w]").dblclick(delay=30)
    press(page, "Hint")  # which waits its turn behind any second move
    expect(page.locator(".news")).to_contain_text("planner")
    expect_board(page, start.play("AC:w-f"), 1)


def test_no_card_is_hidden_after_a_jump_and_the_keys_work_after_a_click(site, filled, table_page):
    page = table_page
    visit(page, site, "replay", **TIPS, seed=6)
    page.get_by_label("Seed").click()
    for key in ("End", "Backspace", "7", "Enter"):
        page.keyboard.press(key)
    eventually(lambda: address(page)["seed"], "7")
    positions = load_game(7, *TIPS.values(), filled).positions()
    expect(page.locator(".caption")).to_contain_text(f" {len(positions) - 1} moves.")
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


def test_an_imported_game_opens_at_its_fatal_move(site, filled, page):
    query = "select id, first_lost_ply from imported_postmortems where fatal_move > '' order by id"
    game_id, ply = connect(filled).execute(query).fetchone()
    visit(page, site, "your-games", part="postmortems", pick="outcomes|thrown-away")
    page.get_by_text(f"Game {game_id},").click()
    game = play(Position.deal(SHORT, game_id.removeprefix("sample-")), "greedy")
    expect_board(page, game.positions()[ply], ply)
    expect(page.get_by_text("was fatal")).to_be_visible()
    expect(page.locator("img[src=x], a[href=x]")).to_have_count(0)


def test_a_pasted_deal_and_a_seed_that_was_never_logged_are_played_on_the_spot(site, page):
    visit(page, site, "replay", **TIPS, seed=10**6, ply="end")
    game = play(Position.deal("forty-thieves", 10**6), "tips")
    expect_board(page, game.positions()[-1], len(game.moves))
    expect(page.locator(".caption")).to_contain_text("not stored")

    start = Position.deal("robie", 1)
    press(page, "Your own deal")
    page.get_by_label("Rules", exact=True).fill("robie")
    page.get_by_label("Paste a deal").fill(" ".join(start.to_dict()["stock"]))
    press(page, "Play it")
    expect_board(page, start, 0)
    page.keyboard.press("Escape")
    press(page, "Watch it solved")
    expect(page.locator(".caption")).to_contain_text("This game is won in")

    Path("deal.txt").write_text(Position.deal("robie", 2).to_text(), encoding="utf-16")
    visit(page, site, "replay", rules="robie", strategy="tips", seed=0)
    press(page, "Your own deal")
    page.locator("input[type=file]").set_input_files("deal.txt")
    expect(page.get_by_text("deal.txt")).to_be_visible()
    settle(page)
    press(page, "Play it")
    expect_board(page, Position.deal("robie", 2), 0)

    page.keyboard.press("Escape")
    settle(page)
    press(page, "Your own deal")  # a second time, with nothing left in it from the first
    page.get_by_label("Rules", exact=True).fill("forty-thieves")
    page.get_by_label("Or give a PySolFC game number").fill("12345")
    press(page, "Play it")
    expect_board(page, Position.from_pysol("forty-thieves", 12345), 0)


def drag(page, move):
    card = page.locator(f".card[data-card='{move.card}'][data-pile={move.source}]").last
    suit = move.card[1] + "0" if move.target in "fk" else ""
    places = page.locator(f"[data-slot={move.target}{suit}]").bounding_box()
    let_cards_land(page)
    box = card.bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + 6)
    page.mouse.down()
    page.mouse.move(places["x"] + 8, places["y"] + 6, steps=3)
    page.mouse.up()


@pytest.mark.parametrize(
    ("rules", "kind"), [("spider-2-suits", "tt"), ("crescent", "tk"), ("squadron", "tc")]
)
def test_each_family_is_replayed_dragged_tapped_and_hinted_on_its_own_table(
    site, page, rules, kind
):
    game = play(Position.deal(rules, 1), "tips")
    positions = game.positions()
    visit(page, site, "replay", rules=rules, strategy="tips", seed=1, ply="end")
    expect_board(page, positions[-1], len(game.moves))
    felt = page.locator(".felt").bounding_box()
    boxes = page.locator(".card").evaluate_all(
        "cards => cards.map(c => c.getBoundingClientRect().bottom)"
    )
    assert max(boxes) <= felt["y"] + felt["height"]

    ply, move = next(
        (ply, move)
        for ply, position in enumerate(positions)
        for move in position.legal_moves()
        if move.source[0] + move.target[0] == kind
    )
    line = ",".join(["deal", *game.moves[:ply]])
    visit(page, site, "replay", rules=rules, strategy="tips", seed=1, play=line)
    drag(page, move)
    expect_board(page, after := positions[ply].play(move), ply + 1)
    click_on(page, page.locator("[data-slot=s]"))
    expect_board(page, after.play("redeal" if rules == "crescent" else "draw"), ply + 2)
    press(page, "Hint")
    expect(page.locator(".news")).to_contain_text("would play")
