"""Bytes that all workers share until they expire: in a folder, or in Redis or Valkey.

Keys are hashed, so that a list of what is stored gives away no upload's address and no query.
"""

import json
import os
import re
import sqlite3
import stat
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import diskcache

from carrotpy.errors import InputError
from carrotpy.web.errors import Unavailable

SHARE = 0.75
"""One owner may take this much of the room that the others leave, so some is always left for the next."""
MAX_VALUES = 10_000
"""Storing a value rewrites the ledger, so each counts as at least this part of the room."""
LEDGER = "ledger"


class Charge(NamedTuple):
    """A value's line in the ledger."""

    owner: str
    size: float
    expires: float


class Record(NamedTuple):
    name: str
    value: bytes
    expires: float


class Shelf(ABC):
    """Bounded in bytes, for all and for each owner. It refuses more, and never pushes out what it has."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity

    def put(self, key: str, value: bytes, expires: float, owner: str = "") -> bool:
        """Store a value until a Unix time. False if there is no room. A key keeps its first owner."""
        name, now = _digest(key), time.time()
        with self._locked():
            lines = json.loads(self._read(LEDGER) or "{}").items()
            ledger = {other: charge for other, line in lines if (charge := Charge(*line)).expires > now}
            owner = ledger.pop(name).owner if name in ledger else _digest(owner)[:8]
            own = sum(charge.size for charge in ledger.values() if charge.owner == owner)
            others = sum(charge.size for charge in ledger.values()) - own
            size = max(len(value), self.capacity / MAX_VALUES)
            if own + size > SHARE * (self.capacity - others):
                return False
            ledger[name] = Charge(owner, size, expires)
            last = max(charge.expires for charge in ledger.values())
            self._write(Record(name, value, expires), Record(LEDGER, json.dumps(ledger).encode(), last))
        return True

    def get(self, key: str) -> bytes | None:
        return self._read(_digest(key))

    def expires(self, key: str) -> float | None:
        """When a value expires, or None if it is gone. Cheap whatever its size."""
        return self._expires(_digest(key))

    @abstractmethod
    def sweep(self) -> None:
        """Delete what has expired."""

    @abstractmethod
    def _locked(self) -> AbstractContextManager[Any]: ...

    @abstractmethod
    def _read(self, name: str) -> bytes | None: ...

    @abstractmethod
    def _write(self, *records: Record) -> None: ...

    @abstractmethod
    def _expires(self, name: str) -> float | None: ...


def _digest(key: str) -> str:
    return sha256(key.encode(errors="replace")).hexdigest()


class FolderShelf(Shelf):
    """A DiskCache in a subfolder that is named after the format's version. Others' files are left alone.

    Version 1 had a file for each value, dated with its expiry time. Those are read where they are.
    """

    def __init__(self, folder: Path, capacity: int) -> None:
        super().__init__(capacity)
        self._folder = folder
        with _disk_errors():
            self._open()

    def sweep(self) -> None:
        with suppress(Unavailable), _disk_errors():
            if not Path(self._cache.directory).exists():  # the system has cleared its temporary files
                self._open()
            self._cache.expire()
            for path in self._folder.glob("carrotpy-*"):
                if re.fullmatch(r"\.(v\d+|part)", path.suffix) and not _living_until(path):
                    path.unlink(missing_ok=True)

    def _open(self) -> None:
        directory = self._folder / "carrotpy-v2"
        _make_private(directory)
        self._cache = diskcache.Cache(directory, eviction_policy="none", sqlite_secure_delete=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with _disk_errors(), self._cache.transact():
            yield

    def _read(self, name: str) -> bytes | None:
        with self._locked():  # or a value that is being replaced could seem to be gone
            value = self._cache.get(name)
            if value is None and _living_until(self._old_file(name)):
                return self._old_file(name).read_bytes()
            return value

    def _write(self, *records: Record) -> None:
        for name, value, expires in records:
            self._cache.set(name, value, expires - time.time())
            self._cache.set(f"{name}.expires", expires, expires - time.time())

    def _expires(self, name: str) -> float | None:
        with _disk_errors():
            return self._cache.get(f"{name}.expires") or _living_until(self._old_file(name))

    def _old_file(self, name: str) -> Path:
        return self._folder / f"carrotpy-{name}.v1"


def _living_until(path: Path) -> float | None:
    with suppress(FileNotFoundError):
        if (expires := path.stat().st_mtime) > time.time():
            return expires
    return None


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, diskcache.Timeout) as error:
        raise Unavailable(
            "The folder of uploads is full or cannot be written (server.upload_folder)."
        ) from error


def private_folder() -> Path:
    """The same temporary folder for all of this user's workers, closed to other users."""
    if sys.platform == "win32":  # where each user has a temporary folder of their own
        return Path(tempfile.gettempdir(), "carrotpy-uploads")
    folder = Path(tempfile.gettempdir(), f"carrotpy-uploads-{os.getuid()}")
    _make_private(folder)
    return folder


def _make_private(folder: Path) -> None:
    """DiskCache trusts what it reads, so nobody else may write there."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    if sys.platform != "win32" and (
        not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077
    ):
        raise InputError(f"Other users could open {folder}. Remove it, or set server.upload_folder.")


class RedisShelf(Shelf):
    """One Redis string a value, which Redis itself expires."""

    def __init__(self, url: str, name: str, capacity: int) -> None:
        super().__init__(capacity)
        try:
            import redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        except ImportError:
            raise InputError(
                "server.redis_url needs the `redis` extra. In the checkout, run: pip install -e '.[redis]'"
            ) from None
        try:
            self._redis: Any = redis.Redis.from_url(
                url, socket_connect_timeout=1, socket_timeout=3, retry=Retry(NoBackoff(), 1)
            )
        except ValueError:  # its text may quote the password
            raise InputError("Invalid server setting redis_url: write it as redis://HOST:PORT/0.") from None
        self._failure = redis.RedisError
        self._prefix = f"carrotpy:v1:{name}:"

    def sweep(self) -> None:
        pass

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with (
            self._errors(),
            self._redis.lock(self._prefix + "lock", timeout=10, sleep=0.01, blocking_timeout=5),
        ):
            yield

    def _read(self, name: str) -> bytes | None:
        with self._errors():
            return self._redis.get(self._prefix + name)

    def _write(self, *records: Record) -> None:
        with self._redis.pipeline() as transaction:
            for name, value, expires in records:
                transaction.set(self._prefix + name, value, pxat=int(expires * 1000))
            transaction.execute()

    def _expires(self, name: str) -> float | None:
        with self._errors():
            milliseconds = self._redis.pexpiretime(self._prefix + name)
        return milliseconds / 1000 if milliseconds > 0 else None

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except self._failure as error:
            raise Unavailable("The shared store is down or full. Try later (server.redis_url).") from error
