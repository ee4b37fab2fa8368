"""`pipeline.verify`, and making faulty files again.

A shard is replaced in one commit, and only once its new files are ready. Until then it stays in the
manifest, so that a query that needs it fails and never leaves its games out.
"""

import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from pipeline.store.catalog import Import
from pipeline.store.damage import DAMAGED, UNLISTED, Fault, check_file
from pipeline.store.parquet import SCHEMAS, UNREADABLE, rows_in, unpack_moves
from pipeline.store.places import Place, Where
from pipeline.store.rebuilding import spare_shards
from pipeline.store.shard_files import read_rows
from pipeline.store.shards import EVERY_GAME, EXAMINATIONS, Coverage, Shard, ShardFiles
from pipeline.store.writer import SET_ASIDE, Writer, open_writer
from pipeline.tasks.arguments import existing_store
from pipeline.tasks.progress import Reporter
from pipeline.tasks.recorded_games import own_columns, replayed_shard
from pipeline.tasks.running.playing import play_shard
from pipeline.tasks.upkeep.checking import (
    check_shards,
    check_store,
    faults_after_checking_proofs,
    spare_files,
)
from pipeline.tasks.upkeep.copying import Copier
from pipeline.workers.jobs import Call, Pool, in_pieces, map_jobs
from pipeline.workers.pools import open_pool, read_workers
from sim import Game, InputError, Position, Rules, Strategy, solve
from sim.cards import STOCK, VERDICTS, WAS_EMPTY, WASTE, pack_move
from sim.parsing.values import read_flag, read_number
from sim.strategies.playing import shard_size

_SHARDS_AT_ONCE = 50  # how many are replaced in each commit
_MAX_SAMPLE = 10**6
#: A way to make a shard again: a workers' function, and another that gives the calls of it.
Remake = tuple[Callable[..., ShardFiles | None], Callable[[Shard], list[Call]]]


def repair_store(
    writer: Writer, faults: Iterable[tuple[str, str]], pool: Pool, players: Iterable[Strategy] = ()
) -> list[Shard]:
    """Returns the faulty shards of games that cannot be made again.

    Games are made again from whatever of their files can be trusted. Failing that, they are played
    again, if their strategy is built in or among the `players`. Failing that, they are made from
    any moves that still replay. Faulty post-mortems are dropped, and can be examined again.
    """
    problems, catalog = dict(faults), writer.catalog
    faulty = [
        shard for shard in writer.store.entries if not problems.keys().isdisjoint(shard.names)
    ]
    take_out(writer, [shard for shard in faulty if shard.kind != "games"])
    unknown = [s for s in faulty if s.kind == "games" and not catalog.knows(s.keys)]
    left = [s for s in faulty if s.kind == "games" and catalog.knows(s.keys)]
    playable = {s: s for s in (*filter(_is_built_in, catalog.strategies), *players)}
    ways: list[Remake] = [
        (replayed_shard, partial(_trusted_calls, writer, problems)),
        (play_shard, partial(_playing_calls, writer, playable)),
        (replayed_shard, partial(_salvaging_calls, writer)),
    ]
    for way in ways:
        left = replace_shards(writer, left, way, pool, problems)
    _take_in_spare_files(writer, [name for name in problems if problems[name] == UNLISTED])
    return unknown + left


def take_out(writer: Writer, shards: Sequence[Shard]) -> None:
    """Take shards out of the store, and keep a copy of what is left of their files."""
    for name in (name for shard in shards for name in shard.names):
        writer.set_aside(name)
    if shards:
        writer.commit(remove=shards)


def replace_shards(
    writer: Writer,
    shards: Sequence[Shard],
    way: Remake,
    pool: Pool,
    faulty: Collection[str] = (),
    advance: Callable[[int], None] = lambda games: None,
) -> list[Shard]:
    """Replace each shard whose jobs give all its games, and return the others."""
    left: list[Shard] = []
    for start in range(0, len(shards), _SHARDS_AT_ONCE):
        group = shards[start : start + _SHARDS_AT_ONCE]
        calls = (call for shard in group for call in way[1](shard))
        results = map_jobs(pool, way[0], calls, "making files of {} again".format)
        made = [writer.stage(files) for _, files in results if files]
        coverage = Coverage(made)
        done = [shard for shard in group if not coverage.lacking(shard)]
        left += (shard for shard in group if coverage.lacking(shard))
        for name in (name for shard in done for name in shard.names if name in faulty):
            writer.set_aside(name)
        if done:
            replaced = Coverage(done)
            writer.commit([new for new in made if replaced.lacking(new) != [new.seeds]], done)
        advance(sum(shard.games for shard in group))
    return left


def replaying_calls(writer: Writer, shard: Shard, own: pa.Table | None = None) -> list[Call]:
    """The call that writes a shard's files again, by default from its sound `games` file."""
    if own is None:
        own = read_rows(writer.place, shard, "games", own_columns(shard))
    rules, identity = writer.catalog.pairing(shard.keys)[0], writer.catalog.identity(shard.keys)
    return [(rules, shard, own, identity, writer.place.staging)]


