"""Rule sets, their presets and their labels."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from sim._codes import SUITS
from sim._errors import InputError
from sim._parsing import join_spec, match_keys, match_name, split_spec
from sim._rules.options import OPTIONS, PerColumn

#: A label starts from one of these, unless another preset saves two overrides or more.
_BEST_KNOWN = ("forty-thieves", "robie", "klondike")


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
            return cls(**match_keys(spec, OPTIONS, "option"))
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
        return self.decks * SUITS * self.ranks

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
        available = self.cards - self.aces_out * self.decks * SUITS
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
    """Turn a list of equal numbers into that number, so that equal rules are written one way."""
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
    return tomllib.loads(files("sim._rules").joinpath("presets.toml").read_text(encoding="utf-8"))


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
