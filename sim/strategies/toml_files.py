"""Strategy files: a built-in strategy with parameters, weights and a network, in TOML."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from sim.errors import InputError
from sim.families.thieves.evaluation.weight_tables import WeightTable, fair_weights, weight_limits
from sim.parsing.text_files import read_toml
from sim.parsing.values import match_keys, quoted, read_number, read_path
from sim.strategies.registry import BUILT_INS

_PARAMETERS = {name for built_in in BUILT_INS.values() for name in built_in.parameters}


class StrategyFile(NamedTuple):
    strategy: str
    parameters: dict[str, Any]
    weights: WeightTable
    network: dict[str, Any]  # the content of the `network` file, and the `family` that it plays


def fingerprint(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:8]


def read_strategy_file(path: Path) -> StrategyFile:
    content = read_toml(path)
    try:
        if {"rules", "strategies", "part"} & {key.lower() for key in content}:
            raise InputError("This is a study, not a strategy. Give it to thieves run by itself.")
        weights = fair_weights("dealt")
        if stray := next((key for key in content if key.lower() in weights), None):
            raise InputError(f"'{stray}' is a weight. Put it under [weights].")
        keys = match_keys(
            content, ["strategy", "weights", "network_file", *sorted(_PARAMETERS)], "key"
        )
        weight_table = _read_weights(keys.pop("weights", {}))
        if not isinstance(keys.get("strategy"), str):
            raise InputError('It must name its strategy. Start it with strategy = "planner".')
        file = keys.pop("network_file", None)
        network = {} if file is None else _read_network(path.parent, file)
        return StrategyFile(keys.pop("strategy"), keys, weight_table, network)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_network(folder: Path, name: object) -> dict[str, Any]:
    import numpy as np  # here, so that `--help` need not load it

    file = folder / read_path(name, "network_file")
    try:
        with np.load(file) as layers:
            kinds = {layers[layer].dtype for layer in ("first", "second", "second_bias", "output")}
            if kinds == {np.dtype(np.int16)}:
                return {"network": file.read_bytes(), "family": str(layers["family"])}
    except OSError as error:
        raise InputError(f"Its network {file} cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, EOFError, TypeError, BadZipFile, zlib.error):
        pass
    raise InputError(f"{file} is damaged, or is not a network. Make one with thieves train.")


def _read_weights(table: object) -> WeightTable:
    if not isinstance(table, dict):
        raise InputError(
            "weights must be a table. Write [weights], then lines like home = [20, 90]."
        )
    if stray := next((key for key in table if key.lower() in {"strategy", *_PARAMETERS}), None):
        raise InputError(f"'{stray}' is under [weights]. Move it above that line.")
    weight_table = {}
    for name, value in match_keys(table, fair_weights("dealt"), "weight").items():
        pair = value if isinstance(value, list) else [value, value]
        if len(pair) != 2:
            raise InputError(
                f"{name} must be one number, or two for a full and an empty stock, like [20, 90], "
                f"not {quoted(value)}."
            )
        weight_table[name] = [read_number(number, name, *weight_limits(name)) for number in pair]
    return weight_table


def strategy_text(name: str, parameters: Mapping[str, Any], weights: WeightTable, note: str) -> str:
    lines = [f"# {note}"]
    lines += [
        f'strategy = "{name}"',
        *(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in parameters.items()),
    ]
    lines += ["", "[weights]  # each with a full stock, and with an empty one"] * bool(weights)
    return "\n".join([*lines, *(f"{key} = {pair}" for key, pair in weights.items()), ""])
