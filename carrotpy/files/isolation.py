"""Runs a parser in another process, which is ended if it takes too much.

A few kilobytes of a workbook or a PDF file can ask for terabytes, and a failed allocation in a parser ends
its process. Some parsers are not safe in threads either.
"""

import atexit
import os
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import Any, TypeVar

import psutil

from carrotpy.errors import InputError, LimitError
from carrotpy.files.unpacking import seconds_for
from carrotpy.limits import MB, Limits

Value = TypeVar("Value")

_IDLE_BYTES = 150 * MB
_idle: dict[int, psutil.Popen] = {}
"""A worker kept for the next file, under the id of the process that started it."""


def isolated(parse: Callable[..., Value], data: bytes | str, *arguments: Any, limits: Limits) -> Value:
    most_bytes = _IDLE_BYTES + min(limits.unpacked_bytes + 50 * len(data), 4 * limits.unpacked_bytes)
    most_seconds = seconds_for(data)
    worker = _idle.pop(os.getpid(), None)
    if worker is None or worker.poll() is not None:
        command = [sys.executable, "-P", "-m", "carrotpy.files.worker"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        worker = psutil.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment)
    is_kept = False
    with ThreadPoolExecutor(1) as thread:
        try:
            spent = _usage(worker)[1]
            call = thread.submit(_call, worker, parse, (data, *arguments))
            while not wait([call], timeout=0.02).done:
                used_bytes, seconds = _usage(worker)
                if used_bytes > most_bytes or seconds - spent > most_seconds:
                    raise EOFError
            value, failure = call.result()
            is_kept = _usage(worker)[0] < _IDLE_BYTES and _idle.setdefault(os.getpid(), worker) is worker
        except (EOFError, OSError, pickle.UnpicklingError, psutil.Error):
            raise LimitError(
                f"The file takes too much to open: the limit for its size is {most_bytes // MB:,} MB of "
                f"memory and {most_seconds} seconds (limits.unpacked_bytes)."
            ) from None
        finally:
            if not is_kept:
                _end(worker)
    if failure is not None:
        raise InputError(f"The file is damaged or protected by a password: {failure[:200]!r}.")
    return value


def _call(worker: psutil.Popen, *call: Any) -> Any:
    pickle.dump(call, worker.stdin)
    worker.stdin.flush()
    return pickle.load(worker.stdout)


def _usage(worker: psutil.Popen) -> tuple[int, float]:
    """Bytes of memory and seconds of processor time. On Windows, the work is done by a launcher's child."""
    process = (worker.children() or [worker])[0] if psutil.WINDOWS else worker
    return process.memory_info().rss, sum(process.cpu_times()[:2])


def _end(worker: psutil.Popen | None) -> None:
    if worker is not None:
        with suppress(psutil.Error, OSError), worker:
            worker.kill()


atexit.register(lambda: _end(_idle.pop(os.getpid(), None)))
