"""BibTeX and BibLaTeX."""

import logging
import re
from functools import lru_cache

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from carrotpy.errors import InputError, translatable
from carrotpy.fields.paths import Record
from carrotpy.files.contents import Contents, Skipped
from carrotpy.files.papers import paper_page
from carrotpy.files.unpacking import check_values
from carrotpy.limits import Limits

# Databases write % and $ as they are, so only commands are converted, each with the letter that it accents.
_COMMAND = re.compile(r"""\\(?:[`'^"~=.]|[cdkrubvH]\b) ?(?:\{\\?\w?\}|\\?\w)|\\[a-zA-Z]{1,30} ?|\\.|[{}]""")

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # its failures are listed as skipped


def bibtex_contents(text: str, limits: Limits) -> Contents:
    check_values(2 * sum(map(text.count, "\n{@")), limits)
    library = parse_string(text, parse_stack=[])
    strings = {string.key.lower(): _unquoted(string.value) for string in library.strings}
    entries, skipped = [], []
    for block in library.blocks:
        # Exports repeat keys and fields, which matters only to LaTeX.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, Entry):
            entries.append(_entry(entry, strings))
        elif entry is None:
            reason = translatable("The entry has no key, or a brace or quotation mark that is not closed.")
            skipped.append(Skipped(reason, (block.start_line or 0) + 1, (block.raw or "")[:200]))
    if text.strip() and not entries:
        raise InputError("There are no BibTeX entries that can be read.")
    return Contents([paper_page(entries)], skipped)


def _entry(entry: Entry, strings: dict[str, str]) -> Record:
    record: Record = {"entry_type": entry.entry_type, "citation_key": entry.key}
    for field in entry.fields:
        name, value = field.key.lower(), strings.get(field.value[:50].lower()) or _unquoted(field.value)
        text = value.replace("\\_", "_") if name in ("url", "doi", "file") else _COMMAND.sub(_letter, value)
        if name == "author" or (name == "keywords" and ";" not in text):
            text = re.sub(r"(?<=\s)and\s" if name == "author" else ",", "; ", text)
        record.setdefault(name, " ".join(text.split()))
    return record


def _unquoted(value: str) -> str:
    return value[1:-1] if value[:1] in '{"' else value


def _letter(command: re.Match[str]) -> str:
    return _converted(command[0])


@lru_cache(4096)
def _converted(command: str) -> str:
    try:
        return LatexNodes2Text().latex_to_text(command + "{}" * 2) if command[0] == "\\" else ""
    except Exception:  # pylatexenc has no error of its own for a command without its arguments
        return ""
