"""The report as the templates need it, and as one HTML file."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import render_template

from carrotpy.errors import translatable
from carrotpy.queries.results import Cell, Report, Row, Score, Sorting, branches
from carrotpy.web.pages.standalone import rendering_in_english, static_text

WEIGHTINGS = {
    "t": translatable("word counts"),
    "b": translatable("binary"),
    "i": "idf",
    "ti": "tf-idf",
    "kt": translatable("damped counts"),
    "kti": translatable("damped counts, idf"),
    "Kt": translatable("BM25 without idf"),
    "o": "BM25",
}
ALGORITHMS = ("kmeans", "spect", "upgma", "slink", "clink", "e1", "i1", "i2", "g1", "g1p", "h1")
SHADES = 8
COLOURS = 4  # of families


class Axis(NamedTuple):
    """Round ticks that span some values."""

    ticks: list[float]
    decimals: int

    @classmethod
    def over(cls, values: Sequence[float]) -> "Axis":
        low = min(values)
        high = max(*values, low + 0.02)
        power = math.floor(math.log10((high - low) / 4))
        step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power >= (high - low) / 4)
        ticks = [n * step for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
        return cls(ticks, max(0, -math.floor(math.log10(step) + 1e-9)))

    def place(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Panel(NamedTuple):
    """One weighting's plot. Each has its own horizontal axis, since cosines differ between weightings."""

    weighting: str
    axis: Axis
    scores: list[Score]


class Evidence:
    """Why a clustering was chosen: the grid and the plots."""

    def __init__(self, report: Report) -> None:
        self.cells = {(cell.weighting, cell.algorithm): cell for cell in report.grid}
        self.algorithms = [name for name in ALGORITHMS if ("o", name) in self.cells]
        self.scores: dict[str, Score] = {score.name: score for score in (*report.grid, *report.labellings)}
        self.colours = {
            name: n % COLOURS for n, family in enumerate(report.families) for name in family.members
        }
        self.axis = Axis.over([score.normalized_accuracy for score in self.scores.values()])
        self._grid = report.grid
        self.panels = []
        for weighting in WEIGHTINGS:
            scores = [score for score in reversed(self.scores.values()) if score.weighting == weighting]
            self.panels.append(Panel(weighting, Axis.over([score.isim_cos for score in scores]), scores))

    def rivals(self, labelling: Score) -> list[Cell]:
        """The best clustering, and the one most like a labelling if that is another."""
        closest = max(self._grid, key=lambda cell: cell.nmi[labelling.name])
        return [self._grid[0]] if closest is self._grid[0] else [self._grid[0], closest]

    def shade(self, cell: Cell) -> int:
        """From 0 for a worthless clustering up to the best. Squared, to tell the good ones apart."""
        gain, best = cell.normalized_accuracy - 1, self._grid[0].normalized_accuracy - 1
        return round((gain / best) ** 2 * (SHADES - 1)) if gain > 0 else 0


def report_context(sorting: Sorting, name: str) -> dict[str, Any]:
    rows: dict[str, list[Row]] = {cluster.name: [] for cluster in sorting.clusters}
    for row in sorting.queries:
        rows[row.cluster].append(row)
    return {
        "report": sorting,
        "name": name,
        "branches": list(branches(sorting)),
        "rows": rows,
        "evidence": Evidence(sorting) if isinstance(sorting, Report) else None,
        "weightings": WEIGHTINGS,
    }


def report_file(sorting: Sorting, name: str) -> bytes:
    """With its style sheets inside, and no script."""
    styles = static_text("base.css", "queries.css")
    html = render_template("queries/file.html", styles=styles, **report_context(sorting, name))
    return html.encode(errors="replace")


def standalone(sorting: Sorting, name: str) -> bytes:
    """The same file in English, outside the web app."""
    with rendering_in_english():
        return report_file(sorting, name)
