"""A plain engine on position dicts, written from docs/rules.md, to check the compiled one.

It shares no code with `sim`. Rules are dicts of options and moves are strings.
"""

RANKS = "A23456789TJQK"
SUITS = "CDHS"
WORD = 2**64


def rank(card):
    return RANKS.index(card[0]) + 1


def pack(rules):
    return [r + suit for suit in SUITS for r in RANKS[: rules["ranks"]]] * rules["decks"]


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB % WORD
    return z ^ z >> 31


def below(state, bound):
    while True:
        state = (state + 0x9E3779B97F4A7C15) % WORD
        number, remainder = divmod((mix(state) >> 32) * bound, 2**32)
        if remainder >= 2**32 % bound:
            return state, number


def shuffled(rules, seed):
    cards, state = pack(rules), mix(seed)
    for i in range(len(cards)):
        state, j = below(state, i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return cards


def per_column(rules, option):
    value = rules[option]
    return list(value) if isinstance(value, list) else [value] * rules["columns"]


def deal(rules, seed):
    cards = shuffled(rules, seed)
    aces = [card for card in cards if rules["aces_out"] and rank(card) == 1]
    cards = [card for card in cards if card not in aces]
    cells = [cards.pop(0) if rules["cells_dealt"] else None for _ in range(rules["cells"])]
    depths = per_column(rules, "depth")
    tableau = [[] for _ in depths]
    for row in range(max(depths)):
        for column, depth in zip(tableau, depths, strict=True):
            if row < depth:
                column.append(cards.pop(0))
    return {
        "tableau": tableau,
        "face_down": per_column(rules, "face_down"),
        "foundations": sorted(aces),
        "waste": [],
        "stock": cards,
        "redeals_used": 0,
    } | ({"cells": cells} if cells else {})


def in_cells(position):
    return [(card, f"c{n}") for n, card in enumerate(position.get("cells", []), 1) if card]


def builds_on(rules, card, parent):
    suits_fit = {
        "suit": card[1] == parent[1],
        "alternate": (card[1] in "DH") != (parent[1] in "DH"),
        "other-suit": card[1] != parent[1],
        "any": True,
    }
    return rank(card) + 1 == rank(parent) and suits_fit[rules["build"]]


def column_takes(rules, column, card):
    if column:
        return builds_on(rules, card, column[-1])
    return rank(card) == rules["ranks"] if rules["spaces"] == "king" else rules["spaces"] != "none"


def one_lower(card):
    return RANKS[rank(card) - 2] + card[1]


def goes_home(position, card):
    return rank(card) == 1 or one_lower(card) in position["foundations"]


def home(position):
    return sum(map(rank, position["foundations"]))


def is_won(position):
    return not (
        position["waste"] or position["stock"] or any(position["tableau"]) or in_cells(position)
    )


def all_cards(position):
    at_home = [r + top[1] for top in position["foundations"] for r in RANKS[: rank(top)]]
    columns = [card for column in position["tableau"] for card in column]
    columns += [card for card, _ in in_cells(position)]
    return sorted(at_home + columns + position["waste"] + position["stock"])


def legal_moves(rules, position):
    if is_won(position):
        return set()
    tops = [(card, "w") for card in position["waste"][-1:]] + in_cells(position)
    others = [(card, "f") for card in position["foundations"] if rules["take_back"]]
    for number, column in enumerate(position["tableau"], 1):
        face_up = column[position["face_down"][number - 1] :]
        tops += [(card, f"t{number}") for card in face_up[-1:]]
        while rules["groups"] and len(face_up) > 1 and builds_on(rules, face_up.pop(), face_up[-1]):
            others.append((face_up[-1], f"t{number}"))
    moves = {f"{card}:{source}-f" for card, source in tops if goes_home(position, card)}
    moves |= {
        f"{card}:{source}-t{number}"
        for card, source in tops + others
        for number, column in enumerate(position["tableau"], 1)
        if source != f"t{number}" and column_takes(rules, column, card)
    }
    moves |= {
        f"{card}:{source}-c{number}"
        for card, source in tops + [other for other in others if other[1] == "f"]
        for number, held in enumerate(position.get("cells", []), 1)
        if not held
    }
    if position["stock"]:
        moves.add("draw")
    elif position["waste"] and position["redeals_used"] != rules["redeals"]:
        moves.add("redeal")
    return moves


def play(rules, position, move):
    position = {key: list(v) if isinstance(v, list) else v for key, v in position.items()}
    position["tableau"] = [list(column) for column in position["tableau"]]
    stock, waste, foundations = position["stock"], position["waste"], position["foundations"]
    if move == "draw":
        waste += stock[: rules["draw"]]
        del stock[: rules["draw"]]
    elif move == "redeal":
        position.update(stock=waste, waste=[], redeals_used=position["redeals_used"] + 1)
    else:
        card, piles = move.split(":")
        source, target = piles.split("-")
        cards = take(rules, position, card, source)
        if target[0] == "c":
            position["cells"][int(target[1]) - 1] = card
        elif target != "f":
            position["tableau"][int(target[1:]) - 1] += cards
        else:
            if rank(card) > 1:
                foundations.remove(one_lower(card))
            foundations.append(card)
        foundations.sort()
    return position


def take(rules, position, card, source):
    if source == "w":
        return [position["waste"].pop()]
    if source[0] == "c":
        position["cells"][int(source[1]) - 1] = None
        return [card]
    if source == "f":
        position["foundations"].remove(card)
        position["foundations"] += [one_lower(card)] * (rank(card) > 1)
        return [card]
    index = int(source[1:]) - 1
    column = position["tableau"][index]
    cards = [column.pop()]
    while cards[0] != card:
        cards.insert(0, column.pop())
    if column and position["face_down"][index] == len(column):
        position["face_down"][index] -= 1
    if not column and rules["spaces"] == "refill":
        if position["waste"]:
            column.append(position["waste"].pop())
        elif position["stock"]:
            column.append(position["stock"].pop(0))
    return cards


def replay(rules, position, moves):
    """Every position of a line, whose moves must be legal."""
    positions = [position]
    for move in moves:
        assert move in legal_moves(rules, positions[-1]), (move, positions[-1])
        positions.append(play(rules, positions[-1], move))
    return positions


def ending(rules, position):
    if is_won(position):
        return "won"
    return "stalled" if legal_moves(rules, position) else "blocked"


def can_win(rules, position, limit):
    """By trying every move from every position, with no pruning; None past `limit` of them."""

    def key(p):
        redeals = 0 if rules["redeals"] == "unlimited" else p["redeals_used"]
        return repr({**p, "redeals_used": redeals})

    seen, waiting = {key(position)}, [position]
    while waiting:
        position = waiting.pop()
        if is_won(position):
            return True
        if len(seen) > limit:
            return None
        for move in sorted(legal_moves(rules, position), key=lambda move: (move[-1] == "f", move)):
            after = play(rules, position, move)
            if key(after) not in seen:
                seen.add(key(after))
                waiting.append(after)
    return False


def assert_wins(position, moves):
    """For a `sim.Position`, of which it takes only the plain values."""
    assert is_won(replay(position.rules.to_dict(), position.to_dict(), moves)[-1])
