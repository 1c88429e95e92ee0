"""A result as a data frame."""

from collections.abc import Container
from typing import Any

from carrotpy.clusters import OTHER, paths
from carrotpy.documents import PARTS
from carrotpy.fields import frames
from carrotpy.fields.records import Records
from carrotpy.result.result import Result

Columns = dict[str, list[Any]]


def to_frame(result: Result, backend: str | None) -> Any:
    records = result.explainer.collection.records
    if records.frame is not None and backend in (None, str(records.frame.implementation)):
        return frames.extended(records.frame, _beside(group_columns(result), records.frame.columns))
    own = _own_columns(records)
    return frames.built(own | _beside(group_columns(result), own), backend)


def _own_columns(records: Records) -> Columns:
    """The documents' fields, under the names that they came with."""
    documents = records.documents
    others = dict.fromkeys(name for document in documents for name in document.fields)
    columns: Columns = {}
    for place, (part, name) in enumerate(zip(PARTS, records.names, strict=True)):
        texts = [document[place] for document in documents]
        if any(texts) or name not in ("", part):
            columns[name or part] = texts
    return columns | _beside({name: [own.fields.get(name) for own in documents] for name in others}, columns)


def group_columns(result: Result) -> Columns:
    ids = result.assignments
    labels = {group.id: group.label for group in result.clusters} | {OTHER: "Other"}
    subgroups: list[str | None] = [None] * len(ids)
    groups: list[list[str]] = [[] for _ in ids]
    for top, *below in paths(result.clusters):
        if not below:
            for position in top.documents:
                groups[position].append(top.label)
        elif len(below) == 1:
            for position in below[0].documents:
                if ids[position] == top.id and subgroups[position] is None:
                    subgroups[position] = below[0].label
    return {"group_id": ids, "group": [labels[id] for id in ids], "subgroup": subgroups, "groups": groups}


def _beside(columns: Columns, taken: Container[str]) -> Columns:
    """Columns renamed, where they must be, so as to replace none of the caller's."""
    renamed = {}
    for name, values in columns.items():
        while name in taken or name in renamed:
            name += "_"
        renamed[name] = values
    return renamed
