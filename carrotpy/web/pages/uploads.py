"""How uploaded files were understood, and the controls that change it."""

import time
from datetime import timedelta

from babel.dates import format_timedelta
from flask import request

from carrotpy.errors import InputError
from carrotpy.files.formats import ARTICLES, FORMATS
from carrotpy.files.gathering import bundle
from carrotpy.files.options import ALL_SHEETS, ReadOptions
from carrotpy.files.unpacking import File
from carrotpy.web.pages.controls import Control, column_control, controls, value_name
from carrotpy.web.pages.i18n import gettext, language
from carrotpy.web.store import store

MOST_QUERIES = 2_000
ACCEPTED = ",".join([*FORMATS, *ARTICLES, ".gz", ".zip"])

_FIELDS = ("title_field", "snippet_field", "url_field")


def uploaded_file() -> File:
    """The request's files, as one."""
    files = [(file.read(), file.filename) for file in request.files.getlist("file") if file.filename]
    if not files:
        raise InputError("Choose a file first.")
    return bundle(files)


def expires_in(token: str) -> str:
    left = timedelta(seconds=store().expires(token) - time.time())
    return format_timedelta(left, threshold=2, add_direction=True, locale=language())


class Upload:
    def __init__(self, token: str, options: ReadOptions) -> None:
        self._options = options
        self.reading = store().reading(token, options)

    @property
    def queries(self) -> list[str]:
        return list(dict.fromkeys(search.query for search in self.reading.searches))[:MOST_QUERIES]

    @property
    def unused_text(self) -> list[str]:
        return list(dict.fromkeys(path for part in self.reading.parts for path in part.unused_text))

    @property
    def corrections(self) -> dict[str, None]:
        """The change of address that undoes the user's choice of fields."""
        return {name: None for name in (*_FIELDS, "query_field") if getattr(self._options, name) is not None}

    @property
    def choices(self) -> list[Control]:
        """The sheet, if there are several, and the fields, unless each file is one document."""
        used = next((part.fields for part in self.reading.parts if part.columns), ())
        fields = [self._column(name, path) for name, path in zip(_FIELDS, used, strict=False)]
        if len(self.reading.sheets) < 2:
            return fields
        (sheet,) = controls(self._options, ["sheet"])
        options = {"": value_name(None), ALL_SHEETS: gettext("all")} | {
            name: name for name in self.reading.sheets
        }
        return [sheet._replace(kind="select", options=options, help=""), *fields]

    @property
    def others(self) -> list[Control]:
        part = self.reading.parts[0]
        can_split = part.query_field or (part.columns and len(self.reading.searches) == 1)
        splitting = [self._column("query_field", part.query_field)] if can_split else []
        return [*splitting, *_format_controls(self._options)]

    def _column(self, name: str, used: str) -> Control:
        return column_control(self._options, name, used, self.reading.columns)


def unread_controls(options: ReadOptions) -> list[Control]:
    """The columns of a file that could not be read are unknown, so their names are typed."""
    fields = [control._replace(help="") for control in controls(options, _FIELDS)]
    return [*fields, *controls(options, ["sheet"]), *_format_controls(options)]


def _format_controls(options: ReadOptions) -> list[Control]:
    file_format, encoding, separator, *rest = controls(
        options, ["file_format", "encoding", "separator", "header", "records_field", "html"]
    )
    marks = {"comma": ",", "semicolon": ";", "tab": "Tab", "bar": "|"}
    return [file_format, encoding, separator._replace(options={**separator.options, **marks}), *rest]
