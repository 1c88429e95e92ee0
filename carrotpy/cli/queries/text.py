"""Clusters of queries as tables in the terminal."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from carrotpy.cli.output import write
from carrotpy.cli.terminal import counted, printable
from carrotpy.queries.results import Report, Sorting, branches
from carrotpy.queries.topics import topics_in

if TYPE_CHECKING:
    from carrotpy.result import Result

DEEPEST = 8  # levels of the hierarchy that are indented


def print_sorting(sorting: Sorting, output: Path | None) -> None:
    _print(partial(_parts, sorting), output)


def print_topics(result: "Result", output: Path | None) -> None:
    _print(lambda _: _topic_parts(result), output)


def _print(parts: Callable[[bool], Iterator[RenderableType]], output: Path | None) -> None:
    """`parts` is told whether it must keep to ASCII."""
    file = StringIO() if output else None
    console = Console(file=file, width=None if sys.stdout.isatty() and not output else 120, highlight=False)
    with console.capture() as captured:
        for part in parts(console.options.ascii_only):
            console.print(part)
    encoding = "utf-8" if output else console.encoding
    lines = "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())
    write(lines.encode(encoding, "replace"), output)


def _topic_parts(result: "Result") -> Iterator[RenderableType]:
    topics, other = topics_in(result)
    headline = f"{counted(len(result.documents), 'query', 'queries')} in {counted(len(topics), 'topic')}"
    yield Text(printable(", about ".join(filter(None, [headline, ", ".join(result.subject)]))), "bold")
    table = _table("Topic", "Queries", *map(str.capitalize, other.totals))
    table.columns[0].max_width = 36
    table.add_column("Leading query", ratio=2, no_wrap=True)
    if has_addresses := any(topic.addresses for topic in topics):
        table.add_column("Most shared address", ratio=3, no_wrap=True)
    for topic in [*topics, other] if other.queries else topics:
        figures = [f"{figure:,}" for figure in (len(topic.queries), *topic.totals.values())]
        shared = [f"{count} × {address.partition('//')[2] or address}" for address, count in topic.addresses]
        texts = [topic.queries[0], *(shared or [""])[:has_addresses]]
        table.add_row(Text(printable(topic.name), "bold"), *figures, *(Text(printable(own)) for own in texts))
    yield table


def _parts(sorting: Sorting, ascii_only: bool) -> Iterator[RenderableType]:
    queries = counted(len(sorting.queries), "query", "queries")
    headline = f"{queries} in {counted(len(sorting.clusters), 'cluster')}, by {sorting.chosen}"
    yield Text(printable(headline) + ", model-written" * sorting.model_written, "bold")
    if isinstance(sorting, Report):
        score, classified = sorting.score, sum(row.classified for row in sorting.queries)
        yield f"Normalised accuracy {score.normalized_accuracy:.2f}, accuracy {score.accuracy:.1%}."
        if (cost := sorting.cluster_cost) is not None:
            yield f"k = {sorting.k} was chosen by normalised accuracy, less {cost:g} for each cluster."
        if classified:
            yield f"{len(sorting.queries) - classified:,} were clustered, and the rest classified."
    yield _clusters(sorting, ascii_only)
    if isinstance(sorting, Report):
        yield _splits(sorting)


def _clusters(sorting: Sorting, ascii_only: bool) -> Table:
    clicks = sorting.clickthrough is not None
    rate = "Clickthrough" if sorting.clickthrough_of == "impressions" else "With a click"
    table = _table("Cluster", "Queries", "Share", *[rate] * clicks)
    table.add_column("Label and keywords", ratio=1, no_wrap=True)
    through, fork, last = ("| ", "+-", "`-") if ascii_only else ("│ ", "├─", "└─")
    for guides, share, keywords, cluster in branches(sorting):
        tree = "".join(through if guide else "  " for guide in guides[-DEEPEST:-1])
        tree += (fork if guides[-1] else last) if guides else ""
        if cluster:
            name = Text.assemble((tree, "dim"), " " * bool(tree), (printable(cluster.name), "bold"))
            label = Text(printable(cluster.label) + ": " * bool(cluster.label), "bold")
            figures = [f"{cluster.size:,}", f"{share:.1%}", *[_percent(cluster.clickthrough)] * clicks]
            table.add_row(name, *figures, Text.assemble(label, _words(keywords)))
        else:
            joint = "+" if ascii_only else "┐"
            table.add_row(tree + joint, "", f"{share:.1%}", *[""] * clicks, _words(keywords[:5]), style="dim")
    table.add_section()
    table.add_row("All", f"{len(sorting.queries):,}", "", *[_percent(sorting.clickthrough)] * clicks)
    return table


def _splits(report: Report) -> Table:
    """The best split of each family, and the labellings."""
    names = [Text(printable(f"NMI {labelling.name}")) for labelling in report.labellings]
    table = _table("Different splits", "Alike", "Norm. acc.", "ISIM-cos", *names)
    table.add_column("First keywords", ratio=1, no_wrap=True)
    scores = {score.name: score for score in (*report.grid, *report.labellings)}
    rows = {family.members[0]: (str(len(family.members)), family.clusters) for family in report.families}
    for labelling in report.labellings:
        rows.setdefault(labelling.name, ("", labelling.classes))
    for name, (alike, groups) in rows.items():
        score = scores[name]
        figures = [
            f"{value:.2f}" for value in (score.normalized_accuracy, score.isim_cos, *score.nmi.values())
        ]
        words = " / ".join(" ".join(group.keywords[: 3 if len(groups) < 4 else 1]) for group in groups)
        table.add_row(Text(printable(name)), alike, *figures, Text(printable(words)))
    return table


def _table(first: str, *figures: str | Text) -> Table:
    columns = (Column(heading, justify="right", no_wrap=True) for heading in figures)
    return Table(Column(first, no_wrap=True), *columns, box=box.SIMPLE, expand=True, pad_edge=False)


def _words(keywords: list[str]) -> Text:
    return Text(printable(", ".join(keywords)))


def _percent(rate: float | None) -> str:
    return "" if rate is None else f"{rate:.1%}"
