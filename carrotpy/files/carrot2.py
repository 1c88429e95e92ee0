"""Carrot2's XML: a <searchresult> with a <query> and <document>s."""

from xml.etree.ElementTree import Element, TreeBuilder

from carrotpy.errors import InputError
from carrotpy.fields.paths import Record
from carrotpy.files.layouts import Page
from carrotpy.files.markup import has_markup
from carrotpy.files.unpacking import check_values
from carrotpy.files.xmls import walk_xml
from carrotpy.limits import Limits


def xml_page(text: str, limits: Limits) -> Page:
    check_values(2 * (text.count("<") - text.count("</")) + text.count("="), limits)
    xml = text.lstrip()
    builder = TreeBuilder()
    walk_xml(xml, builder, first_line=text.count("\n", 0, len(text) - len(xml)) + 1)
    root = builder.close()
    for element in root.iter():
        element.tag = element.tag.lower()
    documents = root.findall("document")
    if not documents and root.tag != "searchresult":
        raise InputError(
            f"This XML has a <{root.tag[:40]}> where Carrot2's has a <searchresult> of <document>s."
        )
    limits.check("documents", len(documents))
    records = [_record(document) for document in documents]
    # Its snippets are usually an engine's HTML, so one entity is evidence enough.
    html = any(has_markup(record.get(part, "")) for record in records for part in ("title", "snippet"))
    return Page(records, "".join(map(_text, root.findall("query")[:1])), html=html)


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
