"""The store that the browser tests visit, and how they read a page."""

from urllib.parse import urlencode

from playwright.sync_api import expect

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
postmortem_budget = "30k"
"""
PAGES = ["", "rules", "strategies", "dead-ends", "claims", "replay", "runs", "sql"]

_PILES = """cards => {
    const piles = {};
    for (const card of cards) {
        (piles[card.dataset.pile] ??= [])[card.dataset.index] =
            card.classList.contains("down") ? "??" : card.dataset.card;
    }
    return piles;
}"""


def visit(page, site, path="", **query):
    """Open a page, and wait until it is drawn whole."""
    page.goto(f"{site}/{path}?{urlencode(query)}")
    expect(page.locator("h2, .table, [data-testid=stAlert]").first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def expect_board(page, position, ply, side=0):
    """The cards on the felt are those of the engine's position."""
    expect(page.locator(".table")).to_have_attribute("data-ply", str(ply))
    piles = page.locator(".felt").nth(side).locator(".card").evaluate_all(_PILES)
    layout = position.to_dict()
    for number, (column, down) in enumerate(
        zip(layout["tableau"], layout["face_down"], strict=True), 1
    ):
        assert piles.get(f"t{number}", []) == ["??"] * down + column[down:]
    assert (piles.get("w", []), piles.get("s", [])) == (
        layout["waste"],
        ["??"] * len(layout["stock"]),
    )
    assert (
        sorted(pile[-1] for name, pile in piles.items() if name[0] == "f") == layout["foundations"]
    )
