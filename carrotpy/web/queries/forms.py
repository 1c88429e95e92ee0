"""The settings on the Queries page and on a report, as they were last typed."""

from contextlib import suppress
from typing import Any, NamedTuple

from werkzeug.datastructures import MultiDict

from carrotpy.errors import CarrotpyError
from carrotpy.files.options import ReadOptions
from carrotpy.queries.parameters import QueryParameters
from carrotpy.queries.results import Report
from carrotpy.web.pages.controls import Control, controls
from carrotpy.web.pages.i18n import gettext, number
from carrotpy.web.queries.jobs import Request
from carrotpy.web.store import store

# The other parameters stay at their defaults. One of them, the sample, bounds a job's memory.
FIELDS = ["k", "hierarchical", "labels", "choose", "min_count", "min_pages", "language", "stop_words"]
_MAX_CHARACTERS = 1_000


class Change(NamedTuple):
    """The form that makes a report again."""

    shown: list[Control]
    hidden: dict[str, str]


def values(form: MultiDict[str, str]) -> dict[str, str]:
    """The last value of each setting, unless it is blank. A button follows the control that it overrides."""
    last = {name: form.getlist(name)[-1].strip() for name in (*FIELDS, "query_field") if name in form}
    return {name: value[:_MAX_CHARACTERS] for name, value in last.items() if value}


def context(asked: Request) -> dict[str, Any]:
    (column,) = _typed(controls(ReadOptions(), ["query_field"]), asked)
    name = _kept_name(asked)
    return {
        "column": column._replace(
            title=gettext("Query column"), help=gettext("Only if the wrong one is taken.")
        ),
        "settings": _typed(controls(QueryParameters(), FIELDS), asked),
        "upload": asked.upload if name else "",
        "name": name,
    }


def change(asked: Request, report: Report) -> Change | None:
    """None if the report's file is not kept."""
    if not asked.upload:
        return None
    k, choose = _typed(controls(QueryParameters(), ["k", "choose"]), asked)
    splits = {
        own.name: f"{own.name} ({number(own.normalized_accuracy, 2)})"
        for own in (*report.grid, *report.labellings)
    }
    shown = [k, choose._replace(kind="select", options={"": gettext("the best")} | splits)]
    hidden = {name: value for name, value in asked.form.items() if name not in (k.name, choose.name)}
    return Change([control._replace(help="") for control in shown], hidden | {"upload": asked.upload})


def _typed(blank: list[Control], asked: Request) -> list[Control]:
    return [control._replace(value=asked.form.get(control.name, control.value)) for control in blank]


def _kept_name(asked: Request) -> str:
    with suppress(CarrotpyError):
        return store().get(asked.upload)[1]
    return ""
