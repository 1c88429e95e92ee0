import pytest

from carrotpy.errors import InputError
from carrotpy.fields.paths import text_at
from carrotpy.files.markup import plain_text
from carrotpy.files.reading import read
from tests.files.samples import DOCUMENTS, RECORDS, ROWS, as_csv, as_json, documents_in, search_in

NESTED = {"a": {"b": "deep", "c.d": 7}, "a.e": "flat", "list": [{"x": "one"}, {}, {"x": ["two", None, 3]}]}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.b", "deep"),
        ("a.c.d", "7"),
        ("a.e", "flat"),
        ("a", "deep\n7"),
        ("list.x", "one\ntwo\n3"),
        ("list.2.x.0", "two"),
        ("list.9.x", ""),
        ("a.b.c", ""),
        ("", ""),
    ],
)
def test_dotted_paths(path, text):
    assert text_at(NESTED, path) == text


@pytest.mark.parametrize(
    "names",
    [
        ("Tytuł", "Opis", "Adres"),
        ("tytul", "TREŚĆ", "Link"),
        ("Name", "Description", "URL"),
        ("Article Title", "Abstract", "DOI Link"),
        ("pageTitle", "body_text", "Strona"),
        ("Title 1", "Meta Description 1", "Address"),
    ],
)
def test_fields_are_known_by_name_among_wordier_columns(names):
    others = ["Author name", "Title length", "Affiliation"]
    rows = [
        [f"Jan Nowak {n}", 12, f"A very long name of an institute {n} " * 9, *d]
        for n, d in enumerate(ROWS[1:])
    ]
    assert read(as_csv([[*others, *names], *rows]), "a.csv").fields == names


def test_fields_are_known_by_content():
    records = [
        {"k": n, "w": "same words in each", "x": url, "y": {"z": text}, "v": title}
        for n, (title, text, url) in enumerate(ROWS[1:])
    ]
    reading = read(as_json(records), "a.json")
    assert (reading.fields, reading.columns) == (("v", "y.z", "x"), ["k", "w", "x", "y.z", "v"])


def test_authors_and_street_addresses_are_not_taken_for_titles_or_links():
    rows = [[f"Jan Nowak{'a' * n}", "Długa 5", d.snippet] for n, d in enumerate(DOCUMENTS)]
    assert read(as_csv([["Autor", "Adres", "Opinia"], *rows]), "a.csv").fields[1:] == ("Opinia", "")
    assert read(as_csv([["Autor", "Opinia"], *(row[::2] for row in rows)]), "a.csv").fields.title == ""


def test_a_field_that_few_records_have_is_found():
    records = [{"snippet": f"text {n}"} for n in range(2000)]
    records[1001]["title"] = "Rare"
    assert documents_in(as_json(records), "a.json")[1001].title == "Rare"


def test_named_fields_replace_the_guess_and_nothing_is_lost():
    data = as_json([{**RECORDS[0], "meta": {"tags": [{"name": "a"}, {"name": "b"}]}}])
    search = search_in(data, "a.json", title_field="meta.tags.1.name", snippet_field="SNIPPET", url_field="")
    assert search.documents[0].texts == ("b", DOCUMENTS[0].snippet, "")
    assert search.documents[0].fields["original_title"] == DOCUMENTS[0].title
    assert search.documents[0].fields["original_url"] == DOCUMENTS[0].url


def test_an_unknown_field_lists_those_there_are():
    with pytest.raises(InputError, match=r"'body'\. The fields are: 'title', 'snippet', 'url'"):
        documents_in(as_json(RECORDS), "a.json", snippet_field="body")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<b>Java</b> &amp; List&lt;T&gt;", "Java & List<T>"),
        ("CO<sub>2</sub> uptake in <i>Pinus</i>", "CO2 uptake in Pinus"),
        ("<p>one</p><p>two<br/>three&nbsp;four</p>", "one two three four"),
        ('<a title="a > b" href=x>link</a>', "link"),
        ("a<script>if (a<b) go()</script><!-- <b>no</b> --><STYLE>p {}</STYLE>b", "a b"),
        ("1 < 2 > 0, R&D", "1 < 2 > 0, R&D"),
        ("&#" + "9" * 5000 + ";", "\ufffd"),
    ],
    ids=range(7),
)
def test_markup_becomes_plain_text(html, text):
    assert plain_text(html) == text


def test_a_file_of_html_is_cleaned_but_a_mention_of_a_tag_is_not():
    marked = as_json([{"snippet": f"<p>{document.snippet}</p>"} for document in DOCUMENTS])
    assert documents_in(marked, "a.json")[0].snippet == DOCUMENTS[0].snippet
    assert documents_in(marked, "a.json", html=False)[0].snippet.startswith("<p>")
    mention = {"title": "<script>alert(1)</script> and <b>bold</b>"}
    assert documents_in(as_json([mention, *RECORDS]), "a.json")[0].title == mention["title"]


PEOPLE = ["John Smith", "Mary Smith", "Anna Kowalska", "Jan Nowak", "Piotr Lis", "Ewa Bąk"]
COLUMNS = {
    "person": PEOPLE,
    "mail": [f"u{n}@example.org" for n in range(6)],
    "street": [f"ul. Długa {n}, Kraków" for n in range(6)],
    "project": ["Shop", "Shop", "Web shop"] * 2,
    "thing": ["Golden Dragon", "Blue Lagoon", "Casa Mia", "Old Mill", "Red Lion", "Green Door"],
    "short": [f"Parcel {word} again" for word in ("late", "lost", "wet", "torn", "open", "stolen")],
    "long": [f"The courier did not ring the bell of flat {n}, and left" for n in range(6)],
    "longer": [f"We have written to the courier about flat {n}, and wait for a reply" for n in range(6)],
    "empty": [""] * 6,
}


@pytest.mark.parametrize(
    ("table", "title", "snippet"),
    [
        (
            {"Name": "person", "Email Address": "mail", "What could be better?": "long"},
            "",
            "What could be better?",
        ),
        ({"Name": "person", "Comments": "long"}, "", "Comments"),
        ({"Customer name": "person", "Description": "long"}, "", "Description"),
        ({"Imię i nazwisko": "person", "Komentarz": "long", "Adres": "street"}, "", "Komentarz"),
        ({"Summary": "short", "Project name": "project", "Description": "empty"}, "", "Summary"),
        (
            {"Summary": "short", "Project name": "project", "Description": "long", "Comment": "longer"},
            "Summary",
            "Description",
        ),
        (
            {"Name": "thing", "Email": "mail", "Address": "street", "Description": "long"},
            "Name",
            "Description",
        ),
        ({"Product name": "thing", "Review": "long"}, "Product name", "Review"),
        ({"Name": "thing", "Menu": "long"}, "Name", "Menu"),
        ({"Name": "person", "Email": "mail"}, "Name", ""),
    ],
)
def test_writers_streets_and_categories_are_not_titles_but_things_are(table, title, snippet):
    rows = zip(*(COLUMNS[kind] for kind in table.values()), strict=True)
    assert read(as_csv([list(table), *rows]), "a.csv").fields[:2] == (title, snippet)
