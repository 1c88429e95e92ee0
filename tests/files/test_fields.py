import pytest

from carrotpy.errors import InputError
from carrotpy.fields.paths import text_at
from carrotpy.files.markup import plain_text
from carrotpy.files.reading import read, read_path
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
        ("a<b oraz c>d &amp; p<0.05", "a<b oraz c>d & p<0.05"),
        ("<b>List<T></b> from <ala@example.org>", "List<T> from <ala@example.org>"),
        ("<jats:p>CO<inf>2</inf></jats:p> <b>cut", "CO2 cut"),
    ],
    ids=range(10),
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
    "count": [4, 0, 12, 1, 0, 3],
    "authors": [f"Doe {letter}, Roe BC." for letter in "ABCDEF"],
    "flag": ["yes", "no", "no"] * 2,
    "citation": [f"Bird Res Lett. 202{n} Feb;6({n}):10. Epub ahead of print" for n in range(6)],
    "list": [f"Image pack, Site links, Top stories, Video {'carousel' * n}" for n in range(6)],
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
        ({"Title": "short", "Comments": "count", "Question": "long"}, "Title", "Question"),
        ({"Title": "short", "Review": "flag", "Verbatim": "long"}, "Title", "Verbatim"),
        ({"Title": "short", "Details": "citation", "Notes": "citation", "Extras": "list"}, "Title", ""),
        ({"Publication Title": "longer", "Item Title": "short", "Affiliations": "long"}, "Item Title", ""),
        ({"Parent Keyword": "thing", "Keyword": "short", "Shown": "list", "Volume": "count"}, "Keyword", ""),
        ({"Title": "short", "Notes": "longer", "Abstract Note": "long"}, "Title", "Abstract Note"),
        ({"Title": "short", "Description": "authors"}, "Title", ""),
        ({"reviewText": "long", "summary": "short"}, "summary", "reviewText"),
        ({"Kto": "person", "Co": "long"}, "", "Co"),
    ],
)
def test_people_counts_citations_and_lists_are_not_texts(table, title, snippet):
    rows = zip(*(COLUMNS[kind] for kind in table.values()), strict=True)
    assert read(as_csv([list(table), *rows]), "a.csv").fields[:2] == (title, snippet)


def test_prose_that_is_not_grouped_is_named():
    rows = zip(COLUMNS["short"], COLUMNS["long"], COLUMNS["longer"], COLUMNS["list"], strict=True)
    (part,) = read(as_csv([["Subject", "Body", "Reply", "Shown"], *rows]), "a.csv").parts
    assert part.unused_text == ["Reply"]


def test_one_formula_shows_that_a_tables_abstracts_have_markup():
    rows = [["Title", "Abstract"], ["Pines", "They take up CO<sub>2</sub>."], *(d[:2] for d in DOCUMENTS)]
    assert documents_in(as_csv(rows), "a.csv")[0].snippet == "They take up CO2."


@pytest.mark.parametrize(
    ("name", "count", "title", "snippet"),
    [
        ("pubmed.csv", 10, "Title", ""),
        ("springer.csv", 18, "Item Title", ""),
        ("semrush.csv", 701, "Keyword", ""),
        ("ahrefs.csv.gz", 5000, "Keyword", ""),
        ("search-console.csv", 795, "Top queries", ""),
        ("sejm-titles.csv", 1238, "tytul", ""),
        ("nudging-abstracts.csv.gz", 2019, "title", "abstract"),
    ],
)
def test_real_tables(data, name, count, title, snippet):
    reading = read_path(data / "files" / name)
    assert (len(reading.search().documents), *reading.fields[:2], reading.skipped) == (
        count,
        title,
        snippet,
        [],
    )
