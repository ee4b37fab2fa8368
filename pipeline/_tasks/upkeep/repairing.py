"""Making faulty files again.

A shard is replaced in one commit, and only once its new files are ready. Until then it stays in the
manifest, so that a query that needs it fails and never leaves its games out.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from pipeline._store import (
    DAMAGED,
    EVERY_GAME,
    SCHEMAS,
    UNLISTED,
    UNREADABLE,
    Coverage,
    Import,
    Place,
    Shard,
    Writer,
    check_file,
    read_rows,
    rows_in,
    spare_shards,
    unpack_moves,
)
from pipeline._study import Request
from pipeline._tasks.recorded_games import own_columns, replayed_shard
from pipeline._tasks.running.plan import shards_of
from pipeline._tasks.running.play_jobs import play_job
from pipeline._tasks.upkeep.copying import Copier
from pipeline._workers import Job, Pool
from sim import Game, InputError, Position, Rules, Strategy, solve
from sim._codes import STOCK, VERDICTS, WAS_EMPTY, WASTE, pack_move
from sim._strategies import BUILT_INS

_SHARDS_AT_ONCE = 50  # how many are replaced in each commit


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
    forget(writer, [shard for shard in faulty if shard.kind == "postmortems"])
    unknown = [s for s in faulty if s.kind == "games" and not catalog.knows(s.keys)]
    left = [s for s in faulty if s.kind == "games" and catalog.knows(s.keys)]
    playable = {s: s for s in (*filter(_is_built_in, catalog.strategies), *players)}
    for jobs_of in (
        partial(_trusted_jobs, writer, problems),
        partial(_playing_jobs, writer, playable),
        partial(_salvaging_jobs, writer),
    ):
        left = replace_shards(writer, left, jobs_of, pool, problems)
    _take_in_spare_files(writer, [name for name in problems if problems[name] == UNLISTED])
    return unknown + left


def forget(writer: Writer, shards: Sequence[Shard]) -> None:
    """Take shards out of the store, and keep a copy of what is left of their files."""
    for name in (name for shard in shards for name in shard.names):
        writer.set_aside(name)
    if shards:
        writer.commit(remove=shards)


def replace_shards(
    writer: Writer,
    shards: Sequence[Shard],
    jobs_of: Callable[[Shard], list[Job]],
    pool: Pool,
    faulty: Collection[str] = (),
    advance: Callable[[int], None] = lambda games: None,
) -> list[Shard]:
    """Replace each shard whose jobs give all its games, and return the others."""
    left: list[Shard] = []
    for start in range(0, len(shards), _SHARDS_AT_ONCE):
        group = shards[start : start + _SHARDS_AT_ONCE]
        results = pool.results(job for shard in group for job in jobs_of(shard))
        made = [writer.stage(files) for files in results if files]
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


def replaying_jobs(writer: Writer, shard: Shard, own: pa.Table | None = None) -> list[Job]:
    """The job that writes a shard's files again, by default from its sound `games` file."""
    if own is None:
        own = read_rows(writer.place, shard, "games", own_columns(shard))
    rules, identity = writer.catalog.pairing(shard.keys)[0], writer.catalog.identity(shard.keys)
    function = f"{replayed_shard.__module__}:{replayed_shard.__name__}"
    return [
        Job(
            f"replaying {shard.name}", function, (rules, shard, own, identity, writer.place.staging)
        )
    ]


def _trusted_jobs(writer: Writer, problems: dict[str, str], shard: Shard) -> list[Job]:
    if shard.name not in problems:
        return replaying_jobs(writer, shard)
    has_page_checksums = shard.format > 1
    if problems[shard.name] == DAMAGED and has_page_checksums:
        columns = _readable_columns(writer.place, shard)
        if len(columns) == len(own_columns(shard)):
            return replaying_jobs(writer, shard, pa.table(columns))
    return []


def _playing_jobs(writer: Writer, playable: dict[Strategy, Strategy], shard: Shard) -> list[Job]:
    rules, source = writer.catalog.pairing(shard.keys)
    if isinstance(source, Import) or source not in playable:
        return []
    blank = shard.blank() if shard.run else _of_latest_run(writer, shard)
    return [
        play_job(rules, player, blank.blank(seeds), writer.catalog, writer.place.staging)
        for _, player, seeds, *_ in shards_of([Request(rules, playable[source], shard.seeds)])
    ]


def _salvaging_jobs(writer: Writer, shard: Shard) -> list[Job]:
    """The moves prove what they can by being replayed. Any proof of a loss is made afresh."""
    rules, source = writer.catalog.pairing(shard.keys)
    columns = _readable_columns(writer.place, shard)
    if isinstance(source, Import) or "line" not in columns:
        is_whole = len(columns) == len(own_columns(shard))
        return replaying_jobs(writer, shard, pa.table(columns)) if is_whole else []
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
    return replaying_jobs(writer, shard, pa.table(own, schema))


def _of_latest_run(writer: Writer, shard: Shard) -> Shard:
    return replace(shard, run=max((run.run for run in writer.store.runs), default=0))


def _proved_again(rules: Rules, seed: int, line: bytes, stored: int | None) -> int:
    start = Position.deal(rules, seed)
    with suppress(InputError, ValueError, LookupError):
        if Game(start, unpack_moves(line), "").positions()[-1].won:
            return VERDICTS.index("winnable")
    is_lost = (
        stored != VERDICTS.index("unknown") and solve(start, deep=True).verdict == "unwinnable"
    )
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
    current = BUILT_INS.get(strategy.name)
    return not strategy.origin and current is not None and current.version == strategy.version


def how_to_restore(writer: Writer, shard: Shard) -> str:
    """For a shard that `repair_store` could not make again."""
    backup = "If you have a backup, sync from it."
    if not writer.catalog.knows(shard.keys):
        hint = "" if shard.imported else " Or run that rule set and strategy again, for one deal."
        return f"There is no record of whose games {shard.name} holds. {backup}{hint}"
    rules, source = writer.catalog.pairing(shard.keys)
    if isinstance(source, Import):
        return (
            f"Some games imported as {source.name!r} are gone, and cannot be played again. {backup}"
        )
    lost = f"Seeds {shard.seeds[0]} to {shard.seeds[-1]} of {rules} by {source} are gone."
    if not source.origin:
        return f"{lost} That version can no longer play. {backup}"
    pairing = "--rules", rules.label, "--strategy", source.label
    deals = "--first-seed", str(shard.first_seed), "--deals", str(shard.games)
    command = writer.place.command("run", *pairing, *deals)
    return f"{lost} With the strategy as it was then, run: {command}"
