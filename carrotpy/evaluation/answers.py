"""Answers files: one line of JSON for each search, with its id and its groups, best first."""

import gzip
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, StrictInt

from carrotpy.clusters import Cluster
from carrotpy.documents import Search
from carrotpy.errors import InputError, validated
from carrotpy.evaluation.sets import identifier
from carrotpy.files.decoding import load_text
from carrotpy.files.jsons import json_values
from carrotpy.files.unpacking import errors_about
from carrotpy.limits import DEFAULT_LIMITS, Limits

Answer = Sequence[Cluster]


class _Group(BaseModel):
    labels: list[str] = []
    documents: list[StrictInt]


class _Line(BaseModel):
    id: str | int
    clusters: list[_Group]


def write_answers(path: Path, searches: Sequence[Search], answers: Sequence[Answer]) -> None:
    """The file is gzipped if its name ends in .gz."""
    lines = (
        {"id": name, "query": search.query, "clusters": [cluster.as_dict() for cluster in clusters]}
        for name, search, clusters in zip(_identifiers(searches), searches, answers, strict=True)
    )
    data = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def read_answers(path: Path, searches: Sequence[Search], limits: Limits = DEFAULT_LIMITS) -> list[Answer]:
    """The groups that any program made of each search. Answers to other searches are passed over."""
    names = _identifiers(searches)
    text = load_text(path, limits)
    with errors_about(str(path)):
        lines: dict[str, _Line] = {}
        for number, value in enumerate(json_values(text, limits), 1):
            with errors_about(f"Answer {number}"):
                if not isinstance(value, dict):
                    raise InputError("Expected an object with an id and clusters.")
                line = validated(_Line, value, "field")
                if lines.setdefault(str(line.id), line) is not line:
                    raise InputError(f"The id {line.id!r} was answered before.")
        return [
            _answer(lines, name, len(search.documents)) for name, search in zip(names, searches, strict=True)
        ]


def _answer(lines: dict[str, _Line], name: str, size: int) -> Answer:
    if name not in lines:
        raise InputError(f"There is no answer with the id {name!r}.")
    groups = lines[name].clusters
    for position in (position for group in groups for position in group.documents):
        if not 0 <= position < size:
            raise InputError(
                f"The answer {name!r} lists document {position}; positions go from 0 to {size - 1}."
            )
    return [Cluster(group.labels, group.documents, 0) for group in groups]


def _identifiers(searches: Sequence[Search]) -> list[str]:
    names = list(map(identifier, searches))
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} searches have the id {name!r}, so their answers cannot be told apart.")
    return names
