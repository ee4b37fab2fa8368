"""The stored rule sets that differ from a base game in one option or two."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from pipeline._analyses.pairings import (
    MAIN_GAMES,
    Pairing,
    SomeRules,
    SomeStrategy,
    stored_pairings,
)
from sim import Rules
from sim._parsing import format_value, join_spec
from sim._rules import OPTIONS

_parsed = lru_cache(maxsize=20_000)(Rules.parse)


class Family(NamedTuple):
    """A base game and its variants, as played by one strategy."""

    base: Pairing
    variants: list[Pairing]  # in the order of their options and values

    def described(self) -> pl.DataFrame:
        """A row for each variant, with the option that it changes."""
        base = _parsed(self.base.rules)
        rows = [
            (
                base.label,
                pairing.strategy,
                option,
                format_value(value),
                format_value(getattr(base, option)),
                pairing.rules,
            )
            for pairing in self.variants
            for option, value in changes(base.label, pairing.rules).items()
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
    return (0, value) if isinstance(value, int) else (1, format_value(value))


def families(
    connection: DuckDBPyConnection, base: SomeRules, strategy: SomeStrategy
) -> Iterator[Family]:
    """Yield a family for each strategy that has played both the base game and a variant of it.

    With no `base`, each of `MAIN_GAMES` is a base game.
    """
    pairings = stored_pairings(connection, strategy=strategy)
    for label in [Rules.parse(base).label] if base else MAIN_GAMES:
        for pairing in (pairing for pairing in pairings if pairing.rules == label):
            if variants := one_step_away(pairing, pairings):
                yield Family(pairing, variants)


def variant_order(base: str, rules: str) -> list[tuple[int, tuple[int, Any]]]:
    """A key that sorts rule sets by the options that they change, and then by their values."""
    changed = changes(base, rules).items()
    return [(list(OPTIONS).index(option), value_order(value)) for option, value in changed]


def spec_from(base: str, rules: str) -> str:
    """A rule set written as changes to a base game, even if it is itself a preset."""
    preset = base.partition("+")[0]
    return join_spec(preset, changes(preset, rules))


def one_step_away(base: Pairing, pairings: Sequence[Pairing]) -> list[Pairing]:
    played = (pairing for pairing in pairings if pairing.strategy == base.strategy)
    near = [pairing for pairing in played if len(changes(base.rules, pairing.rules)) == 1]
    return sorted(near, key=lambda pairing: variant_order(base.rules, pairing.rules))


#: An empty family, so that an analysis still returns its columns when no variants are stored.
NO_FAMILY = Family(Pairing(MAIN_GAMES[0], ""), [])
