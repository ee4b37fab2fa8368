"""`thieves prune`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pipeline._amounts import ALL, read_bytes, read_seconds, read_thousandths
from pipeline._cli.options import Data, Format, OutputFormat, WorkerCount, existing_store
from pipeline._cli.output import print_object, print_records
from pipeline._errors import RunError, StoreError
from sim import InputError, Rules

if TYPE_CHECKING:
    from pipeline._store.folder import Folder


def prune(
    older_than: Annotated[
        str | None, typer.Option(metavar="TIME", help="Drop move rows this old, such as 30d.")
    ] = None,
    max_size: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="Drop the oldest move rows to fit this, such as 50GB."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    wait: Annotated[
        str, typer.Option(metavar="TIME", help="For queries under way, before files are removed.")
    ] = "3s",
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Instead, write dropped move rows again.")
    ] = False,
    rules: Annotated[str | None, typer.Option(metavar="R", help="Rebuild only these.")] = None,
    strategy: Annotated[str | None, typer.Option(metavar="S", help="Rebuild only these.")] = None,
    keep_moves: Annotated[
        str | None, typer.Option(metavar="SHARE", help="Rebuild only this share, such as 5%.")
    ] = None,
    workers: WorkerCount = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Free space by dropping move rows, and merge small shards. Every game and replay is kept."""
    age = None if older_than is None else read_seconds(older_than, "--older-than")
    size = None if max_size is None else read_bytes(max_size, "--max-size")
    keeps = ALL if keep_moves is None else read_thousandths(keep_moves, "--keep-moves")
    if rebuild and (older_than or max_size or dry_run):
        raise InputError(
            "--rebuild drops nothing. Leave out --older-than, --max-size and --dry-run."
        )
    if not rebuild and (rules or strategy or keep_moves):
        raise InputError("--rules, --strategy and --keep-moves go with --rebuild. Add it.")
    seconds, folder = read_seconds(wait, "--wait"), existing_store(data)
    try:
        if rebuild:
            record = _rebuild(folder, rules, strategy, keeps, workers)
        else:
            record = _prune(folder, age, size, seconds, dry_run)
    except KeyboardInterrupt:
        raise RunError("That was interrupted. The store is whole; run it again to go on.") from None
    if form == Format.json:
        print_object(record)
    elif form == Format.csv:
        print_records([record], form)
    else:
        print(_in_words(record, rebuild, dry_run))
    if size is not None and record["bytes_after"] > size:
        raise StoreError(
            f"The games alone take more than {max_size}, and prune never removes a game. "
            "Raise --max-size."
        )


def _prune(
    folder: "Folder", age: float | None, size: int | None, wait: float, dry_run: bool
) -> dict[str, Any]:
    from pipeline._cli.progress import show_progress
    from pipeline._store.snapshot import Snapshot
    from pipeline._store.writer import open_writer
    from pipeline._upkeep import pruning

    if dry_run:
        before = Snapshot.take(folder)
        plan = pruning.plan_prune(before, age, size)
        freed = sum(shard.sizes["moves"] for shard in plan.stripped)
        after = pruning.store_bytes(before.shards) - freed
    else:
        with open_writer(folder, "prune") as writer:
            before = writer.before
            plan = pruning.plan_prune(before, age, size)
            games = sum(shard.games for group in plan.merges for shard in group)
            with show_progress(f"Pruning {folder}.", max(games, 1)) as advance:
                pruning.prune(writer, plan, wait, advance)
            after = pruning.store_bytes(Snapshot.take(folder).shards)
    return {
        "games": sum(shard.kept_games for shard in plan.stripped),
        "shards_before": len(before.shards),
        "shards_after": len(before.shards) - sum(len(group) - 1 for group in plan.merges),
        "bytes_before": pruning.store_bytes(before.shards),
        "bytes_after": after,
    }


def _rebuild(
    folder: "Folder", rules: str | None, strategy: str | None, keeps: int, workers: int | None
) -> dict[str, Any]:
    from pipeline._cli.progress import show_progress
    from pipeline._run.pools import open_pool
    from pipeline._store.snapshot import Snapshot
    from pipeline._store.writer import open_writer
    from pipeline._upkeep.pruning import store_bytes
    from pipeline._upkeep.rebuilding import rebuild

    rule_set = Rules.parse(rules) if rules else None
    with open_writer(folder, "prune --rebuild") as writer, open_pool(workers) as pool:
        before, there = writer.before, set(writer.before.files("moves"))
        label = strategy and before.catalog.label_of(strategy)
        lacking = [
            replace(shard, keeps=max(keeps, shard.keeps))
            for (played, player), shards in before.by_pairing().items()
            if rule_set in (None, played) and label in (None, player.label)
            for shard in shards
            if shard.keeps < keeps or (shard.keeps and shard.file(folder, "moves") not in there)
        ]
        games = sum(shard.games for shard in lacking)
        with show_progress(f"Rebuilding move rows in {folder}.", max(games, 1)) as advance:
            rebuild(writer, lacking, pool, advance)
        sizes = store_bytes(before.shards), store_bytes(Snapshot.take(folder).shards)
    return {"games": games, "bytes_before": sizes[0], "bytes_after": sizes[1]}


def _in_words(record: dict[str, Any], rebuilt: bool, dry_run: bool) -> str:
    from rich.filesize import decimal

    sizes = f"from {decimal(record['bytes_before'])} to {decimal(record['bytes_after'])}"
    if rebuilt:
        return f"Rebuilt the move rows of shards with {record['games']:,} games: {sizes}."
    return (
        f"{'Would drop' if dry_run else 'Dropped'} the move rows of {record['games']:,} games, "
        f"with {record['shards_before']:,} shards merged into {record['shards_after']:,}: {sizes}."
    )
