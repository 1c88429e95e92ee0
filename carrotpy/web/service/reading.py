"""From the body of Carrot2's clustering request to documents and parameters."""

from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field
from werkzeug.datastructures import MultiDict

from carrotpy.documents import Document
from carrotpy.errors import InputError, LimitError, validated
from carrotpy.fields.paths import Record
from carrotpy.fields.records import UNNAMED, Records, records_of
from carrotpy.files.jsons import json_values
from carrotpy.limits import Limits
from carrotpy.parameters import Parameters
from carrotpy.web.query_string import parse
from carrotpy.web.results import characters_in
from carrotpy.web.service.attributes import Attributes, Choices, read_attributes
from carrotpy.web.service.components import ALGORITHMS, LANGUAGES, TEMPLATES

MAX_ENTRIES = 50_000


class Body(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)

    language: str | None = Field(default=None, description="By default it is found, for each document.")
    algorithm: str | None = Field(default=None, description="By default Context.")
    parameters: dict[str, Any] | None = None
    documents: list[Any] | None = None


class Job(NamedTuple):
    records: Records
    parameters: Parameters
    choices: Choices
    attributes: Attributes


def read_request(data: bytes, args: MultiDict[str, str], limits: Limits) -> Job:
    template = args.get("template")
    if template is not None and template not in TEMPLATES:
        raise InputError(f"Template not available: {template}. Choose one of: {', '.join(TEMPLATES)}.")
    defaults = TEMPLATES.get(template or "", {"language": "auto", "algorithm": "context"})
    body = validated(Body, _json_object(data, limits), "field")
    language = _choose("Language", body.language, defaults["language"], LANGUAGES)
    algorithm = _choose("Algorithm", body.algorithm, defaults["algorithm"], ALGORITHMS)
    attributes = read_attributes(body.parameters or {}, algorithm)
    parameters = Parameters.of(language=language, algorithm=algorithm, **attributes.ours)
    choices = Choices(**dict(parse(Choices, args)) | attributes.choices)
    return Job(_records(body.documents or [], choices, limits), parameters, choices, attributes)


def _json_object(data: bytes, limits: Limits) -> dict[str, Any]:
    try:
        values = json_values(data.decode(), limits)
    except UnicodeDecodeError as error:
        raise InputError(f"The request is not UTF-8, at byte {error.start}.") from None
    if len(values) != 1 or not isinstance(values[0], dict):
        raise InputError('The request must be one JSON object, as {"documents": [{"title": "..."}]}.')
    _check_entries(values[0] | {"documents": None})
    return values[0]


def _check_entries(fields: dict[str, Any]) -> None:
    """Validation reports every bad entry, which for millions of them would take minutes."""
    entries: list[Any] = [fields]
    for entry in entries:
        if isinstance(entry, dict | list):
            if len(entries) + len(entry) > MAX_ENTRIES:
                raise LimitError(f"Too many parameters and filter entries: the limit is {MAX_ENTRIES:,}.")
            entries.extend(entry.values() if isinstance(entry, dict) else entry)


def _choose(what: str, given: str | None, default: str, names: dict[str, str]) -> str:
    if (name := default if given is None else given) not in names:
        raise InputError(f"{what} not available: {name[:100]}. Choose one of: {', '.join(names)}.")
    return names[name]


def _records(items: list[Any], choices: Choices, limits: Limits) -> Records:
    """Carrot2 takes only flat documents, and clusters all their fields. Others are read as a file's are."""
    limits.check("documents", len(items))
    for position, item in enumerate(items):
        if not isinstance(item, dict | str | None):
            raise InputError(f"Document {position} must be an object of fields, or a string.")
    named = choices.title_field, choices.snippet_field, choices.url_field
    if named == UNNAMED and all(map(_is_flat, items)):
        items = list(map(_every_field, items))
    try:
        records = records_of(items, named, limits, warn=False)
    except RecursionError:
        raise InputError("The documents are nested too deeply.") from None
    limits.check("request_characters", characters_in(records.documents))
    return records


def _is_flat(item: Record | str | None) -> bool:
    fields = item.values() if isinstance(item, dict) else ()
    return not any(isinstance(value, dict | list) for field in fields for value in _values(field))


def _every_field(item: Record | str | None) -> Document:
    if not isinstance(item, dict):
        return Document("", item or "")
    texts = {
        name: "\n".join(str(value) for value in _values(field) if not isinstance(value, bool | None))
        for name, field in item.items()
    }
    return Document(texts.pop("title", ""), "\n".join(texts.values()))


def _values(field: Any) -> list[Any]:
    return field if isinstance(field, list) else [field]
