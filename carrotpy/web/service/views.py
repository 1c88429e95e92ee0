"""The views: each parses, calls and replies."""

from datetime import UTC, datetime
from time import perf_counter

from flask import Blueprint, Response, request

from carrotpy.errors import InputError
from carrotpy.files.writers import json_export
from carrotpy.web.query_string import parameters_of, results_of
from carrotpy.web.replies import json_reply
from carrotpy.web.service import openapi
from carrotpy.web.service.answering import answer
from carrotpy.web.service.components import COMPONENTS
from carrotpy.web.service.reading import read_request
from carrotpy.web.store import store
from carrotpy.web.traffic import take_turn_to_group

blueprint = Blueprint("service", __name__)


@blueprint.get("/service/list")
def list_components() -> Response:
    return json_reply(COMPONENTS, indent=_flag("indent"))


@blueprint.post("/service/cluster")
def cluster() -> Response:
    received = perf_counter()
    job = read_request(request.get_data(cache=False), request.args.get("template"), store().limits)
    take_turn_to_group(job.parameters, len(job.documents))
    started = perf_counter()
    reply = answer(job, store().limits)
    if _flag("serviceInfo"):
        finished = perf_counter()
        reply["serviceInfo"] = {
            "clusteringTimeMillis": round(1000 * (finished - started)),
            "requestHandlingTimeMillis": round(1000 * (finished - received)),
        }
    return json_reply(reply, indent=_flag("indent"))


@blueprint.get("/service/openapi.json")
def describe() -> Response:
    return json_reply(openapi.description() | {"servers": [{"url": request.script_root or "/"}]}, indent=True)


@blueprint.get("/api/search")
def search() -> Response:
    parameters = parameters_of(request.args)
    results = results_of(request.args)
    take_turn_to_group(parameters, len(results.search.documents))
    reply = json_export(results.search, results.pipeline.cluster(parameters))
    return json_reply(reply, indent=_flag("indent"))


@blueprint.get("/api/sources")
def sources() -> Response:
    described = [
        {"name": name, "title": source.title, "results": source.results, "queries": source.suggestions()}
        for name, source in store().sources.items()
    ]
    return json_reply({"sources": described}, indent=_flag("indent"))


@blueprint.post("/api/uploads")
def upload() -> Response:
    if not (data := request.get_data(cache=False)):
        raise InputError("The request has no body. Send the file's bytes as they are.")
    token = store().put(data, request.args.get("name") or "upload")
    expires = datetime.fromtimestamp(store().expires(token), UTC).isoformat(timespec="seconds")
    return json_reply({"upload": token, "expires": expires}, 201)


def _flag(name: str) -> bool:
    """As in Carrot2, a flag is on when it is present with no value, or as `true`."""
    return request.args.get(name, "false").lower() in ("", "true")
