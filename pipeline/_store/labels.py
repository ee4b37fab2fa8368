"""Finding a strategy's label in the store from the name that a user gives it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from sim import InputError, Strategy
from sim._strategies import PYTHON, StrategySpec, file_spec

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
    versions = (replace(strategy, version=number) for number in range(strategy.version, 0, -1))
    return next((older.label for older in versions if older.label in stored), strategy.label)


def _is_called(label: str, name: str) -> bool:
    """A name may leave out the hash, the default function `choose`, and the parameters."""
    return f"{without_version(label)}+".startswith((f"{name}+", f"{name}:choose+"))


def without_version(label: str) -> str:
    """The label without its version or hash, which is the form that `--strategy` takes."""
    return _PIN.sub("", label)
