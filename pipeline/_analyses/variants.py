"""The stored rule sets that differ from a base game in one option or two."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.sides import MAIN_GAMES, Side, SomeRules, SomeStrategy, stored_sides
from sim import Rules
from sim._rules import OPTIONS
from sim._spelling import spell

_parsed = lru_cache(maxsize=20_000)(Rules.parse)


class Family(NamedTuple):
    """A base game and its variants, as played by one strategy."""

    base: Side
    variants: list[Side]  # in the order of their options and values

    def described(self) -> pl.DataFrame:
        """A row for each variant, with the option that it changes."""
        base = _parsed(self.base.rules)
        rows = [
            (
                base.label,
                side.strategy,
                option,
                spell(value),
                spell(getattr(base, option)),
                side.rules,
            )
            for side in self.variants
            for option, value in changes(base.label, side.rules).items()
        ]
        names = ("base", "strategy", "option", "value", "base_value", "rules")
        return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")


def changes(base: str, rules: str) -> dict[str, Any]:
    ours, theirs = vars(_parsed(rules)), vars(_parsed(base))
    return {name: ours[name] for name in OPTIONS if ours[name] != theirs[name]}


def option_value(rules: str, option: str) -> Any:
    return getattr(_parsed(rules), option)


def value_order(value: Any) -> tuple[int, Any]:
    """Numbers first and by size, then the rest as text."""
    return (0, value) if isinstance(value, int) else (1, spell(value))


def families(
    connection: DuckDBPyConnection, base: SomeRules, strategy: SomeStrategy
) -> Iterator[Family]:
    """Of this base, or else of the two main games, for each strategy that has played a variant."""
    sides = stored_sides(connection, strategy=strategy)
    for label in [Rules.parse(base).label] if base else MAIN_GAMES:
        for side in (side for side in sides if side.rules == label):
            if variants := _one_step_away(side, sides):
                yield Family(side, variants)


def _one_step_away(base: Side, sides: Sequence[Side]) -> list[Side]:
    places = {}
    for side in sides:
        if side.strategy == base.strategy and len(changed := changes(base.rules, side.rules)) == 1:
            [(option, value)] = changed.items()
            places[side] = list(OPTIONS).index(option), value_order(value)
    return sorted(places, key=places.__getitem__)


#: Gives an analysis its columns when the store has no family.
NO_FAMILY = Family(Side(MAIN_GAMES[0], ""), [])
