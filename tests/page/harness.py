"""The app with no public source, a server for it, and a browser."""

import logging
import shutil
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

from carrotpy.config import Config
from carrotpy.web.app import create_app
from tests.server.programs import require

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def make_app(folder, wiki_url, first_sources=None, **server):
    """Its sources are the samples and a stand-in for both Wikipedias."""
    sources = {
        **(first_sources or {}),
        "samples": {},
        "wikipedia-en": {"url": wiki_url},
        "wikipedia-pl": {"url": wiki_url},
        "pubmed": {"enabled": False},
    }
    settings = {"upload_folder": folder / "uploads", "redis_url": "", **server}
    return create_app(Config(sources=sources, server=settings))


@contextmanager
def serving(app):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


@contextmanager
def chromium():
    program = require(shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)
