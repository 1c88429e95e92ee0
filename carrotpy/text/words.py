"""Arrays of strings that kernels can read, and hash tables over them.

A word is known by its 64-bit hash. Among a million distinct words, the odds that any two collide are
one in thirty million.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from carrotpy.kernels import Bools, Ints, kernel, subkernel

NEWLINE = ord("\n")
EMPTY_HASH = np.uint64(0xCBF29CE484222325)
_PAIR_FACTOR = np.uint64(0x2545F4914F6CDD1D)


def code_points(text: str) -> Ints:
    return np.array([text]).view(np.uint32)[: len(text)]


class Words(NamedTuple):
    """Word i is `codes[starts[i]:ends[i]]`."""

    codes: Ints
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        return cls.of_lines("\n".join([*words, ""]))

    @classmethod
    def of_lines(cls, text: str) -> Self:
        codes = code_points(text)
        return cls(codes, *_line_bounds(codes))

    @classmethod
    def concatenate(cls, arrays: Sequence["Words"]) -> Self:
        codes, starts, ends = zip(*arrays, strict=True)
        shifts = [0, *accumulate(map(len, codes[:-1]))]
        return cls(
            np.concatenate(codes),
            np.concatenate([own + shift for own, shift in zip(starts, shifts, strict=True)]),
            np.concatenate([own + shift for own, shift in zip(ends, shifts, strict=True)]),
        )

    @property
    def size(self) -> int:
        return len(self.starts)

    def at(self, place: int) -> str:
        return "".join(map(chr, self.codes[self.starts.item(place) : self.ends.item(place)].tolist()))

    def take(self, chosen: Ints | Bools | slice) -> "Words":
        return Words(self.codes, self.starts[chosen], self.ends[chosen])

    def hashes(self) -> Ints:
        return _hashes(*self)

    def packed(self) -> "Words":
        """A copy with no codes but its own, each word followed by a line end."""
        return Words(*_pack(*self))

    def lines(self) -> str:
        return self.packed().codes.tobytes().decode("utf-32-le", "surrogatepass")

    def tolist(self) -> list[str]:
        return self.lines().split("\n")[:-1]


class Table:
    """A fixed mapping from hashes to numbers."""

    def __init__(self, hashes: Ints, values: ArrayLike, default: Any = 0) -> None:
        _, firsts, self._slots, self._hashes = _number(hashes, 4 * len(hashes) + 256)
        given = np.asarray(values)
        self._values = np.empty(len(firsts) + 1, given.dtype)
        self._values[0], self._values[1:] = default, given[firsts] if given.ndim else given

    @classmethod
    def of(cls, values: Mapping[int, int], dtype: DTypeLike) -> Self:
        return cls(np.array(list(values), np.uint64), np.array(list(values.values()), dtype))

    @property
    def arrays(self) -> tuple[Ints, Ints, NDArray[Any]]:
        """For a kernel, in which a hash's value is `values[slots[find_slot(slots, known, hash)]]`."""
        return self._slots, self._hashes, self._values

    def __getitem__(self, hashes: Ints) -> NDArray[Any]:
        return self._values.take(_find(self._slots, self._hashes, hashes))


def number(hashes: Ints) -> tuple[Ints, Ints]:
    """Number the distinct hashes as they come. Returns each item's number, and each number's first item."""
    return _number(hashes, 2 * len(hashes))[:2]


def combine(first: Ints, second: Ints) -> Ints:
    """One hash for each ordered pair."""
    return first * _PAIR_FACTOR + second


combine_one: Callable[[Any, Any], np.uint64] = subkernel(combine)  # type: ignore[assignment]


@kernel
def _line_bounds(codes: Ints) -> tuple[Ints, Ints]:
    starts = np.zeros(len(codes) + 1, np.int64)
    count = 0
    for at in range(len(codes)):
        starts[count + 1] = at + 1
        count += codes[at] == NEWLINE
    bounds = np.empty((2, count), np.int64)
    for line in range(count):
        bounds[0, line], bounds[1, line] = starts[line], starts[line + 1] - 1
    return bounds[0], bounds[1]


@kernel
def _pack(codes: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    new_starts, new_ends = np.empty(len(starts), np.int64), np.empty(len(starts), np.int64)
    size = 0
    for word in range(len(starts)):
        new_starts[word], new_ends[word] = size, size + ends[word] - starts[word]
        size = new_ends[word] + 1
    lines = np.empty(size, np.uint32)
    for word in range(len(starts)):
        lines[copy_codes(codes, starts[word], ends[word], lines, new_starts[word])] = NEWLINE
    return lines, new_starts, new_ends


@subkernel
def copy_codes(codes: Ints, start: int, end: int, into: Ints, size: int) -> int:
    """Append some codes, and return the new size."""
    while start < end:
        into[np.uint64(size)] = codes[np.uint64(start)]
        start, size = start + 1, size + 1
    return size


@kernel
def _hashes(codes: Ints, starts: Ints, ends: Ints) -> Ints:
    hashes = np.empty(len(starts), np.uint64)
    for word in range(len(starts)):
        value = EMPTY_HASH
        for at in range(starts[word], ends[word]):
            value = longer_hash(value, codes[np.uint64(at)])
        hashes[word] = finished_hash(value)
    return hashes


@subkernel
def longer_hash(value: np.uint64, code: int) -> np.uint64:
    """One step of FNV-1a, over code points."""
    return (value ^ np.uint64(code)) * np.uint64(0x9E3779B97F4A7C15)


@subkernel
def finished_hash(value: np.uint64) -> np.uint64:
    """A last mixing step, so that the low bits can pick a slot."""
    return value ^ (value >> np.uint64(32))


@subkernel
def find_slot(slots: Ints, known: Ints, value: np.uint64) -> np.uint64:
    """Where a hash is, or would go. A slot holds a place in `known`, from 1, or 0 when it is free."""
    mask = np.uint64(len(slots) - 1)
    slot = value & mask
    while (slots[slot] != 0) & (known[slots[slot]] != value):  # one branch, which is seldom taken
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _number(hashes: Ints, room: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Each item's number, each number's first item, and a table with at least `room` slots."""
    size = 16
    while size < room:
        size *= 2
    numbers, firsts = np.empty(len(hashes), np.int64), np.empty(len(hashes), np.int64)
    slots, known = np.zeros(size, np.uint32), np.empty(len(hashes) + 1, np.uint64)
    count = 0
    for item in range(len(hashes)):
        slot = find_slot(slots, known, hashes[item])
        is_new = slots[slot] == 0
        known[count + 1], firsts[count] = hashes[item], item
        count += is_new
        slots[slot] += count * is_new
        numbers[item] = slots[slot] - 1
    return numbers, firsts[:count], slots, known[: count + 1]


@kernel
def _find(slots: Ints, known: Ints, hashes: Ints) -> Ints:
    places = np.empty(len(hashes), np.int64)
    for item in range(len(hashes)):
        places[item] = slots[find_slot(slots, known, hashes[item])]
    return places
