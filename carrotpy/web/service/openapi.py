"""The OpenAPI description. Every parameter and reply in it comes from its model."""

from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from carrotpy.files.options import ReadOptions
from carrotpy.parameters import Parameters
from carrotpy.web.health import Health
from carrotpy.web.query_string import Subject
from carrotpy.web.replies import Error, Reply
from carrotpy.web.service import schemas
from carrotpy.web.service.attributes import Choices, flat_model
from carrotpy.web.service.components import ALGORITHMS, FLAG_ON, LANGUAGES, TEMPLATES
from carrotpy.web.service.reading import Body

Schema = dict[str, Any]

TEXT = {"type": "string"}
REFERENCE = "#/components/schemas/{model}"

HEADERS = {
    "Carrotpy-Ignored": "The parameters that had no effect, if there were any, with commas between them.",
    "Carrotpy-Fields": "The fields taken for the title, snippet and url, as JSON, if they were chosen.",
}
ERRORS = {
    400: "The request is not valid, or is past a limit.",
    403: "The request came from a page of another site.",
    404: "A source of saved searches has none for this query.",
    410: "The upload has expired.",
    413: "The body is too large.",
    429: "The client is past its rate.",
    502: "The source failed.",
    503: "The server is busy or full.",
}


@cache
def description() -> Schema:
    return {
        "openapi": "3.1.0",
        "info": {"title": "carrotpy", "version": version("carrotpy")},
        "paths": _carrot2_paths() | _own_paths(),
        "components": {"schemas": _schemas()},
    }


def _carrot2_paths() -> Schema:
    indent = _flag("indent", "Indent the reply.")
    clusters = _responses(200, schemas.Clusters, 400, 403, 413, 429, 503)
    clusters["200"]["headers"] = {
        name: {"description": text, "schema": TEXT} for name, text in HEADERS.items()
    }
    return {
        "/service/list": {
            "get": {
                "operationId": "list",
                "summary": "The algorithms, with their languages, and the templates",
                "parameters": [indent],
                "responses": _responses(200, schemas.Components, 429),
            }
        },
        "/service/cluster": {
            "post": {
                "operationId": "cluster",
                "summary": "Group the documents in the request",
                "parameters": [
                    _query("template", "Supplies the language and algorithm.", {"enum": [*TEMPLATES]}),
                    _flag("serviceInfo", "Add timings to the reply."),
                    indent,
                    *_queries(Choices),
                ],
                "requestBody": {"required": True, **_json(Body)},
                "responses": clusters,
            }
        },
    }


def _own_paths() -> Schema:
    file = {"application/octet-stream": {"schema": TEXT | {"format": "binary", "minLength": 1}}}
    return {
        "/api/search": {
            "get": {
                "operationId": "search",
                "summary": "Group a search or an upload, given the page's own query string",
                "parameters": [*_queries(Subject), *_queries(Parameters), *_queries(ReadOptions)],
                "responses": _responses(200, schemas.GroupedSearch, 400, 404, 410, 429, 502, 503),
            }
        },
        "/api/sources": {
            "get": {
                "operationId": "sources",
                "summary": "The sources, the default first",
                "responses": _responses(200, schemas.Sources, 429),
            }
        },
        "/api/uploads": {
            "post": {
                "operationId": "upload",
                "summary": "Keep a file, to group with /api/search or in the page",
                "parameters": [_query("name", "The file's name, as a hint of its format.", TEXT)],
                "requestBody": {"required": True, "content": file},
                "responses": _responses(201, schemas.Upload, 400, 403, 413, 429, 503),
            }
        },
        "/healthz": {
            "get": {
                "operationId": "health",
                "summary": "Whether the kernels are compiled",
                "responses": {
                    "200": {"description": "Ready.", **_json(Health)},
                    "503": {"description": "Not.", **_json(Health)},
                },
            }
        },
    }


def _schemas() -> Schema:
    models: list[type[BaseModel]] = [flat_model(), Body, *Reply.__subclasses__()]
    found = models_json_schema([(model, "validation") for model in models], ref_template=REFERENCE)[1][
        "$defs"
    ]
    for name, schema in {
        "language": {"enum": [*LANGUAGES, None]},
        "algorithm": {"enum": [*ALGORITHMS, None]},
        "parameters": {"anyOf": [_named(flat_model()), {"type": "null"}]},
        "documents": {"type": ["array", "null"], "items": {"type": ["object", "string", "null"]}},
    }.items():
        del found["Body"]["properties"][name]["anyOf"]
        found["Body"]["properties"][name] |= schema
    return found | {"Parameters": _nested(found["Parameters"]["properties"])}


def _nested(properties: Schema) -> Schema:
    """Turn dotted names into objects within objects."""
    own: Schema = {}
    sections: dict[str, Schema] = {}
    for path, schema in properties.items():
        name, _, rest = path.partition(".")
        if rest:
            sections.setdefault(name, {})[rest] = schema | {"title": rest}
        else:
            own[name] = schema
    own |= {name: _nested(section) for name, section in sections.items()}
    return {"type": ["object", "null"], "properties": {"@type": {}} | own, "additionalProperties": False}


def _queries(model: type[BaseModel]) -> list[Schema]:
    """A query string has no null: a value is left out instead."""
    queries = []
    for name, schema in model.model_json_schema()["properties"].items():
        explanation = schema.pop("description")
        queries.append(_query(name, explanation, schema["anyOf"][0] if "anyOf" in schema else schema))
    return queries


def _query(name: str, explanation: str, schema: Schema) -> Schema:
    return {"name": name, "in": "query", "description": explanation, "schema": schema}


def _flag(name: str, explanation: str) -> Schema:
    return _query(name, f"{explanation} On when empty, or one of: {', '.join(filter(None, FLAG_ON))}.", TEXT)


def _responses(status: int, reply: type[Reply], *errors: int) -> Schema:
    failures = {str(code): {"description": ERRORS[code], **_json(Error)} for code in errors}
    return {str(status): {"description": "Done.", **_json(reply)}} | failures


def _json(model: type[BaseModel]) -> Schema:
    return {"content": {"application/json": {"schema": _named(model)}}}


def _named(model: type[BaseModel]) -> Schema:
    return {"$ref": REFERENCE.format(model=model.__name__)}
