"""Turning a study file and arguments into the games that they ask for."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import accumulate, product
from math import prod
from pathlib import Path
from typing import Any

from pipeline.store.shards import EXAMINATIONS
from pipeline.study.amounts import read_margin, read_thousandths
from pipeline.study.requests import ExaminationRequest, Request, Study
from pipeline.study.schema import (
    DEFAULT_VALUES,
    EVERY_OPTION,
    Part,
    StrategyEntry,
    StudyFile,
    read_shape,
)
from pipeline.wording import argument
from sim import InputError, Rules, Strategy
from sim.parsing.specs import join_spec
from sim.parsing.text_files import read_toml
from sim.parsing.values import (
    MAX_SEED,
    match_keys,
    match_name,
    one_or_many,
    quoted,
    read_count,
    read_seed,
    require_type,
)
from sim.rules import presets, values_to_try
from sim.solving.limits import SearchLimits
from sim.strategies.registry import BUILT_INS, LEVELS
from sim.strategies.strategy import check_applies

MAX_PAIRINGS = 10_000
_PACKAGED = Path(__file__).with_name("packaged")


def load_study(
    source: object = None,
    rules: Any = None,
    strategies: Any = None,
    deals: object = None,
    first_seed: object = None,
    vary: Any = (),
    grid: Any = (),
    keep_moves: object = None,
    until: object = None,
) -> Study:
    """Load a study by path or packaged name. The other arguments replace its keys in every part.

    With no source, rules, strategies or options, it loads the starter study. `deals` without
    `until` asks for just so many deals, whatever precision or time limit the study has.
    """
    rules, strategies = _not_empty(rules, "rules"), _not_empty(strategies, "strategies")
    # Read each strategy once, so that every part plays the same version of its file.
    players = {player.label: player for player in map(Strategy.parse, strategies)}
    flags: dict[str, Any] = {}
    if labels := [Rules.parse(spec).label for spec in rules]:
        flags["rules"] = labels
    if players:
        flags["strategies"] = [StrategyEntry(name=label) for label in players]
    if first_seed is not None:
        flags["first_seed"] = read_seed(first_seed)
    if keep_moves is not None:
        flags["keep_moves"] = read_thousandths(keep_moves, argument("keep_moves"))
    if until is not None or deals is not None:
        flags["until"] = None if until is None else read_margin(until, argument("until"))
    given = {"vary": vary, "grid": grid}
    varied = {key: _given_options(key, options) for key, options in given.items() if options}
    flags |= {key: getattr(read_shape(varied), key) for key in varied}
    count = None if deals is None else read_count(deals, argument("deals"))
    if source is None and (labels or players or varied):
        read: Callable[[str], Strategy] = players.__getitem__ if players else Strategy.parse
        return Study(None, *_expand(StudyFile(), flags, count, read), may_grow=count is None)

    require_type(source, str | os.PathLike | None, "The study", "a file or a packaged study's name")
    path = _find("starter" if source is None else str(source), local=source is not None)
    content = read_toml(path)
    try:
        if not content:
            raise InputError('The study is empty. Start it with rules = ["forty-thieves"].')
        if "weights" in content:
            raise InputError(
                f"This is a strategy, not a study. Give it as {argument('strategies')}."
            )
        file = read_shape(content)
        beside = cache(partial(Strategy.parse, folder=path.parent))
        read = players.__getitem__ if players else beside
        requests, examinations = _expand(file, flags, count, read)
        limits = file.time_limit, file.max_size, file.game_limit
        study = Study(file.name or path.stem, requests, examinations, *limits, count is None)
        is_as_written = not (flags.keys() - {"keep_moves"} or count)
        return study._replace(stored_until=file.stored_until if is_as_written else None)
    except InputError as error:
        raise InputError(f"{path.stem if path.parent == _PACKAGED else path}: {error}") from None


def values_to_vary(base: Rules, vary: Any) -> dict[str, list[Any]]:
    """By option, the values other than its own that `vary` gives a game. With none, all vary.

    A value is kept even if it needs another change to make a game.
    """
    given = read_shape({"vary": _given_options("vary", vary or "all")}).vary
    if given == EVERY_OPTION:
        given = {option: [DEFAULT_VALUES] for option in base.options}
    nearby, values = base.family.nearby_values(base), {}
    for name, listed in match_keys(given, base.options, f"{base} option").items():
        option = base.family.options[name]
        read = (
            nearby[name] if listed == [DEFAULT_VALUES] else (option.read(v, name) for v in listed)
        )
        values[name] = [value for value in dict.fromkeys(read) if value != base.options[name]]
    return values


def packaged_study(name: str) -> Study:
    """Even if the working folder has a file of that name."""
    return load_study(_PACKAGED / f"{name}.toml")


def _not_empty(given: object, name: str) -> list[Any]:
    """An empty list is a mistake, which must not be taken as a wish for the defaults."""
    listed = one_or_many(given)
    if given is not None and not listed:
        raise InputError(f"{name} is an empty list. Give it a value, or leave it out.")
    return listed


def _given_options(name: str, options: Any) -> object:
    """Convert `vary` or `grid`, given like `columns=7,8` or as a dict, to a study file's form."""
    if isinstance(options, Mapping):
        return {str(option): one_or_many(values) for option, values in options.items()}
    given = one_or_many(options)
    for option in given:
        require_type(option, str, name, 'an option like "columns" or "columns=7,8", or a dict')
    if not any("=" in option for option in given):
        return given
    pairs = (option.partition("=") for option in given)
    return {
        key.strip(): values.split(",") if values else DEFAULT_VALUES for key, _, values in pairs
    }


