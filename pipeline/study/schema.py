"""The shape of a study file."""

from collections.abc import Callable, Container
from math import inf
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError, ValidationInfo, model_validator

from pipeline.store.shards import EVERY_GAME
from pipeline.study.amounts import (
    read_bytes,
    read_importance,
    read_margin,
    read_thousandths,
    read_time_limit,
)
from sim import InputError
from sim.families import OPTIONS
from sim.parsing.values import match_keys, quoted, read_count, read_flag, read_seed
from sim.solving.limits import POSTMORTEM_BUDGET, SearchLimits
from sim.strategies.registry import BUILT_INS

MAX_EXAMINED = 100_000
MAX_PARTS = 1000
_FLAGS_ONLY = ("next", "report", "dry_run", "workers", "scheduler", "data", "dashboard")
#: In place of a list of values, this asks for those that are worth trying.
DEFAULT_VALUES = "usual"
#: Stands for all the options of whichever game is varied.
EVERY_OPTION = {"all": [DEFAULT_VALUES]}


def _read_sample(value: object, field: ValidationInfo) -> int:
    name = str(field.field_name)
    return 0 if str(value).strip() == "0" else read_count(value, name, MAX_EXAMINED)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _read_strategies(value: object) -> list[dict[str, Any]]:
    """A table of deals by strategy, or a list of names or of tables with `name` and `deals`."""
    if isinstance(value, dict):
        _refuse_strays(value, "strategies")
        return [{"name": name, "deals": deals} for name, deals in value.items()]
    return [entry if isinstance(entry, dict) else {"name": entry} for entry in _listed(value)]


def _read_options(value: object, field: ValidationInfo) -> object:
    names = _listed(value)
    if all(isinstance(name, str) for name in names):  # bare option names get the default values
        if field.field_name == "vary" and [name.lower() for name in names] == ["all"]:
            return EVERY_OPTION
        return match_keys([(name, DEFAULT_VALUES) for name in names], OPTIONS, "option")
    if not isinstance(value, dict):
        return value
    _refuse_strays(value, str(field.field_name))
    for name, built_in in BUILT_INS.items():
        advice = f'belongs to a strategy. List "{name}+{{key}}=VALUE" among the strategies'
        _refuse_misplaced(value, built_in.parameters, advice)
    return match_keys(value, OPTIONS, "option")


def _refuse_strays(table: dict[str, Any], name: str) -> None:
    """TOML puts a key in the last [table] above it, which is easy to overlook."""
    advice = f"is under [{name}]. Move it above the first [table]"
    _refuse_misplaced(table, StudyFile.model_fields, advice)


def _refuse_misplaced(table: dict[str, Any], keys: Container[str], advice: str) -> None:
    for key in table:
        if key.lower().replace("-", "_") in keys:
            flag = "--" + key.lower().replace("_", "-")
            raise InputError(f"'{key}' {advice.format(key=key, flag=flag)}.")


def _read_parts(value: object) -> list[Any]:
    if len(parts := _listed(value)) > MAX_PARTS:
        raise InputError(
            f"That is {len(parts):,} parts, and the limit is {MAX_PARTS:,}. Split the study, or "
            "list several rule sets and strategies in one part."
        )
    return parts


def _with_unit(read: Callable[[str, str], float], key: str) -> BeforeValidator:
    """In a file, a bare number is refused, since its unit would be a guess."""
    return BeforeValidator(lambda value: read(str(value), key))


Deals = Annotated[int, BeforeValidator(lambda value: read_count(value, "deals"))]
Values = Annotated[list[Any], BeforeValidator(_listed)]
Options = Annotated[dict[str, Values], BeforeValidator(_read_options)]


class _Keyed(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, value: object) -> object:
        if isinstance(value, dict):
            _refuse_misplaced(value, OPTIONS, "is a rule option. Put it under [vary] or in rules")
            advice = "is not a key of a study. Give it to thieves run as the flag {flag}"
            _refuse_misplaced(value, _FLAGS_ONLY, advice)
            return match_keys(value, cls.model_fields, "study key")
        return value


class StrategyEntry(_Keyed):
    name: str
    deals: Deals | None = None


class Part(_Keyed):
    """Rule sets, each to be played by each strategy."""

    rules: Annotated[list[str], BeforeValidator(_listed)] = ["forty-thieves"]
    vary: Options = {}
    grid: Options = {}
    strategies: Annotated[list[StrategyEntry], BeforeValidator(_read_strategies)] = [
        StrategyEntry(name=name) for name in ("random", "tap", "greedy", "tips")
    ]
    deals: Deals = 10_000
    first_seed: Annotated[int, BeforeValidator(read_seed)] = 0
    keep_moves: Annotated[int, BeforeValidator(lambda v: read_thousandths(v, "keep_moves"))] = (
        EVERY_GAME
    )
    until: Annotated[float | None, BeforeValidator(lambda v: read_margin(v, "until"))] = None
    postmortems: Annotated[int, BeforeValidator(_read_sample)] = 0
    reviews: Annotated[int, BeforeValidator(_read_sample)] = 0
    postmortem_budget: Annotated[
        int | None, BeforeValidator(lambda value: read_count(value, "postmortem_budget"))
    ] = None
    postmortem_deep: Annotated[
        bool | None, BeforeValidator(lambda value: read_flag(value, "postmortem_deep"))
    ] = None
    postmortem_conflicts: Annotated[
        int | None, BeforeValidator(lambda value: read_count(value, "postmortem_conflicts"))
    ] = None
    importance: Annotated[float, BeforeValidator(read_importance)] = 1

    @property
    def postmortem_limits(self) -> SearchLimits:
        given = self.postmortem_budget, self.postmortem_deep, self.postmortem_conflicts
        return SearchLimits.read(*given, POSTMORTEM_BUDGET)


class StudyFile(Part):
    """A study with one part or several. A part inherits missing keys from the top of the file."""

    name: str | None = None
    time_limit: Annotated[float, _with_unit(read_time_limit, "time_limit")] = inf
    max_size: Annotated[float, _with_unit(read_bytes, "max_size")] = inf
    game_limit: Annotated[float | None, _with_unit(read_time_limit, "game_limit")] = None
    stored_until: Annotated[
        float | None, BeforeValidator(lambda value: read_margin(value, "stored_until"))
    ] = None
    part: Annotated[list[Part], BeforeValidator(_read_parts)] = []

    def parts(self) -> list[Part]:
        own_keys = ({key: getattr(p, key) for key in p.model_fields_set} for p in self.part)
        return [self.model_copy(update=keys) for keys in own_keys] or [self]


def read_shape(content: dict[str, Any]) -> StudyFile:
    try:
        return StudyFile.model_validate(content)
    except ValidationError as invalid:
        error = invalid.errors()[0]
    cause = error.get("ctx", {}).get("error")
    where = " ".join(str(key + 1 if isinstance(key, int) else key) for key in error["loc"])
    if not isinstance(cause, InputError):
        needs = {"string_type": "text in quotes", "missing": "given"}.get(error["type"], "a table")
        raise InputError(f"{where} must be {needs}, but found {quoted(error['input'])}.")
    raise InputError(f"in {where}: {cause}" if len(error["loc"]) > 1 else str(cause))
