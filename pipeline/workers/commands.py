"""Running one `thieves` command beside another.

The dashboard starts `refine`, and `run --dashboard` starts the dashboard.
"""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import psutil

_STARTED_BY = "THIEVES_STARTED_BY"
_SECONDS_TO_END = 10


def start_command(*words: str, **options: Any) -> "subprocess.Popen[str]":
    """The new process ends when this one does, however that ends."""
    environment = os.environ | {_STARTED_BY: str(os.getpid())}
    # With -P, no file in the working folder can take the place of one of our modules.
    command = [sys.executable, "-P", "-m", "pipeline", *words]
    return subprocess.Popen(command, env=environment, text=True, **options)


def is_started_by_command() -> bool:
    return _STARTED_BY in os.environ


def end_with_starter() -> None:
    """This does nothing in a process that `start_command` did not start."""

    def watch() -> None:
        with suppress(psutil.Error):
            starter = psutil.Process(int(os.environ[_STARTED_BY]))
            while starter.is_running() and starter.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.3)
        psutil.Process().terminate()
        time.sleep(_SECONDS_TO_END)
        psutil.Process().kill()

    if is_started_by_command():
        threading.Thread(target=watch, daemon=True).start()


def lower_priority() -> None:
    """Of this process, and of those that it starts from now on."""
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
