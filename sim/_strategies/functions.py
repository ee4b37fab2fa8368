"""A user's function as a strategy that can be sent to workers and stored.

The function is pickled by value, with all of the user's own code and data that it refers to. So
workers need no file, and a function defined in a notebook plays like any other. The fingerprint
covers the same things, so games are played again after a change to any of them.
"""

import hashlib
import io
import pickle
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from sim._errors import InputError
from sim._strategies.python_files import OUR_PACKAGES


def pickle_function(function: Callable[..., Any]) -> tuple[bytes, str]:
    """The pickle, and a fingerprint that does not depend on file names or line numbers."""
    described = io.BytesIO()
    try:
        with _users_modules_by_value():
            _Describer(described).dump(function)
            pickled = cloudpickle.dumps(function)
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{function_name(function)} cannot be sent to the workers: {error}. Create that object "
            "inside the function, or put the function in a file and name it like mine.py:choose."
        ) from None
    return pickled, hashlib.sha256(described.getvalue()).hexdigest()[:8]


@cache
def unpickle_function(pickled: bytes) -> Callable[..., Any]:
    return pickle.loads(pickled)


def function_name(function: Callable[..., Any]) -> str:
    while isinstance(function, partial):
        function = function.func
    return re.sub(r"\W", "", getattr(function, "__name__", type(function).__name__))


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Writes a pickle that is the same from one process to the next, and is never loaded."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._classes: set[type] = set()

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars
            return [value.co_code, value.co_exceptiontable, value.co_consts, names]
        if isinstance(value, str):  # whether equal strings are one object varies
            return list(value.encode(errors="surrogatepass"))
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        if isinstance(value, type) and _is_users(sys.modules.get(value.__module__)):
            members = vars(value).items()
            own = [pair for pair in members if callable(pair[1]) or not pair[0].startswith("__")]
            is_new = value not in self._classes
            self._classes.add(value)
            return [value.__qualname__, *([value.__bases__, own] if is_new else [])]
        if type(value) is dict and {"__name__", "__package__"} <= value.keys():
            return [pair for pair in value.items() if not pair[0].startswith("__")]
        return None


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
    ours = name.partition(".")[0] in OUR_PACKAGES
    return file.endswith(".py") and not ours and not file.startswith(_library_folders())


@cache
def _library_folders() -> tuple[str, ...]:
    return sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()
