"""A user's strategy in Python: reading its source, and running exactly what was read."""

import builtins
import linecache
import re
import symtable
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import count
from pathlib import Path, PurePosixPath
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from sim.errors import InputError
from sim.parsing.values import match_name
from sim.strategies.dependencies import (
    OUR_PACKAGES,
    DataFiles,
    UnknownImportError,
    code_elsewhere,
    code_of,
    files_named,
    hashed,
    imported_names,
    is_installed,
    noting_reads,
    require_known,
    texts_in,
    unknown_read,
)
from sim.strategies.toml_files import fingerprint


class Source(NamedTuple):
    folder: str
    function: str
    #: The file's name and text, then those of the modules and packages beside it that it imports.
    files: tuple[tuple[str, str], ...]
    fingerprint: str
    #: The texts of the user's other modules that it may import. They count in the fingerprint.
    elsewhere: frozenset[str]
    data: DataFiles


def read_source(path: Path, function: str) -> Source:
    """Check a file without running it."""
    texts, waiting, others = {}, [path], set()
    while waiting:
        file = waiting.pop()
        if (name := file.relative_to(path.parent).as_posix()) not in texts:
            texts[name] = code_of(file)
            for imported in imported_names(file, texts[name]):
                waiting += (beside := _files_beside(path, imported))
                others |= set() if beside else {imported}
    _check_defines(path, texts[path.name], function)
    files, elsewhere = tuple(texts.items()), code_elsewhere(others, path.parent)
    names = (name for code in (*texts.values(), *elsewhere) for name in texts_in(code)[0])
    data = hashed(files_named(names, path))
    digest = fingerprint([texts[path.name], files[1:], *sorted(elsewhere), *sorted(data)])
    return Source(str(path.parent.absolute()), function, files, digest, elsewhere, data)


def _files_beside(path: Path, name: str) -> list[Path]:
    """The files of the module or package called `name` in the same folder as `path`."""
    module, package = path.with_name(f"{name}.py"), path.with_name(name)
    if module.is_file():
        return [module]
    is_package = name not in OUR_PACKAGES and any(package.glob("*.py"))
    return sorted(package.rglob("*.py")) if is_package else []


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


class _WithoutBytecode(SourceFileLoader):
    """Python's bytecode misses an edit that keeps a file's size and comes within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _Importer(MetaPathFinder, Loader):
    """Puts a source's files in a package of their own, so that strategies may share file names."""

    _numbers = count()

    def __init__(self, source: Source) -> None:
        self._folder, self._texts = source.folder, dict(source.files)
        self.known = source.elsewhere | set(self._texts.values())
        self._has_code_elsewhere = bool(source.elsewhere)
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

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if name not in self._files:
            return self._find_elsewhere(name, path)
        file = self._files[name]
        return ModuleSpec(name, self, is_package=not file or file.endswith("/__init__.py"))

    def _find_elsewhere(self, name: str, path: Any) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if self._has_code_elsewhere else None
        if not spec or not str(spec.origin).endswith(".py") or is_installed(str(spec.origin)):
            return None
        spec.loader = _WithoutBytecode(name, str(spec.origin))
        return spec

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
            module = __import__(name, globals, locals, fromlist, level)
            require_known(getattr(module, "__file__", None), self.known)
            return module
        module = __import__(f"{self._root}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[top]


@cache
def load_function(source: Source) -> Callable[..., Any]:
    sys.meta_path.insert(0, importer := _Importer(source))
    main, earlier = source.files[0][0], set(sys.modules)
    try:
        with noting_reads() as opened:
            function = getattr(import_module(importer.main), source.function)
        if problem := unknown_read(opened, source.data):
            raise UnknownImportError(f"it {problem}")
        for name in set(sys.modules) - earlier:
            if not name.startswith("_strategy_"):
                require_known(getattr(sys.modules[name], "__file__", None), importer.known)
    except UnknownImportError as error:
        raise InputError(f"{main} cannot be used: {error}.") from None
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{main} cannot be loaded: it {what_raised(error)}. Fix that, and try again."
        ) from None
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
