"""Drawing a position as cards, for notebooks. It shows what a player sees."""

from collections.abc import Iterator

from sim._codes import CARD_NAMES, SUIT_STRIDE, SUITS, card_symbol
from sim._formats.layout import Cards, Layout

# In pixels.
_WIDTH, _HEIGHT, _GAP = 44, 60, 8
_ACROSS, _DOWN = _WIDTH + _GAP, _HEIGHT + _GAP
_COLUMN_STEP, _WASTE_STEP = 18, 30  # how much of a covered card shows
_FELT, _BACK, _RED, _BLACK = "#1e6b41", "#2b4c9b", "#c01525", "#111"


def to_svg(layout: Layout, decks: int) -> str:
    """The stock and the foundations, then the whole waste, then the columns."""
    places = max(len(layout.tableau), SUITS * decks + 2)
    in_a_row = (places * _ACROSS - _ACROSS) // _WASTE_STEP + 1
    rows = [
        layout.waste[start : start + in_a_row] for start in range(0, len(layout.waste), in_a_row)
    ]
    shapes = [_back(0, 0, str(len(layout.stock))) if layout.stock else _space(0, 0)]
    shapes += _foundations(layout.foundations, decks, (places - SUITS * decks) * _ACROSS)
    for row, cards in enumerate(rows, 1):
        shapes += (_card(n * _WASTE_STEP, row * _DOWN, card) for n, card in enumerate(cards))
    top = (len(rows) + 1) * _DOWN + _GAP
    for column, (cards, down) in enumerate(zip(layout.tableau, layout.face_down, strict=True)):
        shapes += _column(column * _ACROSS, top, cards, down)
    longest = max(1, *map(len, layout.tableau))
    width, height = places * _ACROSS + _GAP, top + (longest - 1) * _COLUMN_STEP + _DOWN + _GAP
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">'
        f'<rect width="100%" height="100%" rx="8" fill="{_FELT}"/>'
        f'<g transform="translate({_GAP} {_GAP})">{"".join(shapes)}</g></svg>'
    )


def _foundations(tops: Cards, decks: int, left: int) -> Iterator[str]:
    for suit in range(SUITS):
        ours = sorted((card for card in tops if card // SUIT_STRIDE == suit), reverse=True)
        for deck in range(decks):
            x = left + (suit * decks + deck) * _ACROSS
            yield _card(x, 0, ours[deck]) if deck < len(ours) else _space(x, 0)


def _column(x: int, top: int, cards: Cards, face_down: int) -> Iterator[str]:
    yield _space(x, top)
    for row, card in enumerate(cards):
        y = top + row * _COLUMN_STEP
        yield _back(x, y) if row < face_down else _card(x, y, card)


def _card(x: int, y: int, card: int) -> str:
    name = CARD_NAMES[card]
    label = card_symbol(name)
    colour = _RED if name[1] in "DH" else _BLACK
    return f'{_outline(x, y, "#fff")}<text x="{x + 3}" y="{y + 14}" fill="{colour}">{label}</text>'


def _back(x: int, y: int, label: str = "") -> str:
    middle = f'x="{x + _WIDTH // 2}" y="{y + _HEIGHT // 2 + 4}" text-anchor="middle"'
    return _outline(x, y, _BACK) + (f'<text {middle} fill="#fff">{label}</text>' if label else "")


def _space(x: int, y: int) -> str:
    return _outline(x, y, "none")


def _outline(x: int, y: int, fill: str) -> str:
    size = f'width="{_WIDTH}" height="{_HEIGHT}" rx="4"'
    return f'<rect x="{x}" y="{y}" {size} fill="{fill}" stroke="#9aa"/>'
