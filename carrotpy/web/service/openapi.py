"""The OpenAPI description. Every parameter in it comes from the model that validates it."""

from collections.abc import Collection
from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel

from carrotpy.files.options import ReadOptions
from carrotpy.parameters import Parameters
from carrotpy.web.query_string import Subject
from carrotpy.web.service.attributes import flat_model
from carrotpy.web.service.components import ALGORITHMS, LANGUAGES, TEMPLATES
from carrotpy.web.service.reading import Body

Schema = dict[str, Any]

TEXT = {"type": "string"}
NUMBER = {"type": "number"}
INTEGER = {"type": "integer"}
SCALAR = {"type": ["string", "number", "boolean", "null"]}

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
    components = _object(
        algorithms=_mapping(_array(TEXT)), templates=_mapping(_object(language=TEXT, algorithm=TEXT))
    )
    clusters = _object(
        clusters=_array(_named("Cluster")),
        ignored=_array(TEXT) | {"description": "The parameters that had no effect, if there were any."},
        serviceInfo=_object(clusteringTimeMillis=INTEGER, requestHandlingTimeMillis=INTEGER),
        optional={"ignored", "serviceInfo"},
    )
    return {
        "/service/list": {
            "get": {
                "operationId": "list",
                "summary": "The algorithms, with their languages, and the templates",
                "parameters": [indent],
                "responses": _responses(200, components, 429),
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
                ],
                "requestBody": {"required": True, **_json(_named("Request"))},
                "responses": _responses(200, clusters, 400, 403, 413, 429, 503),
            }
        },
    }


def _own_paths() -> Schema:
    search = _object(
        query=TEXT,
        clusters=_array(_named("Cluster")),
        other=_array(INTEGER),
        assignments=_array(INTEGER),
        subject=_array(TEXT),
        merge_threshold=NUMBER,
        min_base_score=NUMBER,
        documents=_array(_object(title=TEXT, snippet=TEXT, url=TEXT)),
        problems=_array(TEXT) | {"description": "Why some results are missing, if they are."},
        model_written={"type": "boolean", "description": "A language model made the results up."},
        optional={"problems", "model_written"},
    )
    sources = _object(sources=_array(_object(name=TEXT, title=TEXT, results=INTEGER, queries=_array(TEXT))))
    file = {"application/octet-stream": {"schema": TEXT | {"format": "binary", "minLength": 1}}}
    status = _json(_object(status={"enum": ["ok", "starting", "failed"]}))
    return {
        "/api/search": {
            "get": {
                "operationId": "search",
                "summary": "Group a search or an upload, given the page's own query string",
                "parameters": [*_queries(Subject), *_queries(Parameters), *_queries(ReadOptions)],
                "responses": _responses(200, search, 400, 404, 410, 429, 502, 503),
            }
        },
        "/api/sources": {
            "get": {
                "operationId": "sources",
                "summary": "The sources, the default first",
                "responses": _responses(200, sources, 429),
            }
        },
        "/api/uploads": {
            "post": {
                "operationId": "upload",
                "summary": "Keep a file, to group with /api/search or in the page",
                "parameters": [_query("name", "The file's name, as a hint of its format.", TEXT)],
                "requestBody": {"required": True, "content": file},
                "responses": _responses(201, _object(upload=TEXT, expires=TEXT), 400, 403, 413, 429, 503),
            }
        },
        "/healthz": {
            "get": {
                "operationId": "health",
                "summary": "Whether the kernels are compiled",
                "responses": {
                    "200": {"description": "Ready.", **status},
                    "503": {"description": "Not.", **status},
                },
            }
        },
    }


def _schemas() -> Schema:
    flat = flat_model().model_json_schema(ref_template="#/components/schemas/{model}")
    fields = _mapping({"anyOf": [SCALAR, _array(SCALAR)]})
    request: Schema = Body.model_json_schema() | {"title": "Request"}
    for name, schema in {
        "language": {"enum": [*LANGUAGES, None]},
        "algorithm": {"enum": [*ALGORITHMS, None]},
        "parameters": {"anyOf": [_named("Parameters"), {"type": "null"}]},
        "documents": {"type": ["array", "null"], "items": {"anyOf": [fields, {"type": ["string", "null"]}]}},
    }.items():
        del request["properties"][name]["anyOf"]
        request["properties"][name] |= schema
    return flat["$defs"] | {
        "Request": request,
        "Parameters": _nested(flat["properties"]),
        "Cluster": _object(
            labels=_array(TEXT),
            documents=_array(INTEGER) | {"description": "Positions among the documents, from 0."},
            clusters=_array(_named("Cluster")),
            score={"type": ["number", "null"]},
        ),
        "Error": _object(type={"enum": ["BAD_REQUEST", "UNHANDLED_ERROR"]}, message=TEXT),
    }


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
    return _query(name, f"{explanation} On when empty or `true`.", TEXT)


def _responses(status: int, schema: Schema, *errors: int) -> Schema:
    failures = {str(code): {"description": ERRORS[code], **_json(_named("Error"))} for code in errors}
    return {str(status): {"description": "Done.", **_json(schema)}} | failures


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


def _object(*, optional: Collection[str] = (), **properties: Schema) -> Schema:
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required}


def _array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _mapping(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
