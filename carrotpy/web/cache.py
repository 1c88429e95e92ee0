"""One process's cache of live objects, bounded in bytes."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from threading import RLock
from typing import Any, Protocol, TypeVar

from cachetools import TLRUCache


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Sized)


class Cache:
    """Drops what was used least recently. Threads that miss one key share a computation, and its error."""

    def __init__(self, capacity: int) -> None:
        # An entry is a value and its expiry time.
        self._entries: TLRUCache[Hashable, tuple[Any, float]] = TLRUCache(
            capacity,
            ttu=lambda _key, entry, _now: entry[1],
            timer=lambda: time.time(),
            getsizeof=lambda entry: entry[0].nbytes,
        )
        self._pending: dict[Hashable, Future[Any]] = {}
        self._lock = RLock()

    @property
    def nbytes(self) -> float:
        with self._lock:
            return self._entries.currsize

    def get(self, key: Hashable) -> Any:
        """The value, or None."""
        with self._lock:
            return self._entries.get(key, [None])[0]

    def fill(self, key: Hashable, compute: Callable[[], tuple[Value, float]]) -> Value:
        """The value, computed if need be. `compute` returns it with its expiry time; errors are not kept."""
        mine: Future[Value] = Future()
        with self._lock:
            if (value := self.get(key)) is not None:
                return value
            pending = self._pending.setdefault(key, mine)
        if pending is not mine:
            return pending.result()
        try:
            value, expires = compute()
            self.keep(key, value, expires)
            mine.set_result(value)
            return value
        except BaseException as error:
            mine.set_exception(error)
            raise
        finally:
            # An error refers to this frame, and through the future would keep a refused file in memory.
            del self._pending[key], pending, mine

    def weigh(self, key: Hashable) -> None:
        """Measure a value again, since it may have grown, and make room for it."""
        with self._lock:
            if entry := self._entries.pop(key, None):
                self.keep(key, *entry)

    def sweep(self) -> None:
        """Drop what has expired."""
        with self._lock:
            self._entries.expire()

    def keep(self, key: Hashable, value: Sized, expires: float) -> None:
        with self._lock, suppress(ValueError):  # it is larger than the whole cache
            self._entries[key] = value, expires
