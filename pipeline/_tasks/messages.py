"""Messages for a person, which go to standard error so that results stay apart."""

import re
import sys


def say(message: str) -> None:
    sys.stdout.flush()  # so that a log of both streams keeps their order
    print(printable(message), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Escape control characters, so that users' text cannot send commands to the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)
