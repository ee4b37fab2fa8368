"""The modules and data files that a user's strategy uses, which its label must stand for."""

import ast
import glob
import hashlib
import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path, user_config_path

from sim.errors import InputError
from sim.parsing.text_files import read_text

OUR_PACKAGES = ("sim", "pipeline", "dashboard")
#: Where, from the strategy's folder, to look for a module that it finds by changing `sys.path`.
NEARBY = ("*", "*/*", "..", "../*")
_FILE_NAME = re.compile(r"[^\0\n]{1,500}")
_WRITING_CALL = re.compile(r"write.*|save.*|to_.*|touch|.*FileHandler|basicConfig")
_WRITING_MODE = re.compile(r"[wax][bt]?")
_SYSTEM_FOLDERS = (
    *map(Path, ("/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share")),
    *(user_cache_path(), user_config_path()),  # where libraries keep their own files
)
_CODE_AND_CACHES = (".py", ".pyc", ".nbi", ".nbc")
#: The name and hash of each data file that a strategy's label stands for.
DataFiles = frozenset[tuple[str, str]]
_opened: ContextVar[list[str] | None] = ContextVar("opened", default=None)


# The modules that a user's strategy imports.
#
# Its label must change whenever the user's own code does. So each module is either installed, or
# read in advance for the label's hash, or refused.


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


# The data files that a user's strategy reads.
#
# Its label must change whenever they do, and is worked out without running any of its code. So each
# file that the code names counts in the label's hash, and reading any other is refused.


def hashed(files: Iterable[Path]) -> DataFiles:
    return frozenset((file.name, _digest(file)) for file in files)


def files_named(texts: Iterable[str], strategy_file: Path) -> set[Path]:
    """The files that these texts may name: from the working folder, or near the strategy's file."""
    folder, found = glob.escape(str(strategy_file.parent)), set[str]()
    for text in filter(_FILE_NAME.fullmatch, set(texts)):
        name = strategy_file.stem + text if re.fullmatch(r"\.\w+", text) else text
        has_suffix = re.search(r"\.\w+$", name)
        pattern = glob.escape(os.path.expanduser(name))  # noqa: PTH111 (it may raise for a Path)
        if has_suffix:
            pattern = pattern.replace("[*]", "*")
        places = ["", folder, *(f"{folder}/{near}" for near in NEARBY if has_suffix)]
        with suppress(OSError, ValueError):
            found.update(*(glob.glob(str(Path(place, pattern))) for place in places))  # noqa: PTH207
    return {path.resolve() for path in map(Path, found) if _is_data(path)}


def texts_in(code: str, values: Mapping[str, Any] | None = None) -> tuple[set[str], set[str]]:
    """The texts in some code that may name a file to read, and those that it only writes to.

    A text like f"table{size}.csv" becomes a pattern. `values` gives the code's global variables.
    """
    nodes = list(ast.walk(ast.parse(code)))
    writing = {inner for node in nodes if _writes(node) for inner in ast.walk(node)}
    loads = [node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
    written = {n.id for n in loads} - {n.id for n in loads if n not in writing}
    for node in nodes:
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) in written:
            writing.update(ast.walk(node))
    parts = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    texts = {node: text for node in nodes if node not in parts and (text := _text_of(node))}
    read = {text for node, text in texts.items() if node not in writing}
    variables = {str(value) for name, value in (values or {}).items() if name in written}
    return read, set(texts.values()) - read | variables


def _text_of(node: ast.AST) -> str | None:
    if isinstance(node, ast.JoinedStr):
        return re.sub(
            r"\*+", "*", "".join(_text_of(part) or "*" for part in node.values)
        ).removeprefix("*/")
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _writes(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    texts = (_text_of(value) or "" for value in (*node.args, *(k.value for k in node.keywords)))
    is_writing = any(map(_WRITING_MODE.fullmatch, texts))
    return is_writing if name == "open" else _WRITING_CALL.fullmatch(name) is not None


@contextmanager
def noting_reads() -> Iterator[list[str]]:
    """Yield a list that gets the path of each file that is opened for reading in the block."""
    _listen()
    opened: list[str] = []
    token = _opened.set(opened)
    try:
        yield opened
    finally:
        _opened.reset(token)


def unknown_read(opened: Iterable[str], known: DataFiles) -> str | None:
    """What is wrong, if any of these is a data file that the label does not stand for."""
    for file in filter(_is_data, map(Path, dict.fromkeys(opened))):
        if (file.resolve().name, _digest(file)) not in known:
            return (
                f"reads {file}, which its label does not stand for, so old and new games could be "
                "mixed. Write that file's name in full in the strategy's code, and do not change "
                "the file during a run"
            )
    return None


@cache
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get()) is not None:
            path, _, flags = arguments
            if not (isinstance(path, int) or flags & (os.O_WRONLY | os.O_CREAT)):
                opened.append(os.fsdecode(path))

    sys.addaudithook(hear)


def _is_data(file: Path) -> bool:
    """Whether this is a user's own file, and not code or a file of a library or of the system."""
    with suppress(OSError, ValueError):
        path = file.resolve()
        if path.is_file() and path.suffix not in _CODE_AND_CACHES and not is_installed(str(path)):
            return not any(path.is_relative_to(folder) for folder in _SYSTEM_FOLDERS)
    return False


def _digest(file: Path) -> str:
    with suppress(OSError), file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
    return ""