def _find(source: str, local: bool) -> Path:
    path = Path(source).expanduser()
    if re.search(r"\.py(:\w+)?$", source):
        raise InputError(f"{quoted(source)} is not a study. Give it as {argument('strategies')}.")
    is_name = path.name == source and not path.suffix
    if not is_name or (local and path.is_file()):
        return path
    if local and Path(f"{source}.toml").is_file():
        return Path(f"{source}.toml")
    for flag, names in (("rules", presets()), ("strategies", [*BUILT_INS, *LEVELS])):
        if source.lower().partition("+")[0] in names:
            raise InputError(f"{quoted(source)} is not a study. Give it as {argument(flag)}.")
    packaged = {file.stem: file for file in sorted(_PACKAGED.glob("*.toml"))}
    return packaged[match_name(source, packaged, "file or packaged study")]


def _expand(
    file: StudyFile, flags: dict[str, Any], deals: int | None, read: Callable[[str], Strategy]
) -> tuple[list[Request], list[ExaminationRequest]]:
    parts = [part.model_copy(update=flags) for part in file.parts()]
    if any(total > MAX_PAIRINGS for total in accumulate(map(_pairings, parts))):
        raise InputError(
            f"That is over the limit of {MAX_PAIRINGS:,} combinations of a rule set and a "
            "strategy. Shrink the grid, or split the study."
        )
    asking: dict[tuple[Rules, Strategy], list[tuple[Part, range]]] = {}
    for part in parts:
        least = 1 if part.until and "deals" not in part.model_fields_set else part.deals
        entries = [
            (read(entry.name), _seeds(part, deals or entry.deals or least))
            for entry in part.strategies
        ]
        for rules, (strategy, seeds) in product(_rule_sets(part), entries):
            check_applies(rules, strategy)
            asking.setdefault((rules, strategy), []).append((part, seeds))
    requests, examinations = [], []
    for pairing, asked in asking.items():
        requests += _requests(*pairing, asked)
        for kind in EXAMINATIONS:
            if examining := [part for part, _ in asked if getattr(part, kind)]:
                examinations.append(_largest_examination(*pairing, kind, examining))
    return requests, examinations


def _finest(parts: Sequence[Part]) -> tuple[float | None, float]:
    """The `until` and `importance` of the part that asks for most precision."""
    part = min(parts, key=lambda part: (part.until or 1, -part.importance))
    return part.until, part.importance


