"""Where compiled code is kept between runs."""

import atexit
import hashlib
import os
import re
import shutil
import sys
import tempfile
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parents[1]
#: Compiled code uses what these define, though they have none of their own.
_DEFINITIONS = ("record.py", "cards.py", "causes.py", "weight_tables.py")
_MARK = "made-by-thieves-lab"  # only a folder with this file in it is ever removed
_UNUSED_SECONDS = 30 * 24 * 3600


class KernelCache(FunctionCache):  # type: ignore[misc]
    """A kernel's files in `cache_folder`. If they are damaged, the kernel is compiled again."""

    def __init__(self, function: Any) -> None:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = users_folder

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self._use_files_of(signature)
        super().save_overload(signature, compiled)

    def _use_files_of(self, signature: Any) -> None:
        """Families share kernels. With one index, two compiling at once could swap their code."""
        name = f"{self._impl.filename_base}.{zlib.crc32(repr(signature).encode()):08x}"
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = IndexDataCacheFile(self._cache_path, name, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        self._use_files_of(signature)
        # Numba would first set up its whole compiler, at half a second for each process. Loaded
        # code needs only the runtime.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise nearly anything
            self.flush()
            return None


def compiled_sources() -> dict[Path, bytes]:
    """The files that compiled code is made from. A test checks that it uses no other."""
    sources = {path: path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))}
    return {
        path: source
        for path, source in sources.items()
        if re.search(rb"from sim.compile.jit |\(Record\):|import numba|from numba", source)
        or path.name in _DEFINITIONS
    }


@cache
def cache_folder() -> Path:
    """A writable folder, named by a hash of the package's location and one of `compiled_sources`.

    Numba notices an edit only in a kernel's own file. After an edit to any other file, it would run
    stale code.
    """
    installation = hashlib.sha256(os.fsencode(f"{_PACKAGE} {numba.config.BOUNDSCHECK}"))
    version = hashlib.sha256(numba.__version__.encode())
    for source in compiled_sources().values():
        version.update(source)
    root = Path(os.environ.get("THIEVES_CACHE") or user_cache_path("thieves-lab"))
    folder = root / f"{installation.hexdigest()[:8]}-{version.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        (folder / _MARK).touch()
    except OSError:
        print(
            f"Cannot write to {root}, so compiled code is not kept. "
            "Set THIEVES_CACHE to a writable folder.",
            file=sys.stderr,
        )
        folder = Path(tempfile.mkdtemp(prefix="thieves-lab-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return folder
    with suppress(OSError):  # another process may be tidying too
        _remove_old_versions(folder)
    return folder


def _remove_old_versions(folder: Path) -> None:
    """Remove this installation's other cache folders, and any that is unused for a month."""
    installation = folder.name.partition("-")[0]
    for other in folder.parent.iterdir():
        if other != folder and (other / _MARK).is_file():
            unused = (other / _MARK).stat().st_mtime < time.time() - _UNUSED_SECONDS
            if unused or other.name.startswith(f"{installation}-"):
                shutil.rmtree(other, ignore_errors=True)
