"""A user's function as a strategy that can be sent to workers and stored.

The function is pickled by value, with all of the user's own code and data that it refers to. So
workers need no file, and a function defined in a notebook plays like any other. The fingerprint
covers the same things and the data files that they name, so games are played again after a change
to any of them.
"""

import dis
import hashlib
import inspect
import io
import pickle
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path, PurePath
from pkgutil import resolve_name
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import cloudpickle

from sim.errors import InputError
from sim.rules import Rules
from sim.strategies.dependencies import (
    DataFiles,
    code_elsewhere,
    files_named,
    hashed,
    is_installed,
    texts_in,
)

#: All that decides what a function's code does.
_PARTS_OF_CODE = (
    *("code", "exceptiontable", "consts", "names", "varnames", "freevars", "cellvars"),
    *("flags", "argcount", "posonlyargcount", "kwonlyargcount"),
)


def pickle_function(function: Callable[..., Any]) -> tuple[bytes, str, DataFiles]:
    """The pickle, a fingerprint that does not depend on line numbers, and the data files."""
    texts: set[str] = set()
    try:
        with _users_modules_by_value():
            _Pickler(pickled := io.BytesIO()).dump(function)
            digest = _digest(function, set(), texts)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{function_name(function)} cannot be sent to the workers: {error}. Create that object "
            "inside the function, or put the function in a file and name it like mine.py:choose."
        ) from None
    if data := _data_files(function, texts):
        digest = _digest([digest, sorted(data)], set(), set())
    return pickled.getvalue(), digest[:8], data


def _data_files(function: Callable[..., Any], texts: set[str]) -> DataFiles:
    """`texts` are all those that the function refers to."""
    read, written, here = set[str](), set[str](), Path("strategy.py")
    with suppress(OSError, TypeError, SyntaxError):  # its source is not always to be had
        here = Path(inspect.getfile(function))
        code = textwrap.dedent(inspect.getsource(function))
        read, written = texts_in(
            code, {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        )
    return hashed(files_named(texts | read, here) - files_named(written, here))


@cache
def unpickle_function(pickled: bytes) -> Callable[..., Any]:
    try:
        return pickle.loads(pickled)
    except (AttributeError, ImportError) as error:
        raise InputError(
            f"A worker cannot load the function: {error}. Put it in a file, and name it like "
            "mine.py:choose."
        ) from None


def function_name(function: Callable[..., Any]) -> str:
    while isinstance(function, partial):
        function = function.func
    return re.sub(r"\W", "", getattr(function, "__name__", type(function).__name__))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Handles some ordinary things that cloudpickle would refuse, or would copy wrongly."""

    def reducer_override(self, value: Any) -> Any:
        # Before each move these two are seeded, which a copy of them would miss.
        if value is _shared_generator("random"):
            return _shared_generator, ("random",)
        if "numpy.random" in sys.modules and value is _shared_generator("numpy"):
            return _shared_generator, ("numpy",)
        if hasattr(type(value), "cache_info") and _is_users(sys.modules.get(value.__module__)):
            return _cached_again, (value.__wrapped__, value.cache_parameters())
        if isinstance(value, cached_property):
            return cached_property, (value.func,), {"attrname": value.attrname}
        return super().reducer_override(value)


def _shared_generator(library: str) -> Any:
    return resolve_name("random:_inst" if library == "random" else "numpy.random.mtrand:_rand")


def _cached_again(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


class _Describer(_Pickler):
    """Writes a pickle that is the same from one process to the next, and is never loaded."""

    def __init__(self, file: io.BytesIO, classes: set[type], texts: set[str]) -> None:
        super().__init__(file)
        self._classes = classes  # that have been described already
        self._texts = texts  # which gets every text and path that is met

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, str | PurePath):
            self._texts.add(str(value))
        if isinstance(value, CodeType):
            return [getattr(value, f"co_{part}") for part in _PARTS_OF_CODE] + _imported_code(value)
        if isinstance(value, str):  # whether equal strings are one object varies
            return list(value.encode(errors="surrogatepass"))
        if type(value) in (set, frozenset):
            return sorted(_digest(member, set(self._classes), self._texts) for member in value)
        if isinstance(value, type) and _is_users(sys.modules.get(value.__module__)):
            is_new = value not in self._classes
            self._classes.add(value)
            return [value.__qualname__, *([value.__bases__, _members(value)] if is_new else [])]
        if type(value) is dict and {"__name__", "__package__"} <= value.keys():  # a module's
            return [pair for pair in value.items() if not pair[0].startswith("__")]
        if isinstance(value, Rules):
            return [value.to_dict()]
        if isinstance(value, type | FunctionType) and value.__module__.startswith("sim."):
            return [value.__qualname__]  # wherever a release keeps it
        if isinstance(value, TypeVar):
            return [value.__name__]
        if "py_func" in getattr(value, "__dict__", ()):
            return [value.py_func]  # Numba pickles a compiled function with a random number
        return None


def _imported_code(code: CodeType) -> list[str]:
    """The text of the user's own modules that a function imports inside its body."""
    imports = (step for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    names = {step.argval.partition(".")[0] for step in imports if step.argval}
    return sorted(code_elsewhere(names, Path()))


def _digest(value: object, classes: set[type], texts: set[str]) -> str:
    _Describer(described := io.BytesIO(), classes, texts).dump(value)
    return hashlib.sha256(described.getvalue()).hexdigest()


def _members(cls: type) -> list[tuple[str, Any]]:
    return [
        (name, value)
        for name, value in vars(cls).items()
        if callable(value) or not name.startswith(("__", "_abc_"))
    ]


@contextmanager
def _users_modules_by_value() -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    modules = {
        module
        for name, module in list(sys.modules.items())
        if _is_users(module) and module.__name__ == name and name not in already
    }
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users(module: ModuleType | None) -> bool:
    """Whether a module is the user's own source, and not an installed library."""
    names = getattr(module, "__dict__", {})
    name, file = str(names.get("__name__")), str(names.get("__file__"))
    if name == "__main__":
        return True
    return file.endswith(".py") and not is_installed(file)
