import csv
import io
import json
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from carrotpy.clusters import Cluster
from carrotpy.documents import Document, Search
from carrotpy.errors import InputError
from carrotpy.files.reading import read
from carrotpy.files.spreadsheets import csv_bytes, xlsx_bytes
from carrotpy.files.writers import export, fixture
from carrotpy.result import Result
from tests.files.samples import DOCUMENTS, FILES, RECORDS, as_csv, as_json, search_in

SEARCH = Search("zamek", [own._replace(fields={"group": f"own {n}"}) for n, own in enumerate(DOCUMENTS)])
CLUSTERING = Result.of(
    SEARCH.documents,
    [
        Cluster(["Łódź", "statek"], [0, 1, 2], 2.5, [Cluster(["żółta"], [1, 2], 1.0)]),
        Cluster(["b"], [2, 3], 1.5),
    ],
)
HEADER = ["group", "subgroups", "document", "title", "snippet", "url", "original_group"]
MEMBERS = [
    ("Łódź", "", 1),
    ("Łódź", "żółta", 2),
    ("Łódź", "żółta", 3),
    ("b", "", 3),
    ("b", "", 4),
    ("Other", "", 5),
]
ROWS = [[*member, *DOCUMENTS[member[2] - 1].texts, f"own {member[2] - 1}"] for member in MEMBERS]
FORMULAS = [
    "=1+1",
    "+1+1",
    "-1+1",
    "@SUM(A1)",
    " =1+1",
    "\t=1+1",
    "{=1+1}",
    "a;=1+1",
    "a,=1+1",
    "a;-1+1",
    "a\n=1+1",
    'a;"=1+1',
]


def sheet(data, name):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python()


texts = st.text(max_size=20) | st.sampled_from(["<b>a</b> &amp;", "https://example.org", " ", "```"])
values = st.recursive(
    st.none() | st.integers() | texts, lambda inner: st.lists(inner, max_size=2), max_leaves=3
)


@st.composite
def searches(draw):
    fields = st.dictionaries(st.sampled_from(["text", "name", "query", "a.b"]), values)
    documents = draw(st.lists(st.builds(Document, texts, texts, texts, fields), max_size=4))

    def each(strategy):
        return draw(st.just(()) | st.lists(strategy, min_size=len(documents), max_size=len(documents))) or ()

    return Search(
        query=draw(texts),
        documents=documents,
        problems=draw(st.lists(texts, max_size=2)) or (),
        topics=each(st.lists(texts, max_size=2)),
        subtopics=draw(st.dictionaries(texts, texts, max_size=2)),
        model_written=draw(st.booleans()),
        about=draw(st.dictionaries(st.sampled_from(["id", "language", "organic"]), values)),
    )


@given(searches())
def test_a_fixture_reopens_unchanged(search):
    assert search_in(fixture(search), "saved.json") == search


@pytest.mark.parametrize("name", FILES)
def test_any_file_survives_being_saved_as_a_fixture(name):
    search = search_in(FILES[name], name)
    assert search_in(fixture(search), "") == search


def test_a_fixture_names_its_format_and_a_newer_one_is_refused():
    saved = json.loads(fixture(Search("zamek", DOCUMENTS)))
    assert saved == {
        "format": "carrotpy-search",
        "version": 1,
        "query": "zamek",
        "model_written": False,
        "results": RECORDS,
    }
    with pytest.raises(InputError, match=r"version 2 of the format.*Upgrade"):
        read(as_json({**saved, "version": 2, "results": "in another shape"}), "a.json")


def test_json_has_the_public_shape_and_can_be_opened_again():
    data = export(SEARCH, CLUSTERING, "json")
    exported = json.loads(data)
    subgroup = {
        "id": 1,
        "typical": [2, 1],
        "labels": ["żółta"],
        "documents": [1, 2],
        "score": 1.0,
        "clusters": [],
    }
    assert exported["clusters"][0]["clusters"] == [subgroup]
    assert exported["other"] == [4]
    assert exported["documents"][1] == {**RECORDS[1], "group": "own 1"}
    assert search_in(data, "groups.json") == SEARCH


def test_csv_can_have_a_row_for_each_membership_and_has_the_mark_that_excel_needs():
    data = export(SEARCH, CLUSTERING, "csv", memberships=True)
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        HEADER,
        *([*map(str, r)] for r in ROWS),
    ]


