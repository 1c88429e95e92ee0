"""Tables as people really save them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carrotpy.documents import Document
from carrotpy.files.tables import read_records
from tests.files import builders
from tests.files.samples import DOCUMENTS, ROWS, as_csv, as_xlsx, documents_in

SNIPPETS = [Document("", document.snippet) for document in DOCUMENTS]


@pytest.mark.parametrize("encoding", ["cp1250", "iso-8859-2", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("separator", ";,\t|")
def test_polish_excel_gives_the_clean_files_documents(separator, encoding):
    rows = [["Lp.", "TYTUŁ", "Treść", "Adres", "Ocena"], *([n, *d, "4,5"] for n, d in enumerate(ROWS[1:]))]
    assert documents_in(as_csv(rows, separator, encoding), "wyniki.csv") == DOCUMENTS


LAYOUTS = {
    "titles": [["Raport z wyszukiwania"], ["Pobrano:", "2024-03-15"], [], *ROWS],
    "empty rows": [[], ROWS[0], ["", "", ""], *ROWS[1:3], [" "], *ROWS[3:], ["", "", ""]],
    "margins": [["", *row, "", ""] for row in ROWS],
    "joined files": [*ROWS[:3], ROWS[0], *ROWS[3:]],
    "total": [[*ROWS[0], "views"], *([*d, "10"] for d in ROWS[1:]), ["Razem", "", "", "50"]],
    "padded": [[f" {cell} " for cell in row] for row in ROWS],
    "no header": ROWS[1:],
    "unknown names": [["Gdzie", "O czym", "Co"], *(document[::-1] for document in ROWS[1:])],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_does_not_change_the_documents(layout):
    rows = LAYOUTS[layout]
    assert documents_in(as_csv(rows, ";"), "a.csv") == DOCUMENTS
    assert documents_in(as_xlsx(A=rows), "a.xlsx") == DOCUMENTS
    assert documents_in(builders.ods(rows), "a.ods") == DOCUMENTS


@pytest.mark.parametrize("around", [b"sep=;\r\n%s", b"```csv\n%s```\n"])
def test_wrappers_are_not_records(around):
    assert documents_in(around % as_csv(ROWS, ";"), "a.csv") == DOCUMENTS


@pytest.mark.parametrize("head", [[], [["Opis"]], [["Co myślisz?"]], [["Ankieta 2024"], ["Opis"]]])
@pytest.mark.parametrize("separator", ";,")
def test_a_column_of_sentences_is_not_split_at_its_commas(head, separator):
    rows = [*head, *([document.snippet] for document in DOCUMENTS)]
    assert documents_in(as_csv(rows, separator), "a.csv") == SNIPPETS


def test_the_header_can_be_declared_or_denied():
    assert len(documents_in(b"owls\nfoxes\n", "a.csv")) == 2
    assert len(documents_in(b"owls\nfoxes\n", "a.csv", header=True)) == 1
    assert len(documents_in(b"text\nfoxes\n", "a.csv", header=False)) == 2


def test_a_familiar_word_in_a_bare_list_is_not_its_header():
    words = ["sowa", "lis", "wilk", "opis", "data"]
    assert read_records("\n".join(words).encode(), "a.csv") == [{"column 1": word} for word in words]


def test_tabs_without_quoting_keep_their_quotation_marks():
    data = b'title\ttext\n"Aida" on stage\t12" record\n"Tosca\topera\n'
    assert documents_in(data, "a.tsv") == [
        Document('"Aida" on stage', '12" record'),
        Document('"Tosca', "opera"),
    ]


def test_columns_of_one_name_are_all_kept():
    assert read_records(b"title,title,\na,b,c\n", "a.csv") == [
        {"title": "a", "title (2)": "b", "column 3": "c"}
    ]


@pytest.mark.parametrize(
    ("above", "header", "separator", "encoding"),
    [
        ([], "Top queries,Clicks,Impressions,CTR,Position", ",", "utf-8"),
        ([], "Najczęstsze zapytania,Kliknięcia,Wyświetlenia,CTR,Pozycja", ",", "utf-8"),
        ([], "Keyword,Volume,KD,CPC,Current position", "\t", "utf-16"),
        ([], "Keyword,Search Volume,Trend,CPC,Results", ";", "cp1250"),
        (
            [["Keyword Stats 2024-03-15"], ["1 March 2023 - 29 February 2024"]],
            "Keyword,A,B,C,D",
            "\t",
            "utf-16",
        ),
    ],
)
def test_keyword_exports(above, header, separator, encoding):
    names = header.split(",")
    rows = [["żółta łódź", "10", "200", "5,1%", "3,4"], ["pompa ciepła", "1", "20", "5%", "7"]]
    records = read_records(as_csv([*above, names, *rows], separator, encoding), "export.csv")
    assert records == [dict(zip(names, row, strict=True)) for row in rows]


cells = st.text(' ,;|\t\n"aż1', max_size=12).map(lambda text: f"w{text}w")


@given(st.lists(st.tuples(cells, cells), max_size=8), st.sampled_from(",;\t|"))
def test_whatever_the_csv_module_writes_is_read_back(rows, separator):
    data = as_csv([("title", "snippet"), *rows], separator)
    assert documents_in(data, "a.csv") == [Document(*row) for row in rows]


@pytest.mark.parametrize(("name", "header"), [("a.csv", "Opinia\n"), ("a.txt", "")])
def test_a_sentence_that_starts_with_a_familiar_word_is_not_a_header(name, header):
    lines = ["Tak, polecam", "Opis, niestety mylący", "Dobre, ale drogie"]
    assert documents_in((header + "\n".join(lines)).encode(), name) == [Document("", line) for line in lines]
