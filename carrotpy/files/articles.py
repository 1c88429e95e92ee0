"""The title and text of a file that is one document. This runs in the worker."""

import re
from io import BytesIO
from typing import Any

_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?)\n---(?:\n|\Z)", re.DOTALL)
_DEFAULT_TITLE = re.compile(r"untitled|microsoft word|^word document$|\.(?:docx?|pdf|dvi|indd|tex)$", re.I)


def article_in(content: bytes | str, file_format: str) -> tuple[str, str]:
    """The text has a line for each paragraph."""
    title, paragraphs = _READERS[file_format](content)
    title = "" if _DEFAULT_TITLE.search(title) else " ".join(title.split())
    lines = [" ".join(words) for paragraph in paragraphs if (words := paragraph.split())]
    return title, "\n".join(lines[1:] if lines[:1] == [title] else lines)


def _pdf(data: bytes) -> tuple[str, list[str]]:
    from pypdfium2 import PdfDocument

    with PdfDocument(data) as pdf:
        text = "\r\n".join(page.get_textpage().get_text_range() for page in pdf)
        title = pdf.get_metadata_value("Title")
    # PDFium marks a hyphen at the end of a line. Lines are all it knows, so a capital stands for a paragraph.
    return title, re.split(r"\r\n(?=[A-ZĆŁŚŹŻ])", re.sub("[\x02\ufffe]", "", text))


def _docx(data: bytes) -> tuple[str, list[str]]:
    import docx

    document = docx.Document(BytesIO(data))
    # Unlike `paragraphs`, this has the text of tables, forms and tracked insertions.
    paragraphs = document.element.xpath("//w:p[not(ancestor::w:p)]")
    texts = ["".join(run.text for run in paragraph.xpath(".//w:r")) for paragraph in paragraphs]
    first = next((paragraph for paragraph in document.paragraphs if paragraph.text.strip()), None)
    is_heading = first and first.style and (first.style.name or "").startswith(("Title", "Heading"))
    return first.text if first and is_heading else document.core_properties.title, texts


def _odt(data: bytes) -> tuple[str, list[str]]:
    from odfdo import Document

    document = Document(BytesIO(data))
    outermost = "[not(ancestor::text:p or ancestor::text:tracked-changes)][normalize-space()]"
    blocks: list[Any] = document.body.get_elements(f"(.//text:h | .//text:p){outermost}")
    is_heading = blocks and (blocks[0].tag == "text:h" or blocks[0].style == "Title")
    texts = [block.inner_text for block in blocks]
    return texts[0] if is_heading else document.meta.title or "", texts


def _html(html: str) -> tuple[str, list[str]]:
    from selectolax.lexbor import LexborHTMLParser

    from carrotpy.files.markup import lines_of

    page = LexborHTMLParser(html)
    heading = page.css_first("head title") or page.css_first("h1")
    title = heading.text() if heading else ""
    for furniture in reversed(
        page.css("title,nav,footer,[role=navigation],[role=contentinfo],[role=search]")
    ):
        furniture.decompose()
    return title, lines_of(page)


def _markdown(markdown: str) -> tuple[str, list[str]]:
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(markdown)
    title, lines = _html(MarkdownIt().enable("table").render(markdown[front.end() :] if front else markdown))
    named = front and re.search(r"(?m)^title:(.*)$", front[1])
    return named[1].strip(" \"'") if named else title, lines


def _rst(rst: str) -> tuple[str, list[str]]:
    """Directives and roles give way to their text: docutils knows none of Sphinx's, and would drop it."""
    from docutils.core import publish_parts

    rst = re.sub(r"(?m)^( *)\.\. (?:code|code-block|sourcecode|math)::.*(?:\n +:.*)*", r"\1::", rst)
    rst = re.sub(r"(?m)^( *)\.\. [\w:-]+::(.*)(?:\n +:[\w-]+:.*)*", r"\1\2\n", rst)
    rst = re.sub(r":[\w:-]{1,40}:`[~!]?([^`<]*)[^`]*`", r"\1", rst)
    settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "raw_enabled": False}
    parts = publish_parts(rst, writer="html5", settings_overrides=settings | {"_disable_config": True})
    return _html(parts["html_body"])


def _text(text: str) -> tuple[str, list[str]]:
    return "", text.split("\n\n")


_READERS: dict[str, Any] = {
    "pdf": _pdf, "docx": _docx, "odt": _odt, "html": _html, "markdown": _markdown, "rst": _rst, "text": _text,
}  # fmt: skip
