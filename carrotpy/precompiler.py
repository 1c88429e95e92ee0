"""Compile on a second core. Numba compiles one kernel at a time, and only when it is first called.

So while one process warms up, another takes the same kernels from the other end, and they meet in the cache.
It learns their arguments' types from `signatures.jsonl`, which `python -m tests.signatures` writes. A line
that is out of date costs only time.
"""

import json
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from subprocess import DEVNULL, Popen
from threading import Thread
from typing import Any

import numpy as np

from carrotpy import kernels

SIGNATURES = Path(__file__).with_name("signatures.jsonl")


@cache
def start() -> None:
    """Start the second process, once, if there is a core for it and kernels to compile."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")  # not a program that embeds it
    with suppress(OSError, LookupError, ImportError, AttributeError):
        if is_python and (os.cpu_count() or 1) > 1 and kernels.awaits_compiling(resolve_name(_lines()[0][0])):
            environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            command = [sys.executable, "-P", "-m", __name__]
            process = Popen(command, env=environment, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
            Thread(target=process.wait, daemon=True).start()


def compile_all() -> None:
    for name, *arguments in _lines():
        with suppress(Exception):  # the kernel has changed since its line was written
            kernels.compile_for(resolve_name(name), list(map(example, arguments)))


def example(description: Any) -> Any:
    """A value of some type: "int64", an array such as "uint32 2 C", or a tuple's class and then its items."""
    if isinstance(description, list):
        name, *items = description
        return resolve_name(name)(*map(example, items)) if name else tuple(map(example, items))
    dtype, *array = description.split()
    if not array:
        return np.dtype(dtype).type()
    dimensions, layout, *readonly = array
    value = np.empty((4,) * int(dimensions), dtype, order="F" if layout == "F" else "C")
    value.flags.writeable = not readonly
    return value[::2] if layout == "A" else value


def _lines() -> list[list[Any]]:
    return list(map(json.loads, SIGNATURES.read_text("utf-8").splitlines()))


if __name__ == "__main__":
    compile_all()
