"""Several sheets, several files, archives and folders."""

from datetime import date, datetime
from io import BytesIO
from itertools import count
from types import SimpleNamespace

import openpyxl
import pytest
import xlwt

from carrotpy.documents import Document
from carrotpy.errors import InputError, LimitError
from carrotpy.files.gathering import bundle
from carrotpy.files.reading import ReadOptions, read, read_path, read_paths
from carrotpy.limits import Limits
from tests.files.builders import zipped
from tests.files.samples import (
    DOCUMENTS,
    FILES,
    ROWS,
    as_csv,
    as_json,
    as_xlsx,
    documents_in,
    search_in,
    serper,
)
from tests.files.test_articles import ARTICLES
from tests.files.test_papers import PAPERS

BOOK = as_xlsx(
    Pusty=[],
    Okładka=[["Raport za marzec i kwiecień"]] * 9,
    Marzec=ROWS[:3],
    Kwiecień=[ROWS[0], *ROWS[3:]],
    Opinie=[["Opinia", "Ocena"], ["Szybka dostawa", 5]],
    Liczby=[["a", "b"], [1, 2]],
)


def field(reading, name):
    return [document.fields[name] for document in reading.search().documents]


def test_sheets_with_the_same_columns_are_joined_and_the_others_are_named():
    reading = read(BOOK, "a.xlsx")
    assert documents_in(BOOK, "a.xlsx") == DOCUMENTS
    assert field(reading, "sheet") == ["Marzec"] * 2 + ["Kwiecień"] * 3
    assert [skipped.place for skipped in reading.skipped] == [
        "a.xlsx, Okładka",
        "a.xlsx, Opinie",
        "a.xlsx, Liczby",
    ]


def test_one_sheet_or_all_can_be_asked_for():
    assert documents_in(BOOK, "a.xlsx", sheet="opinie") == [Document("", "Szybka dostawa")]
    everything = read(BOOK, "a.xlsx", ReadOptions(sheet="*"))
    assert set(field(everything, "sheet")) == {"Okładka", "Marzec", "Kwiecień", "Opinie"}
    assert [skipped.place for skipped in everything.skipped] == ["a.xlsx, Liczby"]
    with pytest.raises(InputError, match="'Okładka', 'Marzec', 'Kwiecień'"):
        documents_in(BOOK, "a.xlsx", sheet="Brak")


def test_without_a_familiar_header_the_longest_sheet_is_read():
    assert documents_in(as_xlsx(Okładka=[["Raport"]], Wyniki=ROWS[1:]), "a.xlsx") == DOCUMENTS


def test_cells_keep_their_types_and_rows_their_numbers():
    book, output = openpyxl.Workbook(), BytesIO()
    fields = {
        "n": 3,
        "x": -0.5,
        "day": date(2024, 3, 15),
        "at": datetime(2024, 3, 15, 8),
        "id": "007",
        "e": "#N/A",
    }
    for row in ([], ["Raport"], ["title", "text", *fields], [1984, "a novel", *fields.values()]):
        book.active.append(row)
    book.save(output)
    reading = read(output.getvalue(), "a.xlsx")
    assert repr(reading.search().documents) == repr([Document("1984", "a novel", "", fields)])
    assert [skipped.line for skipped in reading.skipped] == [2]


def test_the_old_excel_format_and_a_text_that_borrows_its_name():
    book, output = xlwt.Workbook(), BytesIO()
    sheet = book.add_sheet("A")
    for number, row in enumerate(ROWS):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(output)
    assert documents_in(output.getvalue(), "") == DOCUMENTS
    assert documents_in(FILES["table.tsv"], "a.xls") == DOCUMENTS


@pytest.fixture(params=["paths", "upload"])
def read_files(request, tmp_path, monkeypatch):
    def from_paths(files, **keywords):
        monkeypatch.chdir(tmp_path)
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        return read_paths([(tmp_path / name).relative_to(tmp_path) for name in files], **keywords)

    def from_upload(files, **keywords):
        return read(*bundle([(data, name) for name, data in files.items()]), **keywords)

    return from_paths if request.param == "paths" else from_upload


