"""Fetching stored games without DuckDB, which is slow to load."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from pipeline.store.catalog import Import, Source
from pipeline.store.labels import find_label, is_import, without_version
from pipeline.store.manifest import Snapshot
from pipeline.store.parquet import unpack_moves
from pipeline.store.places import Folder, Where
from pipeline.store.shard_files import read_rows
from pipeline.store.shards import Shard
from pipeline.wording import player_name
from sim import Game, InputError, Position, Rules
from sim.cards import ENDINGS
from sim.parsing.values import quoted, read_seed
from sim.strategies.strategy import StrategySpec, file_spec

_PLAYERS_NAMED = 5


class NotStoredError(InputError):
    """The store lacks a strategy's game, which could be played."""


def load_game(
    seed: int | str, rules: Rules | str, strategy: StrategySpec, data: Where = None
) -> Game:
    """Load a game from its stored move list. This needs no strategy and no `moves` files.

    For an imported game, give its id as the `seed`, and `imported:NAME` as the `strategy`.
    """
    game = str(seed) if is_import(strategy) else read_seed(seed)
    return game_of_row(find_game(Snapshot.take(Folder(data)), Rules.parse(rules), strategy, game))


def find_game(
    snapshot: Snapshot, rules: Rules, spec: StrategySpec, game: int | str
) -> dict[str, Any]:
    """Like `stored_game`, but a built-in name means the newest version that played this deal."""
    if not isinstance(spec, str) or "@" in spec or file_spec(spec) or isinstance(game, str):
        return stored_game(snapshot, rules, snapshot.catalog.label_of(spec), game)
    return stored_game(snapshot, rules, find_label(_players_of(snapshot, rules, game), spec), game)


def stored_game(
    snapshot: Snapshot, rules: Rules | None, label: str, game: int | str
) -> dict[str, Any]:
    """The row of the game with this seed or id, with its `rules`, `strategy` and their `keys`.

    An import has one game with each id, so for one of those the rule set does not matter.
    """
    game = unicodedata.normalize("NFC", game.strip()) if isinstance(game, str) else game
    for (played, source), shards in snapshot.by_pairing.items():
        if source.label == label and (isinstance(source, Import) or played == rules):
            for shard in shards:
                if row := _row_of(snapshot, shard, game):
                    return row | {"rules": played.label, "strategy": label, "keys": shard.keys}
    if isinstance(game, str):
        name = quoted(label.partition(":")[2])
        raise InputError(f"No game with the id {quoted(game)} is imported as {name}.")
    pairing = "--rules", str(rules), "--strategy", player_name(without_version(label))
    command = snapshot.place.command("run", *pairing, "--first-seed", str(game), "--deals", "1")
    others = ", ".join(map(player_name, _players_of(snapshot, rules, game)[:_PLAYERS_NAMED]))
    raise NotStoredError(
        f"{snapshot.place} has no game of seed {game} by {player_name(label)} under {rules}. "
        + f"It has that deal played by {others}. " * bool(others)
        + f"To play the missing game: {command}"
    )


def _row_of(snapshot: Snapshot, shard: Shard, game: int | str) -> dict[str, Any] | None:
    if not shard.imported:
        if not (isinstance(game, int) and game in shard.seeds):
            return None
        rows = read_rows(snapshot.place, shard, "games", ["seed", "ending", "line"])
        return rows.slice(game - shard.first_seed, 1).to_pylist()[0]
    ids = read_rows(snapshot.place, shard, "games", ["id"])["id"].to_pylist()
    if game not in ids:
        return None
    return read_rows(snapshot.place, shard, "games").slice(ids.index(game), 1).to_pylist()[0]


def _players_of(snapshot: Snapshot, rules: Rules | None, seed: int) -> list[str]:
    def has_played(source: Source, shards: list[Shard]) -> bool:
        return not isinstance(source, Import) and any(seed in shard.seeds for shard in shards)

    pairings = snapshot.by_pairing.items()
    return [s.label for (r, s), shards in pairings if r == rules and has_played(s, shards)]


def start_of(rules: Rules | str, seed: int | None, position: str | None) -> Position:
    """An imported game has a position, as text, if it has no seed."""
    return Position.from_text(rules, str(position)) if seed is None else Position.deal(rules, seed)


def game_of_row(row: Mapping[str, Any]) -> Game:
    start = start_of(row["rules"], row["seed"], row.get("position"))
    ending = "abandoned" if row.get("abandoned") else ENDINGS[row["ending"]]
    return Game(start, unpack_moves(row["line"]), ending)
