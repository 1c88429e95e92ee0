"""The two sliders, and the scale that the score slider shares with its histogram and the map."""

import math
from typing import NamedTuple, Self

import numpy as np

from carrotpy.kernels import Floats

BARS = 36


class Scale(NamedTuple):
    """Logarithmic if it starts above 0. Most base clusters score near the bottom, and a few 50 times more."""

    low: float = 0
    high: float = 1

    @classmethod
    def of(cls, scores: Floats) -> Self:
        low = max(math.floor(10 * scores.min()) / 10, 0.1) if len(scores) else 1
        return cls(low, math.ceil(max(scores.max(initial=0), 2 * low)))

    def place(self, value: float) -> float:
        """How far along the track a value lies, from 0 to 1."""
        value = min(max(value, self.low), self.high)
        return math.log(value / self.low, self.high / self.low) if self.low else value / self.high

    def value(self, place: float) -> float:
        return self.low * (self.high / self.low) ** place if self.low else place * self.high


class Bar(NamedTuple):
    """In percent of the histogram."""

    left: float
    width: float
    height: float


class Slider(NamedTuple):
    name: str
    scale: Scale
    decimals: int
    given: float | None
    automatic: float
    bars: list[Bar]

    @property
    def value(self) -> float:
        return self.automatic if self.given is None else self.given

    def decimals_of(self, value: float) -> int:
        """As many as it has, since the value on show must be the one in use."""
        return max(self.decimals, len(np.format_float_positional(value).partition(".")[2]))


def histogram(scores: Floats, scale: Scale) -> list[Bar]:
    """Heights are square roots, so that the few best base clusters show beside the many weak ones."""
    counts, _ = np.histogram(scores, [scale.value(edge / BARS) for edge in range(BARS + 1)])
    heights = 100 * np.sqrt(counts / max(counts.max(), 1))
    return [
        Bar(round(100 * (bar + 0.1) / BARS, 2), round(80 / BARS, 2), round(max(height, 5), 1))
        for bar, height in enumerate(heights.tolist())
        if height
    ]


def shortest(min_score: float, scores: Floats) -> float:
    """The number with the fewest decimals that admits the same base clusters, so that it can be shown."""
    admitted = scores[scores >= min_score]
    if not len(admitted) or round(min_score, 1) == min_score:
        return min_score
    lowest, refused = float(admitted.min()), float(scores[scores < min_score].max(initial=-1))
    rounded_down = (math.floor(lowest * 10**decimals) / 10**decimals for decimals in range(1, 12))
    return next((value for value in rounded_down if refused < value <= lowest), lowest)
