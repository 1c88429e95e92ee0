"""Results as files."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from carrotpy.files.spreadsheets import Table, csv_bytes, xlsx_bytes
from carrotpy.files.writers import ExportFormat
from carrotpy.queries.results import Report, Sorting
from carrotpy.queries.topics import Topic, topics_in

if TYPE_CHECKING:
    from carrotpy.result import Result

REASONS = {
    "failed": "the search failed",
    "no_results": "no results",
    "no_words": "no word that counts",
    "rare": "searched for too rarely",
}


def export(sorting: Sorting, format: ExportFormat) -> bytes:
    if format == "json":
        return sorting.model_dump_json().encode() + b"\n"
    if format == "csv":
        return csv_bytes(*_queries(sorting))
    sheets = {"Clusters": _clusters(sorting), "Queries": _queries(sorting)}
    return xlsx_bytes(sheets | ({"Grid": _grid(sorting)} if isinstance(sorting, Report) else {}))


def export_topics(result: "Result", format: ExportFormat) -> bytes:
    topics, other = topics_in(result)
    if format == "json":
        plain = {
            "clusters": [topic.as_dict() for topic in topics],
            "other": other.queries,
            "subject": result.subject,
        }
        return json.dumps(plain, ensure_ascii=False).encode(errors="replace") + b"\n"
    if format == "csv":
        return csv_bytes(*_topic_queries(result))
    summary = _topics([*topics, other] if other.queries else topics, list(other.totals))
    return xlsx_bytes({"Topics": summary, "Queries": _topic_queries(result)})


def _topics(topics: Sequence[Topic], counts: Sequence[str]) -> Table:
    rows = [
        [
            own.name,
            len(own.queries),
            own.queries[0],
            *own.totals.values(),
            [address for address, _ in own.addresses],
        ]
        for own in topics
    ]
    return ["topic", "queries", "leading query", *counts, "shared addresses"], rows


def _topic_queries(result: "Result") -> Table:
    groups, own = result.group_columns(), ["query", "topic"]
    names = list(dict.fromkeys(name for document in result.documents for name in document.fields))
    rows = (
        [document.title, topic, *map(document.fields.get, names)]
        for document, topic in zip(result.documents, groups["group"], strict=True)
    )
    return [*own, *(f"original_{name}" if name in own else name for name in names)], rows


def _queries(sorting: Sorting) -> Table:
    """Every query of the input has a row, so that none seems to have been lost."""
    labels = {cluster.name: cluster.label for cluster in sorting.clusters}
    keywords = {cluster.name: cluster.keywords[:5] for cluster in sorting.clusters}
    rows = [
        [
            r.query,
            r.cluster,
            keywords[r.cluster],
            r.count,
            r.clicks,
            r.impressions,
            "classified" * r.classified,
            labels[r.cluster],
        ]
        for r in sorting.queries
    ]
    for reason, queries in sorting.left_out:
        rows += [[query, "", "", None, None, None, REASONS[reason], ""] for query in queries]
    return [
        "query",
        "cluster",
        "cluster keywords",
        "count",
        "clicks",
        "impressions",
        "note",
        "cluster label",
    ], rows


def _clusters(sorting: Sorting) -> Table:
    rows = [[c.name, c.size, c.share, c.clickthrough, c.keywords, c.label] for c in sorting.clusters]
    rows.append(["all", len(sorting.queries), 1, sorting.clickthrough, [], ""])
    return ["cluster", "queries", "share", "clickthrough", "keywords", "label"], rows


def _grid(report: Report) -> Table:
    family = {name: number for number, family in enumerate(report.families, 1) for name in family.members}
    scores = sorted((*report.grid, *report.labellings), key=lambda score: -score.normalized_accuracy)
    header = ["split", "normalised accuracy", "accuracy", "ISIM-cos", "family"]
    rows = [
        [s.name, s.normalized_accuracy, s.accuracy, s.isim_cos, family[s.name], *s.nmi.values()]
        for s in scores
    ]
    return [*header, *(f"NMI with {labelling.name}" for labelling in report.labellings)], rows
