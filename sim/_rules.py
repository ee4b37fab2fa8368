"""Rule sets: their options, their limits, their names."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib.resources import files
from typing import Any, NamedTuple

from sim import _codes as codes
from sim._errors import InputError
from sim._spelling import join_spec, match_keys, match_name, read_flag, read_number, split_spec

PerColumn = int | tuple[int, ...]
#: A label starts from one of these, unless another preset saves two overrides or more.
_BEST_KNOWN = ("forty-thieves", "robie", "klondike")


def _read_per_column(value: object, name: str) -> PerColumn:
    if isinstance(value, str):
        pieces = re.split(r"\s*,\s*|\s+", value.strip("[]() "))
        value = pieces if len(pieces) > 1 else pieces[0]
    read = partial(read_number, name=name, low=0, high=codes.MAX_CARDS, also=", or one per column")
    if isinstance(value, Sequence) and not isinstance(value, str):
        return tuple(map(read, value))
    return read(value)


def _read_redeals(value: object, name: str) -> int | str:
    if isinstance(value, str) and value.strip().isalpha():
        return match_name(value, ["unlimited"], "number of redeals")
    return read_number(value, name, 0, codes.MAX_REDEALS, " or 'unlimited'")


class Option(NamedTuple):
    default: Any
    read: Callable[[Any, str], Any]
    values: str
    meaning: str


def _number(default: int, low: int, high: int, meaning: str) -> Option:
    return Option(default, partial(read_number, low=low, high=high), f"{low}-{high}", meaning)


def _choice(words: Sequence[str], meaning: str) -> Option:
    def read(value: object, name: str) -> str:
        return match_name(value, words, f"{name} value")

    return Option(words[0], read, ", ".join(words), meaning)


def _flag(default: bool, meaning: str) -> Option:
    return Option(default, read_flag, "true, false", meaning)


OPTIONS = {
    "decks": _number(2, 1, codes.MAX_DECKS, "packs shuffled together"),
    "ranks": _number(13, 3, codes.MAX_RANKS, "ranks in a suit, from the ace up"),
    "columns": _number(10, 1, codes.MAX_COLUMNS, "columns on the table"),
    "depth": Option(4, _read_per_column, "a number, or one per column", "cards dealt to a column"),
    "face_down": Option(0, _read_per_column, "a number, or one per column", "of those, face down"),
    "build": _choice(codes.BUILDS, "which suit may go on a card one rank higher"),
    "groups": _flag(False, "a built run moves as one"),
    "spaces": _choice(codes.SPACES, "what an empty column takes"),
    "aces_out": _flag(False, "aces start on the foundations"),
    "take_back": _flag(True, "a foundation's top card may go to a column"),
    "draw": _number(1, 1, codes.MAX_DRAW, "cards turned at a time"),
    "redeals": Option(
        0, _read_redeals, f"0-{codes.MAX_REDEALS}, unlimited", "times the waste may be turned over"
    ),
}


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A rule set. Its identity is its resolved options; the defaults are Forty Thieves.

    >>> Rules.parse("forty-thieves+depth=0") == Rules(depth=0) == Rules.parse("Robie")
    True
    >>> Rules(depth=0, redeals=1).label
    'robie+redeals=1'
    """

    decks: int
    ranks: int
    columns: int
    depth: PerColumn
    face_down: PerColumn
    build: str
    groups: bool
    spaces: str
    aces_out: bool
    take_back: bool
    draw: int
    redeals: int | str

    def __init__(self, **options: Any) -> None:
        given = match_keys(options, OPTIONS, "option")
        values = {
            name: option.read(given.get(name, option.default), name)
            for name, option in OPTIONS.items()
        }
        for name in ("depth", "face_down"):
            values[name] = _collapsed(values[name], name, values["columns"])
        for name, value in values.items():
            object.__setattr__(self, name, value)
        self._check_deal()

    @classmethod
    def parse(cls, spec: "str | Rules | Mapping[str, Any]") -> "Rules":
        """Read a preset with overrides, such as `forty-thieves+redeals=1`, or a dict of options."""
        if isinstance(spec, Rules):
            return spec
        if isinstance(spec, Mapping):
            return cls(**spec)
        name, overrides = split_spec(spec, "forty-thieves+redeals=1")
        names = _preset_names()
        preset = presets()[names[match_name(name, names, "preset")]]
        return preset.replace(**match_keys(overrides, OPTIONS, "option"))

    def replace(self, **options: Any) -> "Rules":
        """This rule set with some options changed."""
        return Rules(**self.to_dict() | match_keys(options, OPTIONS, "option"))

    def to_dict(self) -> dict[str, Any]:
        """Every option, as JSON would hold it; `Rules(**rules.to_dict())` is `rules`."""
        values = {name: getattr(self, name) for name in OPTIONS}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}

    @cached_property
    def label(self) -> str:
        """The preset's name, else the nearest preset with overrides. `parse` reads it back."""
        ours = self.to_dict()
        overrides = {
            name: {key: ours[key] for key, value in preset.to_dict().items() if value != ours[key]}
            for name, preset in presets().items()
        }

        def distance(name: str) -> float:
            return len(overrides[name]) + 1.5 * (bool(overrides[name]) and name not in _BEST_KNOWN)

        nearest = min(overrides, key=distance)
        return join_spec(nearest, overrides[nearest])

    @property
    def cards(self) -> int:
        """How many cards the pack holds."""
        return self.decks * codes.SUITS * self.ranks

    @property
    def column_depths(self) -> tuple[int, ...]:
        """`depth`, spelled out for each column."""
        return self._each_column(self.depth)

    @property
    def column_face_down(self) -> tuple[int, ...]:
        """`face_down`, spelled out for each column."""
        return self._each_column(self.face_down)

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"Rules.parse({self.label!r})"

    def _each_column(self, value: PerColumn) -> tuple[int, ...]:
        return value if isinstance(value, tuple) else (value,) * self.columns

    def _check_deal(self) -> None:
        dealt = sum(self.column_depths)
        available = self.cards - self.aces_out * self.decks * codes.SUITS
        if dealt > available:
            raise InputError(
                f"The columns need {dealt} cards, but the pack has only {available}"
                f"{' without its aces' if self.aces_out else ''}. "
                "Lower depth or columns, or raise decks or ranks."
            )
        pairs = zip(self.column_depths, self.column_face_down, strict=True)
        for column, (depth, face_down) in enumerate(pairs, 1):
            if face_down and face_down >= depth:
                raise InputError(
                    f"Column {column} has depth {depth} and face_down {face_down}, but its top "
                    "card must show. Make face_down less than depth."
                )


def _collapsed(value: PerColumn, name: str, columns: int) -> PerColumn:
    """One spelling for each meaning: a list of equal numbers becomes that number."""
    if isinstance(value, int):
        return value
    if len(value) != columns:
        raise InputError(
            f"{name} lists {len(value)} numbers for {columns} columns. "
            f"Give {name} as one number, or one per column."
        )
    return value[0] if len(set(value)) == 1 else value


@cache
def _preset_file() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files("sim").joinpath("_presets.toml").read_text(encoding="utf-8"))


@cache
def presets() -> dict[str, Rules]:
    return {
        name: Rules(**{key: value for key, value in entry.items() if key != "aliases"})
        for name, entry in _preset_file().items()
    }


def aliases(preset: str) -> list[str]:
    return _preset_file()[preset].get("aliases", [])


def _preset_names() -> dict[str, str]:
    return {name: preset for preset in presets() for name in (preset, *aliases(preset))}
