"""The web app's own errors, and the status, headers and message of any error."""

from werkzeug.exceptions import HTTPException

from carrotpy.errors import CarrotpyError, SourceError, translatable
from carrotpy.sources.fixtures import NoFixture


class Expired(CarrotpyError):  # noqa: N818
    """An upload is past its time. One that never existed looks the same."""

    def __init__(self) -> None:
        super().__init__("This upload has expired, or its address is incomplete. Upload the file again.")


class Unavailable(CarrotpyError):  # noqa: N818
    """The server is busy, full or cut off from its store; the same request may work later."""


_STATUSES = {NoFixture: 404, Expired: 410, SourceError: 502, Unavailable: 503, CarrotpyError: 400}


def status_of(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.code or 500
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def headers_of(error: Exception) -> list[tuple[str, str]]:
    """Such as Allow and Retry-After."""
    headers = error.get_headers() if isinstance(error, HTTPException) else []
    return [header for header in headers if header[0] != "Content-Type"]


def message_of(error: Exception) -> str:
    """What the user may read. An unforeseen error's text could hold a path or a key, so it is not shown."""
    if isinstance(error, HTTPException):
        return error.description or error.name
    if isinstance(error, CarrotpyError):
        return str(error)
    return translatable("Something went wrong; the server's log says what.")
