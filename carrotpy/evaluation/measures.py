"""How well groups match the true subtopics. docs/evaluation.md defines each measure.

`topics` holds each document's subtopics, as `Search.topics` does; a document with none is unjudged. A measure
is None where it is undefined.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import comb, lgamma, log, log2
from statistics import fmean, stdev
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from carrotpy.clusters import Cluster
from carrotpy.documents import Search

Topics = Sequence[Sequence[str]]
Item = TypeVar("Item")

FIRST_SCREEN = 10
_LABEL_WORDS = 6
_WORD = re.compile(r"[^\W_]{3,}")
# Part of the definition of `named`, so apart from the stop lists, which users edit.
_FILLER = frozenset(
    """about also and are can dla for from has have into its jest known lub may nad name named not one oraz
    other pod przez się such that the this used was were which who with""".split()  # noqa: SIM905
)


class Scores(NamedTuple):
    ari: float | None
    bcubed: float | None
    q0: float | None
    q2: float | None
    found: float | None
    named: float | None
    repeats: float | None
    groups: float | None
    covered: float | None


def score(search: Search, clusters: Sequence[Cluster]) -> Scores:
    """Every measure of one search's top-level groups, which stand best first."""
    topics = search.topics
    table = Contingency.of(topics, clusters)
    found, named, repeats = first_screen(search, clusters) if any(topics) else (None, None, None)
    grouped = set().union(*(cluster.documents for cluster in clusters))
    covered = len(grouped) / len(search.documents) if search.documents else None
    bcubed_f = bcubed(topics, clusters)
    return Scores(
        table.ari(), bcubed_f, table.q0(), table.q2(), found, named, repeats, len(clusters), covered
    )


def mean(rows: Iterable[Scores]) -> Scores:
    """Each measure's mean over the searches for which it is defined."""
    return Scores(*(fmean(values) if values else None for values in _defined(rows)))


def standard_error(rows: Iterable[Scores]) -> Scores:
    """Of each of those means."""
    return Scores(*(stdev(values) / len(values) ** 0.5 if values[1:] else None for values in _defined(rows)))


def _defined(rows: Iterable[Scores]) -> list[list[float]]:
    return [[value for value in column if value is not None] for column in zip(*rows, strict=True)]


def q2(topics: Topics, clusters: Sequence[Cluster]) -> float | None:
    """Dom's measure, normalised: 1 for the truth. None unless the judged documents have two subtopics."""
    return Contingency.of(topics, clusters).q2()


class Contingency(NamedTuple):
    """Judged documents counted by first subtopic and best group, which is the paper's rule for overlap."""

    cells: list[int]
    classes: list[int]
    groups: list[int]
    rest: list[int]
    """The documents in no group, by class."""

    @classmethod
    def of(cls, topics: Topics, clusters: Sequence[Cluster]) -> "Contingency":
        best = {
            position: rank
            for rank, cluster in reversed(list(enumerate(clusters)))
            for position in cluster.documents
        }
        judged = [(own[0], best.get(position)) for position, own in enumerate(topics) if own]
        grouped = [cell for cell in judged if cell[1] is not None]
        return cls(
            _counts(grouped),
            _counts(topic for topic, _ in judged),
            _counts(rank for _, rank in grouped),
            _counts(topic for topic, rank in judged if rank is None),
        )

    def ari(self) -> float | None:
        """The adjusted Rand index. A document in no group stands alone, so it is in no pair."""
        if not self.classes:
            return None
        agreed, true, made = (sum(comb(count, 2) for count in counts) for counts in self[:3])
        by_chance = true * made / (comb(sum(self.classes), 2) or 1)
        room = (true + made) / 2 - by_chance
        return (agreed - by_chance) / room if room else 1.0

    def q0(self) -> float | None:
        """Bits a document needed to tell its class from its group (Dom, 2001). The rest are one group."""
        if not self.classes:
            return None
        sizes = [*self.groups, sum(self.rest)]
        entropy = _sum_of_n_log_n(sizes) - _sum_of_n_log_n([*self.cells, *self.rest])
        return (entropy + self._table_bits(sizes)) / sum(self.classes)

    def q2(self) -> float | None:
        bits = self.q0()
        if bits is None or len(self.classes) < 2:
            return None
        return self._table_bits(self.classes) / sum(self.classes) / bits

    def _table_bits(self, sizes: list[int]) -> float:
        """What it takes to write down how groups of these sizes divide among the classes."""
        classes = len(self.classes)
        return sum(lgamma(size + classes) - lgamma(size + 1) - lgamma(classes) for size in sizes) / log(2)


