"""The catalog, which says what the keys in the store's paths stand for.

A key stands for a rule set or for a *source* of games, which is a strategy or an import. It is
fixed when that first enters a store, and ends with a hash of its definition. Labels are computed
again on every read, since a new preset or strategy version changes them.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pipeline.store.labels import IMPORTED, find_label
from pipeline.store.shards import Keys
from sim import InputError, Rules, Strategy
from sim.strategies.strategy import StrategySpec

SLUG_LENGTH = 40
#: The first family's definitions always have these options. Any other is there only if it is not at
#: its default, so that a new option changes no key. Never add to this list.
_FIRST_OPTIONS = (
    *("decks", "ranks", "columns", "depth", "face_down", "build", "groups", "spaces"),
    *("aces_out", "take_back", "draw", "redeals"),
)

#: A rule set's options, a strategy's name, version and parameters, or an import's name.
Definition = dict[str, Any]


@dataclass(frozen=True)
class Import:
    """The games that were imported under one name."""

    name: str

    @property
    def label(self) -> str:
        return IMPORTED + self.name

    def __str__(self) -> str:
        return self.label


Source = Strategy | Import


class Catalog:
    def __init__(self, definitions: Mapping[str, Definition] | None = None) -> None:
        self.rule_sets: dict[Rules, str] = {}
        self.sources: dict[Source, str] = {}
        #: Each definition as it was when first stored, by key. A later release may differ.
        self.definitions: dict[str, Definition] = {}
        self._meanings: dict[str, Any] = {}
        for key, definition in (definitions or {}).items():
            self.learn(key, definition)

    @property
    def strategies(self) -> dict[Strategy, str]:
        return {source: key for source, key in self.sources.items() if isinstance(source, Strategy)}

    def knows(self, keys: Keys) -> bool:
        return keys[0] in self._meanings and keys[1] in self._meanings

    def pairing(self, keys: Keys) -> tuple[Rules, Source]:
        return self._meanings[keys[0]], self._meanings[keys[1]]

    def label_of(self, strategy: StrategySpec) -> str:
        return find_label([source.label for source in self.sources], strategy)

    def identity(self, keys: Keys) -> dict[str, Definition]:
        """What a file's footer says of its rule set and source."""
        return {"rules": self.definitions[keys[0]], "strategy": self.definitions[keys[1]]}

    def add(self, rules: Rules, source: Source) -> Keys:
        if rules not in self.rule_sets:
            definition = rules_definition(rules)
            self.learn(_new_key(rules.label, definition), definition)
        return self.rule_sets[rules], self.key_of(source)

    def key_of(self, source: Source) -> str:
        if source not in self.sources:
            definition = source_definition(source)
            label = source.name if isinstance(source, Import) else source.label
            self.learn(_new_key(label, definition), definition)
        return self.sources[source]

    def learn(self, key: str, definition: Any) -> str:
        """Enter a definition if it fits its key's hash. Return the key that it has here."""
        if not isinstance(definition, dict) or not key.endswith(_digest_of(definition)):
            return key
        try:
            meaning = _meaning_of(definition)
        except (InputError, TypeError):  # a later release's option
            self.definitions.setdefault(key, definition)
            return key
        known: dict[Any, str] = self.rule_sets if isinstance(meaning, Rules) else self.sources
        key = known.setdefault(meaning, key)
        self.definitions.setdefault(key, definition)
        self._meanings[key] = meaning
        return key

    def only(self, keys: Iterable[str]) -> dict[str, Definition]:
        used = set(keys)
        return {key: definition for key, definition in self.definitions.items() if key in used}


def by_section(definitions: Mapping[str, Definition]) -> dict[str, dict[str, Definition]]:
    """As `catalog.json` has them."""
    sections: dict[str, dict[str, Definition]] = {"rule_sets": {}, "strategies": {}, "imports": {}}
    for key, definition in definitions.items():
        kind = "strategies" if "version" in definition else "rule_sets"
        sections["imports" if "import" in definition else kind][key] = definition
    return sections


def rules_definition(rules: Rules) -> Definition:
    options, declared = rules.to_dict(), rules.family.options
    always = {
        name: options.pop(name) for name in (["family"] if "family" in options else _FIRST_OPTIONS)
    }
    return always | {n: v for n, v in sorted(options.items()) if v != declared[n].default}


def source_definition(source: Source) -> Definition:
    if isinstance(source, Import):
        return {"import": source.name}
    return {
        "name": source.name,
        "version": source.version,
        "overrides": dict(source.overrides),
        "origin": source.origin,
        "parameters": source.parameters,
        "peeks": source.peeks,
    }


def _meaning_of(definition: Definition) -> Rules | Source:
    if "import" in definition:
        return Import(definition["import"])
    if "version" not in definition:
        return Rules(**definition)
    overrides = tuple(definition["overrides"].items())
    return Strategy(definition["name"], definition["version"], overrides, definition["origin"])


def _new_key(label: str, definition: Definition) -> str:
    """Return a key that is readable, unique, and safe in a path on any system."""
    return f"{slug(label)[:SLUG_LENGTH].strip('-')}-{_digest_of(definition)}".lstrip("-")


def _digest_of(definition: Definition) -> str:
    return digest(definition.get("import", definition))


def slug(label: str) -> str:
    return re.sub("[^a-z0-9]+", "-", label.lower())


def digest(definition: object) -> str:
    return hashlib.sha256(json.dumps(definition, sort_keys=True).encode()).hexdigest()[:12]
