"""A user's strategy in Python: reading its source, and running exactly what was read."""

import ast
import builtins
import linecache
import re
import symtable
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from itertools import count
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, NamedTuple

from sim._errors import InputError
from sim._parsing import match_name, read_text
from sim._strategies.toml_files import fingerprint

OUR_PACKAGES = ("sim", "pipeline", "dashboard")


class Source(NamedTuple):
    folder: str
    function: str
    #: The file's name and text, then those of the modules and packages beside it that it imports.
    files: tuple[tuple[str, str], ...]
    fingerprint: str


def read_source(path: Path, function: str) -> Source:
    """Check a file without running it."""
    texts, waiting = {}, [path]
    while waiting:
        file = waiting.pop()
        if (name := file.relative_to(path.parent).as_posix()) not in texts:
            texts[name] = read_text(file).rstrip() + "\n"
            for imported in _imported_names(file, texts[name]):
                waiting += _files_beside(path, imported)
    _check_defines(path, texts[path.name], function)
    files = tuple(texts.items())
    digest = fingerprint([texts[path.name], files[1:]])
    return Source(str(path.parent.absolute()), function, files, digest)


def _files_beside(path: Path, name: str) -> list[Path]:
    """The files of the module or package called `name` in the same folder as `path`."""
    module, package = path.with_name(f"{name}.py"), path.with_name(name)
    if module.is_file():
        return [module]
    is_package = name not in OUR_PACKAGES and any(package.glob("*.py"))
    return sorted(package.rglob("*.py")) if is_package else []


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


class _Importer(MetaPathFinder, Loader):
    """Puts a source's files in a package of their own, so that strategies may share file names."""

    _numbers = count()

    def __init__(self, source: Source) -> None:
        self._folder, self._texts = source.folder, dict(source.files)
        self._root = f"_strategy_{next(self._numbers)}"
        self._files: dict[str, str | None] = {}  # by module; a folder may have no file
        for file in map(PurePosixPath, self._texts):
            for folder in file.parents:
                self._files.setdefault(self._module_of(folder.parts), None)
            last = [] if str(file).endswith("/__init__.py") else [file.stem]
            self._files[self._module_of([*file.parent.parts, *last])] = str(file)
        self.main = self._module_of([Path(source.files[0][0]).stem])

    def _module_of(self, parts: Sequence[str]) -> str:
        return ".".join([self._root, *(part.replace(".", "-") for part in parts)])

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._files:
            return None
        file = self._files[name]
        return ModuleSpec(name, self, is_package=not file or file.endswith("/__init__.py"))

    def exec_module(self, module: ModuleType) -> None:
        if file := self._files[module.__name__]:
            text = self._texts[file]
            path = module.__file__ = str(Path(self._folder, file))
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            linecache.cache[path] = (len(text), None, text.splitlines(True), path)
            exec(compile(text, path, "exec", dont_inherit=True), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = self._module_of(name.split(".")[:1])
        if level or top not in self._files:
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self._root}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[top]


@cache
def load_function(source: Source) -> Callable[..., Any]:
    sys.meta_path.insert(0, importer := _Importer(source))
    main = source.files[0][0]
    try:
        function = getattr(import_module(importer.main), source.function)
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
    text = re.sub(r"_strategy_\d+\.", "", " ".join(str(error).split()))[:300].rstrip(".")
    return f"raised {type(error).__name__}{': ' * bool(text)}{text}{''.join(frames[-1:])}"
