"""Replies for programs: JSON, files, and errors in the shape that Carrot2's clients expect."""

import json
from http import HTTPStatus
from io import BytesIO
from typing import Any, Literal

from flask import Response, request, send_file
from pydantic import BaseModel, ConfigDict

from carrotpy.files.writers import MEDIA_TYPES
from carrotpy.web.errors import headers_of, message_of, status_of

MAX_MESSAGE = 4_000
BINARY = "application/octet-stream"
DOWNLOAD_TYPES = MEDIA_TYPES | {"html": "text/html; charset=utf-8", "npz": BINARY, "carrot": BINARY}


class Reply(BaseModel):
    """A reply in JSON. A field that is not given is left out."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Error(Reply):
    """Carrot2's clients fail on a `type` that they do not know, so there are only these two."""

    type: Literal["BAD_REQUEST", "UNHANDLED_ERROR"]
    message: str


def wants_json() -> bool:
    return request.path.startswith(("/service/", "/api/"))


def json_reply(value: Reply | dict[str, Any], status: int = 200, *, indent: bool = False) -> Response:
    if isinstance(value, Reply):
        value = value.model_dump(exclude_unset=True)
    text = json.dumps(value, ensure_ascii=False, indent=2 if indent else None)
    # JSON can carry half of a surrogate pair, which UTF-8 cannot; backslashreplace writes JSON's own escape.
    return Response(text.encode(errors="backslashreplace"), status, mimetype="application/json")


def download(data: bytes, stem: str, suffix: str) -> Response:
    response = send_file(BytesIO(data), as_attachment=True, download_name=f"{stem}.{suffix}")
    response.content_type = DOWNLOAD_TYPES[suffix]
    response.cache_control.private = True  # send_file sets the header, so the guards' default does not apply
    return response


def _error(error: Exception) -> Error:
    ours = status_of(error) >= HTTPStatus.INTERNAL_SERVER_ERROR
    return Error(type="UNHANDLED_ERROR" if ours else "BAD_REQUEST", message=message_of(error)[:MAX_MESSAGE])


def bare_error(error: Exception) -> Response:
    """An error as JSON under /service and /api, and as plain text elsewhere."""
    if wants_json():
        response = json_reply(_error(error), status_of(error))
    else:
        response = Response(message_of(error), status_of(error), mimetype="text/plain")
    response.headers.extend(headers_of(error))
    return response
