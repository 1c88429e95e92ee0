"""What an HTML file needs to stand alone, without the web app."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask, g

from carrotpy import paths
from carrotpy.web.pages import i18n


def static_text(*names: str) -> str:
    """Style sheets or scripts, to put inside the file."""
    return "".join((paths.STATIC / name).read_text(encoding="utf-8") for name in names)


@contextmanager
def rendering_in_english() -> Iterator[None]:
    """Let the command render templates."""
    app = Flask(__name__, template_folder=paths.TEMPLATES)
    i18n.install(app.jinja_env)
    with app.app_context():
        g.language = "en"
        yield
