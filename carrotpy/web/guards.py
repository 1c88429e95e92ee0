"""What every request must pass, and the headers that every reply carries."""

from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, RequestEntityTooLarge

from carrotpy.errors import LimitError
from carrotpy.limits import Limits
from carrotpy.web.rates import count_job, count_request
from carrotpy.web.replies import bare_error
from carrotpy.web.settings import Settings
from carrotpy.web.traffic import LIGHT_BYTES, take_turn

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # An upload's address is its password. With no-referrer, our own forms would be sent with Origin: null.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}


def install(app: Flask, settings: Settings, limits: Limits) -> None:
    # Werkzeug silently cuts a chunked body off at this length; the extra byte shows that it has.
    app.config["MAX_CONTENT_LENGTH"] = app.config["MAX_FORM_MEMORY_SIZE"] = limits.body_bytes + 1
    app.before_request(lambda: _admit(settings, limits))
    app.after_request(_add_headers)


def _admit(settings: Settings, limits: Limits) -> None:
    if not settings.answers_to(_host_name()):
        _refuse(BadRequest("This server does not answer to that host name (server.allowed_hosts)."))
    count_request()
    if request.method in SAFE_METHODS:
        return
    if _is_cross_site():
        _refuse(Forbidden("A page of another site may not send data to this server."))
    size, chunked = request.content_length or 0, "Transfer-Encoding" in request.headers
    _check_size(limits, size)
    count_job()
    take_turn(costly=chunked or size > LIGHT_BYTES)
    if chunked:
        _check_size(limits, len(request.get_data()))


def _check_size(limits: Limits, size: int) -> None:
    try:
        limits.check("body_bytes", size)
    except LimitError as error:
        raise RequestEntityTooLarge(str(error)) from None


def _refuse(error: HTTPException) -> None:
    """Answer a stranger without rendering a page, which would list the sources."""
    abort(bare_error(error))


def _host_name() -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""


def _is_cross_site() -> bool:
    """Browsers say where a request comes from, in one header or the other; other clients send neither."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2].lower() != request.host.lower()


def _add_headers(response: Response) -> Response:
    response.headers.extend(HEADERS)
    response.headers.setdefault("Cache-Control", "private")
    return response
