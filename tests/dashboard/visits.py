"""The store that the browser tests visit, and how they read a page."""

import re
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

TIPS = {"rules": "forty-thieves", "strategy": "tips"}
MARKUP = "<img src=x onerror=alert(1)> **b** [a](x) :red[r] $x$"
USERS_FILE = "<u>**b**[a](x) :red[r].py"
LARGEST = "forty-thieves+decks=3+columns=16"
LARGE_SEED = 2**53 + 1
SHORT = "forty-thieves+ranks=7+columns=5+depth=3"
STUDY = f"""
name = "{MARKUP}"

[[part]]
rules = ["forty-thieves", "robie"]
deals = 300
[part.strategies]
tap = 300
greedy = 300
tips = 300
"tips+move_first=false" = 300
"tips+hold_middle=false" = 300
"solver+budget=5k" = 4
"{USERS_FILE}" = 3

[[part]]
strategies = "tips"
deals = 100
grid = {{ columns = [10, 12], redeals = [0, 1] }}

[[part]]
rules = ["{LARGEST}", "emperor+redeals=1+groups=true"]
strategies = "tips"
deals = 2
first_seed = {LARGE_SEED - 1}

[[part]]
rules = "{SHORT}"
strategies = "greedy"
deals = 40
postmortems = 10
reviews = 2
postmortem_budget = "30k"
"""

_PILES = """cards => {
    const piles = {};
    for (const card of cards) {
        (piles[card.dataset.pile] ??= [])[card.dataset.index] =
            card.classList.contains("down") ? "??" : card.dataset.card;
    }
    return piles;
}"""


# For each card that is face up, what is painted at the corner that should show its rank.
_HIDDEN_CARDS = """cards => cards.filter(card => {
    const { pile, index } = card.dataset;
    const isTop = !cards.some(c => c.dataset.pile === pile && +c.dataset.index > +index);
    if (!isTop && !"tw".includes(pile[0])) return false;
    const box = card.getBoundingClientRect();
    const [x, y] = isTop ? [box.x + box.width / 2, box.y + box.height / 2] : [box.x + 6, box.y + 6];
    return y < innerHeight && card.getRootNode().elementFromPoint(x, y).closest(".card") !== card;
}).map(card => `${card.dataset.card} in ${card.dataset.pile}`)"""

# The keys of the rows that a chart shades or lights up, as the browser has drawn them.
_HIGHLIGHTED = """marks => [...new Set(marks
    .filter(mark => mark.__data__.datum?.selected && +getComputedStyle(mark).opacity > 0.1)
    .map(mark => mark.__data__.datum.row))]"""

_CARDS_AT_REST = """() => {
    const roots = [...document.querySelectorAll("*")].map(each => each.shadowRoot).filter(Boolean);
    const animations = [document, ...roots].flatMap(root => root.getAnimations());
    return !animations.some(each => each.effect.target.matches(".card"));
}"""


def address(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def let_cards_land(page):
    settle(page)
    page.wait_for_function(_CARDS_AT_REST)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def pick_option(page, menu, option):
    settle(page)
    page.get_by_role("combobox", name=menu).click()
    page.get_by_role("option", name=option, exact=True).click()


def click_on(page, element):
    """Where it is on the screen, as a mouse does, whatever lies over it."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def eventually(read, expected, seconds=30):
    deadline = time.monotonic() + seconds
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert found == expected


def expect_selection(page, key, title=None):
    """The address, the highlight and the list of games agree."""
    eventually(lambda: address(page).get("pick"), key)
    marks, games = page.locator(".role-mark > path"), page.locator(".st-key-games")
    eventually(lambda: marks.evaluate_all(_HIGHLIGHTED), [key] if key else [])
    expect(games).to_have_count(1 if key else 0)
    if key:
        expect(games).to_contain_text(title)
        expect(games.get_by_test_id("stPageLink-NavLink").first).to_be_in_viewport()


def expect_cards_in_sight(page):
    cards = page.locator(".felt").first.locator(".card:not(.down)")
    eventually(lambda: cards.evaluate_all(_HIDDEN_CARDS), [], seconds=5)


def visit(page, site, path="", **query):
    """Open a page, and wait until it is drawn whole."""
    page.goto(f"{site}/{path}?{urlencode(query)}")
    expect(page.locator("h2, .table, [data-testid=stAlert]").first).to_be_visible()
    settle(page)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def follow(page, title):
    """Go to another page by the menu, which is quicker than loading it."""
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    expect(page).to_have_title(re.compile(title))
    settle(page)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def expect_board(page, position, ply, side=0):
    """The cards on the felt are, or soon become, those of the engine's position."""
    expect(page.locator(".table")).to_have_attribute("data-ply", str(ply))
    cards, layout = page.locator(".felt").nth(side).locator(".card"), position.to_dict()
    columns = zip(layout["tableau"], layout["face_down"], strict=True)
    piles = {f"t{n}": ["??"] * down + column[down:] for n, (column, down) in enumerate(columns, 1)}
    piles |= {"w": layout.get("waste", []), "s": ["??"] * len(layout.get("stock", []))}
    piles |= {f"c{n}": [card] if card else [] for n, card in enumerate(layout.get("cells", []), 1)}

    def on_the_felt():
        drawn = cards.evaluate_all(_PILES)
        tops = [
            sorted(pile[-1] for name, pile in drawn.items() if name[0] == kind) for kind in "fk"
        ]
        return {name: drawn.get(name, []) for name in piles}, *tops

    eventually(on_the_felt, (piles, layout["foundations"], layout.get("king_foundations", [])))
