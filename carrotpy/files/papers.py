"""Tagged bibliographies (RIS, MEDLINE, Web of Science), and the main fields that every paper gets."""

import re
from typing import Any, ClassVar

import rispy
from rispy.config import WOK_TAG_KEY_MAPPING

from carrotpy.errors import InputError
from carrotpy.fields.guessing import Fields
from carrotpy.fields.paths import Record, as_text
from carrotpy.files.contents import Page
from carrotpy.files.unpacking import check_values
from carrotpy.limits import Limits

# Exporters disagree on tags, and a merged library mixes them. The first with a value is taken.
_SYNONYMS = {
    "title": ("title", "primary_title", "document_title", "TI", "BT", "BTI", "short_title",
              "secondary_title"),
    "abstract": ("abstract", "notes_abstract", "AB", "OAB"),
    "url": ("urls", "url", "LK"),
    "authors": ("authors", "first_authors", "FAU", "AU", "author"),
    "year": ("year", "publication_year", "DP", "date"),
    "journal": ("journal", "journal_name", "alternate_title3", "secondary_title", "publication_name", "JT",
                "journaltitle", "booktitle"),
    "doi": ("doi",),
    "keywords": ("keywords", "author_keywords", "author-keywords", "OT", "MH", "keywords_plus"),
}  # fmt: skip
_DOI, _YEAR, _SEMICOLON = re.compile(r"10\.\d+/\S+"), re.compile(r"[12]\d{3}"), re.compile(r";\s")
_WRAP = "\x1f"  # stands for a line break within a value, and is white space to `str.split`


class _MedlineParser(rispy.RisParser):  # type: ignore[misc]
    START_TAG = "PMID"
    DEFAULT_MAPPING: ClassVar = {"PMID": "pmid"}

    def parse_line(self, line: str) -> tuple[str, str]:
        return line[:4].rstrip(), line[6:].strip()


def tagged_page(text: str, file_format: str, limits: Limits) -> Page:
    check_values(text.count("\n"), limits)
    text = f"{text.rstrip()}\n".replace("\n\ufeff", "\n")  # files joined end to end
    parser: Any
    if file_format == "ris":
        parser, tag = rispy.RisParser, r"[A-Z][A-Z0-9]  -"
        spaces = "1,2" if "TY - " in text else "2"  # or else a wrapped "US - based" would be a tag
        text = re.sub(rf"(?m)^([A-Z][A-Z0-9])(?:[ \xa0]{{{spaces}}}[-–]| -$)[ \xa0]?", r"\1  - ", text)
    elif file_format == "wos":
        parser, tag, text = rispy.WokParser, r"[A-Z][A-Z0-9] ", text.replace("\nER\n", "\nER \n")
    else:
        parser, tag = _MedlineParser, r"[A-Z][A-Z \xa0]{3}[-–]"
        text = text.lstrip().replace("\nPMID- ", "\nER  - \nPMID- ") + "ER  - "
    _check_boundaries(text, parser.START_TAG, limits)
    # rispy joins a wrapped value in quadratic time, and would take `UK` for its own mark of unknown tags.
    lines = re.sub(rf"\n(?!{tag})", " " if file_format == "medline" else _WRAP, text)
    check_values(2 * lines.count("\n"), limits)
    reader = parser(mapping=parser.DEFAULT_MAPPING | {"UK": "unknown_tag"}, ignore=["UK"])
    return paper_page([{**entry.pop("unknown_tag", {}), **entry} for entry in reader.parse(lines.lstrip())])


def _check_boundaries(text: str, first: str, limits: Limits) -> None:
    """rispy would silently drop or merge a reference that lacks its first or last line."""
    limits.check("documents", text.count(f"\n{first} "))
    end = r"ER *$" if first == "PT" else "ER  -"
    tags = list(re.finditer(rf"(?m)^(?:{first}{' ' if first == 'PT' else ' *-'}|({end}))", text))
    for number, tag in enumerate(tags):
        is_open = not tag[1] and (number + 1 == len(tags) or not tags[number + 1][1])
        if is_open or (tag[1] and number % 2 == 0):
            line = text.count("\n", 0, tag.start()) + 1
            raise InputError(
                f"The reference that starts at line {line} has no 'ER' line."
                if is_open
                else f"The reference that ends at line {line} has no {first!r} line."
            )
    if text.strip() and not tags:
        raise InputError(f"There are no references: no line starts with {first!r}.")


def wos_table(records: list[Record]) -> Page:
    """Web of Science heads its tab-separated export with the tags of its plain text."""
    return paper_page([{WOK_TAG_KEY_MAPPING.get(tag, tag): v for tag, v in row.items()} for row in records])


def paper_page(entries: list[Record]) -> Page:
    return Page(list(map(_paper, entries)), fields=Fields("title", "abstract", "url"), html=True)


def _paper(entry: Record) -> Record:
    found = {
        name: entry.pop(next(filter(entry.get, synonyms), ""), "") for name, synonyms in _SYNONYMS.items()
    }
    ids = [text for text in (*entry.get("AID", ()), *entry.get("LID", ())) if text.endswith(" [doi]")]
    doi = _DOI.search(_first(found["doi"] or ids))
    year = _YEAR.search(_first(found["year"]))
    urls = as_text(found["url"]).replace("; ", " ").split()
    urls = [url for url in urls if "://" in url] or urls[:1]
    paper = {
        "title": _first(found["title"]),
        "abstract": _first(found["abstract"]),  # a second one is a copyright notice
        "url": urls[0] if urls else f"https://doi.org/{doi[0]}" if doi else "",
        "authors": _items(found["authors"]),
        "year": int(year[0]) if year else None,
        "journal": _first(found["journal"]),
        "doi": doi[0] if doi else "",
        "keywords": _items(found["keywords"]),
    }
    if len(urls) > 1:
        paper["urls"] = urls
    return paper | {name: _plain(value) for name, value in entry.items() if value and name not in paper}


def _first(value: str | list[str]) -> str:
    return " ".join((value if isinstance(value, str) else "".join(value[:1])).split())


def _items(value: str | list[str]) -> list[str]:
    """Exporters part the items of a list by tags, by lines or by semicolons."""
    text = value if isinstance(value, str) else "\n".join(value)
    items = (_SEMICOLON.sub("\n", text) if ";" in text else text.replace(_WRAP, "\n")).split("\n")
    return [" ".join(words) for item in items if (words := item.split())]


def _plain(value: str | list[str]) -> str:
    return " ".join(value.split()) if isinstance(value, str) else "; ".join(_items(value))
