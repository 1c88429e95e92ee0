"""Turns: who gets a worker, who is refused, and what happens to work that nobody waits for."""

import random
from collections import Counter

import pytest

from carrotpy.web.errors import Unavailable
from carrotpy.web.queues import FairQueue


def queue_of(places=6, workers=2, share=1):
    return FairQueue("Busy.", places=places, workers=workers, share=share)


def states(*turns):
    return [turn.state for turn in turns]


def test_one_client_never_holds_every_worker():
    queue = queue_of()
    turns = [queue.join(client) for client in "aaab"]
    assert states(*turns) == ["running", "waiting", "waiting", "running"]


def test_clients_are_served_in_rotation():
    queue, served = queue_of(places=9, workers=1), ""
    turns = [queue.join(client) for client in "aaaabbc"]
    while running := [turn for turn in turns if turn.state == "running"]:
        served += running[0].client
        running[0].leave()
    assert served == "abcabaa"


def test_a_full_queue_refuses_the_greedy_and_makes_room_for_the_rest():
    queue = queue_of()
    greedy = [queue.join("greedy") for _ in range(6)]
    with pytest.raises(Unavailable, match="Busy"):
        queue.join("greedy")
    assert queue.join("other").state == "running"
    assert states(*greedy) == ["running", *["waiting"] * 4, "over"]
    with pytest.raises(Unavailable), greedy[-1]:
        pytest.fail("It has lost its place.")


def test_a_background_job_holds_up_other_jobs_and_nothing_else():
    queue = queue_of()
    jobs = [queue.join(client, background=True) for client in "ab"]
    assert states(*jobs, *map(queue.join, "ab")) == ["running", "waiting", "running", "running"]


def test_a_turn_is_dropped_when_its_client_has_left():
    queue = queue_of()
    first, gone, last = queue.join("a"), queue.join("a", iter([False, True]).__next__), queue.join("a")
    with pytest.raises(Unavailable), gone:
        pytest.fail("Nobody waits for this.")
    first.leave()
    assert states(gone, last) == ["over", "running"]


@pytest.mark.parametrize("seed", range(5))
def test_the_bounds_hold_and_no_worker_idles_whatever_the_order(seed):
    draw, queue, turns = random.Random(seed), queue_of(places=8, workers=3, share=2), []
    for _ in range(400):
        if turns and draw.random() < 0.4:
            draw.choice(turns).leave()
        else:
            client = draw.choice("aaaabbc")
            try:
                turns.append(queue.join(client))
            except Unavailable:
                assert len(turns) == 8
                assert client in {turn.client for turn in turns}
        turns = [turn for turn in turns if turn.state != "over"]
        held = Counter(turn.client for turn in turns)
        running = Counter(turn.client for turn in turns if turn.state == "running")
        assert len(turns) <= 8
        assert max(running.values(), default=0) <= 2
        assert running.total() == min(3, sum(min(2, count) for count in held.values()))
