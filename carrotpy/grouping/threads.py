"""Keep the linear algebra libraries to one thread while we use them.

On matrices as small as ours their threads wait longer than they work, and fight those of a server. With one,
sums also add up in one order.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limits = ExitStack()
_limited: set[ThreadpoolController] = set()
_users = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so it is lifted when the last of our threads is done."""
    global _users
    with _lock:
        _users += 1
        if (pools := _pools("sklearn" in sys.modules)) not in _limited:
            _limits.enter_context(pools.limit(limits=1))
            _limited.add(pools)
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
                _limited.clear()


@cache
def _pools(with_scikit_learn: bool) -> ThreadpoolController:
    """Those of the libraries loaded so far. scikit-learn comes late, and brings its own."""
    return ThreadpoolController()
