"""The views: each parses, calls and replies."""

import json
from datetime import UTC, datetime
from time import perf_counter

from flask import Blueprint, Response, request

from carrotpy.errors import InputError
from carrotpy.fields.records import OWN_NAMES
from carrotpy.files.writers import json_export
from carrotpy.web.query_string import Subject, parameters_of, parse, results_of
from carrotpy.web.replies import json_reply
from carrotpy.web.service import openapi, schemas
from carrotpy.web.service.answering import answer
from carrotpy.web.service.components import COMPONENTS, FLAG_ON
from carrotpy.web.service.reading import read_request
from carrotpy.web.store import store
from carrotpy.web.traffic import take_turn_to_group

blueprint = Blueprint("service", __name__)


@blueprint.get("/service/list")
def list_components() -> Response:
    return json_reply(schemas.Components.model_validate(COMPONENTS), indent=_flag("indent"))


@blueprint.post("/service/cluster")
def cluster() -> Response:
    received = perf_counter()
    job = read_request(request.get_data(cache=False), request.args, store().limits)
    take_turn_to_group(job.parameters, len(job.records.documents))
    started = perf_counter()
    reply = schemas.Clusters(clusters=answer(job, store()))
    if _flag("serviceInfo"):
        finished = perf_counter()
        timings = schemas.Timings(
            clusteringTimeMillis=round(1000 * (finished - started)),
            requestHandlingTimeMillis=round(1000 * (finished - received)),
        )
        reply = schemas.Clusters(clusters=reply.clusters, serviceInfo=timings)
    response = json_reply(reply, indent=_flag("indent"))
    if job.attributes.ignored:
        response.headers["Carrotpy-Ignored"] = ", ".join(job.attributes.ignored)
    if job.records.names != OWN_NAMES:
        response.headers["Carrotpy-Fields"] = json.dumps(job.records.names._asdict())
    return response


@blueprint.get("/service/openapi.json")
def describe() -> Response:
    return json_reply(openapi.description() | {"servers": [{"url": request.script_root or "/"}]}, indent=True)


@blueprint.get("/api/search")
def search() -> Response:
    parameters = parameters_of(request.args)
    results = results_of(request.args)
    if parse(Subject, request.args).use_model:
        results = store().embedded(results)
    take_turn_to_group(parameters, len(results.search.documents))
    reply = json_export(results.search, results.pipeline.cluster(parameters))
    return json_reply(reply, indent=_flag("indent"))


@blueprint.get("/api/sources")
def sources() -> Response:
    described = [
        schemas.Source(name=name, title=source.title, results=source.results, queries=source.suggestions())
        for name, source in store().sources.items()
    ]
    return json_reply(schemas.Sources(sources=described), indent=_flag("indent"))


@blueprint.post("/api/uploads")
def upload() -> Response:
    if not (data := request.get_data(cache=False)):
        raise InputError("The request has no body. Send the file's bytes as they are.")
    token = store().put(data, request.args.get("name") or "upload")
    expires = datetime.fromtimestamp(store().expires(token), UTC).isoformat(timespec="seconds")
    return json_reply(schemas.Upload(upload=token, expires=expires), 201)


def _flag(name: str) -> bool:
    return request.args.get(name, "false").lower() in FLAG_ON
