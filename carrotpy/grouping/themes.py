"""From the chances that units share a theme to lists of documents: at the top, and within one group."""

from typing import NamedTuple

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists, positions
from carrotpy.grouping.hierarchy import USUAL_CHANCE, USUAL_THRESHOLD, Hierarchy
from carrotpy.grouping.sharpening import sharpened
from carrotpy.grouping.space import Space, chances, size_trait
from carrotpy.grouping.votes import count_votes, neighbours
from carrotpy.kernels import Floats, Ints

_OWN_VOTE = 0.2  # the share that a document's own unit has of its vote
_TO_BELONG = 0.5 * USUAL_CHANCE  # the votes that a document needs
_MIN_SECOND_VOTES = 0.7  # the votes that a second group needs, as a share of the first's
_COHESION_POWER = 0.5  # in a group's score, beside its size
_SUBGROUP_THRESHOLDS = (0.5, 0.65, 0.8, 0.9)
_LARGEST_PART = 0.6  # a group takes the first threshold that leaves no part with more of it than this
_NO_PART = 0.85  # a subgroup with more of its parent than this is the parent over again
_INNER_SHARPENINGS = (0.15, 0.45)  # a theme's own walk takes the first that parts it
_KEPT_WALKS = 500


class Theme(NamedTuple):
    units: Ints
    documents: Ints
    score: float


class _Inner(NamedTuple):
    """One theme's units, compared anew by what sets them apart from one another."""

    chances: Floats
    hierarchy: Hierarchy


class Themes:
    """Keeps all the work that the merge threshold does not affect."""

    def __init__(self, corpus: Corpus, space: Space) -> None:
        self.space = space
        self._chances, self.hierarchy = sharpened(corpus, space)
        self._voters = neighbours(space.units, space.evidence, space.placed, space.unit_of, _OWN_VOTE)
        self._weights, self._has_embeddings = corpus.weights, corpus.embeddings is not None
        self._walks: dict[bytes, _Inner] = {}

    def top(self, threshold: float, max_groups: int | None, min_size: int) -> tuple[list[Theme], Ints]:
        """The themes at a threshold up to the usual one; and for each document, its main one or -1."""
        space, (parts, sizes) = self.space, self.hierarchy.cut(threshold)
        kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= min_size)][:max_groups]
        usual_votes = _TO_BELONG * threshold / USUAL_THRESHOLD
        by_part = np.zeros(len(sizes))  # the documents of a part beyond `max_groups` go wherever they can
        by_part[kept] = usual_votes
        by_part[sizes < min_size] = np.inf  # and those of a part that is too small stay out
        min_votes = np.append(by_part[parts], usual_votes)[space.unit_of]
        while True:
            shares = _shares(parts, kept, space.units.sizes)
            votes = count_votes(self._voters, np.arange(len(min_votes)), self._chances @ shares)
            homes = np.where(votes.first_votes > min_votes, votes.first, -1)
            is_large = np.bincount(homes + 1, minlength=len(kept) + 1)[1:] >= min_size
            if is_large.all():
                break
            # Too few voted for some part. It is dissolved, and its documents go wherever they can.
            min_votes[np.append(~is_large, False)[homes]] = 0
            kept = kept[is_large]

        is_close = votes.second_votes >= np.maximum(_MIN_SECOND_VOTES * votes.first_votes, USUAL_CHANCE)
        chosen = np.column_stack((homes, np.where(is_close & (homes >= 0), votes.second, -1))).ravel()
        members = Lists(np.arange(0, len(chosen) + 1, 2), chosen).transposed(len(kept))
        cohesion = ((space.units.similarity @ shares) * shares).sum(axis=0, dtype=float)
        scores = (members.lengths * cohesion.clip(1e-6) ** _COHESION_POWER).tolist()
        units = Lists.by_key(positions(kept, len(sizes))[parts], len(kept))
        return [Theme(units.at(at), members.at(at), score) for at, score in enumerate(scores)], homes

    def split(self, theme: Theme, threshold: float, min_size: int) -> list[Theme]:
        """Parts that hold all of a theme's documents between them. It may stay whole."""
        if len(theme.documents) < 2 * min_size:
            return [theme]
        parts, sizes = self._inner(theme).hierarchy.cut(threshold)
        kept = np.flatnonzero(sizes >= min_size)
        while len(kept) > 1:
            found = self._divide(theme, parts, kept, -np.inf)
            is_large = np.array([len(own.documents) >= min_size for own in found])
            if is_large.all():
                return found
            kept = kept[is_large]
        return [theme]

    def subgroups(self, theme: Theme, min_size: int) -> list[Theme]:
        """None, or at least two, the largest first. They leave out the documents that fit none."""
        if len(theme.units) < 2:
            return []
        hierarchy = self._inner(theme).hierarchy
        for threshold in _SUBGROUP_THRESHOLDS:
            parts, sizes = hierarchy.cut(threshold)
            if sizes.max() <= _LARGEST_PART * sizes.sum():
                break
        kept = np.flatnonzero(sizes >= min_size)
        found = self._divide(theme, parts, kept, _TO_BELONG) if len(kept) > 1 else []
        found = [own for own in found if min_size <= len(own.documents) <= _NO_PART * len(theme.documents)]
        return sorted(found, key=lambda own: -own.score) if len(found) > 1 else []

    def _divide(self, theme: Theme, parts: Ints, kept: Ints, min_votes: float) -> list[Theme]:
        """Share a theme's documents, and its score, among some parts of its units."""
        sizes = self.space.units.sizes
        affinity = np.zeros((len(sizes), len(kept)), np.float32)
        likely = self._inner(theme).chances @ _shares(parts, kept, sizes[theme.units])
        # A unit favours its own part, or a large one would draw in a small one.
        affinity[theme.units] = (likely + (parts[:, None] == kept)) / 2
        votes = count_votes(self._voters, theme.documents, affinity)
        members = Lists.by_key(np.where(votes.first_votes > min_votes, votes.first.clip(0), -1), len(kept))
        each = theme.score / len(theme.documents)
        return [
            Theme(theme.units[parts == part], theme.documents[members.at(at)], each * size)
            for at, (part, size) in enumerate(zip(kept.tolist(), members.lengths.tolist(), strict=True))
        ]

    def _inner(self, theme: Theme) -> _Inner:
        key, units = theme.units.tobytes(), self.space.units
        if kept := self._walks.get(key):
            return kept
        traits = self.space.traits._replace(size=size_trait(len(theme.units)), titled=0, mentioned=0)
        walk = self._weights.walk_for(traits, self._has_embeddings)
        similarity, sizes = units.similarity[theme.units][:, theme.units], units.sizes[theme.units]
        for sharpening in _INNER_SHARPENINGS:
            found = chances(similarity, sizes, sizes / sizes.sum(), walk.sharpened(sharpening))
            inner = _Inner(found, Hierarchy.of(found, sizes.astype(np.int64)))
            if inner.hierarchy.cut(_SUBGROUP_THRESHOLDS[-2])[1].max() <= _NO_PART * sizes.sum():
                break
        if len(self._walks) < _KEPT_WALKS:
            self._walks[key] = inner
        return inner


def _shares(parts: Ints, kept: Ints, sizes: Floats) -> Floats:
    """For each unit, the share that it is of each of some parts."""
    documents = (parts[:, None] == kept) * sizes[:, None]
    return documents / documents.sum(axis=0)
