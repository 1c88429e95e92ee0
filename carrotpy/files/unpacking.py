"""A file's bytes, from the disk or out of an archive, within the limits."""

import gzip
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from pathlib import Path, PurePath
from typing import IO

from carrotpy.errors import InputError, LimitError
from carrotpy.limits import MB, Limits

File = tuple[bytes, str]
"""A file's contents and name."""

BYTES_A_VALUE = 32


@contextmanager
def errors_about(name: str) -> Iterator[None]:
    """Say which file an error is in."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}" if name else str(error),)
        raise


def load(path: Path, limits: Limits) -> File:
    """A file, or standard input if the path is `-`."""
    name = "standard input" if str(path) == "-" else str(path)
    with errors_about(name):
        try:
            if str(path) == "-":
                return _read_stream(sys.stdin.buffer, limits), name
            with Path(path).open("rb") as stream:
                return _read_stream(stream, limits), name
        except OSError as error:
            raise InputError(f"{error.strerror}.") from None


def suffix_of(name: str) -> str:
    """`.csv` for `Notes.CSV.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def stem_of(name: str) -> str:
    """`Notes` for `Notes.CSV.gz`."""
    return PurePath(name[:-3] if name.lower().endswith(".gz") else name).stem


def _read_stream(stream: IO[bytes] | BufferedIOBase, limits: Limits) -> bytes:
    """Read to the end, but stop as soon as there is too much."""
    buffer = BytesIO()
    while chunk := stream.read(MB):
        limits.check("unpacked_bytes", buffer.tell() + len(chunk))
        buffer.write(chunk)
    return buffer.getvalue()


def unpack(data: bytes, limits: Limits) -> bytes:
    limits.check("unpacked_bytes", len(data))
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return _read_stream(gzip.GzipFile(fileobj=BytesIO(data)), limits)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The gzip data is damaged: {error}.") from None


@contextmanager
def opened_zip(data: bytes, limits: Limits) -> Iterator[zipfile.ZipFile]:
    """An archive, a workbook or a word processor's file. Read a member with its size, which stops a liar."""
    check_values(16 * data.count(b"PK\x01\x02"), limits)  # each entry of the directory becomes an object
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            limits.check("unpacked_bytes", sum(entry.file_size for entry in archive.infolist()))
            if any(entry.compress_type > zipfile.ZIP_DEFLATED for entry in archive.infolist()):
                raise InputError("The archive is packed with an unusual method. Unpack it first.")
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise InputError(f"The file is damaged or protected by a password: {str(error)[:200]!r}.") from None


def check_values(count: int, limits: Limits) -> None:
    """A cell or JSON value takes far more memory than the two bytes that can spell it."""
    most = limits.unpacked_bytes // BYTES_A_VALUE
    if count > most:
        raise LimitError(
            f"Too many cells or values in a file: the limit is {most:,} (limits.unpacked_bytes)."
        )


def seconds_for(data: bytes | str) -> int:
    """How long a file of this size may take to open."""
    return 20 + 10 * len(data) // MB