def test_xlsx_has_the_memberships_and_a_summary():
    data = export(SEARCH, CLUSTERING, "xlsx")
    assert sheet(data, "Memberships") == [row[:4] for row in (HEADER, *ROWS)]
    assert sheet(data, "Groups")[1:] == [
        ["Łódź", "", 3, 2.5, "statek"],
        ["Łódź", "żółta", 2, 1.0, ""],
        ["b", "", 2, 1.5, ""],
        ["Other", "", 1, "", ""],
    ]


@pytest.mark.parametrize("separator", ",;\t")
def test_no_csv_cell_is_a_formula_whichever_separator_excel_assumes(separator):
    text = csv_bytes(["n", "=1+1"], [[1, cell] for cell in FORMULAS]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert text.count("1+1") == len(FORMULAS)
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_xlsx_cells_stay_text():
    cells = [*FORMULAS, "javascript:alert(1)", "https://example.org", "007", "<r><t>a</t></r><bad></r>"]
    data = xlsx_bytes({"A": (["=1+1"], [[cell] for cell in cells])})
    assert [cell.strip() for (cell,) in sheet(data, "A")] == ["=1+1", *map(str.strip, cells)]
    xml = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml
    assert b"hyperlink" not in xml


def test_values_of_other_kinds_keep_their_meaning():
    row = [-1.5, 12345678901234567890, None, True, ["a", "b"], {"k": 1}]
    expected = [-1.5, "12345678901234567890", "", True, "a; b", '{"k": 1}']
    assert sheet(xlsx_bytes({"A": ("abcdef", [row])}), "A")[1] == expected


def test_a_document_in_two_groups_has_one_row_with_the_number_that_the_page_shows():
    header, *rows = sheet(export(SEARCH, CLUSTERING, "xlsx"), "Documents")
    records = [dict(zip(header, row, strict=True)) for row in rows]
    assert [(record["document"], record["title"]) for record in records] == [
        (number, document.title) for number, document in enumerate(DOCUMENTS, 1)
    ]
    assert [record["groups"] for record in records] == ["Łódź", "Łódź", "Łódź; b", "b", ""]
    assert [record["group"] for record in records] == list(CLUSTERING.to_frame("pandas")["group_"])


POLISH = [
    ["Opis", "Kwota", "Sztuk", "Data", "Zmiana", "Telefon", "Kod", "Lista"],
    [
        "Zwrot za buty",
        "-12,5",
        "3",
        "15.03.2024",
        "2024-03-15 10:30:00",
        "+48 600 100 200",
        "00123",
        "a\n- b",
    ],
    ["Opłata za kuriera", "1 234,56", "", "01.04.2024", "2024-04-01 08:00:00", "600100200", "04567", "c"],
]


def exported(data, format):
    reading = read(data, "a.csv")
    search = reading.search()
    return export(search, Result.of(search.documents, []), format, reading.dialect)


def test_csv_opens_in_the_excel_that_the_input_came_from():
    text = exported(as_csv(POLISH, ";", "cp1250"), "csv").decode("utf-8-sig")
    assert [row[-7:] for row in csv.reader(io.StringIO(text, newline=""), delimiter=";")][1:] == [
        ["-12,5", "3", "2024-03-15", "2024-03-15 10:30:00", "+48 600 100 200", "00123", "a\n- b"],
        ["1234,56", "", "2024-04-01", "2024-04-01 08:00:00", "600100200", "04567", "c"],
    ]
    assert "\t-12,5\t" in exported(as_csv(POLISH, "\t", "utf-16"), "csv").decode("utf-16")


def test_xlsx_has_numbers_and_dates_that_can_be_summed_and_sorted():
    book = openpyxl.load_workbook(io.BytesIO(exported(as_csv(POLISH, ";"), "xlsx")))
    assert [row[-7:-1] for row in book["Documents"].values][1:] == [
        (-12.5, 3, datetime(2024, 3, 15), datetime(2024, 3, 15, 10, 30), "+48 600 100 200", "00123"),
        (1234.56, None, datetime(2024, 4, 1), datetime(2024, 4, 1, 8), "600100200", "04567"),
    ]


def test_dates_that_excel_lacks_are_text():
    row = [date(1850, 1, 2), datetime.fromisoformat("2024-01-02T03:04:05+01:00")]
    assert sheet(xlsx_bytes({"A": ("ab", [row])}), "A")[1] == ["1850-01-02", "2024-01-02 03:04:05+01:00"]
