"""Carrot2's XML: a <searchresult> with a <query> and <document>s."""

from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from carrotpy.errors import InputError
from carrotpy.fields.paths import Record
from carrotpy.files.contents import Page
from carrotpy.files.markup import has_markup
from carrotpy.files.unpacking import check_values
from carrotpy.limits import Limits


def xml_page(text: str, limits: Limits) -> Page:
    check_values(2 * (text.count("<") - text.count("</")) + text.count("="), limits)
    if "<!ENTITY" in text or "<!ATTLIST" in text:  # both let a small file grow without bound
        raise InputError("The XML declares entities or defaults, which are not accepted. Remove its DOCTYPE.")
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        line = error.position[0] + text.count("\n", 0, text.find("<"))
        raise InputError(
            f"Invalid XML at line {line}, column {error.position[1] + 1}: {ErrorString(error.code)}. "
            "In text, write & as &amp; and < as &lt;."
        ) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    documents = root.findall("document")
    if not documents and root.tag != "searchresult":
        raise InputError(
            f"This XML has a <{root.tag[:40]}> where Carrot2's has a <searchresult> of <document>s."
        )
    limits.check("documents", len(documents))
    records = [_record(document) for document in documents]
    # Its snippets are usually an engine's HTML, so one entity is evidence enough.
    html = any(has_markup(record.get(part, "")) for record in records for part in ("title", "snippet"))
    return Page(records, "".join(map(_text, root.findall("query")[:1])), html=html or None)


def _record(document: Element) -> Record:
    values = {name: [value] for name, value in document.attrib.items()}
    for child in document:
        if child.tag == "field":  # <field key="…"><value value="…"/></field>
            texts = [value.get("value") or _text(value) for value in list(child) or [child]]
            values.setdefault(child.get("key", "field"), []).extend(texts)
        else:
            values.setdefault(child.tag, []).append(_text(child))
    return {name: "\n".join(texts) for name, texts in values.items()}


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())
