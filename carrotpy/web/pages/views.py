"""The views: each parses, calls and renders."""

from contextlib import suppress

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from carrotpy.errors import CarrotpyError, InputError
from carrotpy.files import writers
from carrotpy.web.pages.chrome import from_htmx
from carrotpy.web.pages.explorer import Explorer
from carrotpy.web.pages.failures import failure
from carrotpy.web.pages.recipes import file_stem
from carrotpy.web.pages.state import REQUESTS, State, arguments, parsed
from carrotpy.web.pages.uploads import ACCEPTED, unread_controls, uploaded_file
from carrotpy.web.query_string import results_of
from carrotpy.web.replies import download
from carrotpy.web.store import store


def install(blueprint: Blueprint) -> None:
    blueprint.add_url_rule("/", view_func=index)
    blueprint.add_url_rule("/upload", view_func=upload, methods=["GET", "POST"])
    blueprint.add_url_rule("/export/groups.<any(json, csv, xlsx):suffix>", view_func=export)
    blueprint.add_url_rule("/export/search.json", view_func=save)
    blueprint.add_app_template_global(lambda: ACCEPTED, "file_suffixes")
    blueprint.add_app_template_global(lambda: store().limits.body_bytes, "upload_limit")
    blueprint.add_app_template_global(lambda: store().settings.upload_hours, "upload_hours")


def index() -> ResponseReturnValue:
    args = arguments(request.args)
    state = State.of(args)
    if not (state.subject.q or state.subject.upload):
        return render_template("page/home.html")
    if any(name in request.args for name in REQUESTS) and not from_htmx():
        return redirect(str(state.address()))
    try:
        page = Explorer(state, results_of(args), _seen(state))
    except CarrotpyError as error:
        return _failed(state, error)
    if not from_htmx():
        return render_template("page/explore.html", page=page)
    if not page.search.documents:
        return Response(headers={"HX-Redirect": str(page.here)})
    return render_template("page/workspace.html", page=page), {"Content-Location": str(page.here)}


def upload() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("page/upload.html")
    try:
        data, name = uploaded_file()
    except InputError as error:
        return failure(error, "page/upload.html")
    return redirect(url_for(".index", upload=store().put(data, name), panel="file"), 303)


def export(suffix: writers.ExportFormat) -> Response:
    parameters, results = State.of(request.args).parameters, results_of(request.args)
    data = writers.export(results.search, results.pipeline.cluster(parameters), suffix)
    return download(data, f"{file_stem(results.search.query)}-groups", suffix)


def save() -> Response:
    search = results_of(request.args).search
    return download(writers.fixture(search), file_stem(search.query), "json")


def _failed(state: State, error: CarrotpyError) -> Response:
    """A file that cannot be read is still kept, so that the user can say how to read it."""
    if not (state.subject.upload and isinstance(error, InputError)):
        return failure(error, "page/failed.html", state=state)
    return failure(error, "page/unreadable.html", state=state, fields=unread_controls(state.options))


def _seen(state: State) -> Explorer | None:
    """The page on which the user chose the groups, if it had other groups. The script sends its address."""
    if not (state.view.group and (header := request.headers.get("X-Seen"))):
        return None
    args = parsed(header)
    with suppress(CarrotpyError):  # it only helps to follow a choice
        seen = State.of(args)
        if seen.groups_key != state.groups_key:
            return Explorer(seen.viewing(group=()), results_of(args))
    return None
