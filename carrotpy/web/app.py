"""The application factory."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from carrotpy import paths
from carrotpy.config import Config
from carrotpy.errors import CarrotpyError
from carrotpy.web import guards, health, pages, queries, rates, service, traffic
from carrotpy.web.replies import bare_error, wants_json
from carrotpy.web.settings import Settings
from carrotpy.web.store import Store


class App(Flask):
    """Keeps the pages' error handlers, which are the whole app's, away from the addresses that speak JSON."""

    def handle_user_exception(self, e: Exception) -> HTTPException | ResponseReturnValue:
        if isinstance(e, HTTPException) and e.response is not None:
            return e
        if not wants_json():
            return super().handle_user_exception(e)
        if not isinstance(e, CarrotpyError | HTTPException):
            self.logger.error("A request to the service failed.", exc_info=e)
        return bare_error(e)


def create_app(config: Config) -> Flask:
    settings = Settings.of(config)
    app = App(__name__, template_folder=paths.TEMPLATES, static_folder=paths.STATIC)
    app.debug = False  # whatever FLASK_DEBUG says

    guards.install(app, settings, config.limits)
    rates.install(app, settings)
    traffic.install(app, settings.threads)
    app.extensions["carrotpy.store"] = kept = Store(config, settings)
    app.before_request(kept.tidy)

    for part in (health, service, pages, queries):
        app.register_blueprint(part.blueprint)

    if settings.prefix:
        app.wsgi_app = _under(settings.prefix, app.wsgi_app)  # type: ignore[assignment]
    if settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, settings.proxies, x_proto=1)  # type: ignore[method-assign]
    return app


def _under(prefix: str, app: WSGIApplication) -> WSGIApplication:
    """Make every link start with the prefix, whether or not the proxy takes it off the requests."""

    def prefixed(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(prefix)
        environ["SCRIPT_NAME"] = prefix
        return app(environ, start_response)

    return prefixed
