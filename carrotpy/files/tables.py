"""The records of a file in any format, before their fields are chosen.

Each reader is imported when its format turns up, which keeps a short run short.
"""

from typing import Any

from carrotpy.errors import InputError
from carrotpy.fields.guessing import Fields
from carrotpy.fields.names import WEB_OF_SCIENCE
from carrotpy.fields.paths import Record
from carrotpy.files.contents import Contents, Page
from carrotpy.files.decoding import decode
from carrotpy.files.delimited import delimited_table, separator_of
from carrotpy.files.formats import ARTICLES, WORKBOOKS, binary_format, check_plain_lines, text_format
from carrotpy.files.jsons import json_values
from carrotpy.files.layouts import pages_in
from carrotpy.files.options import GUESS, ReadOptions
from carrotpy.files.unpacking import check_values, errors_about, stem_of, unpack
from carrotpy.limits import DEFAULT_LIMITS, Limits

_WOS_COLUMNS = set(map(str.upper, WEB_OF_SCIENCE))


def read_records(
    data: bytes, name: str, options: ReadOptions = GUESS, limits: Limits = DEFAULT_LIMITS
) -> list[Record]:
    """The rows of a table, or the records of any other file. A line of plain text is `{"text": line}`."""
    with errors_about(name):
        tables = contents_of(unpack(data, limits), name, options, limits)
    return [record for table in tables for page in table.pages for record in page.records]


def contents_of(
    data: bytes, name: str, options: ReadOptions, limits: Limits, whole: bool = False
) -> list[Contents]:
    """One for each sheet. With `whole`, plain text is one document and not one a line."""
    file_format: str | None = options.file_format or binary_format(data, limits)
    text = encoding = ""
    if file_format not in (*WORKBOOKS, "pdf", "docx", "odt"):
        if data.startswith(b"PK\x03\x04"):
            raise InputError("This is a zip archive. Unpack it, and open a file in it.")
        text, encoding = decode(data, options.encoding)
        file_format = file_format or text_format(text, name)
    if not data and file_format not in ("jsonl", "text"):
        raise InputError("The file is empty.")
    if file_format in WORKBOOKS:
        from carrotpy.files.sheets import sheet_contents

        tables = sheet_contents(data, options, limits)
    elif file_format in ARTICLES.values():
        tables = [_article(text or data, name, file_format, limits)]
    elif file_format == "text":
        tables = [_plain_text(text, name, whole, options, limits)]
    else:
        tables = [_records(text, file_format, options, limits)]
    for table in tables:
        table.name, table.format, table.encoding = name, table.format or file_format, encoding
        limits.check("documents", sum(len(page.records) or 1 for page in table.pages))
        for page in table.pages:
            page.records = [item if isinstance(item, dict) else _record(item) for item in page.records]
        if table.pages[0].records and table.pages[0].records[0].keys() >= _WOS_COLUMNS:
            from carrotpy.files.papers import wos_table

            table.pages = [wos_table(table.pages[0].records)]
    return tables


def _record(item: Any) -> Record:
    """Every item becomes a record, even a null, so that positions are those of the list."""
    if isinstance(item, list):
        return {f"column {number}": value for number, value in enumerate(item, 1)}
    return {} if item is None else {"text": item}


def _records(text: str, file_format: str, options: ReadOptions, limits: Limits) -> Contents:
    if file_format in ("csv", "tsv"):
        return delimited_table(text, separator_of(text, options), options, limits)
    if file_format in ("json", "jsonl"):
        values = json_values(text, limits)
        return Contents(pages_in(values, options.records_field, limits), format="jsonl" * (len(values) > 1))
    if file_format == "xml":
        from carrotpy.files.carrot2 import xml_page

        return Contents([xml_page(text, limits)])
    if file_format == "bibtex":
        from carrotpy.files.bibtex import bibtex_contents

        return bibtex_contents(text, limits)
    from carrotpy.files.papers import tagged_page

    return Contents([tagged_page(text, file_format, limits)])


def _plain_text(text: str, name: str, whole: bool, options: ReadOptions, limits: Limits) -> Contents:
    if not options.file_format:
        separator = separator_of(text, options, min_evidence=(2, 0.5))
        if whole and not (separator or options.header):
            return _article(text, name, "text", limits)
        if not separator:
            check_plain_lines(text)
            separator = separator_of(text, options, min_evidence=(0, 0.9))
        if separator or options.header:
            table = delimited_table(text, separator, options, limits)
            table.format = "tsv" if separator == "\t" else "csv"
            return table
    check_values(text.count("\n"), limits)
    return Contents([Page(list(filter(None, map(str.strip, text.split("\n")))))])


def _article(content: bytes | str, name: str, file_format: str, limits: Limits) -> Contents:
    from carrotpy.files.articles import article_in
    from carrotpy.files.isolation import isolated

    if file_format in ("markdown", "rst", "text"):  # the others may be mostly markup or pictures
        limits.check("document_characters", len(content))
    title, text = isolated(article_in, content, file_format, limits=limits)
    if file_format == "pdf" and not text:
        raise InputError("It has no text. If it is a scan, run text recognition (OCR) on it first.")
    if not (title or text):
        raise InputError("It has no text.")
    record = {"title": title or stem_of(name).replace("_", " "), "text": text}
    return Contents([Page([record], fields=Fields("title", "text"), html=False)], is_article=True)
