"""Choose how sharp the walk over the whole input is: the least at which it tells themes apart."""

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.vectors import Vectors
from carrotpy.grouping.hierarchy import LARGE_GROUP, USUAL_CHANCE, USUAL_THRESHOLD, Hierarchy
from carrotpy.grouping.space import Space
from carrotpy.grouping.units import MIN_UNITS
from carrotpy.kernels import Floats

_SHARPENINGS = (0.0, 0.3, 0.6, 0.9)
_MIN_TIED = 0.7  # of the documents, for a walk not to be diffuse
_DOMINANT = 0.4  # of the documents, for one theme, unless their titles have the query
_OWN_WORD = 0.5  # how much more of a theme than of the rest has some word, if the theme is a real one
_SMOOTHING, _PARTNER_POWER, _FEW_UNITS = 0.5, 8, 100


def sharpened(corpus: Corpus, space: Space) -> tuple[Floats, Hierarchy]:
    """The chances and their hierarchy, once the walk is not diffuse and no part swamps the rest."""
    units = space.units
    last_tied = -1.0  # the share, while the walk is diffuse
    for sharpening in _SHARPENINGS:
        found = _smoothed(units.chances(sharpening), units.sizes)
        tied = _tied_share(found, units.sizes)
        if tied <= last_tied:  # the documents are unrelated, and a sharper walk does not help
            break
        chances, hierarchy = found, Hierarchy.of(found, units.sizes.astype(np.int64))
        if tied < _MIN_TIED and len(units.sizes) > LARGE_GROUP:
            last_tied = tied
        elif not _is_swamped(corpus, space, hierarchy):
            break
    return chances, hierarchy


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
