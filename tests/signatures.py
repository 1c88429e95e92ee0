"""Write carrotpy/signatures.jsonl: the kernels that warming up calls, with their arguments' types.

Run it in a new process: python -m tests.signatures
"""

import json
import sys

from numba import types

from carrotpy import kernels, precompiler
from carrotpy.parameters import Parameters
from carrotpy.pipeline import warm_up


def describe(kind):
    """The inverse of `precompiler.example`."""
    if isinstance(kind, types.BaseTuple):
        named = getattr(kind, "instance_class", None)
        return [f"{named.__module__}:{named.__name__}" if named else "", *map(describe, kind.types)]
    if isinstance(kind, types.Array):
        return f"{kind.dtype} {kind.ndim} {kind.layout}{'' if kind.mutable else ' readonly'}"
    return str(kind)


def lines():
    """The default algorithm's kernels come before the others. In each lot, the last called is first."""
    dispatchers, make = [], kernels._dispatcher
    kernels._dispatcher = lambda *arguments: dispatchers.append(make(*arguments)) or dispatchers[-1]
    found = {}
    for arguments in ([[Parameters().algorithm]], []):
        warm_up(*arguments)
        for dispatcher in reversed(dispatchers):
            name = f"{dispatcher.py_func.__module__}:{dispatcher.py_func.__name__}"
            found.update((json.dumps([name, *map(describe, own)]), None) for own in dispatcher.signatures)
    return "".join(f"{line}\n" for line in found)


if __name__ == "__main__":
    if sys.argv[1:] == ["--print"]:
        print(lines(), end="")
    else:
        precompiler.SIGNATURES.write_text(lines(), "utf-8", newline="\n")
