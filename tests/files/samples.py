"""The same model-written records in every format."""

import csv
import io
import json
from xml.sax.saxutils import escape

import xlsxwriter

from carrotpy.documents import PARTS, Document
from carrotpy.files.reading import ReadOptions, read
from tests.files import builders

DOCUMENTS = [
    Document("Zamek Królewski w Warszawie", "Barokowy zamek, siedziba królów; dziś muzeum.", "https://example.org/a"),
    Document("Żółta łódź podwodna", 'Piosenka "Yellow Submarine" i film o załodze', "https://example.org/b?x=1&y=2"),
    Document("Źródła ciepła", "Pompy ciepła, gaz i węgiel: porównanie kosztów ogrzewania", "https://example.org/c"),
    Document("Solar panels", "How panels turn light into power, step by step", "https://example.org/d"),
    Document("Gęślą jaźń", "Zażółć tekst, aby sprawdzić polskie litery w pliku", "https://example.org/e"),
]  # fmt: skip
RECORDS = [document.as_dict() for document in DOCUMENTS]
ROWS = [PARTS, *(document.texts for document in DOCUMENTS)]


def as_json(value):
    return json.dumps(value, ensure_ascii=False).encode()


def as_lines(values):
    return b"".join(as_json(value) + b"\n" for value in values)


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(**sheets):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "strings_to_urls": False}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return output.getvalue()


def as_xml(documents, query="zamek"):
    body = "".join(
        f"<document><title>{escape(title)}</title><snippet>{escape(snippet)}</snippet>"
        f"<url>{escape(url)}</url></document>\n"
        for title, snippet, url, _ in documents
    )
    return f'<?xml version="1.0"?>\n<searchresult><query>{query}</query>\n{body}</searchresult>'.encode()


def as_ris(documents):
    entries = (
        f"TY  - JOUR\nTI  - {title}\nAB  - {text}\nUR  - {url}\nER  - \n\n"
        for title, text, url, _ in documents
    )
    return "".join(entries).encode()


def organic(documents):
    return [{"title": title, "link": url, "snippet": snippet} for title, snippet, url, _ in documents]


def serpapi(documents, query="zamek"):
    ads = [{"title": "Kup zamek", "link": "https://example.org/ad"}]
    return {"search_parameters": {"q": query}, "ads": ads, "organic_results": organic(documents)}


def serper(documents, query="zamek"):
    return {"searchParameters": {"q": query}, "organic": organic(documents)}


def dataforseo(documents, query="zamek"):
    items = [{"type": "paid", "title": "Kup zamek", "url": "https://example.org/ad"}] + [
        {"type": "organic", "title": title, "url": url, "description": text}
        for title, text, url, _ in documents
    ]
    return {"status_code": 20000, "tasks": [{"result": [{"keyword": query, "items": items}]}]}


def every_format(documents):
    records, rows = (
        [document.as_dict() for document in documents],
        [PARTS, *(document.texts for document in documents)],
    )
    return {
        "list.json": as_json(records),
        "lines.jsonl": as_lines(records),
        "table.csv": as_csv(rows),
        "table.tsv": as_csv(rows, "\t"),
        "book.xlsx": as_xlsx(Wyniki=rows),
        "book.ods": builders.ods(rows),
        "carrot2.xml": as_xml(documents),
        "library.ris": as_ris(documents),
        "serpapi.json": as_json(serpapi(documents)),
        "serper.json": as_json(serper(documents)),
        "dataforseo.json": as_json(dataforseo(documents)),
        "search.json": as_json({"query": "zamek", "results": records}),
    }


FILES = every_format(DOCUMENTS)


def search_in(data, name, **options):
    (search,) = read(data, name, ReadOptions(**options)).searches
    return search


def documents_in(data, name, **options):
    """Without their other fields."""
    return [Document(*document.texts) for document in search_in(data, name, **options).documents]
