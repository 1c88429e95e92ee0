"""A result as a file: a ZIP archive of plain data, in which nothing is executed.

`result.json` has the format's name and version, the documents, the groups, the parameters and the edits.
`embeddings.f32`, if it is there, has a row of little-endian floats for each document. Nothing in the file
comes from text analysis, so it outlives changes to that.
"""

import zlib
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from carrotpy.clusters import OTHER, Cluster, walk
from carrotpy.collection import Collection
from carrotpy.documents import NO_FIELDS, Document
from carrotpy.errors import CarrotpyError, InputError, translatable
from carrotpy.features.embeddings import Embeddings, checked
from carrotpy.fields import values
from carrotpy.fields.guessing import Fields
from carrotpy.fields.records import records_of
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.parameters import Parameters
from carrotpy.paths import write_whole
from carrotpy.result.editing import Edit
from carrotpy.result.explaining import Explainer, Sliders
from carrotpy.result.result import Result

FORMAT, VERSION = "carrotpy-result", 1

_MAIN, _VECTORS = "result.json", "embeddings.f32"
_FIRST_NAME_AT = 30  # in a ZIP file
_MAX_DEPTH = 32

_Id = Annotated[int, Field(ge=OTHER, lt=2**31)]


class _Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class _Group(_Stored):
    id: _Id
    labels: list[str]
    documents: list[int]
    score: float
    clusters: list["_Group"]


class _Contents(_Stored):
    query: str
    subject: list[str]
    parameters: dict[str, Any]
    merge_threshold: float
    min_base_score: float
    model: str
    embedding_columns: Annotated[int, Field(ge=0)] | None
    field_names: tuple[str, str, str]
    clusters: list[_Group]
    assignments: list[_Id]
    max_lost_id: _Id
    edits: list[Edit]
    documents: list[tuple[str, str, str, dict[str, Any]]]


def to_bytes(result: Result) -> bytes:
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "query": result.query,
        "subject": result.subject,
        "parameters": result.parameters.model_dump(mode="json"),
        **result.explainer.sliders._asdict(),
        "model": result.model,
        "embedding_columns": result.embeddings.vectors.shape[1] if result.embeddings else None,
        "field_names": list(result.field_names),
        "clusters": list(map(_plain, result.clusters)),
        "assignments": result.assignments,
        "max_lost_id": result.max_lost_id,
        "edits": [edit._asdict() for edit in result.edits],
        "documents": [
            [*own.texts, {str(name): value for name, value in own.fields.items()}] for own in result.documents
        ],
    }
    main, output = values.dumps(contents), BytesIO()
    with ZipFile(output, "w") as archive:
        # Only what is packed counts against the limit on unpacking, so a very large result is not packed.
        packing = ZIP_DEFLATED if len(main) <= DEFAULT_LIMITS.unpacked_bytes else ZIP_STORED
        archive.writestr(ZipInfo(_MAIN), main, packing, compresslevel=3)
        if result.embeddings:
            archive.writestr(ZipInfo(_VECTORS), result.embeddings.vectors.astype("<f4").tobytes())
    return output.getvalue()


def save(result: Result, file: str | PathLike[str] | BinaryIO) -> None:
    if isinstance(file, str | PathLike):
        write_whole(Path(file), to_bytes(result))
    else:
        file.write(to_bytes(result))


def is_saved(data: bytes) -> bool:
    """Whether a file's first bytes are those of a saved result."""
    return data.startswith(b"PK") and data.startswith(_MAIN.encode(), _FIRST_NAME_AT)


def load(file: str | PathLike[str] | bytes | BinaryIO, *, limits: Limits = DEFAULT_LIMITS) -> Result:
    """The result that `Result.save` wrote, from a path, an open file or its bytes."""
    name = translatable("The file")
    if isinstance(file, str | PathLike):
        name = str(file)
        try:
            file = Path(file).read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    if not (isinstance(file, bytes) or hasattr(file, "read")):
        raise InputError(f"Saved groups are loaded from a path, a file or bytes, not {type(file).__name__}.")
    data = file if isinstance(file, bytes) else file.read()
    try:
        return _result(data, name, limits)
    except CarrotpyError:
        raise
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        reason = error.errors()[0]["loc"][0] if isinstance(error, ValidationError) else error
        raise InputError(f"{name} is damaged, so its groups cannot be loaded ({reason}).") from None


