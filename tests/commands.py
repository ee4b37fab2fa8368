"""Running `thieves` as a user would."""

import contextlib
import io
import json
import signal
import subprocess
import sys
import time
from functools import cache
from typing import NamedTuple
from unittest import mock

from typer.main import get_command

from pipeline.cli.app import main
from pipeline.workers.jobs import attempt, result_or_raise
from pipeline.workers.local import Workers

#: Typer would build every command again for each call.
_get_command_once = cache(get_command)


class Result(NamedTuple):
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class InProcess(Workers):
    """Does its jobs on the spot, which spares a command the seconds that workers take to start."""

    def results(self, jobs, deadline):
        return ((job, result_or_raise(job, *attempt(job))) for job in jobs)


def thieves(*arguments, data=None, code=0):
    """Run in this process, and check the exit code. A traceback would surface as an exception.

    Only a command with `--workers` starts real ones.
    """
    argv = ["thieves", *map(str, arguments), *([f"--data={data}"] if data else [])]
    pool = Workers if any(word.startswith("--workers") for word in argv) else InProcess
    out, err = io.StringIO(), io.StringIO()
    handler = signal.getsignal(signal.SIGTERM)
    try:
        with (
            mock.patch.object(sys, "argv", argv),
            mock.patch("pipeline.workers.pools.Workers", pool),
            mock.patch("typer.main.get_command", _get_command_once),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            main()
    except SystemExit as stop:
        exit_code = stop.code or 0
    finally:
        signal.signal(signal.SIGTERM, handler)
    assert exit_code == code, err.getvalue()
    return Result(out.getvalue(), err.getvalue())


def _heed_ctrl_c():
    """Tests that were started in the background would pass Ctrl-C on as ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextlib.contextmanager
def running(*arguments, **options):
    """A real process, ended on leaving if it has not finished."""
    options.setdefault("preexec_fn", _heed_ctrl_c)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "pipeline", *map(str, arguments)]
    with subprocess.Popen(command, **streams | options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result
