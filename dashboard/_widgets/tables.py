"""A table that sorts by value, and whose rows can be selected by mouse or keyboard."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from dashboard._widgets.address import query_param, select_row
from dashboard._widgets.scripts import component


class TableColumn(NamedTuple):
    heading: str
    texts: Sequence[str]
    values: Sequence[Any]  # to sort by


def data_table(
    name: str,
    columns: Sequence[TableColumn],
    keys: Sequence[str] = (),
    links: tuple[int, Sequence[str | None]] | None = None,
) -> None:
    """With `keys`, selecting a row puts its key in the address.

    `links` gives a column's index, and for each row the address that its cell leads to.
    """
    ranks = [_ranks(column.values) for column in columns]
    rows = [
        {
            "key": keys[row] if keys else None,
            "cells": [column.texts[row] for column in columns],
            "ranks": [column[row] for column in ranks],
            "link": links and links[1][row] and {"column": links[0], "href": links[1][row]},
        }
        for row in range(len(columns[0].texts))
    ]
    data = {
        "headings": [column.heading for column in columns],
        "numeric": list(map(_is_numeric, columns)),
        "rows": rows,
        "selected": query_param("pick"),
    }
    widget = f"table-{name}"
    mount = component("data_table", Path(__file__).parent, ["data_table.js"], "data_table.css")
    mount(
        key=widget, data=data, on_pick_change=lambda: select_row(st.session_state[widget]["pick"])
    )


def _is_numeric(column: TableColumn) -> bool:
    kinds = {type(value) for value in column.values if value is not None}
    return bool(kinds) and kinds <= {int, float} and all(len(text) < 24 for text in column.texts)


def _ranks(values: Sequence[Any]) -> list[int | None]:
    """Each value's place in order. A browser would round large numbers in comparing them."""
    order = {value: rank for rank, value in enumerate(sorted(set(values) - {None}))}
    return list(map(order.get, values))
