"""The experiment of Weiss and Stefanowski, sections 4 and 5, averaged over the searches of a labelled set."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, get_args

import numpy as np

from carrotpy.documents import Search
from carrotpy.errors import InputError
from carrotpy.evaluation.measures import Contingency
from carrotpy.kernels import Floats
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.parameters import Parameters, Stemmer
from carrotpy.pipeline import Pipeline

MEASURES = ("q0", "q2", "ari", "groups")
THRESHOLDS = [tenth / 10 for tenth in range(10)]
_PAPERS_THRESHOLD = 0.6  # in its first figure
_FEWEST_BASES = 5  # the score axis ends where about this many base clusters are left


class Preprocessing(NamedTuple):
    stemmer: Stemmer
    stop_words: bool

    def __str__(self) -> str:
        stemmer = {"none": "no stemmer", "quasi": "quasi-stemmer"}.get(self.stemmer, "dictionary stemmer")
        return f"{stemmer}, {'stop list' if self.stop_words else 'no stop list'}"


RAW = Preprocessing("none", False)
CONFIGURATIONS = [Preprocessing(*pair) for pair in product(get_args(Stemmer), (True, False))]


class Experiment(NamedTuple):
    """The last axis of each array is MEASURES."""

    algorithm: str
    searches: int
    min_base_scores: list[float]
    merge_threshold: float | None
    """The one that the curves share. None if the algorithm chose it for each input."""
    curves: dict[Preprocessing, Floats]
    """The paper's first figure, by minimum score."""
    surfaces: dict[Preprocessing, Floats]
    """Its second, by minimum score and then by THRESHOLDS: for raw input and the chosen preprocessing."""

    def records(self) -> Iterator[dict[str, str | float | None]]:
        """Every point of both figures."""
        lines = [(1, name, self.merge_threshold, curve) for name, curve in self.curves.items()]
        for name, surface in self.surfaces.items():
            lines += [(2, name, threshold, surface[:, place]) for place, threshold in enumerate(THRESHOLDS)]
        for figure, name, threshold, line in lines:
            for min_score, point in zip(self.min_base_scores, line.tolist(), strict=True):
                where = {
                    "figure": figure,
                    **name._asdict(),
                    "merge_threshold": threshold,
                    "min_base_score": min_score,
                }
                yield where | dict(zip(MEASURES, point, strict=True))


def run(
    searches: Sequence[Search],
    parameters: Parameters,
    steps: int = 16,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] = lambda share: None,
) -> Experiment:
    """Sweep `steps` minimum scores. `progress` is told the share of the work that is done."""
    usable = [search for search in searches if len({own[0] for own in search.topics if own}) > 1]
    if not usable:
        raise InputError("A sweep needs a search whose results have `topics`, with two or more subtopics.")
    scores = _score_axis(usable, parameters, steps, limits)
    threshold = parameters.merge_threshold
    if threshold is None and parameters.algorithm == "stc":
        threshold = _PAPERS_THRESHOLD
    curves: dict[Preprocessing, Floats] = {name: np.zeros((steps, len(MEASURES))) for name in CONFIGURATIONS}
    surfaces: dict[Preprocessing, Floats] = {
        name: np.zeros((steps, len(THRESHOLDS), len(MEASURES)))
        for name in (RAW, Preprocessing(parameters.stemmer, parameters.stop_words))
    }

    for done, search in enumerate(usable, 1):
        pipeline = Pipeline(search.documents, search.query, limits=limits)
        for name, (step, min_score) in product(CONFIGURATIONS, enumerate(scores)):
            chosen = parameters.but(**name._asdict(), min_base_score=min_score)
            curves[name][step] += _point(search, pipeline, chosen.but(merge_threshold=threshold))
            for place, swept in enumerate(THRESHOLDS if name in surfaces else ()):
                surfaces[name][step, place] += _point(search, pipeline, chosen.but(merge_threshold=swept))
        progress(done / len(usable))
    for sums in (*curves.values(), *surfaces.values()):
        sums /= len(usable)
    for stop_words in True, False:  # outside Polish, both stemmers are Snowball
        quasi = Preprocessing("quasi", stop_words)
        if np.array_equal(curves[quasi], curves[quasi._replace(stemmer="dictionary")]):
            del curves[quasi]
    return Experiment(parameters.algorithm, len(usable), scores, threshold, curves, surfaces)


def _point(search: Search, pipeline: Pipeline, parameters: Parameters) -> Floats:
    clusters = pipeline.cluster(parameters).clusters
    table = Contingency.of(search.topics, clusters)
    return np.array([table.q0(), table.q2(), table.ari(), len(clusters)])


def _score_axis(
    searches: Sequence[Search], parameters: Parameters, steps: int, limits: Limits
) -> list[float]:
    """Evenly spaced in the logarithm, over the range in which the minimum matters for a typical search."""
    ends = []
    for search in searches:
        ranked = Pipeline(search.documents, search.query, limits=limits).base_scores(parameters)
        if len(ranked):
            ends.append([ranked[:count][-1] for count in (parameters.max_base_clusters, _FEWEST_BASES)])
    if not ends:
        raise InputError("No two results of any search share a phrase, so there is nothing to sweep.")
    low, high = np.median(ends, axis=0)
    low = parameters.min_base_score or low
    return np.geomspace(low, max(high, 2 * low), steps).tolist()
