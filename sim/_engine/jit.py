"""The project's Numba options and its cache of compiled code."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.types import Integer, int64
from numba.core.types.misc import unliteral
from platformdirs import user_cache_path

from sim._engine.linking import LinkOnly

Function = TypeVar("Function", bound=Callable[..., Any])

# No allocation, reference counting or division checks: callers own every buffer.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_descriptions: dict[object, str] = {}


def kernel(description: str) -> Callable[[Function], Function]:
    """Compile a function that Python calls: on first use, with a message, and cached on disk."""

    def decorate(function: Function) -> Function:
        users_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(cache_folder())
        try:
            compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = users_folder
        _descriptions[compiled] = description
        return compiled

    return decorate


def routine(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return _internal(function, forceinline=False)


def inline(function: Function) -> Function:
    """Like `routine`, and always inlined."""
    return _internal(function, forceinline=True)


def _internal(function: Function, forceinline: bool) -> Function:
    compiled = numba.njit(
        pipeline_class=LinkOnly, no_cpython_wrapper=True, forceinline=forceinline, **_OPTIONS
    )(function)
    resolve = compiled.get_call_template

    # Numba would compile a copy for each integer width and each constant that callers pass.
    # Taking every integer as int64 compiles one, and keeps unsigned arithmetic from creeping in.
    def resolve_widened(args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        widened = (int64 if isinstance(arg, Integer) else unliteral(arg) for arg in args)
        return resolve(tuple(widened), keywords)

    compiled.get_call_template = resolve_widened
    return compiled


@cache
def cache_folder() -> Path:
    """A writable folder named by the sources.

    Numba notices an edit only in a kernel's own file, and would run stale code after any other.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    root = Path(os.environ.get("THIEVES_CACHE") or user_cache_path("thieves-lab"))
    folder = root / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        print(
            f"Cannot write to {root}, so compiled code is not kept. "
            "Set THIEVES_CACHE to a writable folder.",
            file=sys.stderr,
        )
        folder = Path(tempfile.mkdtemp(prefix="thieves-lab-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def _announce(description: str) -> None:
    sys.stderr.write(f"Compiling {description} (once on this machine)...\n")
    sys.stderr.flush()


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if description := _descriptions.get(compilation.data["dispatcher"]):
            _announce(description)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
