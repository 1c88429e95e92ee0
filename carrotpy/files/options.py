"""What a user can say about a file when a guess is wrong."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from carrotpy.errors import InputError

FileFormat = Literal[
    "json", "jsonl", "csv", "tsv", "xlsx", "xls", "ods", "xml", "ris", "medline", "wos", "bibtex", "text",
    "pdf", "docx", "odt", "rst", "markdown", "html",
]  # fmt: skip
ALL_SHEETS = "*"  # no sheet's name can hold an asterisk


class AmbiguityError(InputError):
    """A file can be read in several ways. `readings` has a sample for each value of the option."""

    def __init__(self, message: str, option: str = "", readings: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.option, self.readings = option, readings or {}


class ReadOptions(BaseModel):
    """None means "guess". An empty field name means "no such field"."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    title_field: str | None = Field(
        default=None, title="Title", description="The column or dotted path of the titles; '' for none."
    )
    snippet_field: str | None = Field(
        default=None, title="Text", description="The column or dotted path of the texts; '' for none."
    )
    url_field: str | None = Field(
        default=None, title="Address", description="The column or dotted path of the addresses; '' for none."
    )
    query_field: str | None = Field(
        default=None, title="Query", description="The column that splits a table into searches; '' for none."
    )
    records_field: str | None = Field(
        default=None, title="Records", description="The dotted path of the list of records in a JSON object."
    )
    file_format: FileFormat | None = Field(default=None, title="Format", description="The file's format.")
    encoding: str | None = Field(
        default=None, title="Encoding", description="The file's encoding, such as utf-8 or cp1250."
    )
    sheet: str | None = Field(default=None, title="Sheet", description="A sheet's name; * for all.")
    separator: Literal["comma", "semicolon", "tab", "bar", "none"] | None = Field(
        default=None, title="Separator", description="What stands between a table's cells."
    )
    header: bool | None = Field(
        default=None, title="Header", description="Whether a table has a row of column names."
    )
    html: bool | None = Field(
        default=None, title="HTML", description="Whether titles and texts are HTML, to be made plain text."
    )


GUESS = ReadOptions.model_construct()
