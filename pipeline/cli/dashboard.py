"""`thieves dashboard`."""

import os
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli.options import Data
from sim import InputError

if TYPE_CHECKING:
    from pipeline.store.places import Folder

HOST = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)
_APP = Path(__file__).parents[2] / "dashboard" / "app.py"
# As flags, these outrank the user's own Streamlit settings.
_SETTINGS = {
    "server.address": HOST,
    "browser.serverAddress": HOST,
    "browser.gatherUsageStats": "false",
    "server.headless": "true",  # else Streamlit asks for an email address
    "server.fileWatcherType": "none",
    # A click waits for the page's current step. Otherwise two pages are drawn at once, and the old
    # one can overwrite the new one's address, so that a link opens the wrong game.
    "runner.fastReruns": "false",
}

Port = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=1,
        max=65535,
        help="The dashboard's port. Default: 8501, or the next one that is free.",
    ),
]


ReadOnly = Annotated[
    bool,
    typer.Option("--read-only", help="Never refine the figures, so the dashboard adds no games."),
]


def dashboard(port: Port = None, read_only: ReadOnly = False, data: Data = None) -> None:
    """Explore the stored games in a browser.

    The pages are served on 127.0.0.1, so only this machine can open them.
    """
    from pipeline.store.places import Folder
    from pipeline.workers.commands import end_with_starter

    end_with_starter()
    folder = Folder(data)
    folder.check()
    serve(folder, port, read_only)


@contextmanager
def serving_beside(folder: "Folder", port: int | None, read_only: bool) -> Iterator[None]:
    """Serve from another process, during the `with` block and after it until Ctrl-C."""
    from pipeline.workers.commands import start_command

    port = choose_port(port)  # a busy port is better known before the run than after
    words = "dashboard", f"--port={port}", f"--data={folder}", *["--read-only"] * read_only
    with start_command(*words) as server:
        try:
            yield
            server.wait()
        except KeyboardInterrupt as interrupt:
            if getattr(interrupt, "__notes__", None):  # it cut a run short
                raise
        finally:
            server.kill()  # it has nothing to save, and may wait for ever for a browser to leave


def choose_port(port: int | None) -> int:
    for candidate in [port] if port else _USUAL_PORTS:
        try:
            socket.create_server((HOST, candidate)).close()
        except OSError:
            continue
        return candidate
    raise InputError(f"Port {port or _USUAL_PORTS[0]} is not free. Choose another with --port.")


def serve(folder: "Folder", port: int | None, read_only: bool) -> None:
    """Serve in this process until it is stopped."""
    from streamlit.web import cli

    port = choose_port(port)
    os.environ["THIEVES_DATA"] = str(folder)
    os.environ["THIEVES_READ_ONLY"] = "yes" * read_only
    sys.stdout.flush()
    threading.Thread(target=_open_when_ready, args=(folder, port), daemon=True).start()
    flags = [f"--{name}={value}" for name, value in {**_SETTINGS, "server.port": port}.items()]
    # Else a web page could reach the dashboard through a name of its own for this machine.
    flags += (f"--server.allowedHosts={host}" for host in (HOST, "localhost"))
    cli.main(["run", str(_APP), *flags], prog_name="streamlit", standalone_mode=False)


def _warm_up() -> None:
    """Load what pages would otherwise wait for, while the browser is still starting."""
    for module in ("pipeline.analyses.advice", "scipy.special", "pandas", "sim.game"):
        import_module(module)
    from sim import Position

    Position.deal("robie", 0).play("draw")


def _has_games(folder: "Folder") -> bool:
    from pipeline.store.manifest import Snapshot

    return bool(Snapshot.take_any(folder).entries)


def _open_when_ready(folder: "Folder", port: int) -> None:
    import webbrowser

    from pipeline.wording import say
    from pipeline.workers.commands import is_started_by_command

    while True:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                break
        time.sleep(0.1)
    threading.Thread(target=_warm_up, daemon=True).start()
    while is_started_by_command() and not _has_games(folder):
        time.sleep(0.3)
    address = f"http://{HOST}:{port}"
    say(f"The dashboard is at {address} (Ctrl-C stops it).")
    # Without a screen, `webbrowser` would start a text browser in this terminal.
    screen = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if screen or sys.platform in ("darwin", "win32"):
        webbrowser.open(address)
