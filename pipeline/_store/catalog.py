"""The catalog, which maps the keys in the store's paths to rule sets and strategies.

A key is fixed when a rule set or strategy first enters a store, and ends with a hash of its
definition. Labels are computed again on every read, since a new preset or strategy version changes
them. The catalog is a cache: the footer of each file repeats the two definitions that it needs.
"""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pipeline._store.labels import find_label
from pipeline._store.shards import Keys
from sim import InputError, Rules, Strategy
from sim._strategies import StrategySpec

SLUG_LENGTH = 40
_ENTRY = re.compile(r'"([a-z0-9-]*-[0-9a-f]{12})":\s*')

#: A rule set's options, or a strategy's name, version and parameters.
Definition = dict[str, Any]


@dataclass
class Catalog:
    rule_sets: dict[Rules, str] = field(default_factory=dict)
    strategies: dict[Strategy, str] = field(default_factory=dict)
    #: Each definition as it was when first stored, by key. A later release may define it otherwise.
    definitions: dict[str, Definition] = field(default_factory=dict)

    @classmethod
    def parse(cls, content: bytes) -> "Catalog":
        """Each entry is read by itself, so that the sound ones in a damaged file are kept."""
        catalog, text = cls(), content.decode(errors="replace")
        for match in _ENTRY.finditer(text):
            with suppress(ValueError):
                catalog.learn(match[1], json.JSONDecoder().raw_decode(text, match.end())[0])
        return catalog

    @property
    def rules_by_key(self) -> dict[str, Rules]:
        return {key: rules for rules, key in self.rule_sets.items()}

    @property
    def strategies_by_key(self) -> dict[str, Strategy]:
        return {key: strategy for strategy, key in self.strategies.items()}

    def label_of(self, strategy: StrategySpec) -> str:
        return find_label([stored.label for stored in self.strategies], strategy)

    def identity(self, keys: Keys) -> dict[str, Definition]:
        """What a file's footer says of its rule set and strategy."""
        return {"rules": self.definitions[keys[0]], "strategy": self.definitions[keys[1]]}

    def as_dict(self) -> dict[str, dict[str, Definition]]:
        sections = {"rule_sets": self.rule_sets.values(), "strategies": self.strategies.values()}
        return {name: {k: self.definitions[k] for k in keys} for name, keys in sections.items()}

    def add(self, rules: Rules, strategy: Strategy) -> None:
        if rules not in self.rule_sets:
            self.learn(_new_key(rules.label, rules.to_dict()), rules.to_dict())
        if strategy not in self.strategies:
            definition = strategy_definition(strategy)
            self.learn(_new_key(strategy.label, definition), definition)

    def learn(self, key: str, definition: Any) -> str | None:
        """Enter a definition if it fits its key's hash. Return the key that it has here."""
        if not key.endswith(digest(definition)):
            return None
        try:
            if "version" in definition:
                key = self.strategies.setdefault(_strategy_of(definition), key)
            else:
                key = self.rule_sets.setdefault(Rules(**definition), key)
        except (InputError, TypeError):  # a later release's option
            return None
        self.definitions.setdefault(key, definition)
        return key


def strategy_definition(strategy: Strategy) -> Definition:
    return {
        "name": strategy.name,
        "version": strategy.version,
        "overrides": dict(strategy.overrides),
        "origin": strategy.origin,
        "parameters": strategy.parameters,
        "peeks": strategy.peeks,
    }


def _strategy_of(definition: Definition) -> Strategy:
    overrides = tuple(definition["overrides"].items())
    return Strategy(definition["name"], definition["version"], overrides, definition["origin"])


def _new_key(label: str, definition: Definition) -> str:
    """Return a key that is readable, unique, and safe in a path on any system."""
    return f"{slug(label)[:SLUG_LENGTH].strip('-')}-{digest(definition)}"


def slug(label: str) -> str:
    return re.sub("[^a-z0-9]+", "-", label.lower())


def digest(definition: object) -> str:
    return hashlib.sha256(json.dumps(definition, sort_keys=True).encode()).hexdigest()[:12]
