"""Finding the label of a strategy or an import in the store from the name that a user gives it."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from sim import InputError, Strategy
from sim.parsing.values import quoted, require_type
from sim.strategies.strategy import PYTHON, StrategySpec, file_spec

#: An import's label is this and its name. By itself, it stands for every import.
IMPORTED = "imported:"
_NAMES_LISTED = 10
_PIN = re.compile(r"@(?:[0-9a-f]{8}|\d+)(?=\+|$)")


def find_label(stored: Collection[str], spec: StrategySpec, read_files: bool = True) -> str:
    """Return the label that `spec` refers to.

    This is a stored label, perhaps of an earlier version, or else the label that the strategy would
    get if it played now. A built-in name means the newest stored version. A file means its current
    content. If the file is gone, or `read_files` is false, its name means the only stored version
    of it.
    """
    if not isinstance(spec, str):
        return _unless_changed(stored, Strategy.parse(spec).label, callable(spec))
    if spec in stored:
        return spec
    if is_import(spec):
        return _stored_import(stored, import_label(spec.removeprefix(IMPORTED)))
    if spec.startswith(f"{PYTHON}:"):
        return _only_version([label for label in stored if without_version(label) == spec], spec)
    match = file_spec(spec)
    if not match:
        return _newest_stored(stored, Strategy.parse(spec))
    path = Path(match["path"])
    name = path.name + spec.strip()[match.end("path") :]
    versions = [label for label in stored if _is_called(label, name)]
    if not (read_files and (path.expanduser().is_file() or not versions)):
        return _only_version(versions, name)
    current = Strategy.parse(spec)
    if not versions or any(label.startswith(current.origin) for label in versions):
        return current.label
    raise InputError(
        f"{path} has changed since it played. Run it again, or name a stored version: "
        f"{', '.join(versions[-5:])}."
    )


def is_import(label: object) -> bool:
    return isinstance(label, str) and label.startswith(IMPORTED)


def import_label(name: str | None) -> str:
    """The label of the import with this name, or with None, the one for every import."""
    require_type(name, str | None, "name", "the name of an import, or None")
    return IMPORTED + unicodedata.normalize("NFC", (name or "").strip())


def unknown_import(label: str, stored: Collection[str]) -> InputError:
    names = sorted(other.removeprefix(IMPORTED) for other in stored if is_import(other))
    return InputError(
        f"Nothing is imported as {quoted(label.removeprefix(IMPORTED))}. The store has "
        f"{', '.join(map(quoted, names[:_NAMES_LISTED])) or 'none'}."
    )


def _stored_import(stored: Collection[str], label: str) -> str:
    """If the store has imports, a name that matches none is more likely mistyped than new."""
    if label != IMPORTED and label not in stored and any(map(is_import, stored)):
        raise unknown_import(label, stored)
    return label


def _unless_changed(stored: Collection[str], label: str, is_function: bool) -> str:
    versions = [other for other in stored if without_version(other) == without_version(label)]
    if is_function and versions and label not in versions:
        raise InputError(
            f"{without_version(label)}, or a value that it uses, has changed since it played. Run "
            f"it again, or name a stored version: {', '.join(versions[-5:])}."
        )
    return label


def _only_version(versions: Sequence[str], name: str) -> str:
    if not versions:
        raise InputError(f"No strategy {name} has played here. Give it to thieves run first.")
    if len(versions) > 1:
        raise InputError(
            f"Several versions of {name} have played. Name a stored version: "
            f"{', '.join(versions[-5:])}."
        )
    return versions[0]


def _newest_stored(stored: Collection[str], strategy: Strategy) -> str:
    """An earlier version with the same parameters, or else one that was written the same way."""
    name, plus, parameters = strategy.label.partition("+")
    numbers = range(strategy.version, 0, -1)
    labels = [replace(strategy, version=number).label for number in numbers]
    labels += (f"{name}@{number}{plus}{parameters}" for number in numbers)
    return next((label for label in labels if label in stored), strategy.label)


def _is_called(label: str, name: str) -> bool:
    """A name may leave out the hash, the default function `choose`, and the parameters."""
    return f"{without_version(label)}+".startswith((f"{name}+", f"{name}:choose+"))


def without_version(label: str) -> str:
    """The label without its version or hash, which is the form that `--strategy` takes."""
    return label if is_import(label) else _PIN.sub("", label)