def test_files_of_any_kinds_are_joined_with_their_names_as_a_field(read_files):
    polish = as_csv([["Opis", "Tytuł", "file"], ["Sowy polują nocą", "Sowy", "x"]], ";", "cp1250")
    reading = read_files(
        {"a.csv": polish, "b.nbib": PAPERS["pubmed.nbib"], "c.txt": b"one\ntwo", "d.pdf": ARTICLES["a.pdf"]}
    )
    assert field(reading, "source file") == ["a.csv", "b.nbib", "b.nbib", "c.txt", "c.txt", "d.pdf"]
    assert reading.search().documents[0] == Document(
        "Sowy", "Sowy polują nocą", "", {"file": "x", "source file": "a.csv"}
    )


def test_a_named_file_that_cannot_be_read_is_an_error(read_files):
    with pytest.raises(InputError, match=r"^b\.json: Invalid JSON"):
        read_files({"a.csv": FILES["table.csv"], "b.json": b"["})


def test_the_limit_on_documents_is_for_all_files_together(read_files):
    with pytest.raises(LimitError, match="the limit is 9"):
        read_files({"a.csv": FILES["table.csv"], "b.csv": FILES["table.csv"]}, limits=Limits(documents=9))


def test_pages_in_separate_files_are_joined_in_rank_order(read_files):
    replies = {
        f"{page}.json": as_json({**serper([document]), "searchParameters": {"q": "zamek", "page": page}})
        for page, document in zip((1, 2, 3, 10, 11), DOCUMENTS, strict=True)
    }
    reading = read_files(dict(sorted(replies.items())))
    assert (reading.search().query, field(reading, "file")) == ("zamek", list(replies))


def test_different_searches_are_joined_only_on_request(read_files):
    files = {"a.json": as_json(serper(DOCUMENTS[:2], "a")), "b.json": as_json(serper(DOCUMENTS[2:], "b"))}
    assert len(read_files(files).search("b").documents) == 3
    assert len(read_files(files, options=ReadOptions(query_field="")).search().documents) == 5


def test_a_folder_reads_as_its_archive_does(tmp_path):
    members = {
        "a.docx": ARTICLES["a.docx"],
        "b.txt": b"A letter of\nseveral lines, wrapped.",
        "c.json": b"[",
        "d.png": b"",
        "e.txt": PAPERS["savedrecs.ciw"],
        ".hidden.txt": b"secret",
    }
    for name, data in members.items():
        (tmp_path / name).write_bytes(data)
    folder, archive = read_path(tmp_path), read(zipped(members), "all.zip")
    assert (folder.searches, folder.skipped) == (archive.searches, archive.skipped)
    assert field(folder, "file") == ["a.docx", "b.txt", "e.txt", "e.txt"]
    assert sum(skipped.files for skipped in folder.skipped) == 2
    assert len(search_in(zipped({"in/table.csv": FILES["table.csv"]}), "").documents) == 5


def test_a_named_field_or_encoding_is_for_the_files_that_need_it(read_files):
    files = {"a.csv": "Name,Menu,Price\nCafé,Soup,£5".encode("cp1252"), "b.csv": FILES["table.csv"]}
    documents = (
        read_files(files, options=ReadOptions(snippet_field="price", encoding="cp1252")).search().documents
    )
    assert [document.texts for document in documents] == [("Café", "£5", ""), *(d.texts for d in DOCUMENTS)]


def test_an_archive_has_one_allowance_of_time_for_all_its_files(monkeypatch):
    monkeypatch.setattr("carrotpy.files.reading.time", SimpleNamespace(monotonic=count(step=8).__next__))
    with pytest.raises(LimitError, match="over 20 seconds"):
        read(zipped({f"{n}.md": "owls" for n in range(3)}), "a.zip")
