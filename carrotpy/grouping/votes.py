"""Place documents by the votes of the units that they are most like."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carrotpy.features.centroids import Evidence
from carrotpy.grouping.space import Units
from carrotpy.grouping.units import batches
from carrotpy.kernels import Floats, Ints, kernel

_VOTERS = 12
_NEGLIGIBLE = np.float32(0.03)  # a tie weaker than this share of the strongest has no vote
_EXPECTED = 0.9  # the share taken from a similarity of what the two have with any other


class Neighbours(NamedTuple):
    """For each document, a few units and their shares of its vote. The shares are 0 if it is like none."""

    units: Ints
    shares: Floats
    strengths: Floats
    """Of all its ties together."""


class Votes(NamedTuple):
    """For each document, the two groups that got most, or -1; and how much each got."""

    first: Ints
    first_votes: Floats
    second: Ints
    second_votes: Floats


def neighbours(
    units: Units, evidence: Sequence[Evidence], rows: Ints, own: Ints, own_share: float
) -> Neighbours:
    """Those of some `rows`. `own` has every document's unit, or -1, which casts `own_share` of its vote."""
    shape = len(own), _VOTERS + 1
    found = Neighbours(np.zeros(shape, np.int32), np.zeros(shape, np.float32), np.zeros(len(own), np.float32))
    shares = units.shares
    means = units.similarity @ shares
    expected = _EXPECTED * means / max(float(means @ shares), 1e-9)
    for batch in batches(rows):
        similarity = units.to(evidence, batch, own[batch])
        _strongest(similarity, similarity @ shares, expected, units.sizes, batch, found)
    np.multiply(found.shares, 1 - own_share * (own >= 0)[:, None], out=found.shares, casting="same_kind")
    found.units[:, -1], found.shares[:, -1] = own.clip(0), own_share * (own >= 0)
    return found


def count_votes(voters: Neighbours, rows: Ints, affinity: Floats) -> Votes:
    """`affinity` has a row for each unit, with what it gives to each group."""
    return Votes(*_count(voters, rows, np.ascontiguousarray(affinity, np.float32)))


@kernel
def _strongest(
    similarity: Floats, means: Floats, expected: Floats, sizes: Floats, rows: Ints, found: Neighbours
) -> None:
    """A unit votes with each of its documents, by the square of their similarity beyond what is expected."""
    units, shares = found.units, found.shares
    for at in range(len(rows)):
        strengths, row, mean, highest = similarity[at], rows[at], means[at], 0
        for unit in range(len(sizes)):
            beyond = max(strengths[unit] - mean * expected[unit], np.float32(0))
            strengths[unit] = beyond * beyond * sizes[unit]
        for bits in strengths.view(np.int32):  # floats above zero are in the order of their bits
            highest = max(highest, bits)
        weakest = np.int32(highest).view(np.float32) * _NEGLIGIBLE
        for unit in range(len(sizes)):
            strength = strengths[unit]
            if strength > weakest:
                place = _VOTERS - 1
                while place and shares[row, place - 1] < strength:
                    units[row, place], shares[row, place] = units[row, place - 1], shares[row, place - 1]
                    place -= 1
                units[row, place], shares[row, place] = unit, strength
                weakest = max(weakest, shares[row, _VOTERS - 1])
        total = 1e-12
        for place in range(_VOTERS):
            total += shares[row, place]
        for place in range(_VOTERS):
            shares[row, place] /= total
        found.strengths[row] = total


@kernel
def _count(voters: Neighbours, rows: Ints, affinity: Floats) -> tuple[Ints, Floats, Ints, Floats]:
    groups, votes = np.empty((2, len(rows)), np.int64), np.zeros((2, len(rows)), np.float32)
    totals = np.empty(affinity.shape[1], np.float32)
    for at in range(len(rows)):
        for group in range(len(totals)):
            totals[group] = 0
        for place in range(voters.units.shape[1]):
            unit, share = voters.units[rows[at], place], voters.shares[rows[at], place]
            for group in range(len(totals)):
                totals[group] += share * affinity[unit, group]
        groups[0, at] = groups[1, at] = -1
        for group in range(len(totals)):
            if totals[group] > votes[0, at]:
                groups[1, at], votes[1, at] = groups[0, at], votes[0, at]
                groups[0, at], votes[0, at] = group, totals[group]
            elif totals[group] > votes[1, at]:
                groups[1, at], votes[1, at] = group, totals[group]
    return groups[0], votes[0], groups[1], votes[1]
