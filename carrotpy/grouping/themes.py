"""From the chances that units share a theme to lists of documents: at the top, and within one group."""

from typing import NamedTuple

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists, positions
from carrotpy.features.vectors import Vectors
from carrotpy.grouping.hierarchy import USUAL_CHANCE, USUAL_THRESHOLD, Hierarchy
from carrotpy.grouping.space import Space, chances, size_trait
from carrotpy.grouping.units import MIN_UNITS
from carrotpy.grouping.votes import count_votes, neighbours
from carrotpy.kernels import Floats, Ints

LARGE_GROUP = 25
"""One with more documents than this has subgroups."""

_OWN_VOTE = 0.2  # the share that a document's own unit has of its vote
_TO_BELONG = 0.5 * USUAL_CHANCE  # the votes that a document needs
_MIN_SECOND_VOTES = 0.7  # the votes that a second group needs, as a share of the first's
_COHESION_POWER = 0.5  # in a group's score, beside its size
_SUBGROUP_THRESHOLDS = (0.5, 0.65, 0.8, 0.9)
_LARGEST_PART = 0.6  # a group takes the first threshold that leaves no part with more of it than this
_NO_PART = 0.85  # a subgroup with more of its parent than this is the parent over again
# The walk is sharpened by each of these in turn, until it is not diffuse and no part swamps the rest.
_SHARPENINGS, _INNER_SHARPENINGS = (0.0, 0.3, 0.6, 0.9), (0.15, 0.45)
_MIN_TIED = 0.7  # of the documents, for a walk not to be diffuse
_DOMINANT = 0.4  # of the documents, for one theme, unless their titles have the query
_OWN_WORD = 0.5  # how much more of a theme than of the rest has some word, if the theme is a real one
_SMOOTHING, _PARTNER_POWER, _FEW_UNITS = 0.5, 8, 100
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
        self.space, units = space, space.units
        last_tied = -1.0  # the share, while the walk is diffuse
        for sharpening in _SHARPENINGS:
            found = _smoothed(units.chances(sharpening), units.sizes)
            tied = _tied_share(found, units.sizes)
            if tied <= last_tied:  # the documents are unrelated, and a sharper walk does not help
                break
            self._chances, self.hierarchy = found, Hierarchy.of(found, units.sizes.astype(np.int64))
            if tied < _MIN_TIED and len(units.sizes) > LARGE_GROUP:
                last_tied = tied
            elif not _is_swamped(corpus, space, self.hierarchy):
                break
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


def _smoothed(found: Floats, sizes: Floats) -> Floats:
    """Each chance, mixed with those between the two units' surest partners.

    Many units can be cut in many nearly equal ways, and a few documents more or less would pick another.
    """
    share = _SMOOTHING * min((len(sizes) - _FEW_UNITS) / (MIN_UNITS - _FEW_UNITS), 1)
    if share <= 0:
        return found
    partners = found.clip(0.01) ** _PARTNER_POWER * sizes
    partners /= partners.sum(axis=1, keepdims=True)
    return (1 - share) * found + share * (partners @ found @ partners.T)


def _tied_share(found: Floats, sizes: Floats) -> float:
    """That of the documents with a likely partner. It is low where faint themes let walks go anywhere."""
    partners = np.count_nonzero(found > USUAL_CHANCE, axis=1) - (found.diagonal() > USUAL_CHANCE) * (
        sizes == 1
    )
    return float(sizes @ (partners > 0) / sizes.sum())


def _is_swamped(corpus: Corpus, space: Space, hierarchy: Hierarchy) -> bool:
    """Whether one part has much of the input and no word of its own. It is then the subject, and not a theme.

    Results that have the query in their titles are about it, and most may well be about one of its senses.
    """
    parts, sizes = hierarchy.cut(USUAL_THRESHOLD)
    size = sizes.max()
    if size <= max((_DOMINANT + (1 - _DOMINANT) * space.traits.titled) * corpus.size, LARGE_GROUP):
        return False
    words = space.evidence[0]
    assert isinstance(words, Vectors)
    is_inside = np.repeat(np.append(parts == sizes.argmax(), False)[space.unit_of], np.diff(words.offsets))
    inside, outside = (
        np.bincount(words.columns[own], minlength=words.width) for own in (is_inside, ~is_inside)
    )
    return bool((inside / size - outside / max(corpus.size - size, 1)).max(initial=0) < _OWN_WORD)


def _shares(parts: Ints, kept: Ints, sizes: Floats) -> Floats:
    """For each unit, the share that it is of each of some parts."""
    documents = (parts[:, None] == kept) * sizes[:, None]
    return documents / documents.sum(axis=0)
