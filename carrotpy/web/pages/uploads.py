"""How an uploaded file was understood, and the controls that change it."""

import time
from datetime import timedelta

from babel.dates import format_timedelta

from carrotpy.files.options import ReadOptions
from carrotpy.web.pages.controls import Control, column_control, controls
from carrotpy.web.pages.i18n import language
from carrotpy.web.store import store

MOST_QUERIES = 2_000


class Upload:
    def __init__(self, token: str, options: ReadOptions) -> None:
        self._token, self._options = token, options
        self.reading = store().reading(token, options)

    @property
    def expires_in(self) -> str:
        left = timedelta(seconds=store().expires(self._token) - time.time())
        return format_timedelta(left, threshold=2, add_direction=True, locale=language())

    @property
    def queries(self) -> list[str]:
        return [search.query for search in self.reading.searches[:MOST_QUERIES]]

    @property
    def fields(self) -> list[Control]:
        used = {f"{part}_field": path for part, path in self.reading.fields._asdict().items()}
        return [self._column(name, path) for name, path in used.items()]

    @property
    def others(self) -> list[Control]:
        return [
            self._column("query_field", self.reading.parts[0].query_field),
            *_format_controls(self._options),
        ]

    def _column(self, name: str, used: str) -> Control:
        return column_control(self._options, name, used, self.reading.columns)


def unread_controls(options: ReadOptions) -> list[Control]:
    """The columns of a file that could not be read are unknown, so their names are typed."""
    fields = controls(options, ["title_field", "snippet_field", "url_field"])
    return [*(control._replace(help="") for control in fields), *_format_controls(options)]


def _format_controls(options: ReadOptions) -> list[Control]:
    return controls(options, ["file_format", "encoding", "sheet", "records_field", "header", "html"])
