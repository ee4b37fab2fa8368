"""Plain engines for Spider and Crescent, written from docs/rules.md, to check the compiled ones.

Like tests/reference.py, they share no code with `sim`.
"""

from copy import deepcopy
from itertools import pairwise

from tests.reference import RANKS, SUITS, below, mix, rank


def shuffled(cards, seed):
    state = mix(seed)
    for i in range(len(cards)):
        state, j = below(state, i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return cards


def dealt(rules, cards, depths):
    tableau = [[] for _ in depths]
    for row in range(max(depths)):
        for column, depth in zip(tableau, depths, strict=True):
            column += [cards.pop(0)] if row < depth else []
    most = 99 if rules["face_down"] == "all" else rules["face_down"]
    return {"tableau": tableau, "face_down": [min(most, depth - 1) for depth in depths]}


def lift(position, source, card):
    """Take a card, and those on it, off a column."""
    index = int(source[1:]) - 1
    column = position["tableau"][index]
    cards = [column.pop()]
    while cards[0] != card:
        cards.insert(0, column.pop())
    if column and position["face_down"][index] == len(column):
        position["face_down"][index] -= 1
    return cards


class Spider:
    @staticmethod
    def pack(rules):
        suits = {1: "CCCC", 2: "CCHH", 4: "CDHS"}[rules["suits"]]
        suits = suits.replace("C", "S") if rules["spades"] else suits
        return [r + suit for suit in suits * 2 for r in RANKS]

    @classmethod
    def deal(cls, rules, seed):
        cards, columns = shuffled(cls.pack(rules), seed), rules["columns"]
        depths = [(104 - 5 * columns) // columns] * columns
        extra = 104 % columns
        for n in range(extra):
            depths[n * (columns - 1) // max(extra - 1, 1)] += 1
        return dealt(rules, cards, depths) | {"foundations": [], "stock": cards}

    @staticmethod
    def legal_moves(rules, position):
        moves, tableau = set(), position["tableau"]
        for n, (column, down) in enumerate(zip(tableau, position["face_down"], strict=True), 1):
            for run in (column[start:] for start in range(down, len(column))):
                if any(rank(under) != rank(card) + 1 for under, card in pairwise(run)):
                    continue
                in_one_suit = len({card[1] for card in run}) == 1
                if in_one_suit and len(run) == 13:
                    moves.add(f"{run[0]}:t{n}-f")
                for m, other in enumerate(tableau, 1):
                    fits = not other or rank(other[-1]) == rank(run[0]) + 1
                    if fits and (in_one_suit or rules["mixed_runs"]):
                        moves.add(f"{run[0]}:t{n}-t{m}")
        may_deal = position["stock"] and (all(tableau) or rules["draw_with_spaces"])
        return moves | ({"draw"} if may_deal else set())

    @staticmethod
    def play(rules, position, move):
        position = deepcopy(position)
        if move == "draw":
            for column in position["tableau"][: len(position["stock"])]:
                column.append(position["stock"].pop(0))
            return position
        card, source, target = move.replace("-", ":").split(":")
        cards = lift(position, source, card)
        if target == "f":
            position["foundations"] = sorted([*position["foundations"], card])
        else:
            position["tableau"][int(target[1:]) - 1] += cards
        return position

    @classmethod
    def scattered(cls, rules, rng, share_home):
        """Any arrangement of the pack, often with long runs."""
        pack = cls.pack(rules)
        runs = [pack[start : start + 13] for start in range(0, 104, 13)]
        rng.shuffle(runs)
        home = round(7 * share_home)
        cards = [card for run in runs[home:] for card in run[::-1]]
        piles = scatter(cards, rules["columns"] + 1, rng)
        stock = piles.pop()
        foundations = sorted(run[-1] for run in runs[:home])
        return laid(piles, rng) | {"foundations": foundations, "stock": stock}


class Crescent:
    @staticmethod
    def pack(rules):
        return [r + suit for suit in SUITS * 2 for r in RANKS]

    @classmethod
    def deal(cls, rules, seed):
        cards = [c for n, c in enumerate(cls.pack(rules)) if n >= 52 or c[0] not in "AK"]
        return dealt(rules, shuffled(cards, seed), [6] * 16) | {
            "foundations": [f"A{suit}" for suit in SUITS],
            "king_foundations": [f"K{suit}" for suit in SUITS],
            "redeals_used": 0,
        }

    HOMES = (("f", "foundations", RANKS), ("k", "king_foundations", RANKS[::-1]))

    @classmethod
    def legal_moves(cls, rules, position):
        if not any(position["tableau"]):
            return set()
        tops = [(c[-1], f"t{n}") for n, c in enumerate(position["tableau"], 1) if c]
        tops += [(card, pile) for pile, key, _ in cls.HOMES for card in position[key]]
        moves = {"redeal"} if position["redeals_used"] < rules["redeals"] else set()
        for card, source in tops:
            for pile, key, ranks in cls.HOMES:
                built = sum(ranks.index(top[0]) + 1 for top in position[key] if top[1] == card[1])
                if built == ranks.index(card[0]):
                    moves.add(f"{card}:{source}-{pile}")
            for n, column in enumerate(position["tableau"], 1):
                if column:
                    apart = abs(rank(column[-1]) - rank(card))
                    fits = column[-1][1] == card[1] and apart in (1, 12 if rules["wrap"] else 1)
                else:
                    fits = rules["spaces"] == "any"
                if fits and (source[0] == "t" or rules["take_back"]):
                    moves.add(f"{card}:{source}-t{n}")
        return moves

    @classmethod
    def play(cls, rules, position, move):
        position = deepcopy(position)
        if move == "redeal":
            position["tableau"] = [column[1:] + column[:1] for column in position["tableau"]]
            position["face_down"] = [max(down - 1, 0) for down in position["face_down"]]
            return position | {"redeals_used": position["redeals_used"] + 1}
        card, source, target = move.replace("-", ":").split(":")
        for pile, key, ranks in cls.HOMES:
            before = [r + card[1] for r in ranks[: ranks.index(card[0])][-1:]]
            if pile in (source, target):
                others = [top for top in position[key] if top[1] != card[1]]
                position[key] = sorted(others + (before if pile == source else [card]))
        if source[0] == "t":
            lift(position, source, card)
        if target[0] == "t":
            position["tableau"][int(target[1:]) - 1].append(card)
        return position

    @classmethod
    def scattered(cls, rules, rng, share_home):
        cards, position = [], {"redeals_used": rng.randint(0, rules["redeals"])}
        for _, key, ranks in cls.HOMES:
            heights = {suit: min(rng.randint(0, 2) + round(12 * share_home), 13) for suit in SUITS}
            position[key] = sorted(ranks[n - 1] + suit for suit, n in heights.items() if n)
            cards += [r + suit for suit, n in heights.items() for r in ranks[n:]]
        piles = scatter(cards, rng.choice([2, 4, 16]), rng)
        return laid(piles + [[] for _ in range(16 - len(piles))], rng) | position


def scatter(cards, piles, rng):
    """Cut the cards into pieces, and put each on some pile."""
    longest, pieces = rng.choice([1, 3, 13]), []
    while cards:
        size = rng.randint(1, longest)
        pieces, cards = [*pieces, cards[:size]], cards[size:]
    rng.shuffle(pieces)
    skew = rng.choice([0, 2, 50])
    result, weights = (
        [[] for _ in range(piles)],
        [rng.random() ** skew + 1e-300 for _ in range(piles)],
    )
    for piece in pieces:
        rng.choices(result, weights)[0].extend(piece)
    return result


def laid(tableau, rng):
    hides = rng.random() < 0.5
    return {"tableau": tableau, "face_down": [rng.randint(0, len(c[1:]) * hides) for c in tableau]}


def engine_of(rules):
    return {"spider": Spider, "crescent": Crescent}[rules["family"]]


def is_won(position):
    return not (any(position["tableau"]) or position.get("stock"))


def replay(rules, position, moves):
    """Every position of a line, whose moves must be legal."""
    engine, positions = engine_of(rules), [position]
    for move in moves:
        assert move in engine.legal_moves(rules, positions[-1]), (move, positions[-1])
        positions.append(engine.play(rules, positions[-1], move))
    return positions


def can_win(rules, position, limit):
    """By trying every move from every position, with no pruning; None past `limit` of them."""
    engine, seen, waiting = engine_of(rules), {repr(position)}, [position]
    while waiting and len(seen) <= limit:
        position = waiting.pop()
        if is_won(position):
            return True
        for move in sorted(engine.legal_moves(rules, position), key=lambda m: (m[-1] in "fk", m)):
            after = engine.play(rules, position, move)
            if repr(after) not in seen:
                seen.add(repr(after))
                waiting.append(after)
    return None if waiting else False
