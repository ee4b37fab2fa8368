"""Texts written as SQL, for the statements that cannot take parameters, such as views."""

from collections.abc import Iterable


def list_literal(texts: Iterable[str | None]) -> str:
    return f"([{', '.join(map(literal, texts))}]::varchar[])"


def literal(text: str | None) -> str:
    return "null" if text is None else "'" + text.replace("'", "''") + "'"
