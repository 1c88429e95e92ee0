"""Regroup one input over a grid of both parameters, as the page's map does."""

from collections.abc import Sequence
from typing import NamedTuple

from carrotpy.evaluation.measures import Topics, q2
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline


class Cell(NamedTuple):
    merge_threshold: float
    min_base_score: float
    groups: int
    q2: float | None
    """None without labels."""


def grid(
    pipeline: Pipeline,
    parameters: Parameters,
    merge_thresholds: Sequence[float],
    min_base_scores: Sequence[float],
    topics: Topics = (),
) -> list[list[Cell]]:
    """One row for each minimum score, with one cell for each merge threshold."""

    def cell(threshold: float, min_score: float) -> Cell:
        clustering = pipeline.cluster(parameters.but(merge_threshold=threshold, min_base_score=min_score))
        return Cell(threshold, min_score, len(clustering.clusters), q2(topics, clustering.clusters))

    # The score changes slowest, since the stages that depend on it alone are kept between calls.
    return [[cell(threshold, min_score) for threshold in merge_thresholds] for min_score in min_base_scores]
