"""Printing results as a table, CSV or JSON."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from pipeline.cli.options import Format
from pipeline.presentation.registry import ANALYSES
from pipeline.store.query_results import as_json, as_text, write_csv
from pipeline.wording import printable

Row = Sequence[Any]
_FEW_ROWS = 10  # so few, with more columns than that, read better one under another
_PROSE_WIDTH, _UNLIMITED_WIDTH = 100, 100_000
_NUMBER = re.compile(r"[+-]?\d[\d,.]*(e[+-]?\d+)?%?")

if TYPE_CHECKING:
    import polars as pl

_CONTEXT = ("name", "rules", "game", "strategy")


def print_rows(columns: Sequence[str], rows: Iterable[Row], form: Format) -> None:
    """CSV and JSON are streamed; a table is measured first, so keep it short."""
    if form == Format.csv:
        write_csv(sys.stdout, columns, rows)
    else:
        (print_table if form == Format.table else _print_list)(columns, rows)


def print_records(records: Sequence[dict[str, Any]], form: Format) -> None:
    print_rows(list(records[0]), [list(record.values()) for record in records], form)


def print_record(record: dict[str, Any], form: Format) -> None:
    """As one JSON object, or one row of CSV."""
    if form == Format.json:
        print_object(record)
    else:
        print_records([record], form)


def print_object(content: dict[str, Any]) -> None:
    print(as_json(content))


def print_paragraphs(text: str, bullet: str = "") -> None:
    """Each line of the text, wrapped to the terminal without breaking a word or a label."""
    wrapper = textwrap.TextWrapper(
        min(shutil.get_terminal_size().columns, _PROSE_WIDTH),
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )
    for paragraph in printable(text).splitlines():
        print(wrapper.fill(paragraph))


def print_table(columns: Sequence[str], rows: Iterable[Row]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[printable(as_text(value)) for value in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(columns):
        numeric = all(_NUMBER.fullmatch(row[index] or "0") for row in cells)
        justify: Any = "right" if numeric else "left"
        table.add_column(Text(printable(name)), justify=justify, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console()
    # Wrap to the terminal only where no word would be broken; else let long lines run on.
    words = (
        max(len(word) for text in column for word in re.split("[ \n]", text))
        for column in zip(columns, *cells, strict=True)
    )
    fits = sum(width + 2 for width in words) <= console.width
    if console.is_terminal and not fits and len(cells) <= _FEW_ROWS < len(columns):
        for row in cells:
            print_table(["column", "value"], zip(columns, row, strict=True))
            print()
        return
    if not console.is_terminal or not fits:
        console = Console(width=_UNLIMITED_WIDTH)
    for line in console.render_lines(table, pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text, soft_wrap=True)


def _print_list(columns: Sequence[str], rows: Iterable[Row]) -> None:
    opening = "["
    for row in rows:
        sys.stdout.write(f"{opening}\n{as_json(dict(zip(columns, row, strict=True)))}")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def print_analysis(name: str, frame: "pl.DataFrame", form: Format, bare: bool = False) -> None:
    """CSV and JSON give the frame itself. A table is in words, under its question unless `bare`."""
    if form != Format.table:
        print_rows(frame.columns, frame.iter_rows(), form)
        return
    analysis = ANALYSES[name]
    question, note, cells = analysis.question, analysis.note, analysis.table(frame)
    cells = {heading: texts for heading, texts in cells.items() if any(texts)}
    if not bare:
        same = [key for key in _CONTEXT if len(set(cells.get(key, ()))) == 1 and len(cells) > 6]
        context = ", ".join(cells.pop(key)[0] for key in same)
        print(f"{question} {f'({context})' if context else ''}".rstrip(), end="\n\n")
    print_table(list(cells), zip(*cells.values(), strict=True))
    if note and not bare:
        print()
        print_paragraphs(note)
