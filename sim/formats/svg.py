"""Drawing a position as cards, for notebooks. It shows what a player sees."""

from collections.abc import Iterator, Sequence

from sim.family import Pile
from sim.moves import card_symbol

# In pixels.
_WIDTH, _HEIGHT, _GAP = 44, 60, 8
_ACROSS, _DOWN = _WIDTH + _GAP, _HEIGHT + _GAP
_COLUMN_STEP, _FAN_STEP = 18, 30  # how much of a covered card shows
_FELT, _BACK, _RED, _BLACK = "#1e6b41", "#2b4c9b", "#c01525", "#111"


def to_svg(piles: Sequence[Pile]) -> str:
    rows = [[pile for pile in piles if pile.row == row] for row in sorted({p.row for p in piles})]
    places = max(len(row) + len({pile.side for pile in row}) - 1 for row in rows)
    shapes: list[str] = []
    top = 0
    for row in rows:
        lowest = -_DOWN if all(pile.lies == "across" and not pile.cards for pile in row) else 0
        top += _GAP * any(pile.lies == "down" for pile in row)
        for side in dict.fromkeys(pile.side for pile in row):
            group = [pile for pile in row if pile.side == side]
            after_left = sum(pile.side == "left" for pile in row) + (len(group) < len(row))
            first = {"left": 0, "middle": after_left, "right": places - len(group)}[side]
            for place, pile in enumerate(group, first):
                offsets = _offsets(pile, (places - place - 1 - len(row) + len(group)) * _ACROSS)
                shapes += _pile(pile, place * _ACROSS, top, offsets)
                lowest = max(lowest, offsets[-1][1] if offsets else lowest)
        top += lowest + _DOWN
    width, height = places * _ACROSS + _GAP, top + _GAP
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">'
        f'<rect width="100%" height="100%" rx="8" fill="{_FELT}"/>'
        f'<g transform="translate({_GAP} {_GAP})">{"".join(shapes)}</g></svg>'
    )


def _offsets(pile: Pile, room: int) -> list[tuple[int, int]]:
    """Where each card in sight lies, from the pile's corner. It has `room` to its right."""
    numbers = range(len(pile.cards))
    if pile.lies == "across":
        in_a_row = room // _FAN_STEP + 1
        return [(n % in_a_row * _FAN_STEP, n // in_a_row * _DOWN) for n in numbers]
    return [(0, n * _COLUMN_STEP) for n in (numbers if pile.lies == "down" else numbers[:1])]


def _pile(pile: Pile, x: int, y: int, offsets: list[tuple[int, int]]) -> Iterator[str]:
    if pile.lies != "across":
        yield _space(x, y)
    for number, (right, down) in enumerate(offsets, len(pile.cards) - len(offsets)):
        if number < pile.face_down:
            yield _back(x + right, y + down, str(len(pile.cards)) * (pile.lies == "face-down"))
        else:
            yield _card(x + right, y + down, pile.cards[number])


def _card(x: int, y: int, name: str) -> str:
    label = card_symbol(name)
    colour = _RED if name[1] in "DH" else _BLACK
    return f'{_outline(x, y, "#fff")}<text x="{x + 3}" y="{y + 14}" fill="{colour}">{label}</text>'


def _back(x: int, y: int, label: str) -> str:
    middle = f'x="{x + _WIDTH // 2}" y="{y + _HEIGHT // 2 + 4}" text-anchor="middle"'
    return _outline(x, y, _BACK) + (f'<text {middle} fill="#fff">{label}</text>' if label else "")


def _space(x: int, y: int) -> str:
    return _outline(x, y, "none")


def _outline(x: int, y: int, fill: str) -> str:
    size = f'width="{_WIDTH}" height="{_HEIGHT}" rx="4"'
    return f'<rect x="{x}" y="{y}" {size} fill="{fill}" stroke="#9aa"/>'