def _trusted_calls(writer: Writer, problems: dict[str, str], shard: Shard) -> list[Call]:
    if shard.name not in problems:
        return replaying_calls(writer, shard)
    has_page_checksums = shard.format > 1
    if problems[shard.name] == DAMAGED and has_page_checksums:
        columns = _readable_columns(writer.place, shard)
        if len(columns) == len(own_columns(shard)):
            return replaying_calls(writer, shard, pa.table(columns))
    return []


def _playing_calls(writer: Writer, playable: dict[Strategy, Strategy], shard: Shard) -> list[Call]:
    rules, source = writer.catalog.pairing(shard.keys)
    if isinstance(source, Import) or source not in playable:
        return []
    identity = writer.catalog.identity(shard.keys)
    blank = shard.blank() if shard.run else _of_latest_run(writer, shard)
    return [
        (rules, playable[source], blank.blank(seeds), identity, writer.place.staging)
        for seeds in in_pieces(shard.seeds, shard_size(rules, source))
    ]


def _salvaging_calls(writer: Writer, shard: Shard) -> list[Call]:
    """The moves prove what they can by being replayed. Any proof of a loss is made afresh."""
    rules, source = writer.catalog.pairing(shard.keys)
    columns = _readable_columns(writer.place, shard)
    if isinstance(source, Import) or "line" not in columns:
        is_whole = len(columns) == len(own_columns(shard))
        return replaying_calls(writer, shard, pa.table(columns)) if is_whole else []
    own = {name: column.to_pylist() for name, column in columns.items()}
    own["seed"], nothing = list(shard.seeds), [None] * shard.games
    known_runs, run = (
        {r.run for r in writer.store.runs},
        shard.run or _of_latest_run(writer, shard).run,
    )
    own["run"] = [number if number in known_runs else run for number in own.get("run", nothing)]
    if source.gives_verdicts:
        stored = own.get("verdict", nothing)
        own["verdict"] = list(map(partial(_proved_again, rules), own["seed"], own["line"], stored))
        own["positions"] = own.get("positions", [0] * shard.games)
    else:
        own["verdict"] = own["positions"] = nothing
    schema = pa.schema(map(SCHEMAS["games"].field, own))
    return replaying_calls(writer, shard, pa.table(own, schema))


def _of_latest_run(writer: Writer, shard: Shard) -> Shard:
    return replace(shard, run=max((run.run for run in writer.store.runs), default=0))


def _proved_again(rules: Rules, seed: int, line: bytes, stored: int | None) -> int:
    start = Position.deal(rules, seed)
    with suppress(InputError, ValueError, LookupError):
        if Game(start, unpack_moves(line), "").positions()[-1].won:
            return VERDICTS.index("winnable")
    is_lost = stored != VERDICTS.index("unknown") and solve(start).verdict == "unwinnable"
    return VERDICTS.index("unwinnable" if is_lost else "unknown")


def _readable_columns(place: Place, shard: Shard) -> dict[str, pa.ChunkedArray]:
    """Those of the `own_columns` that can be read from a faulty shard's files."""
    content, columns = b"", {}
    with suppress(OSError):
        content = place.read(shard.name) or b""
    for name in own_columns(shard):
        with suppress(*UNREADABLE):
            column = rows_in(content, shard.schema_name("games"), [name])[name]
            if len(column) == shard.games or (shard.imported and not shard.is_counted):
                columns[name] = column
    if not shard.imported and "seed" in columns:
        columns["seed"] = pa.chunked_array([list(shard.seeds)], pa.int64())
    has_moves = shard.keeps == EVERY_GAME and "moves" in shard.files
    are_games_known = not shard.imported or "id" in columns
    if has_moves and are_games_known and not check_file(place, shard.files["moves"]):
        games = columns["id"].to_pylist() if shard.imported else list(shard.seeds)
        columns["line"] = _lines_of_moves(read_rows(place, shard, "moves"), shard, games)
    return columns


def _lines_of_moves(moves: pa.Table, shard: Shard, games: list[object]) -> pa.ChunkedArray:
    card, source, target = (moves[n].to_numpy().astype(int) for n in ("card", "source", "target"))
    target %= WAS_EMPTY
    codes = pack_move(card * ~np.isin(target, (WASTE, STOCK)), source, target)
    starts = np.flatnonzero(moves["ply"].to_numpy() == 1)
    lines = (line.astype("<u2").tobytes() for line in np.split(codes, starts)[1:])
    by_game = dict(zip(moves[shard.game_column].take(starts).to_pylist(), lines, strict=True))
    return pa.chunked_array([[by_game.get(game, b"") for game in games]], pa.binary())