def _plain(group: Cluster) -> dict[str, Any]:
    own = {"id": group.id, "labels": group.labels, "documents": group.documents, "score": group.score}
    return own | {"clusters": list(map(_plain, group.clusters))}


def _result(data: bytes, name: str, limits: Limits) -> Result:
    members = _members(data, limits) if is_saved(data) else {}
    plain = values.loads(members[_MAIN]) if _MAIN in members else None
    if not isinstance(plain, dict) or plain.get("format") != FORMAT:
        raise InputError(f"{name} is not a saved carrotpy result.")
    if not isinstance(plain.get("version"), int):
        raise ValueError("version")
    if plain["version"] != VERSION:
        raise InputError(f"{name} was saved by a newer carrotpy. Upgrade to open it.")
    contents = _Contents.model_validate(plain)
    limits.check("query_characters", len(contents.query))
    documents = [
        Document(title, text, url, rest or NO_FIELDS) for title, text, url, rest in contents.documents
    ]
    records = records_of(documents, limits=limits)._replace(names=Fields(*contents.field_names))
    embeddings = None
    if contents.embedding_columns is not None:
        vectors = np.frombuffer(members.get(_VECTORS, b""), "<f4").reshape(
            len(documents), contents.embedding_columns
        )
        embeddings = checked(Embeddings(vectors, contents.model), len(documents))
    explainer = Explainer(
        Collection(records, contents.query, embeddings),
        Parameters.of(**contents.parameters),
        Sliders(contents.merge_threshold, contents.min_base_score),
    )
    clusters = _clusters(contents.clusters, set(range(len(documents))), explainer, 1)
    _check_ids(contents, clusters)
    homes = np.array(contents.assignments, np.int64)
    return Result(explainer, clusters, contents.subject, tuple(contents.edits), homes, contents.max_lost_id)


def _members(data: bytes, limits: Limits) -> dict[str, bytes]:
    with ZipFile(BytesIO(data)) as archive:
        known = {entry.filename: entry for entry in archive.infolist() if entry.filename in (_MAIN, _VECTORS)}
        packed = [entry for entry in known.values() if entry.compress_type != ZIP_STORED]
        if any(entry.compress_type != ZIP_DEFLATED for entry in packed):
            raise ValueError("compression")
        limits.check("unpacked_bytes", sum(entry.file_size for entry in packed))
        members = {}
        for name, entry in known.items():
            with archive.open(entry) as member:
                members[name] = member.read(entry.file_size + 1)  # no more is unpacked, even if the size lies
        return members


def _clusters(groups: list[_Group], within: set[int], explainer: Explainer, depth: int) -> list[Cluster]:
    clusters = []
    for group in groups:
        members = set(group.documents)
        if depth > _MAX_DEPTH or not members <= within:
            raise ValueError("clusters")
        subgroups = _clusters(group.clusters, members, explainer, depth + 1)
        clusters.append(Cluster(group.labels, sorted(members), group.score, subgroups, group.id, explainer))
    return clusters


def _check_ids(contents: _Contents, clusters: list[Cluster]) -> None:
    ids = [OTHER, *(group.id for group in walk(clusters))]
    if len(set(ids)) < len(ids):
        raise ValueError("clusters")
    members = {group.id: set(group.documents) for group in clusters}
    members[OTHER] = set(range(len(contents.documents))).difference(*members.values())
    is_whole = len(contents.assignments) == len(contents.documents)
    if not is_whole or not all(at in members.get(id, ()) for at, id in enumerate(contents.assignments)):
        raise ValueError("assignments")
    if not all(0 <= at < len(contents.documents) for edit in contents.edits for at in edit.positions):
        raise ValueError("edits")
