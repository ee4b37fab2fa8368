"""A store in an S3 bucket. It can be synced to and from, but not played into or queried."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import pyarrow as pa
from pyarrow import fs

from pipeline._errors import StoreError
from pipeline._store.index import index_content
from pipeline._store.marker import check_place
from pipeline._store.place import FORMAT, INDEX, MARKER, TABLES
from pipeline._store.records import json_content
from pipeline._store.shards import ShardFiles
from pipeline._store.survey import survey_store
from sim import InputError

_INDEX_SECONDS = 30  # how often the index is written while shards are being added


class Bucket:
    """Keys come from wherever AWS's own tools find them, such as AWS_ACCESS_KEY_ID."""

    def __init__(self, address: str, name: str) -> None:
        """`name` is the argument that gave the address, for messages."""
        self._argument, parts = name, urlsplit(address.strip())
        if parts.scheme != "s3" or not parts.netloc:
            raise InputError(f"The {name} must be a folder, or an address like s3://bucket/folder.")
        if "@" in parts.netloc:
            raise InputError(
                f"Leave the keys out of the {name}'s address, where logs would show them. Set "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead."
            )
        self._root = f"{parts.netloc}{unquote(parts.path)}".rstrip("/")
        options = urlencode(_options_from_environment() | dict(parse_qsl(parts.query)))
        with self._reaching():
            self._files, _ = fs.FileSystem.from_uri(f"s3://{parts.netloc}?{options}")

    def __str__(self) -> str:
        return f"s3://{self._root}"

    def names(self, folder: str) -> Iterator[str]:
        files = (i for i in self._listing(f"{self._root}/{folder}", recursive=True) if i.is_file)
        return (i.path[len(self._root) + 1 :] for i in files if not i.base_name.startswith("."))

    def has(self, name: str) -> bool:
        return self._info(name).is_file

    def read(self, name: str) -> bytes | None:
        with self._reaching():
            try:
                with self._files.open_input_stream(f"{self._root}/{name}") as file:
                    return file.read()
            except FileNotFoundError:
                return None

    def modified(self, name: str) -> float:
        return self._info(name).mtime.timestamp()

    def write(self, name: str, content: bytes) -> None:
        with self._reaching(), self._files.open_output_stream(f"{self._root}/{name}") as file:
            file.write(content)

    def edition(self) -> object:
        return None  # nothing is ever removed from a bucket

    def check(self) -> None:
        bucket = self._root.partition("/")[0]
        with self._reaching():
            if self._files.get_file_info(bucket).type == fs.FileType.NotFound:
                raise InputError(f"There is no bucket {bucket}. Create it, or check its name.")
        entries = [info.base_name for info in self._listing(self._root, recursive=False)]
        check_place(self, entries, f"the {self._argument}")

    def _info(self, name: str) -> fs.FileInfo:
        with self._reaching():
            return self._files.get_file_info(f"{self._root}/{name}")

    def _listing(self, path: str, recursive: bool) -> list[fs.FileInfo]:
        with self._reaching():
            selector = fs.FileSelector(path, allow_not_found=True, recursive=recursive)
            return self._files.get_file_info(selector)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            raise StoreError(
                f"Cannot use {self}: {str(error).rstrip('.')}. Check the address, "
                "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL, and run it again."
            ) from None


def _options_from_environment() -> dict[str, str]:
    """PyArrow would otherwise ask Amazon for a bucket's region, even for another server's."""
    options = {}
    if region := os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"):
        options["region"] = region
    if server := os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL"):
        options["endpoint_override"] = server
    return options


class BucketWriter:
    """An upload is whole or absent, and a survey finds any files that the index lacks.

    So the files can go first, and the index need be written only now and then.
    """

    def __init__(self, bucket: Bucket) -> None:
        self._bucket, self.before = bucket, survey_store(bucket)
        self._shards, self._listed_at = list(self.before.shards), time.monotonic()
        bucket.write(MARKER, json_content({"format": FORMAT}))

    def add(self, files: ShardFiles) -> None:
        shard, contents = files
        for table in (table for table in TABLES if table in contents):
            self._bucket.write(shard.name(table), contents[table])
        self._shards.append(shard)
        if time.monotonic() > self._listed_at + _INDEX_SECONDS:
            self.write_index()

    def write_index(self) -> None:
        self._bucket.write(INDEX, index_content(self._shards))
        self._listed_at = time.monotonic()