def _counts(items: Iterable[object]) -> list[int]:
    return list(Counter(items).values())


def _sum_of_n_log_n(counts: list[int]) -> float:
    return sum(count * log2(count) for count in counts if count)


def bcubed(topics: Topics, clusters: Sequence[Cluster]) -> float | None:
    """Extended BCubed F (Amigó et al., 2009), which counts overlap on both sides."""
    ranks = _holders(cluster.documents for cluster in clusters)
    # Documents with the same subtopics and groups score alike, so only such kinds are compared.
    kinds = Counter(
        (frozenset(own), frozenset(ranks.get(position, ()))) for position, own in enumerate(topics) if own
    )
    if not kinds:
        return None
    counts = np.array(list(kinds.values()))
    kinds_of_topic, kinds_of_group = (
        {key: np.array(list(places)) for key, places in _holders(side).items()}
        for side in zip(*kinds, strict=True)
    )

    precision = recall = 0.0
    for (own_topics, own_groups), count in kinds.items():
        true = _shared([kinds_of_topic[topic] for topic in own_topics], len(kinds))
        if not own_groups:  # it shares one group, with itself alone
            precision += count
            recall += count / len(own_topics) / counts[true > 0].sum()
            continue
        made = _shared([kinds_of_group[rank] for rank in own_groups], len(kinds))
        right = np.minimum(true, made) * counts
        precision += count * (right / made.clip(1)).sum() / counts[made > 0].sum()
        recall += count * (right / true.clip(1)).sum() / counts[true > 0].sum()
    return float(2 * precision * recall / (precision + recall) / counts.sum())


def _shared(lists: list[NDArray[np.int64]], count: int) -> NDArray[np.int64]:
    return np.bincount(np.concatenate(lists), minlength=count)


def _holders(lists: Iterable[Iterable[Item]]) -> dict[Item, set[int]]:
    holders = defaultdict(set)
    for place, items in enumerate(lists):
        for item in items:
            holders[item].add(place)
    return holders


def first_screen(search: Search, clusters: Sequence[Cluster]) -> tuple[float, float, float]:
    """The shares of subtopics that the first groups find and name, and of those groups that repeat one."""
    subtopics = {topic: own for topic, own in _holders(search.topics).items() if len(own) > 1}
    screen = clusters[:FIRST_SCREEN]
    shown: set[str] = set()
    found, named, repeats = set(), set(), 0
    for cluster in screen:
        members = set(cluster.documents)
        shared = {topic: len(own & members) for topic, own in subtopics.items()}
        about = {topic for topic, count in shared.items() if 2 * count > len(members)}
        if about and about <= shown:
            repeats += 1
        shown |= about
        whole = {topic for topic in about if 2 * shared[topic] > len(subtopics[topic])}
        found |= whole
        first_words = "".join(cluster.labels[:1]).split()[:_LABEL_WORDS]
        telling = _crude_stems(" ".join(first_words)) - _crude_stems(search.query)
        named |= {topic for topic in whole if telling & _crude_stems(search.subtopics.get(topic, ""))}
    return (
        len(found) / (len(subtopics) or 1),
        len(named) / (len(subtopics) or 1),
        repeats / (len(screen) or 1),
    )


def _crude_stems(text: str) -> set[str]:
    """Five letters of each word, so that the measure does not rest on the stemmers that it judges."""
    return {word.removesuffix("s")[:5] for word in _WORD.findall(text.casefold()) if word not in _FILLER}
