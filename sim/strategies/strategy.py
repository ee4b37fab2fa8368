"""A strategy's identity, and reading one as people write it."""

import hashlib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.parsing.specs import join_spec, read_arguments, split_spec
from sim.parsing.values import MAX_SPEC_LENGTH, match_keys, match_name, read_path
from sim.rules import Rules
from sim.solving.limits import goes_deep
from sim.strategies.python_files import read_source
from sim.strategies.registry import BUILT_INS, LEVELS, BuiltIn
from sim.strategies.toml_files import fingerprint, read_strategy_file

#: The `name` of every strategy that is a user's function.
PYTHON = "python"
_USERS_FUNCTION = BuiltIn("a user's function", is_compiled=False, shard_games=100)
_FEW_GAMES = 25
_PIN = r"(?:@(?P<pin>[0-9a-f]+))?"
_OVERRIDES = r"(?P<overrides>\s*\+.*)?"
_PYTHON_SPEC = re.compile(
    rf"(?P<path>.+\.py)(?:\s*::?\s*(?P<function>[^@/\\+]*?))?{_PIN}{_OVERRIDES}", re.I
)
_TOML_SPEC = re.compile(rf"(?P<path>.+\.toml){_PIN}{_OVERRIDES}", re.I)


@dataclass(frozen=True)
class Strategy:
    """A way of playing. Make one only with `parse`.

    Its identity is its name, parameters, behaviour version and origin.

    >>> Strategy.parse("Tips + hold_space=no + low_home=yes").label
    'tips+hold_space=false'
    """

    name: str
    version: int
    overrides: tuple[tuple[str, Any], ...] = ()  # the parameters that differ from their defaults
    #: For one from a file, the file's name and a hash of what it says: `mine.py:choose@1a2b3c4d`.
    origin: str = ""
    #: The content of the file or function, in the form that `new_player` takes.
    _content: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def parse(cls, spec: "StrategySpec", folder: str | Path = "") -> "Strategy":
        """Read `tips+hold_space=false`, `tuned.toml`, `mine.py:choose+depth=3` or a function.

        A level of play, such as `average`, is read as the strategy that stands for it. A file's
        path is relative to `folder`. The file is read now, but its code is run only when the
        strategy plays.
        """
        folder = read_path(folder, "folder")
        if isinstance(spec, Strategy):
            return spec
        if callable(spec):
            return _from_function(spec)
        match = file_spec(spec)
        if not match:
            return _built_in(*split_spec(spec, "tips+hold_space=false"))
        path = Path(folder, Path(match["path"]).expanduser())
        written = f"file{match['overrides'] or ''}"
        if match.re is _PYTHON_SPEC:
            _, overrides = split_spec(written, "mine.py:choose+depth=3")
            strategy = _from_python(path, match["function"] or "choose", overrides)
        else:
            _, overrides = split_spec(written, "tuned.toml+effort=50")
            strategy = _from_toml(path, overrides)
        if match["pin"] and not strategy.origin.endswith(f"@{match['pin'].lower()}"):
            raise InputError(
                f"{path} has changed since version @{match['pin']}. Restore that version, or "
                "remove the '@' and what follows it to play the current one."
            )
        return strategy

    @property
    def parameters(self) -> dict[str, Any]:
        """Every parameter with its value."""
        defaults = {key: value.default for key, value in self._kind.parameters.items()}
        return defaults | dict(self.overrides)

    @property
    def peeks(self) -> bool:
        """Whether it sees hidden cards."""
        return self._kind.peeks or (
            "peek" in self._kind.parameters and bool(self.parameters["peek"])
        )

    @property
    def label(self) -> str:
        """Its name and overrides. A version other than today's is marked, as in `tips@1`."""
        if self.origin:  # with the limits on its search, as the file may give them other defaults
            limits = {k: v for k, v in self.parameters.items() if k in ("effort", "samples")}
            return join_spec(self.origin, limits | dict(self.overrides))
        current = self.name in BUILT_INS and BUILT_INS[self.name].version == self.version
        name = self.name if current else f"{self.name}@{self.version}"
        shown = dict(self.overrides)
        if current and self.gives_verdicts:  # `deep` is shown only where it is not implied
            shown = {k: v for k, v in self.parameters.items() if k in shown or k == "deep"}
            if shown["deep"] == goes_deep("budget" in shown, "conflicts" in shown):
                del shown["deep"]
        return join_spec(name, shown)

    @property
    def gives_verdicts(self) -> bool:
        """Whether each of its games comes with a verdict on the deal."""
        return self._kind.gives_verdicts

    @property
    def _successor(self) -> "Strategy | None":
        """For a built-in strategy of any version, today's with the same parameters."""
        if self.origin or self.name not in BUILT_INS:
            return None
        return replace(self, version=BUILT_INS[self.name].version)

    @property
    def _is_deep(self) -> bool:
        return self.gives_verdicts and self.parameters["deep"]

    @property
    def _shard_games(self) -> int:
        """How many of its games take seconds at most."""
        games = self._kind.shard_games
        for name, parameter in self._kind.parameters.items():
            games = parameter.fewer_games(games, self.parameters[name])
        return max(games // (2 if self._is_deep else 1), 1)

    @property
    def _is_slow(self) -> bool:
        """Whether a game takes about a tenth of a second, or more."""
        return self._shard_games <= _FEW_GAMES

    @property
    def _kind(self) -> BuiltIn:
        return _USERS_FUNCTION if self.name == PYTHON else BUILT_INS[self.name]

    def __str__(self) -> str:
        return self.label


#: Anything that `Strategy.parse` takes.
StrategySpec = Strategy | str | Callable[..., Any]


def file_spec(spec: object) -> re.Match[str] | None:
    """The parts of a spec that names a file."""
    text = spec.strip() if isinstance(spec, str) and len(spec) <= MAX_SPEC_LENGTH else ""
    return _TOML_SPEC.fullmatch(text) or _PYTHON_SPEC.fullmatch(text)


def _built_in(written: str, overrides: Iterable[tuple[str, Any]]) -> Strategy:
    written, pinned, version = written.partition("@")
    if written.startswith(f"{PYTHON}:"):
        raise InputError(f"{written} is a Python function. To play it, pass it to pipeline.run.")
    if re.search(r"[:/\\]", written):
        raise InputError(
            "A strategy's file must end in .py or .toml, as in mine.py:choose or tuned.toml."
        )
    name = match_name(written, [*BUILT_INS, *LEVELS], "strategy")
    if name in LEVELS:
        if pinned:
            raise InputError(
                f"The level {name} has no versions. Remove the '@' and what follows it."
            )
        return _with_overrides(Strategy.parse(LEVELS[name].strategy), overrides)
    if pinned and version.strip() != str(BUILT_INS[name].version):
        raise InputError(
            f"Only version {BUILT_INS[name].version} of {name} can play. Remove the '@' and what "
            "follows it."
        )
    return _with_overrides(Strategy(name, BUILT_INS[name].version), overrides)


def _with_overrides(strategy: Strategy, overrides: Iterable[tuple[str, Any]]) -> Strategy:
    parameters = strategy._kind.parameters
    written = match_keys(overrides, parameters, f"{strategy.name} parameter")
    given = strategy.parameters | written
    if strategy.gives_verdicts and "deep" not in written and (written or not strategy.overrides):
        given["deep"] = goes_deep("budget" in written, "conflicts" in written)
    values = {key: parameter.read(given[key], key) for key, parameter in parameters.items()}
    changed = [(key, value) for key, value in values.items() if value != parameters[key].default]
    return replace(strategy, overrides=tuple(changed))


def unstored_function(function: Callable[..., Any]) -> Strategy:
    """A strategy for this process only. It has no fingerprint, and so cannot be stored."""
    name = getattr(function, "__name__", "the strategy")
    return Strategy(
        PYTHON, _USERS_FUNCTION.version, (), name, {"function": function, "label": name}
    )


def _from_function(function: Callable[..., Any]) -> Strategy:
    from sim.strategies.functions import function_name, pickle_function  # slow to import

    pickled, digest, data = pickle_function(function)
    origin = f"{PYTHON}:{function_name(function)}@{digest}"
    content = {"pickled": pickled, "label": origin, "data": data}
    return Strategy(PYTHON, _USERS_FUNCTION.version, (), origin, content)


def _from_python(path: Path, function: str, written: Iterable[tuple[str, str]]) -> Strategy:
    source, arguments = read_source(path, function), read_arguments(written)
    origin = f"{path.name}:{function}@{source.fingerprint}"
    label = join_spec(origin, arguments)
    content = {"source": source, "label": label, "arguments": arguments, "data": source.data}
    return Strategy(PYTHON, _USERS_FUNCTION.version, tuple(arguments.items()), origin, content)


def _from_toml(path: Path, overrides: Iterable[tuple[str, Any]]) -> Strategy:
    spec, parameters, weights, network = read_strategy_file(path)
    try:
        strategy = _with_overrides(_built_in(*split_spec(spec, "planner")), parameters.items())
        if (weights or network) and not strategy._kind.tunable:
            raise InputError(f"{strategy.name} takes no weights or network. Name planner instead.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if weights or network:
        digests = [hashlib.sha256(network["network"]).hexdigest()] if network else []
        origin = f"{path.name}@{fingerprint([strategy.name, strategy.version, weights, *digests])}"
        content = ({"weights": weights} if weights else {}) | network
        strategy = replace(strategy, origin=origin, _content=content)
    return _with_overrides(strategy, overrides)


def check_applies(rules: Rules, strategy: Strategy) -> None:
    """Raise `InputError` if the strategy has a setting that this game has no use for."""
    if (family := strategy._content.get("family", rules.family.name)) != rules.family.name:
        raise InputError(f"{strategy} cannot play {rules}: its network is for the family {family}.")
    given = [name for name, _ in strategy.overrides] + [*strategy._content]
    for name in given if strategy._kind.is_compiled else ():
        if reason := rules.family.lacks.get(name):
            raise InputError(f"{strategy} cannot play {rules}: {reason}. Leave out {name}.")
