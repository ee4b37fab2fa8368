"""The keyword arguments of a user's function, as in `mine.py:choose+depth=3`."""

import re
from collections.abc import Iterable

from sim._errors import InputError
from sim._parsing.arguments import quoted

Argument = bool | int | float | str


def read_arguments(written: Iterable[tuple[str, str]]) -> dict[str, Argument]:
    """Read the arguments and sort them by name, so that one strategy has one label.

    >>> read_arguments([("risk", "0.50"), ("depth", "3"), ("greedy", "True"), ("order", "low")])
    {'depth': 3, 'greedy': True, 'order': 'low', 'risk': 0.5}
    """
    arguments: dict[str, Argument] = {}
    for name, text in sorted(written):
        if not name.isidentifier():
            raise InputError(
                f"{quoted(name)} is not a valid name for an argument. Write it like +depth=3."
            )
        if name in arguments:
            raise InputError(f"The argument '{name}' is given twice. Keep one.")
        arguments[name] = _read_value(name, text)
    return arguments


def _read_value(name: str, text: str) -> Argument:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"-?[0-9]{1,35}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]{0,15}\.?[0-9]{1,20}(e-[0-9]{1,2})?", text):
        number = float(text)
        return int(number) if number.is_integer() else number  # as 3.0 and 3 are one strategy
    if re.fullmatch(r"[a-z][a-z0-9_-]*", text):  # labels are in lower case
        return text
    raise InputError(
        f"{name} must be a number, true, false or one word in lower case, not {quoted(text)}."
    )
