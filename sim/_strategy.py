"""Strategies by name: what each one is, its parameters, and its identity."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim._errors import InputError
from sim._spelling import join_spec, match_keys, match_name, read_count, read_flag, split_spec

DEFAULT_BUDGET = 2_000_000


class Parameter(NamedTuple):
    default: bool | int
    meaning: str

    def read(self, value: object, name: str) -> bool | int:
        return (read_flag if isinstance(self.default, bool) else read_count)(value, name)


@dataclass(frozen=True)
class BuiltIn:
    """A strategy whose code is the module of the same name in `sim._players`."""

    summary: str
    version: int = 1  # raise it whenever any game would be played differently
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    peeks: bool = False
    shard_games: int = 20_000  # so that a shard takes seconds at most


BUILT_INS = {
    "random": BuiltIn("any move that makes progress, each as likely"),
    "tap": BuiltIn("only taps cards, so each goes where an app would send it"),
    "greedy": BuiltIn("home first, then builds, then the waste, then draw"),
    "tips": BuiltIn(
        "the usual advice, each tip a parameter",
        parameters={
            "free_twins": Parameter(True, "free a card buried under its twin early"),
            "move_first": Parameter(True, "make every useful move before drawing"),
            "hold_space": Parameter(True, "keep an empty column for a card that earns it"),
            "leave_long": Parameter(True, "don't clear a long column with a high card showing"),
            "low_home": Parameter(True, "send aces and twos home at once"),
            "hold_middle": Parameter(True, "hold middle ranks back from the foundations"),
            "borrow_back": Parameter(True, "take a card back from a foundation when that helps"),
            "feed_one": Parameter(True, "feed one foundation of a suit and hold the other back"),
        },
    ),
    "solver": BuiltIn(
        "sees every card, and searches for a win or a proof that there is none",
        parameters={"budget": Parameter(DEFAULT_BUDGET, "the most positions to look at in a deal")},
        peeks=True,
        shard_games=10,
    ),
}


@dataclass(frozen=True)
class Strategy:
    """A way of playing. Its identity is its name, parameters and behaviour version.

    >>> Strategy.parse("Tips + hold_space=no + low_home=yes").label
    'tips+hold_space=false'
    """

    name: str
    version: int
    overrides: tuple[tuple[str, Any], ...] = ()  # the parameters that differ from their defaults

    @classmethod
    def parse(cls, spec: "str | Strategy") -> "Strategy":
        """Read a strategy with overrides, such as `tips+hold_space=false`."""
        if isinstance(spec, Strategy):
            return spec
        written, overrides = split_spec(spec, "tips+hold_space=false")
        written, pinned, version = written.partition("@")
        name = match_name(written, BUILT_INS, "strategy")
        built_in = BUILT_INS[name]
        if pinned and version.strip() != str(built_in.version):
            raise InputError(f"Only version {built_in.version} of {name} can play. Drop the '@'.")
        given = match_keys(overrides, built_in.parameters, f"{name} parameter")
        changed = [
            (key, value)
            for key, parameter in built_in.parameters.items()
            if (value := parameter.read(given.get(key, parameter.default), key))
            != parameter.default
        ]
        return cls(name, built_in.version, tuple(changed))

    @property
    def parameters(self) -> dict[str, Any]:
        """Every parameter with its value."""
        defaults = {key: value.default for key, value in BUILT_INS[self.name].parameters.items()}
        return defaults | dict(self.overrides)

    @property
    def peeks(self) -> bool:
        """Whether it sees hidden cards."""
        return BUILT_INS[self.name].peeks

    @property
    def label(self) -> str:
        """Its name and overrides. A version other than today's is marked, as in `tips@1`."""
        current = self.name in BUILT_INS and BUILT_INS[self.name].version == self.version
        name = self.name if current else f"{self.name}@{self.version}"
        return join_spec(name, dict(self.overrides))

    def __str__(self) -> str:
        return self.label
