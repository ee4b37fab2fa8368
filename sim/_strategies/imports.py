"""The modules that a user's strategy imports.

Its label must change whenever the user's own code does. So each module is either installed, or read
in advance for the label's hash, or refused.
"""

import ast
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from sim._errors import InputError
from sim._parsing import read_text

OUR_PACKAGES = ("sim", "pipeline", "dashboard")
#: Where, from the strategy's folder, to look for a module that it finds by changing `sys.path`.
NEARBY = ("*", "*/*", "..", "../*")


class UnknownImportError(Exception):
    pass


def code_of(file: Path) -> str:
    return read_text(file).rstrip() + "\n"


def imported_names(file: Path, text: str) -> Iterator[str]:
    try:
        compile(text, file.name, "exec", dont_inherit=True)
    except (SyntaxError, RecursionError, MemoryError) as error:
        where = f", line {error.lineno}" if isinstance(error, SyntaxError) else ""
        cause = getattr(error, "msg", "it nests too deeply")
        raise InputError(
            f"{file}{where} is not valid Python: {cause}. Fix that, and try again."
        ) from None
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def code_elsewhere(names: Iterable[str], folder: Path) -> frozenset[str]:
    """The text of every module of the user's that these names might import, directly or not."""
    texts: set[str] = set()
    waiting, seen = list(names), set(names)
    while waiting:
        for file in _possible_files(waiting.pop(), folder):
            with suppress(InputError):  # a broken namesake matters only if it is imported
                texts.add(text := code_of(file))
                waiting += (imported := set(imported_names(file, text)) - seen)
                seen |= imported
    return frozenset(texts)


def _possible_files(name: str, folder: Path) -> Iterator[Path]:
    if name in sys.stdlib_module_names or name in OUR_PACKAGES or name == "__main__":
        return
    spec = find_spec(name)
    if spec is None:
        patterns = (f"{near}/{name}{end}" for near in NEARBY for end in (".py", ""))
        found = [path for pattern in patterns for path in folder.glob(pattern)]
    else:
        found = list(map(Path, spec.submodule_search_locations or [spec.origin or ""]))
    for path in found:
        if not is_installed(str(path)):
            yield from [path] if path.suffix == ".py" else path.rglob("*.py")


@cache
def is_installed(file: str) -> bool:
    """Whether a file belongs to a library or to this project, and so is not the user's own."""
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders += (str(Path(__file__).parents[2] / package) for package in OUR_PACKAGES)
    path = Path(file).resolve()
    is_in_folder = any(path.is_relative_to(Path(folder).resolve()) for folder in folders)
    return is_in_folder or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


@cache
def require_known(file: str | None, known: frozenset[str]) -> None:
    """Refuse a module of the user's whose text is not among those that the label stands for."""
    is_users = file and file.endswith(".py") and Path(file).is_file() and not is_installed(file)
    if is_users and code_of(path := Path(str(file))) not in known:
        raise UnknownImportError(
            f"it imports {path}, whose edits would go unnoticed, so old and new games could be "
            "mixed. Put that file beside the strategy's, and import it by name"
        )
