"""A store in an S3 bucket. It can be synced to and from, but not played into or queried."""

import io
import os
import shlex
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import BinaryIO
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import pyarrow as pa
from pyarrow import fs

from pipeline.errors import StoreError
from pipeline.store.places import Place
from sim import InputError


class Bucket(Place):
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

    def command(self, *words: str) -> str:
        """No command but `sync` takes a bucket, so that is the cure for anything wrong with one."""
        return shlex.join(["thieves", "sync", "SOUND_STORE", str(self)])

    def names(self, folder: str) -> Iterator[str]:
        files = (i for i in self._listing(f"{self._root}/{folder}", recursive=True) if i.is_file)
        return (i.path[len(self._root) + 1 :] for i in files if not i.base_name.startswith("."))

    def size(self, name: str) -> int | None:
        return self._info(name).size

    def modified(self, name: str) -> float:
        return self._info(name).mtime.timestamp()

    def open(self, name: str) -> BinaryIO:
        path = f"{self._root}/{name}"
        with (
            self._reaching(),
            suppress(FileNotFoundError),
            self._files.open_input_stream(path) as file,
        ):
            return io.BytesIO(file.read())
        raise FileNotFoundError(name)

    def write(self, name: str, content: bytes) -> None:
        def upload() -> None:
            with self._files.open_output_stream(f"{self._root}/{name}") as file:
                file.write(content)

        # PyArrow commits an upload even if Ctrl-C cuts it short. Ctrl-C reaches no other thread.
        with self._reaching(), ThreadPoolExecutor(1) as thread:
            thread.submit(upload).result()

    def stage(self, name: str, content: bytes) -> None:
        """A bucket cannot rename a file, so it is written under its final name."""
        self.write(name, content)

    def publish(self, name: str) -> None:
        pass

    def remove(self, name: str) -> None:
        """A backup's key need not be allowed to delete, since an unlisted file does no harm."""
        with suppress(OSError):
            self._files.delete_file(f"{self._root}/{name}")

    def check(self) -> None:
        bucket = self._root.partition("/")[0]
        with suppress(OSError):  # a key that is limited to a prefix may not ask about the bucket
            if self._files.get_file_info(bucket).type == fs.FileType.NotFound:
                raise InputError(f"There is no bucket {bucket}. Create it, or check its name.")
        entries = [info.base_name for info in self._listing(self._root, recursive=False)]
        self._check_contents(entries, f"the {self._argument}")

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
