"""The file system through which DuckDB reads a store, so that no query reads a damaged file.

DuckDB sees only the files of one snapshot, under paths like `store://games/PAIRING/SHARD`, in which
both parts are numbers. A view works out a row's labels from the number of its pairing, so a filter
on them skips whole files. Each file that DuckDB does open is first checked against its checksum.
"""

import io
import json
import os
import threading
from datetime import UTC, datetime
from functools import cache
from typing import Any, BinaryIO

from fsspec import AbstractFileSystem

from pipeline import clock
from pipeline.store.damage import checksum_of, unreadable
from pipeline.store.manifest import Snapshot
from pipeline.store.parquet import parquet_file
from pipeline.store.places import Place
from pipeline.store.shards import EVERY_GAME, EXAMINATIONS, Keys, Shard, StoredFile
from sim import InputError, Strategy

ROOT = "store://"
#: How long a file that has passed its check is trusted, unless the system says that it has changed.
TRUSTED_SECONDS = 300
_MOST_TRUSTED = 200_000
_trusted_until: dict[tuple[int, ...], float] = {}
_NEVER_MODIFIED = datetime.fromtimestamp(0, UTC)


class StoreFiles(AbstractFileSystem):  # type: ignore[misc]
    protocol, cachable = "store", False

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._snapshot, self._shards = snapshot, snapshot.entries
        #: The labels of each pairing, in the order of their numbers, which start at 1.
        self.labels: dict[Keys, tuple[str, str]] = {}
        for keys in dict.fromkeys(shard.keys for shard in self._shards):
            rules, source = snapshot.catalog.pairing(keys)
            self.labels[keys] = rules.label, source.label
        self._numbers = {keys: number for number, keys in enumerate(self.labels, 1)}
        self._paths: dict[str, list[str]] = {}

    def glob(self, path: str, **_: Any) -> list[str]:
        """A pattern is `TABLE/CHOICE/*`. `_chosen` says what the choices are.

        DuckDB takes the columns from the first file, so that is always one with no rows.
        """
        if path not in self._paths:
            table, choice, _star = path.removeprefix(ROOT).split("/")
            numbered = self._chosen(table, choice)
            paths = (f"{table}/{self._numbers[shard.keys]}/{n}" for n, shard in numbered)
            self._paths[path] = [f"{table}/0/none", *paths]
        return self._paths[path]

    def _chosen(self, table: str, choice: str) -> list[tuple[int, Shard]]:
        """`all`; those `with-rows` in the table; those that bear on `verdicts`; or some pairings.

        The last is JSON, written in hexadecimal: the rule sets, the sources, and the first run.
        """
        kind = next((kind for kind in EXAMINATIONS if table.endswith(kind)), "games")
        imported = table.startswith("imported_")
        shards = [
            (number, shard)
            for number, shard in enumerate(self._shards)
            if shard.imported == imported and shard.kind == kind
        ]
        if choice == "all":
            return shards
        if choice == "with-rows":
            return [(number, shard) for number, shard in shards if shard.keeps]
        if choice == "verdicts":
            spans = self._spans_with_verdicts()
            return [
                (number, shard)
                for number, shard in shards
                if shard.rules_key in spans and (shard.wins or self._is_solvers(shard))
                if imported or shard.overlaps(spans[shard.rules_key])
            ]
        rule_sets, sources, first_run = json.loads(bytes.fromhex(choice))
        wanted = {keys for keys, (r, s) in self.labels.items() if r in rule_sets and s in sources}
        return [
            (n, shard) for n, shard in shards if shard.keys in wanted and shard.run >= first_run
        ]

    def _is_solvers(self, shard: Shard) -> bool:
        _, source = self._snapshot.catalog.pairing(shard.keys)
        return isinstance(source, Strategy) and source.gives_verdicts

    def _spans_with_verdicts(self) -> dict[str, range]:
        """By rule set, a range of seeds that holds every deal that may have a verdict."""
        spans: dict[str, range] = {}
        for shard in self._shards:
            if not shard.imported and (shard.kind == "postmortems" or self._is_solvers(shard)):
                seeds = shard.seeds if shard.kind == "games" else range(shard.first_seed, 1 << 63)
                span = spans.get(shard.rules_key, seeds)
                spans[shard.rules_key] = range(
                    min(span.start, seeds.start), max(span.stop, seeds.stop)
                )
        return spans

    def unstrip_protocol(self, name: str) -> str:
        return ROOT + name

    def open(self, path: str, mode: str = "rb", **_: Any) -> "_SharedFile":
        if mode != "rb":
            raise InputError("A query cannot write to the store.")
        file = self.stored_file(path)
        if file is None:
            return _SharedFile(io.BytesIO(_no_rows(_table_of(path))))
        return _SharedFile(_open_checked(self._snapshot.place, file))

    def size(self, path: str) -> int:
        file = self.stored_file(path)
        return len(_no_rows(_table_of(path))) if file is None else file.size

    def modified(self, path: str) -> datetime:
        return _NEVER_MODIFIED

    def stored_file(self, path: str) -> StoredFile | None:
        table, _, number = path.removeprefix(ROOT).split("/")
        if number == "none":
            return None
        shard = self._shards[int(number)]
        if table == "moves" and shard.keeps < EVERY_GAME:
            raise self._only_a_sample(shard)
        return shard.files[table.rpartition("_")[2]]

    def _only_a_sample(self, shard: Shard) -> InputError:
        rules, strategy = self.labels[shard.keys]
        rebuild = "prune", "--rebuild", "--rules", rules, "--strategy", strategy
        return InputError(
            f"Some games of {rules} by {strategy} have no move rows, so the view moves would give "
            "a partial answer. Query sampled_moves for the games that have them, or get the rest "
            f"back with: {self._snapshot.place.command(*rebuild)}"
        )


class _SharedFile:
    """DuckDB's threads each seek and then read in one open file, so each has its own position."""

    def __init__(self, content: BinaryIO) -> None:
        self._content, self._lock = content, threading.Lock()
        self._positions: dict[int, int] = {}

    def seek(self, position: int) -> None:
        self._positions[threading.get_ident()] = position

    def tell(self) -> int:
        return self._positions.get(threading.get_ident(), 0)

    def read(self, size: int) -> bytes:
        with self._lock:
            self._content.seek(start := self.tell())
            found = self._content.read(size)
        self.seek(start + len(found))
        return found

    def close(self) -> None:
        self._content.close()


def _table_of(path: str) -> str:
    return path.removeprefix(ROOT).partition("/")[0].removeprefix("sampled_")


@cache
def _no_rows(table: str) -> bytes:
    return parquet_file(table, [])


def _open_checked(place: Place, file: StoredFile) -> BinaryIO:
    try:
        content = place.open(file.name)
        stat = os.fstat(content.fileno())
        state = stat.st_dev, stat.st_ino, stat.st_size, stat.st_ctime_ns, file.checksum
        if _trusted_until.get(state, 0) > clock.now():
            return content
        if checksum_of(content) == file.checksum:
            if len(_trusted_until) > _MOST_TRUSTED:
                _trusted_until.clear()
            _trusted_until[state] = clock.now() + TRUSTED_SECONDS
            content.seek(0)
            return content
        content.close()
    except OSError:
        pass
    raise unreadable(place, file)
