"""The views: each parses, calls and renders."""

from contextlib import suppress

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from carrotpy.errors import CarrotpyError, InputError
from carrotpy.result import is_saved
from carrotpy.web.health import warm_up
from carrotpy.web.pages.chrome import from_htmx
from carrotpy.web.pages.editing import edited
from carrotpy.web.pages.explorer import Explorer
from carrotpy.web.pages.failures import failure, waiting
from carrotpy.web.pages.grouped import Grouped
from carrotpy.web.pages.state import REQUESTS, State, arguments, parsed
from carrotpy.web.pages.uploads import ACCEPTED, expires_in, unread_controls, uploaded_file
from carrotpy.web.store import store


def install(blueprint: Blueprint) -> None:
    blueprint.add_url_rule("/", view_func=index)
    blueprint.add_url_rule("/edit", view_func=edit, methods=["POST"])
    blueprint.add_url_rule("/upload", view_func=upload, methods=["GET", "POST"])
    blueprint.add_app_template_global(lambda: f"{ACCEPTED},.carrot", "file_suffixes")
    blueprint.add_app_template_global(lambda: store().limits.body_bytes, "upload_limit")
    blueprint.add_app_template_global(lambda: store().settings.upload_hours, "upload_hours")
    blueprint.add_app_template_global(lambda: bool(store().settings.model), "has_model")
    blueprint.add_app_template_global(expires_in)


def index() -> ResponseReturnValue:
    state = State.of(arguments(request.args))
    if not (state.subject.q or state.subject.upload or state.view.saved):
        return render_template("page/home.html")
    if any(name in request.args for name in REQUESTS) and not from_htmx():
        return redirect(str(state.address()))
    if (
        "text/html" in request.accept_mimetypes.values() and warm_up.is_compiling_default()
    ):  # a program just waits
        return waiting()
    try:
        grouped = Grouped(state)
        return _shown(Explorer(grouped, _seen(grouped) if state.view.group else None))
    except CarrotpyError as error:
        return _failed(state, error)


def edit() -> ResponseReturnValue:
    grouped = Grouped(State.of(parsed(request.form.get("state", ""))))
    state = edited(grouped, _seen(grouped) or grouped, request.form)
    return _shown(Explorer(Grouped(state))) if from_htmx() else redirect(str(state.address()), 303)


def upload() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("page/upload.html")
    return redirect(_opened(*uploaded_file()), 303)


def _opened(data: bytes, name: str) -> str:
    """Keep a file, and give its address. If the form has a `state`, the file is sorted into those groups."""
    if is_saved(data):
        return url_for(".index", saved=store().put(data, name))
    if "state" not in request.form:
        return url_for(".index", upload=store().put(data, name), panel="file")
    groups = Grouped(State.of(parsed(request.form["state"]))).exported().to_bytes()
    return url_for(".index", saved=store().put(groups, "groups.carrot"), upload=store().put(data, name))


def _shown(page: Explorer) -> ResponseReturnValue:
    if not from_htmx():
        return render_template("page/explore.html", page=page)
    if not page.search.documents:
        return Response(headers={"HX-Redirect": str(page.here)})
    return render_template("page/workspace.html", page=page), {"Content-Location": str(page.here)}


def _failed(state: State, error: CarrotpyError) -> Response:
    """A file that cannot be read is still kept, so that the user can say how to read it."""
    if not (state.subject.upload and isinstance(error, InputError)):
        return failure(error, "page/failed.html", state=state)
    return failure(error, "page/unreadable.html", state=state, fields=unread_controls(state.options))


def _seen(grouped: Grouped) -> Grouped | None:
    """The groups that the user acted on, if they were other ones. The script sends their address."""
    with suppress(CarrotpyError):  # it only helps to follow a group
        if header := request.headers.get("X-Seen"):
            seen = State.of(parsed(header))
            if seen.groups_key != grouped.state.groups_key:
                return Grouped(seen)
    return None
