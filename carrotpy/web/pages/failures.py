"""Errors as pages that offer a way on, or as a notice over the page that htmx was updating."""

import logging
import re

from flask import Blueprint, Response, render_template, request
from werkzeug.exceptions import HTTPException, NotFound

from carrotpy.errors import CarrotpyError, LimitError, SourceError, translatable
from carrotpy.parameters import Parameters
from carrotpy.sources.fixtures import NoFixture
from carrotpy.web.errors import Expired, Unavailable, headers_of, message_of, status_of
from carrotpy.web.pages.background import NotReady
from carrotpy.web.pages.chrome import from_htmx
from carrotpy.web.pages.i18n import gettext, said

log = logging.getLogger(__name__)

HEADLINES = {
    NoFixture: translatable("There is no saved search for this query"),
    SourceError: translatable("This source is not working"),
    Expired: translatable("The file is no longer here"),
    Unavailable: translatable("The server is busy"),
    LimitError: translatable("That is past a limit"),
    NotFound: translatable("There is no such page"),
    Exception: translatable("That did not work"),
}


def install(blueprint: Blueprint) -> None:
    for kind in (CarrotpyError, Exception):
        blueprint.app_errorhandler(kind)(failure)
    blueprint.app_errorhandler(NotReady)(waiting)


def failure(error: Exception, template: str = "", **context: object) -> Response:
    if not isinstance(error, CarrotpyError | HTTPException):
        log.error("A page failed.", exc_info=error)
    template = template or ("page/upload.html" if request.endpoint == "pages.upload" else "error.html")
    headline = next(text for kind, text in HEADLINES.items() if isinstance(error, kind))
    html = render_template(
        "alert.html" if from_htmx() else template,
        error=error,
        headline=gettext(headline),
        message=said(_with_titles(message_of(error))),
        **context,
    )
    response = Response(html, status_of(error))
    if from_htmx():
        response.headers["HX-Retarget"] = "#alert"
    response.headers.extend(headers_of(error))
    return response


def waiting(progress: NotReady | None = None) -> Response:
    """For a model, or else for the compiler. The script asks again by itself, and a whole page reloads."""
    html = render_template("page/progress.html" if from_htmx() else "page/waiting.html", progress=progress)
    return Response(html, 202, {"Refresh": "1", "Cache-Control": "no-store"})


def _with_titles(message: str) -> str:
    """Call each invalid parameter what its control is called, too."""

    def titled(name: re.Match[str]) -> str:
        field = Parameters.model_fields.get(name[0])
        if not (field and field.title):
            return name[0]
        return gettext("“%(title)s” (%(name)s)") % {"title": gettext(field.title), "name": name[0]}

    return re.sub(r"(?<=Invalid parameter )\w+(?=:)", titled, message)
