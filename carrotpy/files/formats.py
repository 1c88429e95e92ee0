"""Which format a file is in: by its content where that is unmistakable, since files get renamed."""

import re
from collections import Counter

from carrotpy.errors import InputError
from carrotpy.files.options import FileFormat
from carrotpy.files.unpacking import opened_zip, suffix_of
from carrotpy.limits import Limits

FORMATS: dict[str, FileFormat] = {
    ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "tsv", ".tab": "tsv",
    ".xlsx": "xlsx", ".xlsm": "xlsx", ".xls": "xls", ".ods": "ods", ".xml": "xml", ".ris": "ris",
    ".nbib": "medline", ".ciw": "wos", ".bib": "bibtex", ".txt": "text",
}  # fmt: skip
"""The endings of files of records."""
ARTICLES: dict[str, FileFormat] = {
    ".pdf": "pdf", ".docx": "docx", ".odt": "odt", ".rst": "rst", ".md": "markdown", ".markdown": "markdown",
    ".html": "html", ".htm": "html",
}  # fmt: skip
"""The endings of files that are one document each."""
WORKBOOKS = ("xlsx", "xls", "ods")

_OPENINGS: dict[FileFormat, str] = {
    "json": r'\s*(?:\{\s*["}]|\[\s*[][{]|\[\s*"[^\n]*"\s*(?:,|\]\s*(?:\[|\Z)))',
    "html": r"(?is:\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)?<(?:!doctype\s+html|html[\s>]))",
    "xml": r"\s*<(?:\?xml|searchresult)",
    "medline": r"\s*PMID- \d",
    "wos": r"\s*(?:FN .*\nVR .*\n|PT [A-Z]\n)",
    "ris": r"(?:[^\n\"]*\n){0,10}TY[ \xa0]{1,2}[-–][ \xa0]",
    "bibtex": r'(?:%.*\n|\s)*+(?:[^@\n"\t]*\n){0,5}@(?:[A-Za-z]+ ?\{[^\n,=]*[,=]|(?i:comment|preamble)\{)',
}
_TAG = re.compile(
    r"\s*(%\w |[A-Z][A-Z\d]{1,3} *- |</?[\w:]+|(?:- )?\"?[^\W\d][\w /().-]{0,30}\"? *[:=](?: |$))"
)


def binary_format(data: bytes, limits: Limits) -> FileFormat | None:
    """None for text, and for a zip archive of other files."""
    if re.match(rb"\s{0,9}%PDF-", data):
        return "pdf"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "Book".encode("utf-16-le")[2:] not in data or "WordDocument".encode("utf-16-le") in data:
            raise InputError("This is an old or password-protected Office file. Save it as XLSX or DOCX.")
        return "xls"
    if not data.startswith(b"PK\x03\x04"):
        return None
    with opened_zip(data, limits) as archive:
        names = archive.namelist()
        if names[:1] == ["result.json"] and archive.open(names[0]).read(40).count(b'"carrotpy-result"'):
            raise InputError("This file holds saved groups. Open it by itself, or use `carrotpy assign`.")
        kind = archive.open("mimetype").read(100) if "mimetype" in names else b""
    if b"opendocument.spreadsheet" in kind or b"opendocument.text" in kind:
        return "ods" if b"spreadsheet" in kind else "odt"
    if "_rels/.rels" in names and (part := next((n for n in names if n.startswith(("xl/", "word/"))), "")):
        return "xlsx" if part.startswith("xl/") else "docx"
    if kind or "_rels/.rels" in names:
        raise InputError("This kind of document cannot be read. Save it as PDF or DOCX.")
    return None


def text_format(text: str, name: str) -> FileFormat:
    named = (FORMATS | ARTICLES).get(suffix_of(name), "text")
    if named in ("rst", "markdown") or (named == "html" and text[:4096].lstrip().startswith("<")):
        return named
    found = next((kind for kind, opening in _OPENINGS.items() if re.match(opening, text[:4096])), None)
    if found == "html" and named != "text":  # as some trackers and banks export "Excel"
        raise InputError("This is a web page, whatever its name says. Open it, and save its table as XLSX.")
    if found:
        return "jsonl" if (found, named) == ("json", "jsonl") else found
    if named in ("pdf", "docx", "odt"):
        raise InputError(f"The file is damaged: it does not start as {named.upper()} does.")
    return "csv" if named in WORKBOOKS else "text" if named == "html" else named


def check_plain_lines(text: str) -> None:
    """Refuse a text whose lines are plainly parts of something larger."""
    lines = [line for line in text[:50_000].split("\n") if line.strip()]
    tags = Counter(tag[1] for line in lines if (tag := _TAG.match(line)))
    recurring = [count for count in tags.values() if count > 1]
    tagged = sum(recurring) if len(recurring) > 1 else 0
    coded = sum(
        bool(re.search(r"[{}]\W?$|\);$| --> |^\{?\\[a-z]|^\s*<.*>$|^ {3,}\S", line)) for line in lines
    )
    wrapped = (
        len(re.findall(r"(?m)^.{55,100}[\w,] ?\n(?=[a-z])", text[:50_000])) if "\n\n" in text.strip() else 0
    )
    if len(lines) > 3 and tagged + coded + wrapped >= 0.3 * len(lines):
        raise InputError(
            "The lines are parts of records or paragraphs, in a layout that cannot be read. Export it as "
            "CSV, RIS or JSON. If each line really is a document, set the file format to text."
        )
