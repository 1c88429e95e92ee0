"""The number of groups, and Q2, over both sliders: the paper's figures for the results on screen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carrotpy.evaluation.grid import Cell, grid
from carrotpy.evaluation.measures import Topics
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from carrotpy.web.pages.sliders import Scale

SHADES = 7
THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
PLACES = (0.9, 0.75, 0.6, 0.45, 0.3, 0.15, 0)
MOST_DOCUMENTS_IN_FULL = 600
"""Each cell is a regrouping, so a larger input gets every other row and column."""


class Mark(NamedTuple):
    """A place on the map, in percent of the nearest cell."""

    cell: Cell
    x: float
    y: float
    is_exact: bool


class ParameterMap(NamedTuple):
    rows: list[list[Cell]]
    scale: Scale

    @property
    def has_q2(self) -> bool:
        return self.rows[0][0].q2 is not None

    def mark(self, merge_threshold: float, min_base_score: float) -> Mark:
        """Where the sliders stand. Past the outer cells, the mark stays at the map's edge."""
        thresholds = [cell.merge_threshold for cell in self.rows[0]]
        depths = [-self.scale.place(row[0].min_base_score) for row in self.rows]
        column, x = _between(merge_threshold, thresholds)
        row, y = _between(-self.scale.place(min_base_score), depths)
        cell = self.rows[row][column]
        return Mark(
            cell, x, y, (cell.merge_threshold, cell.min_base_score) == (merge_threshold, min_base_score)
        )

    def shaded(self, measure: str) -> list[list[tuple[Cell, float, int]]]:
        """Each cell with its value of `groups` or `q2`, and a shade that ranks it among the map's values."""
        values = sorted({getattr(cell, measure) for row in self.rows for cell in row})
        shades = {value: rank * SHADES // len(values) for rank, value in enumerate(values)}
        return [[(cell, v := getattr(cell, measure), shades[v]) for cell in row] for row in self.rows]


def parameter_map(pipeline: Pipeline, parameters: Parameters, scale: Scale, topics: Topics) -> ParameterMap:
    step = 1 if len(pipeline.documents) <= MOST_DOCUMENTS_IN_FULL else 2
    scores = _round([scale.value(place) for place in PLACES[::step]])
    rows = grid(pipeline, parameters, THRESHOLDS[::step], scores, topics)
    return ParameterMap(rows, scale)


def _round(scores: Sequence[float]) -> list[float]:
    return list(dict.fromkeys(float(f"{score:.2g}") for score in scores))


def _between(value: float, centres: Sequence[float]) -> tuple[int, float]:
    """The nearest of some rising values, and how far through its cell the value lies."""
    half = (centres[-1] - centres[0]) / max(2 * len(centres) - 2, 1)
    places = [-0.5, *range(len(centres)), len(centres) - 0.5]
    place = float(np.interp(value, [centres[0] - half, *centres, centres[-1] + half], places))
    nearest = min(max(round(place), 0), len(centres) - 1)
    return nearest, round(100 * (place - nearest + 0.5), 1)
