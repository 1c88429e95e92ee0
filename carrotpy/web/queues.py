"""A bounded queue in which clients take turns."""

from collections import Counter
from collections.abc import Callable
from itertools import count
from threading import Condition
from typing import Literal, Self

from carrotpy.web.errors import Unavailable

POLL_SECONDS = 0.1
"""How often a waiting turn asks whether its client is still there."""


class FairQueue:
    """Has `places` for turns, of which `workers` run at once, and at most `share` of those for one client.

    A free worker goes to the client that has waited longest since it was last served. A client that is alone
    may take every place, and gives up its latest when one with fewer arrives.

    Background turns last minutes, so they have one more worker to themselves.
    """

    def __init__(self, refusal: str, *, places: int, workers: int, share: int) -> None:
        self.refusal = refusal
        self.changed = Condition()
        self._places, self._workers, self._share = places, workers, share
        self._waiting: list[Turn] = []
        self._running: list[Turn] = []
        self._last_served: dict[str, int] = {}
        self._clock = count(1)

    def join(self, client: str, has_left: Callable[[], bool] = bool, *, background: bool = False) -> "Turn":
        """Take a place, or raise Unavailable at once. The turn must then be entered, or left."""
        turn = Turn(self, client, has_left, background)
        with self.changed:
            if len(self._waiting) + len(self._running) >= self._places:
                self._make_room_for(client)
            self._waiting.append(turn)
            self._dispatch()
        return turn

    def leave(self, turn: "Turn") -> None:
        """Give up a place, and its worker if it has one."""
        with self.changed:
            if turn.state == "over":
                return
            (self._running if turn.state == "running" else self._waiting).remove(turn)
            turn.state = "over"
            if not any(other.client == turn.client for other in self._waiting + self._running):
                self._last_served.pop(turn.client, None)
            self._dispatch()

    def _make_room_for(self, client: str) -> None:
        held = Counter(turn.client for turn in self._waiting + self._running)
        latest = max(reversed(self._waiting), key=lambda turn: held[turn.client], default=None)
        if latest is None or held[latest.client] <= held[client] + 1:
            raise Unavailable(self.refusal)
        self.leave(latest)

    def _dispatch(self) -> None:
        while ready := list(filter(self._may_run, self._waiting)):
            turn = min(ready, key=lambda turn: self._last_served.get(turn.client, 0))
            self._waiting.remove(turn)
            self._running.append(turn)
            self._last_served[turn.client] = next(self._clock)
            turn.state = "running"
        self.changed.notify_all()

    def _may_run(self, turn: "Turn") -> bool:
        rivals = [other.client for other in self._running if other.background == turn.background]
        if turn.background:
            return not rivals
        return len(rivals) < self._workers and rivals.count(turn.client) < self._share


class Turn:
    """A place in a queue. `with turn:` waits for a worker, in any thread, and frees it afterwards."""

    def __init__(self, queue: FairQueue, client: str, has_left: Callable[[], bool], background: bool) -> None:
        self.client, self.background = client, background
        self.state: Literal["waiting", "running", "over"] = "waiting"
        self._queue, self._has_left = queue, has_left

    def __enter__(self) -> Self:
        """Raises Unavailable if the place went to another client, or if this one has left."""
        while not self._has_left():
            with self._queue.changed:
                self._queue.changed.wait_for(lambda: self.state != "waiting", POLL_SECONDS)
            if self.state == "running" and not self._has_left():
                return self
            if self.state == "over":
                break
        self.leave()
        raise Unavailable(self._queue.refusal)

    def __exit__(self, *_error: object) -> None:
        self.leave()

    def leave(self) -> None:
        self._queue.leave(self)
