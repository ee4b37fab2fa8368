"""Hypothesis strategies for rule sets and positions."""

from hypothesis import strategies as st

from sim import Position, Rules
from tests import reference, reference_families as plain

QUICK = ["random", "tap", "greedy", "tips"]
SEARCHING = [
    "planner+effort=1",
    "planner+effort=8",
    "planner+effort=3+taps=true+low_home=true+hold_space=true+leave_long=true",
    "planner+effort=3+move_first=true+hold_middle=true+borrow_back=false",
    "expert+effort=4+samples=1",
]
seeds = st.integers(0, 2**63 - 1)


@st.composite
def rule_sets(draw, max_decks=3, max_ranks=13, max_columns=16):
    decks, ranks = draw(st.integers(1, max_decks)), draw(st.integers(3, max_ranks))
    columns, aces_out = draw(st.integers(1, max_columns)), draw(st.booleans())
    cells, cells_dealt = draw(st.sampled_from([0, 0, 0, 1, 2, 4])), draw(st.booleans())
    left = decks * 4 * (ranks - aces_out) - cells * cells_dealt
    deepest = draw(st.sampled_from([2, 4, 7, left]))
    depth = []
    for _ in range(columns):
        depth.append(draw(st.integers(0, min(deepest, left))))
        left -= depth[-1]
    hides = draw(st.booleans())
    return Rules(
        decks=decks,
        ranks=ranks,
        columns=columns,
        depth=depth,
        face_down=[draw(st.integers(0, max(cards - 1, 0) * hides)) for cards in depth],
        build=draw(st.sampled_from(["suit", "alternate", "other-suit", "any"])),
        groups=draw(st.booleans()),
        spaces=draw(st.sampled_from(["any", "king", "none", "refill"])),
        aces_out=aces_out,
        take_back=draw(st.booleans()),
        draw=draw(st.integers(1, 3)),
        redeals=draw(st.sampled_from([0, 1, 2, "unlimited"])),
        cells=cells,
        cells_dealt=cells_dealt,
    )


@st.composite
def positions(draw, rule_sets=rule_sets()):  # noqa: B008
    """Any arrangement of the pack, reachable or not, from even piles to one pile holding all."""
    rules, rng = draw(rule_sets), draw(st.randoms(use_true_random=True))
    cards, foundations = reference.pack(rules.to_dict()), []
    highest = draw(st.integers(0, rules.ranks))
    for suit in reference.SUITS * rules.decks:
        pile = [rank + suit for rank in reference.RANKS[: rng.randint(0, highest)]]
        foundations += pile[-1:]
        for card in pile:
            cards.remove(card)
    rng.shuffle(cards)
    if draw(st.booleans()):  # long runs
        cards.sort(key=lambda card: -reference.rank(card))
    cells = [cards.pop() if cards and rng.random() < 0.5 else None for _ in range(rules.cells)]
    piles = [[] for _ in range(rules.columns + 2)]
    skew = draw(st.sampled_from([0, 2, 50]))
    weights = [rng.random() ** skew + 1e-300 for _ in piles]
    for card in cards:
        rng.choices(piles, weights)[0].append(card)
    waste, stock, *tableau = piles
    hides = draw(st.booleans())
    layout = {
        "tableau": tableau,
        "face_down": [rng.randint(0, len(column[1:]) * hides) for column in tableau],
        "foundations": sorted(foundations),
        "waste": waste,
        "stock": stock,
        "redeals_used": rng.randint(0, 2 if rules.redeals == "unlimited" else rules.redeals),
    } | ({"cells": cells} if cells else {})
    position = Position.from_dict(rules, layout)
    assert Position(rules, position._board, position._hidden).to_dict() == layout
    return position


def starts(rule_sets=rule_sets()):  # noqa: B008
    return st.builds(Position.deal, rule_sets, seeds) | positions(rule_sets)


def arranged(rules, tableau, foundations=(), waste=(), stock=(), face_down=None):
    """A position from piles written as text. The cards not named go to the end of the stock."""
    rules = Rules.parse(rules)
    columns = [column.split() for column in tableau]
    layout = {
        "tableau": columns + [[] for _ in range(rules.columns - len(columns))],
        "face_down": face_down or [0] * rules.columns,
        "foundations": list(foundations),
        "waste": list(waste),
        "stock": list(stock),
    }
    rest = sorted(reference.pack(rules.to_dict()), key=lambda card: -reference.rank(card))
    for card in reference.all_cards(layout):
        rest.remove(card)
    layout["stock"] += rest
    return Position.from_dict(rules, layout)


def small_position(rng, **options):
    """A short pack on few columns, some way into a random game, where about half are lost."""
    decks, columns = rng.choice([1, 1, 2, 2, 3]), rng.randint(1, 4)
    ranks = rng.randint(6 - decks, 9 - 2 * decks) if decks < 3 else rng.randint(3, 4)
    deepest = min(7, decks * 4 * (ranks - 1) // columns)
    depth = [
        rng.randint(0 if rng.random() < 0.2 else deepest // 2, deepest) for _ in range(columns)
    ]
    rules = Rules(
        decks=decks,
        ranks=ranks,
        columns=columns,
        depth=depth,
        face_down=[rng.randint(0, max(cards - 1, 0)) for cards in depth],
        build=rng.choice(["suit", "suit", "alternate", "other-suit", "any"]),
        groups=rng.random() < 0.5,
        spaces=rng.choice(["any", "king", "none", "refill"]),
        aces_out=rng.random() < 0.3,
        take_back=rng.random() < 0.5,
        draw=rng.randint(1, 3),
        redeals=rng.choice([0, 0, 1, 3, "unlimited"]),
        cells=rng.choice([0, 0, 0, 0, 1, 2]),
        cells_dealt=rng.random() < 0.5 and sum(depth) + 2 <= decks * 4 * (ranks - 1),
    ).replace(**options)
    position = Position.deal(rules, rng.randrange(2**63))
    for _ in range(rng.randrange(15 * decks)):
        if moves := position.legal_moves():
            position = position.play(rng.choice([m for m in moves if m.target == "f"] or moves))
    return position


# Spider and Crescent.
_face_downs = st.sampled_from([0, 2, "all"])


other_rule_sets = st.builds(
    Rules,
    family=st.just("spider"),
    suits=st.sampled_from([1, 2, 4]),
    columns=st.integers(4, 16),
    face_down=_face_downs,
    draw_with_spaces=st.booleans(),
    mixed_runs=st.booleans(),
    spades=st.booleans(),
) | st.builds(
    Rules,
    family=st.just("crescent"),
    redeals=st.integers(0, 9),
    wrap=st.booleans(),
    spaces=st.sampled_from(["none", "any"]),
    take_back=st.booleans(),
    face_down=_face_downs,
)


def scattered(rules, rng, share_home):
    layout = plain.engine_of(rules.to_dict()).scattered(rules.to_dict(), rng, share_home)
    position = Position.from_dict(rules, layout)
    assert Position(rules, position._board, position._hidden).to_dict() == layout
    return position


other_starts = st.builds(Position.deal, other_rule_sets, seeds) | st.builds(
    scattered, other_rule_sets, st.randoms(use_true_random=True), st.floats(0, 1)
)
