"""What the registry says of each analysis. Importing this loads no analysis and no library."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pipeline.presentation.cells import Column, Row
from pipeline.presentation.charts.parts import Plot

if TYPE_CHECKING:
    import polars as pl


class Needs(Enum):
    """The games that an analysis needs, from which `suggested_command` makes a command."""

    GAMES = auto()
    MOVE_ROWS = auto()
    VARIANTS = auto()  # a base game, and rule sets that differ from it in one option
    LEVELS = auto()  # those, played at each level
    GRID = auto()  # rule sets that differ in two options
    VERDICTS = auto()
    POSTMORTEMS = auto()
    REVIEWS = auto()


@dataclass(frozen=True)
class Analysis:
    path: str  # of its function within `pipeline.analyses`, as `module:name`
    question: str
    needs: Needs
    columns: Mapping[str, Column]  # by heading
    #: From the rows that share the values of `chart_each` to their plots.
    draw: Callable[[list[Row]], list[Plot]]
    chart_each: tuple[str, ...] = ("rules", "strategy")
    note: str = ""

    @property
    def name(self) -> str:
        return self.path.partition(":")[2]

    @cached_property
    def function(self) -> Callable[..., "pl.DataFrame"]:
        """As `pipeline` exports it."""
        module = import_module(f"pipeline.analyses.{self.path.partition(':')[0]}")
        return public_analysis(getattr(module, self.name))

    def table(self, frame: "pl.DataFrame") -> dict[str, list[str]]:
        """By heading, the text of each cell."""
        rows = frame.to_dicts()
        return {heading: column.texts(rows) for heading, column in self.columns.items()}

    def plots(self, frame: "pl.DataFrame") -> list[Plot]:
        groups: dict[tuple[Any, ...], list[Row]] = {}
        for row in frame.iter_rows(named=True):
            groups.setdefault(tuple(row[key] for key in self.chart_each), []).append(row)
        return [
            self.with_tooltips(plot)
            for rows in groups.values()
            for plot in self.draw(rows)
            if plot.marks
        ]

    def with_tooltips(self, plot: Plot) -> Plot:
        """Each mark that has no tooltip of its own gets its row of the table."""
        marks = [
            mark if "tooltip" in mark else mark | {"tooltip": self._tooltip(mark["source"])}
            for mark in plot.marks
        ]
        return plot._replace(marks=marks)

    def _tooltip(self, row: Row) -> str:
        cells = ((heading, column.text(row)) for heading, column in self.columns.items())
        return "\n".join(
            f"{key.capitalize()}: {text}" for key, text in cells if text and key not in _EXAMPLES
        )


_EXAMPLES = EXAMPLE_SEEDS, EXAMPLE_IDS = "example seeds", "example ids"


def public_analysis(function: Callable[..., "pl.DataFrame"]) -> Callable[..., "pl.DataFrame"]:
    """The function, refusing a first argument that is not a connection."""
    from pipeline.analyses.queries import require_connection

    @wraps(function)
    def checked(connection: Any, *arguments: Any, **named: Any) -> "pl.DataFrame":
        require_connection(connection)
        return function(connection, *arguments, **named)

    checked.__module__ = "pipeline"
    return checked
