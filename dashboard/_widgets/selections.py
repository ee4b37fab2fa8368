"""Selections that more than one page has."""

from collections.abc import Mapping

from dashboard._widgets.game_lists import AT_THE_END, Listing, Selection
from pipeline._analyses import Pairing, rival_filters, spec_from
from pipeline._presentation import Row, game_name, strategy_name
from sim._codes import CAUSES


def pairing_of(row: Row) -> Pairing:
    return Pairing(row["rules"], row["strategy"])


def written_link(row: Row) -> dict[str, str]:
    """Has a replay call a variant by its base game and option, as the row does."""
    return {"rules": spec_from(row["base"], row["rules"])} if row.get("base") else {}


def row_game_name(row: Row) -> str:
    return game_name(written_link(row).get("rules") or row["rules"])


def wins_and_losses(row: Row) -> Selection:
    pairing, link = pairing_of(row), written_link(row)
    return Selection(
        f"{strategy_name(pairing.strategy)} playing {row_game_name(row)}",
        [
            Listing("Won", pairing, {"won": True}, link),
            Listing("Lost, nearest misses first", pairing, {"won": False}, link, "most-home"),
        ],
    )


def only_one_won(
    first: Pairing, second: Pairing, headings: tuple[str, str], link: Mapping[str, str] = {}
) -> list[Listing]:
    """The deals that the first alone won, and those that the second did. Each opens as a pair."""
    beside = {"versus": second.strategy, "versus_rules": second.rules, **link}
    return [
        Listing(heading, first, {"won": won} | rival_filters(second, not won), beside)
        for heading, won in zip(headings, (True, False), strict=True)
    ]


def losses_by_cause(row: Row) -> Selection:
    """A variant's share is over the deals that the base game has too, and so is its list."""
    base = Pairing(row["base"], row["strategy"]) if row.get("base") else None
    cause = row["cause"]
    filters = ({"cause": cause} if cause else {"won": False}) | rival_filters(base)
    title = CAUSES[cause].title.lower() if cause else "all losses"
    listing = Listing("Lost", pairing_of(row), filters, AT_THE_END | written_link(row))
    return Selection(f"{row_game_name(row)}: {title}", [listing])
