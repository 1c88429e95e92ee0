"""The default algorithm: STC's base clusters as evidence, merged by context rather than by overlap.

1. Documents become vectors over the words and pairs that reach the minimum base cluster score.
2. They are gathered into at most a few hundred *units*. On a page of results, each is its own.
3. Random walks give the chance that each two units share a theme.
4. Units are merged by average link on that chance, down to the merge threshold.
5. Each document goes to the group that its neighbours vote for, and also to a close runner-up.
6. A group is parted in the same way, by what sets its documents apart from one another: into subgroups if it
   is large, and into several groups if the threshold is above the usual one.
"""

from bisect import bisect_right
from collections.abc import Iterator
from math import log10

import numpy as np

from carrotpy.features.bases import effective_score
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.grouping.groups import Grouping, Join, LabelJudge
from carrotpy.grouping.hierarchy import LARGE_GROUP, USUAL_THRESHOLD
from carrotpy.grouping.space import build_space
from carrotpy.grouping.themes import Theme, Themes
from carrotpy.grouping.threads import one_thread
from carrotpy.kernels import Ints
from carrotpy.parameters import Parameters

_MAX_DEPTH = 2
_JOINS_SHOWN = 6


def group(corpus: Corpus, parameters: Parameters, judge: LabelJudge) -> Grouping:
    min_score = parameters.min_base_score or 0.0
    with one_thread():
        themes = corpus.kept(_themes, effective_score(corpus, min_score))
        if themes is None:
            threshold = USUAL_THRESHOLD if parameters.merge_threshold is None else parameters.merge_threshold
            return Grouping(Lists.of([]), np.zeros(0), threshold, min_score)
        threshold, found, homes = _top_level(themes, parameters)
        parents, depths = [-1] * len(found), [0] * len(found)
        for place, theme in enumerate(found):  # which grows
            if len(theme.documents) > LARGE_GROUP and depths[place] < _MAX_DEPTH:
                subgroups = themes.subgroups(theme, parameters.min_group_size)
                found += subgroups
                parents += [place] * len(subgroups)
                depths += [depths[place] + 1] * len(subgroups)
    return Grouping(
        Lists.of(theme.documents for theme in found),
        np.array([theme.score for theme in found]),
        threshold,
        min_score,
        parents=np.array(parents, np.int64),
        homes=homes,
        joins=lambda place: list(_joins(corpus, themes, found[place], threshold, min_score)),
    )


def _themes(corpus: Corpus, min_score: float) -> Themes | None:
    space = corpus.kept(build_space, min_score)
    return space and Themes(corpus, space)


def _top_level(themes: Themes, parameters: Parameters) -> tuple[float, list[Theme], Ints]:
    """The threshold, the groups from the best down, and each document's main one.

    Up to the usual threshold, the hierarchy is cut into broad themes. Beyond it, those are split.
    """
    given, wanted, min_size = parameters.merge_threshold, parameters.groups, parameters.min_group_size
    if given is None:
        threshold = themes.hierarchy.threshold_for(wanted) if wanted else USUAL_THRESHOLD
    else:
        threshold = given
    broad, broad_homes = themes.top(min(threshold, USUAL_THRESHOLD), wanted, min_size)
    if wanted and threshold >= USUAL_THRESHOLD:
        threshold = _splitting_into(wanted, themes, broad, min_size, highest=given or 1)

    found = sorted(_split(themes, broad, threshold, min_size), key=lambda pair: -pair[1].score)
    homes = np.full(len(broad_homes), -1)
    for place, (origin, theme) in enumerate(found):
        homes[theme.documents[broad_homes[theme.documents] == origin]] = place
    return threshold if given is None else given, [theme for _, theme in found], homes


def _split(themes: Themes, broad: list[Theme], threshold: float, min_size: int) -> list[tuple[int, Theme]]:
    """Each part, after its theme's place. The slider's upper half is the whole range within a theme."""
    beyond = max(threshold - USUAL_THRESHOLD, 0) / (1 - USUAL_THRESHOLD)
    # A large input's themes split readily, so the slider's first few steps would double its groups.
    inner = beyond ** min(max(log10(len(themes.space.unit_of) / 10), 1), 2)
    by_theme = [themes.split(theme, inner, min_size) if inner > 0 else [theme] for theme in broad]
    return [(place, part) for place, parts in enumerate(by_theme) for part in parts]


def _splitting_into(count: int, themes: Themes, broad: list[Theme], min_size: int, highest: float) -> float:
    """The highest threshold, in hundredths, that splits some themes into no more than `count` groups."""
    if len(broad) >= count:
        return USUAL_THRESHOLD
    steps = [step / 100 for step in range(round(100 * USUAL_THRESHOLD), round(100 * highest) + 1)]
    return steps[bisect_right(steps, count, key=lambda step: len(_split(themes, broad, step, min_size))) - 1]


def _joins(
    corpus: Corpus, themes: Themes, theme: Theme, threshold: float, min_score: float
) -> Iterator[Join]:
    """The last merges within a group, each side named by the phrase most typical of it."""
    hierarchy, units = themes.hierarchy, themes.space.unit_of[theme.documents]
    is_inner = np.isin(hierarchy.tree.ends, theme.units).all(axis=1)
    links = np.flatnonzero(is_inner & (hierarchy.tree.smaller > 1) & hierarchy.links(threshold))
    for link in links[-_JOINS_SHOWN:].tolist():
        left, right = (
            corpus.typical_phrases(theme.documents[side[units] & (units >= 0)], min_score)
            for side in hierarchy.sides(link)
        )
        right = right[~np.isin(right, left[:1])]
        if len(left) and len(right):
            yield Join(int(left[0]), int(right[0]), float(hierarchy.tree.strengths[link]))
