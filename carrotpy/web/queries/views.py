"""The views: the form, topics, a job's progress or report, and its files."""

from collections.abc import Callable
from typing import Literal

from flask import Blueprint, Response, current_app, redirect, render_template, request, url_for
from flask.sansio.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import NotFound

from carrotpy.errors import CarrotpyError, InputError
from carrotpy.files.gathering import bundle
from carrotpy.files.options import ReadOptions
from carrotpy.files.unpacking import File, stem_of
from carrotpy.files.writers import ExportFormat, fixture
from carrotpy.queries.exports import export
from carrotpy.queries.parameters import QueryParameters
from carrotpy.queries.reading import EXAMPLE, read_pages, read_queries
from carrotpy.queries.topics import counts_in, search_of
from carrotpy.web.pages.chrome import from_htmx
from carrotpy.web.pages.failures import failure
from carrotpy.web.pages.i18n import gettext, said
from carrotpy.web.pages.uploads import expires_in
from carrotpy.web.queries import forms
from carrotpy.web.queries.jobs import Jobs, Request
from carrotpy.web.queries.report import report_context, report_file
from carrotpy.web.query_string import parse
from carrotpy.web.replies import download
from carrotpy.web.store import store
from carrotpy.web.traffic import take_turn

blueprint = Blueprint("queries", __name__, url_prefix="/queries")


@blueprint.record_once
def _install(state: BlueprintSetupState) -> None:
    state.app.extensions["carrotpy.jobs"] = Jobs(state.app.extensions["carrotpy.store"])


@blueprint.get("", strict_slashes=False)
def index() -> ResponseReturnValue:
    return render_template("queries/upload.html", **forms.context(Request()))


@blueprint.post("/topics")
def topics() -> ResponseReturnValue:
    """The queries become an upload of documents, which the main page opens."""

    def opened(_asked: Request, file: File, options: ReadOptions) -> str:
        search = search_of(read_queries([file], options, store().limits))
        token = store().put(fixture(search), f"{stem_of(file[1])}-topics.json")
        return url_for("pages.index", upload=token, algorithm="topics", total=counts_in(search.documents))

    return _submitted(opened, is_study=False)


@blueprint.post("")
def start() -> ResponseReturnValue:
    def started(asked: Request, file: File, options: ReadOptions) -> str:
        parameters = parse(QueryParameters, MultiDict(asked.form))
        queries = read_pages([file], options, store().limits)
        return url_for(".show", token=_jobs().start(asked, queries, parameters, file[1]))

    return _submitted(started, is_study=True)


@blueprint.get("/<token>")
def show(token: str) -> ResponseReturnValue:
    job, name = _jobs().load(token)
    if from_htmx():  # the progress bar, asking again
        if job.is_running:
            return render_template("queries/bar.html", job=job, token=token)
        return Response(headers={"HX-Refresh": "true"})
    if job.is_running:
        return render_template("queries/progress.html", job=job, token=token, name=name)
    if not job.report:
        message = said(job.error) or gettext("The server was restarted before the work was done. Try again.")
        return render_template(
            "queries/upload.html", message=message, is_study=True, **forms.context(job.request)
        )
    return render_template(
        "queries/result.html",
        token=token,
        expires_in=expires_in(token),
        change=forms.change(job.request, job.report),
        **report_context(job.report, name),
    )


@blueprint.get("/<token>/queries.<any(json, csv, xlsx, html, npz):suffix>")
def export_file(token: str, suffix: Literal[ExportFormat, "html", "npz"]) -> ResponseReturnValue:
    job, name = _jobs().load(token)
    if not job.report:
        raise NotFound
    if suffix == "npz":
        data, _ = store().get(job.model_token)
    elif suffix == "html":
        data = report_file(job.report, name)
    else:
        data = export(job.report, suffix)
    return download(data, "queries", suffix)


def _jobs() -> Jobs:
    return current_app.extensions["carrotpy.jobs"]


def _submitted(work: Callable[[Request, File, ReadOptions], str], is_study: bool) -> ResponseReturnValue:
    """Keep the form's file, and go where the work leads. After an error the form still has all it had."""
    asked = Request(upload=request.form.get("upload", ""), form=forms.values(request.form))
    try:
        take_turn()
        if file := _sent_file():
            asked.upload = store().put(*file)
        elif asked.upload:
            file = store().get(asked.upload)
            store().replace(asked.upload, file[0])  # so that it lasts as long as the new report
        else:
            raise InputError(gettext("Choose a file first."))
        return redirect(work(asked, file, parse(ReadOptions, MultiDict(asked.form))), 303)
    except CarrotpyError as error:
        return failure(error, "queries/upload.html", is_study=is_study, **forms.context(asked))


def _sent_file() -> File | None:
    if "example" in request.form:
        return EXAMPLE.read_bytes(), EXAMPLE.name
    files = [(file.read(), file.filename) for file in request.files.getlist("file") if file.filename]
    return bundle(files) if files else None
