"""The marker `store.json`, which gives a store's format, and the check that a place is a store."""

from collections.abc import Iterable

from pipeline._store.place import FORMAT, INDEX, MARKER, Place
from pipeline._store.records import parsed_json
from sim import InputError

_HARMLESS = ("README.md", "lost+found", "Thumbs.db", "desktop.ini")


def stored_format(place: Place) -> int | None:
    """None if the marker is missing or damaged."""
    marker = parsed_json(place.read(MARKER))
    found = marker.get("format") if isinstance(marker, dict) else None
    return found if isinstance(found, int) and found > 0 else None


def is_store(place: Place) -> bool:
    """A store that has lost its marker is still known by its index or its games."""
    return (
        place.has(MARKER)
        or place.has(INDEX)
        or next(place.names("games"), "").startswith("games/rules_key=")
    )


def check_place(place: Place, entries: Iterable[str], argument: str) -> None:
    """`entries` are the names at the top of the place, and `argument` is what named it.

    List them before calling this. A run that starts in between writes the marker first, so its
    files are never mistaken for someone else's.
    """
    if is_store(place):
        if (found := stored_format(place) or FORMAT) > FORMAT:
            raise InputError(
                f"The store in {place} has format {found}, and this version reads up to "
                f"{FORMAT}. Upgrade thieves-lab."
            )
    elif foreign := [n for n in sorted(entries) if not n.startswith(".") and n not in _HARMLESS]:
        raise InputError(
            f"{place} is not a Thieves Lab store, and holds other files such as "
            f"{foreign[0]!r}. Point {argument} at a store, or at a new or empty folder."
        )