def _requests(
    rules: Rules, strategy: Strategy, asked: Sequence[tuple[Part, range]]
) -> list[Request]:
    """A pairing that is played to a precision needs one range, since it may grow into another."""
    parts, apart = [part for part, _ in asked], merged([seeds for _, seeds in asked])
    (until, importance), keeps = _finest(parts), max(part.keep_moves for part in parts)
    if until and len(apart) > 1:
        raise InputError(
            f"{rules} by {strategy} is played to a precision from seed {apart[0].start}, and is "
            f"also asked for from seed {apart[1].start}. Give those parts the same first_seed, or "
            "put them in two studies."
        )
    return [Request(rules, strategy, seeds, keeps, None, until, importance) for seeds in apart]


def _largest_examination(
    rules: Rules, strategy: Strategy, kind: str, parts: Sequence[Part]
) -> ExaminationRequest:
    limits = SearchLimits(*map(max, zip(*(part.postmortem_limits for part in parts), strict=True)))
    games = max(getattr(part, kind) for part in parts)
    return ExaminationRequest(rules, strategy, kind, games, limits, *_finest(parts))


def _pairings(part: Part) -> int:
    lists = {"rules": part.rules, "strategies": part.strategies, **part.vary, **part.grid}
    for name, values in lists.items():
        if not values:
            raise InputError(f"{name} is an empty list. Give it a value, or remove the line.")
    rule_sets = 0
    for base in map(Rules.parse, part.rules[: MAX_PAIRINGS + 1]):
        vary, grid = _spelled_out(base, part.vary), _spelled_out(base, part.grid)
        varied = 1 + sum(map(len, vary.values())) if vary else 0
        rule_sets += max(varied + (prod(map(len, grid.values())) if grid else 0), 1)
    return rule_sets * len(part.strategies)


def _seeds(part: Part, deals: int) -> range:
    if part.first_seed + deals - 1 > MAX_SEED:
        raise InputError(
            f"{deals:,} deals from seed {part.first_seed} would pass the last seed, {MAX_SEED}. "
            "Lower the first seed or the deals."
        )
    return range(part.first_seed, part.first_seed + deals)


def _rule_sets(part: Part) -> Iterator[Rules]:
    for base in map(Rules.parse, part.rules):
        vary, grid = _spelled_out(base, part.vary), _spelled_out(base, part.grid)
        changes: list[dict[str, Any]] = [{}] if vary or not grid else []
        changes += [{option: value} for option, values in vary.items() for value in values]
        if grid:
            changes += [dict(zip(grid, row, strict=True)) for row in product(*grid.values())]
        for change in changes:
            try:
                yield base.replace(**change)
            except InputError as error:
                if not any(part.grid.get(option) == [DEFAULT_VALUES] for option in change):
                    raise InputError(f"{join_spec(base.label, change)[:200]}: {error}") from None


def _spelled_out(base: Rules, options: dict[str, list[Any]]) -> dict[str, list[Any]]:
    if options == EVERY_OPTION:
        return {option: values_to_try(base, option) for option in base.options}
    spelled = {
        option: values_to_try(base, option) if values == [DEFAULT_VALUES] else values
        for option, values in match_keys(options, base.options, f"{base} option").items()
    }
    for option, values in spelled.items():
        if len(values) == 1 and options[option] == [DEFAULT_VALUES]:
            raise InputError(
                f"No other usual value of {option} can be combined with the other options of "
                f"{base}. Drop it, or name the rule sets in full."
            )
    return spelled


def merged(ranges: Sequence[range]) -> list[range]:
    """Merge ranges of seeds that touch or overlap, and return them in order."""
    result: list[range] = []
    for seeds in sorted(ranges, key=lambda seeds: seeds.start):
        if result and seeds.start <= result[-1].stop:
            result[-1] = range(result[-1].start, max(result[-1].stop, seeds.stop))
        else:
            result.append(seeds)
    return result
