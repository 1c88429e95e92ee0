"""What can be taken away. Each file is of the state in its address, and so of what is on screen."""

from pathlib import PurePath
from typing import Literal

from flask import Blueprint, Response, request

from carrotpy.files import writers
from carrotpy.files.spreadsheets import COMMAS
from carrotpy.web.pages.grouped import Grouped
from carrotpy.web.pages.inputs import results_for
from carrotpy.web.pages.recipes import file_stem
from carrotpy.web.pages.report import report
from carrotpy.web.pages.state import State
from carrotpy.web.replies import download
from carrotpy.web.store import store


def install(blueprint: Blueprint) -> None:
    blueprint.add_url_rule("/export/groups.<any(json, csv, xlsx, carrot, html):suffix>", view_func=export)
    blueprint.add_url_rule("/export/search.json", view_func=save)


def export(suffix: writers.ExportFormat | Literal["carrot", "html"]) -> Response:
    """`side=b` asks for the second side of a comparison."""
    grouped = Grouped(State.of(request.args))
    is_b = request.args.get("side") == "b"
    search, view, result = grouped.search, grouped.view, grouped.exported(is_b)
    if suffix == "html":
        data = report(search, result, grouped.name, view)
    elif suffix == "carrot":
        data = result.to_bytes()
    else:
        upload = grouped.state.subject.upload
        dialect = store().reading(upload, grouped.state.options).dialect if upload else COMMAS
        data = writers.export(search, result, suffix, dialect)
    name = "report" if suffix == "html" else "sites" if view.by == "site" else "groups"
    return download(data, f"{_stem(grouped)}-{name}{'-b' * is_b}", suffix)


def save() -> Response:
    search = results_for(State.of(request.args)).search
    return download(writers.fixture(search), file_stem(search.query), "json")


def _stem(grouped: Grouped) -> str:
    """The query, or else the upload's name without its suffixes."""
    return file_stem(grouped.search.query or PurePath(grouped.name.removesuffix(".gz")).stem)
