"""Fetching one logged game."""

from pipeline._store.folder import Folder, Where
from pipeline._store.labels import find_label, without_version
from pipeline._store.schema import unpack_moves
from pipeline._store.shard_files import read_rows
from pipeline._store.snapshot import Snapshot
from sim import Game, InputError, Position, Rules
from sim._codes import ENDINGS
from sim._parsing import read_seed
from sim._strategies import StrategySpec, file_spec

_PLAYERS_NAMED = 5


def load_game(seed: int, rules: Rules | str, strategy: StrategySpec, data: Where = None) -> Game:
    """Load a game from its stored move list. This needs no strategy and no `moves` files."""
    seed, rules = read_seed(seed), Rules.parse(rules)
    snapshot = Snapshot.take(Folder(data))
    return stored_game(snapshot, rules, player_label(snapshot, rules, strategy, seed), seed)


def player_label(snapshot: Snapshot, rules: Rules, spec: StrategySpec, seed: int) -> str:
    """Like `find_label`, but a built-in name means the newest version that played this deal."""
    if not isinstance(spec, str) or "@" in spec or file_spec(spec):
        return snapshot.catalog.label_of(spec)
    return find_label(_players_of(snapshot, rules, seed), spec)


def _players_of(snapshot: Snapshot, rules: Rules, seed: int) -> list[str]:
    return [
        strategy.label
        for (played_rules, strategy), shards in snapshot.by_pairing().items()
        if played_rules == rules and any(seed in shard.seeds for shard in shards)
    ]


def stored_game(snapshot: Snapshot, rules: Rules, strategy: str, seed: int) -> Game:
    pairings = {(r, s.label): shards for (r, s), shards in snapshot.by_pairing().items()}
    shards = pairings.get((rules, strategy), [])
    shard = next((shard for shard in shards if seed in shard.seeds), None)
    if shard is None:
        pairing = "--rules", rules.label, "--strategy", without_version(strategy)
        command = snapshot.folder.command(
            "run", *pairing, "--first-seed", str(seed), "--deals", "1"
        )
        others = ", ".join(_players_of(snapshot, rules, seed)[:_PLAYERS_NAMED])
        raise InputError(
            f"{snapshot.folder} has no game of seed {seed} by {strategy} under {rules}. "
            + f"It has that deal played by {others}. " * bool(others)
            + f"To play the missing game: {command}"
        )
    rows = read_rows(snapshot.folder, shard, "games", ["ending", "line"])
    [row] = rows.slice(seed - shard.first_seed, 1).to_pylist()
    moves = unpack_moves(row["line"])
    return Game(Position.deal(rules, seed), moves, ENDINGS[row["ending"]])
