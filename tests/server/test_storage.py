"""The cache and the shelves."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carrotpy.errors import InputError
from carrotpy.limits import MB
from carrotpy.web.cache import Cache
from carrotpy.web.errors import Unavailable
from carrotpy.web.shelves import FolderShelf, RedisShelf, private_folder
from tests.server import servers


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 120))))
def test_cache_keeps_the_most_recent_values_that_fit(steps):
    cache, expected = Cache(100), {}
    for key, size in steps:
        value = cache.fill(key, lambda: (SimpleNamespace(nbytes=1), time.time() + 60))
        expected[key] = expected.pop(key, 1)
        while sum(expected.values()) > 100:
            del expected[next(iter(expected))]
        value.nbytes = expected[key] = size
        cache.weigh(key)
        if size > 100:
            del expected[key]
        while sum(expected.values()) > 100:
            del expected[next(iter(expected))]
        assert cache.nbytes == sum(expected.values())
    assert {key for key in range(6) if cache.get(key)} == set(expected)


@pytest.fixture(params=["folder", "redis"])
def shelf(request, tmp_path):
    if request.param == "folder":
        yield FolderShelf(tmp_path, 40_000)
    else:
        with servers.redis(tmp_path) as redis:
            yield RedisShelf(redis.url, "test", 40_000)


def test_shelf_is_bounded_and_never_pushes_out(shelf):
    later = time.time() + 60
    assert [shelf.put(key, key.encode() * 12_000, later) for key in "abc"] == [True, True, False]
    assert shelf.put("a", b"A" * 15_000, later)  # in place of the old one
    assert [shelf.get(key) for key in "abc"] == [b"A" * 15_000, b"b" * 12_000, None]
    assert shelf.expires("a") == pytest.approx(later, abs=2)


def test_each_owner_leaves_room_for_the_next(shelf):
    later = time.time() + 60
    stored = {
        owner: sum(shelf.put(f"{owner}{n}", b"x" * 500, later, owner) for n in range(80)) for owner in "abc"
    }
    assert stored == {"a": 60, "b": 15, "c": 3}
    assert not shelf.put("a0", b"x" * 1_000, later, "d")  # it is still charged to its first owner


def test_workers_together_never_pass_the_bound(shelf):
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda n: shelf.put(str(n), b"x" * 3_000, time.time() + 60), range(24))) == 10


def test_a_value_that_is_being_replaced_is_always_whole(tmp_path):
    writer, reader = FolderShelf(tmp_path, 10**7), FolderShelf(tmp_path, 10**7)
    values = [bytes([n]) * 100_000 for n in range(60)]
    writer.put("job", values[0], time.time() + 60)
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [writer.put("job", value, time.time() + 60) for value in values])
        while not writing.done():
            assert reader.get("job") in values
            time.sleep(0.001)
    assert all(writing.result())


def test_the_memory_limit_of_redis_is_honoured(tmp_path):
    with servers.redis(tmp_path, "--maxmemory", "8mb") as redis:
        shelf, stored = RedisShelf(redis.url, "test", 1024 * MB), []
        with pytest.raises(Unavailable, match="full"):
            for key in "abcdefghijklmnop":
                shelf.put(key, b"x" * MB, time.time() + 60)
                stored.append(key)
        assert 2 <= len(stored) < 8
        assert {shelf.get(key) for key in stored} == {b"x" * MB}


def test_what_has_expired_is_gone_and_makes_room(shelf):
    assert shelf.put("old", b"x" * 20_000, time.time() - 2)
    assert (shelf.get("old"), shelf.expires("old")) == (None, None)
    assert shelf.put("new", b"x" * 20_000, time.time() + 60)


def test_sweeping_deletes_what_any_version_left_and_nothing_else(tmp_path):
    kept = {"notes.v1", "carrotpy-notes.txt"}
    for name in (*kept, "carrotpy-killed.part", "carrotpy-old.v1", "carrotpy-old.v7"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    (tmp_path / "carrotpy-alive.v7").touch()
    os.utime(tmp_path / "carrotpy-alive.v7", (time.time() + 60,) * 2)
    FolderShelf(tmp_path, 0).sweep()
    assert {path.name for path in tmp_path.iterdir() if path.is_file()} == kept | {"carrotpy-alive.v7"}


@servers.posix_only
def test_the_folder_may_be_deleted_under_a_running_server(tmp_path):
    shelf = FolderShelf(tmp_path / "uploads", MB)
    shutil.rmtree(tmp_path / "uploads")
    shelf.sweep()
    assert shelf.put("a", b"text", time.time() + 60)
    assert FolderShelf(tmp_path / "uploads", MB).get("a") == b"text"


@servers.posix_only
def test_the_default_folder_must_be_private(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    folder = private_folder()
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o755)
    with pytest.raises(InputError, match="Other users"):
        private_folder()
