"""What `base.html` needs on every page: htmx, the sources, and the choice of language and theme."""

import mimetypes
from datetime import timedelta
from importlib.resources import files
from urllib.parse import urlsplit

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from carrotpy.web.pages.i18n import LANGUAGES
from carrotpy.web.store import store

HTMX = (files("js_lib_htmx") / "static" / "htmx" / "htmx.min.js").read_bytes()
# The hash of the makers' release 2.0.3, so a browser runs no other file. pyproject.toml pins the version.
HTMX_INTEGRITY = "sha384-0895/pl2MU10Hqc6jd4RvrthNlDiE9U1tWmX7WRESftEDRosgxNsQG/Ze9YMRzHq"
PREFERENCES = {"language": tuple(LANGUAGES), "theme": ("light", "dark")}
# On Windows, Python takes these from the registry, where a script may be text/plain. Browsers refuse that.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def install(blueprint: Blueprint) -> None:
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    blueprint.add_url_rule("/static/htmx.min.js", view_func=htmx)
    blueprint.add_url_rule("/preferences", view_func=prefer, methods=["POST"])
    blueprint.after_app_request(_vary)
    blueprint.add_app_template_global(lambda: HTMX_INTEGRITY, "htmx_integrity")
    blueprint.add_app_template_global(lambda: store().sources, "sources")
    blueprint.add_app_template_global(theme)


def from_htmx() -> bool:
    return "HX-Request" in request.headers


def htmx() -> ResponseReturnValue:
    response = Response(HTMX, mimetype="text/javascript", headers={"Cache-Control": "no-cache"})
    response.set_etag(HTMX_INTEGRITY)
    return response.make_conditional(request)


def prefer() -> ResponseReturnValue:
    """Remember a language or a theme, and go back. Neither is in the address, so that links suit anyone."""
    came_from = urlsplit(request.referrer or "")
    ours = came_from.netloc == request.host
    response = redirect(came_from.geturl() if ours else url_for("pages.index"), 303)
    for name, allowed in PREFERENCES.items():
        if (value := request.form.get(name, "")) in allowed:
            path = request.script_root or "/"
            response.set_cookie(name, value, timedelta(days=365), path=path, httponly=True, samesite="Lax")
    return response


def theme() -> str:
    chosen = request.cookies.get("theme", "")
    return chosen if chosen in PREFERENCES["theme"] else "system"


def _vary(response: Response) -> Response:
    """One address gives a page or a part of it, and Back must not show the part."""
    if response.mimetype == "text/html":
        response.headers.add("Vary", "HX-Request, X-Seen, Accept-Language, Cookie")
    return response
