"""Printing an analysis."""

from typing import TYPE_CHECKING

from pipeline._cli.options import Format
from pipeline._cli.output import print_paragraphs, print_rows, print_table
from pipeline._presentation import ANALYSES

if TYPE_CHECKING:
    import polars as pl

_CONTEXT = ("name", "rules", "game", "strategy")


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
