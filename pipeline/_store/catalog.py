"""The catalog, which maps the keys in the store's paths to rule sets and strategies.

A key is fixed when a rule set or strategy first enters a store. Labels are computed again on every
read, since a new preset or strategy version changes them.
"""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from pipeline._store.folder import Folder, read_json, reading, write_json
from pipeline._store.labels import find_label
from sim import Rules, Strategy
from sim._strategies import StrategySpec


@dataclass
class Catalog:
    rule_sets: dict[Rules, str] = field(default_factory=dict)
    strategies: dict[Strategy, str] = field(default_factory=dict)
    #: Each strategy's definition when it played, by key. A later release may not know it.
    records: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Folder) -> "Catalog":
        if not folder.catalog.exists():
            return cls()
        with reading(folder.catalog):
            content = read_json(folder.catalog)
            strategies = {
                _strategy_of(record): key for key, record in content["strategies"].items()
            }
            rule_sets = {Rules(**options): key for key, options in content["rule_sets"].items()}
            return cls(rule_sets, strategies, content["strategies"])

    @property
    def rules_by_key(self) -> dict[str, Rules]:
        return {key: rules for rules, key in self.rule_sets.items()}

    @property
    def strategies_by_key(self) -> dict[str, Strategy]:
        return {key: strategy for strategy, key in self.strategies.items()}

    def label_of(self, strategy: StrategySpec) -> str:
        return find_label([stored.label for stored in self.strategies], strategy)

    def write(self, folder: Folder) -> None:
        rule_sets = {key: rules.to_dict() for key, rules in self.rules_by_key.items()}
        write_json(folder.catalog, {"rule_sets": rule_sets, "strategies": self.records})

    def add(self, rules: Rules, strategy: Strategy) -> None:
        if rules not in self.rule_sets:
            self.rule_sets[rules] = _new_key(rules.label, rules.to_dict())
        if strategy not in self.strategies:
            record = {
                "name": strategy.name,
                "version": strategy.version,
                "overrides": dict(strategy.overrides),
                "origin": strategy.origin,
                "parameters": strategy.parameters,
                "peeks": strategy.peeks,
            }
            key = self.strategies[strategy] = _new_key(strategy.label, record)
            self.records[key] = record


def _strategy_of(record: dict[str, Any]) -> Strategy:
    overrides = tuple(record["overrides"].items())
    return Strategy(record["name"], record["version"], overrides, record["origin"])


def _new_key(label: str, identity: object) -> str:
    """Return a key that is readable, unique, and safe in a path on any system."""
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    return f"{re.sub('[^a-z0-9]+', '-', label.lower())[:40].strip('-')}-{digest[:12]}"
