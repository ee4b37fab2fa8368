"""Checking the arguments that several tasks share, before any work is done."""

from pathlib import Path

from pipeline.store.places import Folder, Where
from pipeline.wording import argument
from sim import InputError
from sim.parsing.values import read_flag


def existing_store(data: Where) -> Folder:
    folder = Folder(data)
    folder.check()
    if not folder.is_store():
        raise InputError(
            f"There is no store at {folder}. Check {argument('data')}, or start one: thieves run"
        )
    return folder


def check_writable(out: Path, overwrite: bool, name: str = "out") -> None:
    """`name` is the argument that gave the path."""
    flag = argument(name)
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give {flag} the name of a file.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent}. Make it, or change {flag}.")
    if not read_flag(overwrite, "overwrite") and out.exists():
        raise InputError(
            f"{out} exists. Change {flag}, or add {argument('overwrite')} to replace it."
        )
