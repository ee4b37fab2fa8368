"""What docs/tables.md says a game's rows are, from the reference engine."""

from typing import NamedTuple

from tests import reference


class Log(NamedTuple):
    ending: str
    moves: list  # ply, kind, card, source, target, home, stock, waste, spaces
    facts: dict
    wanted: list  # card, place, depth


def of(rules, seed, moves):
    line = reference.replay(rules, reference.deal(rules, seed), moves)
    rows = [
        (ply, *describe(move, line[ply - 1], line[ply]), *counts(line[ply]).values())
        for ply, move in enumerate(moves, 1)
    ]
    end = line[-1]
    facts = counts(end) | {"face_down": sum(end["face_down"]), "redeals_used": end["redeals_used"]}
    plies = {
        "home": [row[0] for row in rows if row[1] == "home"],
        "space": [ply for ply, position in enumerate(line) if [] in position["tableau"]],
    }
    for what, found in plies.items():
        facts[f"last_{what}_ply"] = found[-1] if found else None
        facts[f"last_{what}_stock"] = len(line[found[-1]]["stock"]) if found else None
    facts |= dict(zip(("cause", "key_card", "key_depth"), blame(rules, end), strict=True))
    wanted = sorted(entry for entry in places(end) if reference.goes_home(end, entry[0]))
    return Log(reference.ending(rules, end), rows, facts, wanted)


def counts(position):
    return {
        "home": reference.home(position),
        "stock": len(position["stock"]),
        "waste": len(position["waste"]),
        "spaces": position["tableau"].count([]),
    }


def describe(move, before, after):
    if move == "draw":
        return "draw", after["waste"][-1], "s", "w"
    if move == "redeal":
        return "redeal", None, "w", "s"
    card, source, target = move.replace(":", "-").split("-")
    if target[0] == "c" and source != "f":
        return "cell", card, source, target
    if "f" in (source, target):
        return "home" if target == "f" else "take-back", card, source, target
    return "build" if before["tableau"][int(target[1:]) - 1] else "space", card, source, target


def blame(rules, end):
    """The cause, key card and its depth, as docs/analyses.md words them."""
    if reference.is_won(end):
        return None, None, None
    cards = [card for card in reference.pack(rules) if reference.goes_home(end, card)]
    left = {card for card, _, _ in places(end)}
    by_suit = {card[1]: card for card in sorted(set(cards) & left, key=reference.rank)}
    king = reference.RANKS[rules["ranks"] - 1]

    def progress(card):
        return end["foundations"].count(king + card[1]), reference.rank(card), card[1]

    key = min(by_suit.values(), key=progress)
    depth = min(depth for card, _, depth in places(end) if card == key)
    if depth == 0 or key in end["stock"]:
        return "left-unplayed", key, 0
    in_columns = [
        (column[max(row + 1, down) :], down - row)
        for column, down in zip(end["tableau"], end["face_down"], strict=True)
        for row, card in enumerate(column)
        if card == key
    ]
    fits = {
        "under-twin": any(key in above for above, _ in in_columns),
        "under-king": any(reference.rank(c) == rules["ranks"] for on, _ in in_columns for c in on),
        "next-to-turn": any(turns == 1 for _, turns in in_columns),
        "face-down": any(turns > 1 for _, turns in in_columns),
        "in-columns": key not in end["waste"],
        "column-and-waste": bool(in_columns),
        "high-in-waste": depth < len(end["waste"]) / 3,
        "deep-in-waste": True,
    }
    return next(cause for cause in fits if fits[cause]), key, depth


def places(position):
    for card, _ in reference.in_cells(position):
        yield card, "free", 0
    for depth, card in enumerate(position["waste"][::-1]):
        yield card, "waste", depth
    for depth, card in enumerate(position["stock"]):
        yield card, "stock", depth
    for column, face_down in zip(position["tableau"], position["face_down"], strict=True):
        for index, card in enumerate(column):
            above = column[index + 1 :]
            if index < face_down:
                place = "face-down"
            elif card in above:
                place = "under-twin"
            elif any(reference.rank(other) > reference.rank(card) for other in above):
                place = "under-higher"
            else:
                place = "under-lower" if above else "free"
            yield card, place, len(above)
