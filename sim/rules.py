"""Rule sets, their presets and their labels."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib.resources import files
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NoReturn

from sim.cards import MAX_RANKS, SUIT_LETTERS
from sim.errors import InputError
from sim.families import FAMILIES, OPTIONS
from sim.family import Family
from sim.parsing.specs import join_spec, split_spec
from sim.parsing.values import is_spelling_of, match_keys, match_name

_USUAL_FAMILY = next(iter(FAMILIES))
_ABOUT_NAMES = ("aliases", "in_pysol", "in_labels")  # the keys of a preset that are not options


class Rules:
    """A rule set, with each option as an attribute. The defaults are Forty Thieves.

    >>> Rules.parse("forty-thieves+depth=0") == Rules(depth=0) == Rules.parse("Robie")
    True
    >>> Rules(depth=0, redeals=1).label
    'robie+redeals=1'
    """

    # What follows from the options. A family that has no use for one leaves it at its default.
    cards: int  # how many the pack holds
    position_keys: tuple[str, ...]  # those of a position's dict
    column_depths: tuple[int, ...]
    column_face_down: tuple[int, ...]
    set_out: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # by key, the foundations' cards
    suits_used = SUIT_LETTERS
    decks, ranks, cells, dealt_to_cells = 2, MAX_RANKS, 0, 0
    redeals: Any = 0
    aces_out = cells_dealt = False
    many_moves = False  # whether positions tend to have very many, which slows a search
    long_games = False  # whether games tend to take several passes through the cards
    _identity: tuple[Any, ...]

    if TYPE_CHECKING:

        def __getattr__(self, option: str) -> Any: ...

    def __init__(self, *, family: str = _USUAL_FAMILY, **options: Any) -> None:
        chosen = FAMILIES[match_name(family, FAMILIES, "family")]
        # A table of rule sets leaves the options of other families null.
        foreign = OPTIONS.keys() - chosen.options.keys()
        options = {n: v for n, v in options.items() if v is not None or n not in foreign}
        given = match_keys(options, chosen.options, "option")
        read = {
            n: option.read(given.get(n, option.default), n) for n, option in chosen.options.items()
        }
        values = chosen.settle(read)
        vars(self).update(values, _identity=(chosen.name, *map(values.get, chosen.options)))

    @classmethod
    def parse(cls, spec: "str | Rules | Mapping[str, Any]") -> "Rules":
        """Read a preset with overrides, such as `forty-thieves+redeals=1`, or a dict of options."""
        if isinstance(spec, Rules):
            return spec
        if isinstance(spec, Mapping):
            return cls(**match_keys(spec, [*OPTIONS, "family"], "option"))
        name, overrides = split_spec(spec, "forty-thieves+redeals=1")
        names = {alias: preset for preset in presets() for alias in (preset, *aliases(preset))}
        is_alias = any(is_spelling_of(name, alias) for alias in names)
        preset = presets()[names[match_name(name, names if is_alias else presets(), "game")]]
        return preset.replace(**match_keys(overrides, preset.family.options, "option"))

    @property
    def options(self) -> dict[str, Any]:
        """The values of its family's options."""
        return dict(zip(self.family.options, self._identity[1:], strict=True))

    @property
    def family(self) -> Family:
        return FAMILIES[self._identity[0]]

    def replace(self, **options: Any) -> "Rules":
        """This rule set with some options changed."""
        return Rules(**self.to_dict() | match_keys(options, self.family.options, "option"))

    def to_dict(self) -> dict[str, Any]:
        """Every option, as JSON would hold it; `Rules(**rules.to_dict())` is `rules`."""
        family = self.family.name
        options = {name: list(v) if isinstance(v, tuple) else v for name, v in self.options.items()}
        return options if family == _USUAL_FAMILY else {"family": family} | options

    @cached_property
    def label(self) -> str:
        """The preset's name, else the nearest preset with overrides. `parse` reads it back."""
        ours, best_known = self.to_dict(), self.family.best_known
        overrides = {
            name: {key: ours[key] for key, value in preset.to_dict().items() if value != ours[key]}
            for name, preset in presets().items()
            if preset.family is self.family and _preset_entries()[name].get("in_labels", True)
        }

        def distance(name: str) -> float:
            return len(overrides[name]) + 1.5 * (bool(overrides[name]) and name not in best_known)

        nearest = min(overrides, key=distance)
        return join_spec(nearest, overrides[nearest])

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules.parse, (self.to_dict(),)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A rule set never changes. Make another with replace().")

    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Rules) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"Rules.parse({self.label!r})"


def changed_options(base: Rules, rules: Rules) -> dict[str, Any]:
    """The options in which a rule set differs from a base game. In another family, all do."""
    same = base.options if rules.family is base.family else {}
    return {name: value for name, value in rules.options.items() if value != same.get(name)}


def varied(base: Rules, changes: Mapping[str, Any]) -> Rules:
    """Like `replace`, but a staircase of columns grows or shrinks with their number.

    >>> varied(Rules.parse("klondike"), {"columns": 5}).column_depths
    (1, 2, 3, 4, 5)
    """
    lists = {name: v for name, v in base.options.items() if isinstance(v, tuple)}
    if not lists or "columns" not in changes:
        return base.replace(**changes)
    columns = base.family.options["columns"].read(changes["columns"], "columns")
    longer = {
        name: [*v, *(max(v[-1] + n * (v[-1] - v[-2]), 0) for n in range(1, columns))][:columns]
        for name, v in lists.items()
    }
    return base.replace(**longer | dict(changes))


def rules_in_words(rules: Rules) -> str:
    """How to play, for someone who has never seen the game."""
    options = rules.family.options
    sentences = {name: options[name].describe(value) for name, value in rules.options.items()}
    return " ".join(rules.family.in_words(rules).format_map(sentences).split())


def values_to_try(base: Rules, option: str) -> list[Any]:
    """The option's value in `base`, followed by the nearby values that give a valid rule set."""
    values = [getattr(base, option)]
    for value in base.family.nearby_values(base)[option]:
        with suppress(InputError):
            values.append(getattr(base.replace(**{option: value}), option))
    return list(dict.fromkeys(values))


@cache
def _preset_entries() -> dict[str, dict[str, Any]]:
    folder = files("sim.families")
    texts = {name: (folder / name / "presets.toml").read_text("utf-8") for name in FAMILIES}
    return {
        preset: entry | {"family": family}
        for family, text in texts.items()
        for preset, entry in tomllib.loads(text).items()
    }


@cache
def presets() -> dict[str, Rules]:
    return {
        name: Rules(**{key: value for key, value in entry.items() if key not in _ABOUT_NAMES})
        for name, entry in _preset_entries().items()
    }


def aliases(preset: str) -> list[str]:
    return _preset_entries()[preset].get("aliases", [])


def refuse_pysol_namesake(spec: object) -> None:
    """Raise `InputError` if this is a name that PySolFC gives to a different game."""
    for entry in _preset_entries().values():
        for name, theirs in entry.get("in_pysol", {}).items():
            if isinstance(spec, str) and is_spelling_of(spec, name):
                raise InputError(
                    f"PySolFC's {name} is a different game from ours. For its deal, give the rules "
                    f"{theirs}."
                )
