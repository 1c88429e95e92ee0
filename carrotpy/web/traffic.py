"""Whose work runs when. A request has one turn at a time, and keeps it until it ends.

Never ask for a turn while filling the cache: a request that waits for the same value may hold that turn.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask, current_app, g, has_request_context

from carrotpy.errors import translatable
from carrotpy.parameters import Parameters
from carrotpy.web.clients import current_client, departure_test
from carrotpy.web.errors import Unavailable
from carrotpy.web.process import return_freed_memory
from carrotpy.web.queues import FairQueue, Turn

LIGHT_BYTES = 512 * 1024
"""The most input that is grouped in a few hundredths of a second."""
LIGHT_FACTORISED_DOCUMENTS = 200
"""The same for lingo and kmeans, whose time grows faster."""


def install(app: Flask, threads: int) -> None:
    busy = translatable("Too much work is waiting. Try again in a moment.")
    # Threads share the interpreter, so more workers would finish no sooner and only slow the sliders.
    app.extensions["carrotpy.light"] = FairQueue(busy, places=threads, workers=4, share=1)
    app.extensions["carrotpy.costly"] = FairQueue(busy, places=max(2, threads // 3), workers=2, share=1)
    app.teardown_request(lambda _error: _end_turn())


def take_turn(*, costly: bool = True) -> None:
    """Wait until this request may work. Raises Unavailable if the queue is full or the client has left."""
    if not has_request_context() or ("turn" in g and (g.turn_is_costly or not costly)):
        return
    _end_turn()
    queue = current_app.extensions["carrotpy.costly" if costly else "carrotpy.light"]
    g.turn = queue.join(current_client(), departure_test()).__enter__()
    g.turn_is_costly = costly


def take_turn_to_group(parameters: Parameters, documents: int) -> None:
    """Take the turn that one grouping with these parameters needs."""
    factorises = parameters.algorithm in ("lingo", "kmeans")
    take_turn(costly=factorises and documents > LIGHT_FACTORISED_DOCUMENTS)


def stop_if_client_left(*_progress: object) -> None:
    """For long work to call between its steps."""
    if has_request_context() and departure_test()():
        raise Unavailable("The connection was closed before the work was done.")


def reserve_turn() -> Turn:
    """A place among the costly work for a job that outlives this request, to enter in the job's thread."""
    return current_app.extensions["carrotpy.costly"].join(current_client(), background=True)


@contextmanager
def waiting_in(queue: FairQueue) -> Iterator[None]:
    """Wait for something else than the processor, as for a source, and let others work meanwhile."""
    if not has_request_context():
        yield
        return
    _end_turn()
    with queue.join(current_client(), departure_test()):
        yield


def _end_turn() -> None:
    if turn := g.pop("turn", None):
        turn.leave()
        if g.turn_is_costly:
            return_freed_memory()
