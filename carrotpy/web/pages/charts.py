"""A field's buckets as small charts: columns for an ordered field, and a divided bar for any other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from carrotpy.web.pages.columns import Column

MOST_COLOURS = 7
"""Further buckets share one grey."""


class Bucket(NamedTuple):
    name: str
    """Empty for all those that have no colour."""
    size: int
    share: float
    """In percent of the largest."""


class Chart:
    def __init__(self, column: Column) -> None:
        self.name, self.is_ordered = column.name, column.facet.is_ordered
        members = list(column.facet.members.items())
        if not self.is_ordered and len(members) > MOST_COLOURS:
            members[MOST_COLOURS:] = [("", [at for _, own in members[MOST_COLOURS:] for at in own])]
        self.names = [name for name, _ in members]
        self._is_in = np.zeros((len(column.values), len(members)), np.bool_)
        for bucket, (_, positions) in enumerate(members):
            self._is_in[positions, bucket] = True
        self.nbytes = self._is_in.nbytes

    def buckets(self, documents: Sequence[int]) -> list[Bucket]:
        counts = self._counts(documents)
        largest = max(counts, default=0) or 1
        return [
            Bucket(name, n, round(100 * n / largest, 1)) for name, n in zip(self.names, counts, strict=True)
        ]

    def drawing(self, documents: Sequence[int]) -> Markup:
        """An SVG for one group. It is written here because a tree has hundreds of these shapes."""
        counts = self._counts(documents)
        if self.is_ordered:
            width, height = len(counts), max(counts, default=0) or 1
            outline = "".join(f"M{at}.1 {height}v-{n}h.8v{n}z" for at, n in enumerate(counts) if n)
            kind, shapes = "columns", f'<path d="{outline}"/>'
        else:
            width, height = sum(counts) or 1, 1
            starts = np.cumsum([0, *counts]).tolist()
            parts = (
                f'<path class="hue-{at}" d="M{starts[at]} 0h{n}v1h-{n}z"/>'
                for at, n in enumerate(counts)
                if n
            )
            kind, shapes = "divided", "".join(parts)
        frame = f'viewBox="0 0 {width} {height}" preserveAspectRatio="none"'
        return Markup(f'<svg class="chart {kind}" {frame} aria-hidden="true">{shapes}</svg>')

    def _counts(self, documents: Sequence[int]) -> list[int]:
        return self._is_in[np.asarray(documents, np.int64)].sum(axis=0).tolist()