def _take_in_spare_files(writer: Writer, names: list[str]) -> None:
    """Add the games that only these files have, and set aside those that are not then needed."""
    if names:
        Copier(spare_shards(writer.place, names), writer).copy()
        writer.flush()
        spare = set(names) - {name for shard in writer.store.entries for name in shard.names}
        for name in spare:
            writer.set_aside(name)
        writer.commit(retire=names)


def _is_built_in(strategy: Strategy) -> bool:
    return strategy == strategy._successor


def how_to_restore(writer: Writer, shard: Shard) -> str:
    """For a shard that `repair_store` could not make again."""
    backup = f"If you have a backup, run: thieves sync BACKUP {shlex.quote(str(writer.place))}."
    if not writer.catalog.knows(shard.keys):
        hint = "" if shard.imported else " Or run that rule set and strategy again, for one deal."
        return f"There is no record of whose games {shard.name} holds. {backup}{hint}"
    rules, source = writer.catalog.pairing(shard.keys)
    if isinstance(source, Import):
        return (
            f"Games imported as {source.name!r} are gone, and cannot be played again. {backup} Or "
            "give them up, and import their file again."
        )
    lost = f"Seeds {shard.seeds[0]} to {shard.seeds[-1]} of {rules} by {source} are gone."
    if not source.origin:
        return f"{lost} That version can no longer play. {backup}"
    pairing = "--rules", rules.label, "--strategy", source.label
    deals = "--first-seed", str(shard.first_seed), "--deals", str(shard.games)
    command = writer.place.command("run", *pairing, *deals)
    return f"{lost} With the strategy as it was then, run: {command}"


@dataclass(frozen=True)
class VerifyResult:
    """What was checked and found. `ok` says whether the store is sound now, and lacks nothing."""

    ok: bool
    files: int
    replayed: int  # how many games were replayed
    faults: list[tuple[str, str]]  # pairs of a path within the store and its problem
    unrepaired: list[str]  # what cannot be made again and how to get it back
    given_up: int = 0  # how many games `forget` took out of the store


def verify(
    *,
    repair: bool = False,
    sample: int = 200,
    data: Where = None,
    workers: int | None = None,
    progress: bool = True,
    forget: bool = False,
) -> VerifyResult:
    """Check every file of the store and replay a `sample` of its games, as `thieves verify` does.

    With `repair`, a faulty manifest is rebuilt from the Parquet files, and other faulty files are
    made again. `forget` does that too, and then gives up the games that cannot be made again.
    """
    games, repair = read_number(sample, "sample", 0, _MAX_SAMPLE), read_flag(repair, "repair")
    folder, workers, reporter = existing_store(data), read_workers(workers), Reporter(progress)
    forget = read_flag(forget, "forget")
    files, replayed, faults = check_store(folder, games, reporter)
    if not (repair or forget):
        return VerifyResult(not faults, files, replayed, list(faults), [])
    with open_writer(folder, "verify --repair") as writer, open_pool(workers) as pool:
        before = _games_in(writer)
        notes = _repair(writer, pool, forget) if faults else []
        given_up = max(before - _games_in(writer), 0)
    if faults and folder.has(SET_ASIDE):
        reporter.say(f"Copies of the faulty files are in {folder.given / SET_ASIDE}.")
    return VerifyResult(not notes, files, replayed, list(faults), notes, given_up)


def _games_in(writer: Writer) -> int:
    return sum(shard.games for shard in writer.store.entries if shard.kind == "games")


def _repair(writer: Writer, pool: Pool, forget: bool) -> list[str]:
    """Returns a note on each thing that could not be restored, with the way to restore it."""
    place, tried, notes = writer.place, set[Fault](), list[str]()
    examined = {kind: len(writer.store.of_kind(kind)) for kind in EXAMINATIONS}
    # The store is checked again, since its manifest may be new. One repair may uncover another.
    found = [*check_shards(place, writer.store.entries), *spare_files(place)]
    while faults := {*found, *(lasting := faults_after_checking_proofs(writer.store))} - tried:
        lost = repair_store(writer, faults, pool)
        tried |= faults
        if forget:
            take_out(writer, lost)
        else:
            notes += (how_to_restore(writer, shard) for shard in lost)
    if lasting:
        names = dict(lasting)
        if forget:
            take_out(writer, [s for s in writer.store.entries if s.name in names])
        else:
            notes = notes or [f"{name} is still {problem}." for name, problem in lasting]
            notes.append(
                "Queries that need those games will fail until they are back. To give them up "
                f"instead: {place.command('verify', '--forget')}"
            )
    for kind, words, command in (
        ("postmortems", "post-mortems", "postmortem"),
        ("reviews", "reviews", "review"),
    ):
        if len(writer.store.of_kind(kind)) < examined[kind] and not forget:
            notes.append(
                f"Some {words} were set aside. Run thieves {command} to examine those games "
                "again, or sync from a backup."
            )
    return notes
