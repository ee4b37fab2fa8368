"""The lock that allows only one writer at a time."""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from pipeline._argument_names import argument
from pipeline._errors import StoreError
from pipeline._store.disk import make_folder
from pipeline._store.folder import Folder
from pipeline._store.runs import now, read_run, run_numbers


@contextmanager
def locked(folder: Folder, task: str) -> Iterator[None]:
    """Lock the store, creating its folder if needed. The system frees a dead process's lock.

    In the `with` block, a failure to write becomes a `StoreError`.
    """
    folder.check()
    try:
        make_folder(folder.root)
        with FileLock(folder.lock, blocking=False):
            process = f"process {os.getpid()} on {socket.gethostname()}, since {now()[:19]} UTC"
            with suppress(OSError):
                (folder.root / ".holder").write_text(
                    f"thieves {task} ({process})", encoding="utf-8"
                )
            yield
    except Timeout:
        raise StoreError(
            f"{_holder(folder)} is writing to {folder}. Wait for it, "
            f"or use another {argument('data')} folder."
        ) from None
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        remedy = f"Fix that, or choose another {argument('data')} folder, and run it again."
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            remedy = f"To make room, drop move rows: {folder.command('prune', '--older-than', '0')}"
        raise StoreError(
            f"Cannot write to {folder}: {cause}. Finished games are kept. {remedy}"
        ) from None


def _holder(folder: Folder) -> str:
    for run in filter(None, (read_run(folder, number) for number in run_numbers(folder)[-1:])):
        if run.status == "running" and not run.has_died():
            return f"Run {run.run} (process {run.pid} on {run.host}, since {run.started[:19]} UTC)"
    return (folder.read(".holder") or b"Another command").decode(errors="replace")
