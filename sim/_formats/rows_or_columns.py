"""Telling whether lines of cards are a deal's columns, or its rows."""

from sim._errors import InputError
from sim._formats.dealing import Notes, row_lengths
from sim._formats.layout import Pile
from sim._rules import Rules

_SAY_WHICH = (
    "Start each line with t1:, t2:, ... and stock: if they are columns, or put the whole pack on "
    "one line if it is in dealing order."
)


def marked_count(pile: Pile) -> int:
    """How many of its cards are marked as face down."""
    return sum(card.startswith("<") for card in pile)


def are_rows(rules: Rules, lines: list[Pile], stock: Pile | None, notes: Notes) -> bool:
    """Whether the lines of a position with no waste are in dealing order, and not its columns.

    With no `stock`, that is among the lines.
    """
    lengths, depths, rows = list(map(len, lines)), list(rules.column_depths), row_lengths(rules)
    rest = [] if stock is not None else lengths[-1:]
    as_rows = lengths[: len(rows)] == rows and (stock is None or lengths == rows)
    if lengths in (depths + rest, [depth for depth in depths if depth] + rest):
        if as_rows and len(rows) > 1:
            notes.append("Each line is read as a column. If they are rows, join them in one line.")
        return False
    shapes = sorted((len(line), marked_count(line)) for line in lines[: rules.columns])
    if any(rules.column_face_down) and shapes == sorted(
        zip(depths, rules.column_face_down, strict=True)
    ):
        return False  # the columns, in another order
    if lengths[: len(depths)] == depths and len(rows) > 1:
        raise InputError(f"These lines could be the columns of {rules}, or not. {_SAY_WHICH}")
    is_one_list = stock is None and len(set(lengths[:-1])) <= 1 and lengths[-1] <= lengths[0]
    if as_rows or is_one_list or (stock is not None and lengths == [sum(depths)]):
        return True
    if sum(lengths[: rules.columns]) != sum(depths) and any(depths):
        raise InputError(
            f"The lines have {', '.join(map(str, lengths[:20]))} cards, which fits neither the "
            f"columns nor the rows of a fresh deal of {rules}. {_SAY_WHICH}"
        )
    return False


def refuse_rows_as_columns(rules: Rules, lines: list[Pile], is_labelled: bool) -> None:
    """For lines that are about to be read as columns, though they have the shape of the rows."""
    lengths, rows = list(map(len, lines)), row_lengths(rules)
    is_explicit = any(map(marked_count, lines)) or (is_labelled and len(lines) == rules.columns)
    has_their_shape = rows and lengths[: len(rows)] == rows != list(rules.column_depths)
    if has_their_shape and len(lines) <= len(rows) + (not is_labelled) and not is_explicit:
        raise InputError(
            f"These lines look like the rows of a fresh deal of {rules}. If they are, leave out "
            "their labels, and put any card that has been drawn back on the stock. If they are "
            "columns, label every column from t1: on, the empty ones too."
        )
