"""A user's strategy in Python: reading its source, and running exactly what was read."""

import ast
import builtins
import linecache
import symtable
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from sim._errors import InputError
from sim._spelling import match_name
from sim._strategy_files import fingerprint
from sim._text_files import read_text

_OUR_PACKAGES = ("sim", "pipeline", "dashboard")


class Source(NamedTuple):
    folder: str
    function: str
    #: The file's name and text, then those of the files beside it that it imports.
    files: tuple[tuple[str, str], ...]
    fingerprint: str


def read_source(path: Path, function: str) -> Source:
    """Check a file without running it."""
    texts, packaged, waiting = {}, {}, [path]
    while waiting:
        file = waiting.pop()
        texts[file.name] = read_text(file).rstrip() + "\n"
        for name in _imported_names(file, texts[file.name]):
            module, package = path.parent / f"{name}.py", path.parent / name
            if module.is_file() and module.name not in texts and module not in waiting:
                waiting.append(module)
            elif name not in _OUR_PACKAGES and (package / "__init__.py").is_file():
                members = sorted(package.rglob("*.py"))
                packaged[name] = [read_text(member) for member in members]
    _check_defines(path, texts[path.name], function)
    digest = fingerprint([list(texts.values()), packaged])
    return Source(str(path.parent.absolute()), function, tuple(texts.items()), digest)


def _imported_names(file: Path, text: str) -> Iterator[str]:
    try:
        compile(text, file.name, "exec", dont_inherit=True)
    except (SyntaxError, RecursionError, MemoryError) as error:
        where = f", line {error.lineno}" if isinstance(error, SyntaxError) else ""
        cause = getattr(error, "msg", "it nests too deeply")
        raise InputError(f"{file}{where} is not valid Python: {cause}. Mend it.") from None
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def _check_defines(path: Path, text: str, function: str) -> None:
    symbols = symtable.symtable(text, path.name, "exec").get_symbols()
    bound = [s.get_name() for s in symbols if s.is_assigned() or s.is_imported()]
    if function in bound or "import *" in text:
        return
    defined = [s.get_name() for s in symbols if s.is_namespace()]
    if not defined:
        raise InputError(f"{path} defines no function. Add: def {function}(view, moves)")
    try:
        nearest = match_name(function, defined, "function")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    raise InputError(f"{path} has no function '{function}'. Did you mean '{nearest}'?")


@cache
def load_function(source: Source) -> Callable[..., Any]:
    """Run the files. Each strategy has its own copies, so two may import files of the same name."""
    texts = dict(source.files)
    modules: dict[str, ModuleType] = {}

    def run(file: str) -> ModuleType:
        if file not in modules:
            module = modules[file] = ModuleType(f"_strategy_{source.fingerprint}_{file[:-3]}")
            path = module.__file__ = str(Path(source.folder, file))
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_beside}
            sys.modules[module.__name__] = module
            linecache.cache[path] = (len(texts[file]), None, texts[file].splitlines(True), path)
            exec(compile(texts[file], path, "exec", dont_inherit=True), vars(module))
        return modules[file]

    def import_beside(name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        if f"{name}.py" in texts:
            return run(f"{name}.py")
        return builtins.__import__(name, *arguments, **keywords)

    if source.folder not in sys.path:
        sys.path.append(source.folder)  # for packages beside it
    main = source.files[0][0]
    try:
        function = getattr(run(main), source.function)
    except (Exception, SystemExit) as error:
        raise InputError(f"{main} cannot be loaded: it {what_raised(error)}. Mend it.") from None
    if not callable(function):
        raise InputError(f"{source.function} in {main} is not a function. Name one that is.")
    return function


def what_raised(error: BaseException) -> str:
    """An exception in a few words, with the last line of a user's file that it passed through."""
    frames = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith("_strategy_")
    ]
    text = " ".join(str(error).split())[:300].rstrip(".")
    return f"raised {type(error).__name__}{': ' * bool(text)}{text}{''.join(frames[-1:])}"
