"""Tables as people really save them."""

from datetime import date, datetime

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from carrotpy.documents import Document
from carrotpy.files.options import ReadOptions
from carrotpy.files.reading import read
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


def outcome(rows, separator=";", **options):
    """The number of records, and the lines that were skipped."""
    reading = read(as_csv(rows, separator), "a.csv", ReadOptions(**options))
    return len(reading.search().documents), [skipped.line for skipped in reading.skipped]


@pytest.mark.parametrize("header", [None, True])
def test_familiar_words_in_a_later_row_do_not_make_it_the_header(header):
    rows = [
        [f"2024-03-{n + 1:02}", f"Osoba {n}", "Telefon", "Skarga", f"Paczka numer {n} nie doszła"]
        for n in range(20)
    ]
    rows[4][2:4] = "Email", "Pytanie"
    assert outcome([["Kiedy", "Kto", "Kanał", "Rodzaj", "Sprawa"], *rows], header=header) == (20, [])
    assert outcome(rows[4:]) == (16, [])


TEXTS = [document.snippet for document in DOCUMENTS]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Super"], *zip(TEXTS)], (5, [1])),
        ([["Super"], *((text, n) for n, text in enumerate(TEXTS))], (6, [])),
        ([["Lp.", "Partia"], [1, "Lewica"], [2, "Zieloni"], [3, "Razem"]], (3, [])),
        ([["Opis", "Kwota"], ["Zwrot", 1], ["Rabat", 2], ["Razem", 3]], (2, [4])),
        ([["Opis", "Cena", "Masa"], ["", "zł", "kg"], *((text, 1, 2) for text in TEXTS)], (5, [2])),
        ([["Opis", "Cena", "Masa"], ["Super", "brak", "brak"], *((text, 1, 2) for text in TEXTS)], (6, [])),
        (
            [
                ["Q1", "Q2", "Q3", "Q4"],
                ["Start", "Wiek", "Ocena", "Co sądzisz?"],
                *((1, 2, 3, t) for t in TEXTS),
            ],
            (5, [2]),
        ),
        ([["Produkt", 2023, 2024], *((text, 1, 2) for text in TEXTS)], (5, [])),
        ([["", "text"], *enumerate(TEXTS)], (5, [])),
        ([["Raport"], ["Autor", "Jan Nowak"], *ROWS[:3], ROWS[0], *ROWS[3:]], (5, [1, 2, 6])),
    ],
)
def test_a_row_is_a_record_unless_it_is_listed(rows, expected):
    assert outcome(rows) == expected


@pytest.mark.parametrize("head", ["", "Komentarz\n", "Co się podobało, a co nie?\n"])
def test_one_column_as_polish_excel_saves_it(head):
    lines = ["Dobre, ale drogie", "Szybko, tanio", "Nie polecam, bo zepsute", 'Napis "nowy"; rysa, plama']
    data = head.encode("cp1250") + as_csv(zip(lines), ";", "cp1250")
    assert documents_in(data, "a.csv") == [Document("", line) for line in lines]


def test_the_separator_can_be_named():
    assert documents_in(b"owls,voles\nfoxes,bins\n", "a.csv", separator="none")[1].snippet == "foxes,bins"


WORDS = [
    "Email",
    "Pytanie",
    "Opis",
    "Razem",
    "data",
    "paczka",
    "żółw",
    "a, b",
    "b; c",
    '"c"',
    "d\ne",
    "f|g",
    "4,5",
]
KINDS = {
    "text": st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join),
    "category": st.sampled_from(WORDS[:5]),
    "number": st.integers(-99, 9999).map(str),
    "price": st.integers(1, 9999).map(lambda cents: f"{cents // 100},{cents % 100:02}"),
    "date": st.dates(date(2000, 1, 1), date(2030, 1, 1)).map(str),
    "rare": st.sampled_from(["", "", "tak"]),
}


@st.composite
def tables(draw):
    """Rows above the header, the header, and records whose text has a mark of its own."""
    kinds = draw(st.lists(st.sampled_from(list(KINDS)), max_size=4))
    place = draw(st.integers(0, len(kinds)))
    records = [[draw(KINDS[kind]) for kind in kinds] for _ in range(draw(st.integers(3, 12)))]
    for number, record in enumerate(records):
        record.insert(place, f"sprawa {number}x {draw(KINDS['text'])}")
    header = [f"Pole {letter}" for letter in "ABCD"[: len(kinds)]]
    header.insert(place, draw(st.sampled_from(["Treść", "Sprawa"] if kinds else ["Treść"])))
    return draw(st.sampled_from([[], [], [["Raport za marzec"], []]])), header, records


@settings(max_examples=300)
@given(tables(), st.sampled_from(",;\t"), st.booleans(), st.sampled_from([None, True, False]))
def test_every_row_is_a_record_or_the_header_or_is_listed_as_skipped(table, separator, has_header, option):
    above, header, records = table
    data = as_csv([*above, *[header] * has_header, *records], separator)
    reading = read(data, "a.csv", ReadOptions(header=option if has_header else option and None))
    shown = [str([*document.as_dict().values()]) for document in reading.search().documents]
    shown += [skipped.text for skipped in reading.skipped]
    note(data.decode())
    assert [sum(f"sprawa {n}x" in text for text in shown) for n in range(len(records))] == [1] * len(records)


@settings(max_examples=300)
@given(tables(), st.sampled_from(",;\t"))
def test_a_table_with_a_header_is_read_cell_for_cell(table, separator):
    above, header, records = table
    above = above if len(header) > 1 else []
    expected = [dict(zip(header, record, strict=True)) for record in records]
    assert read_records(as_csv([*above, header, *records], separator), "a.csv") == expected


@pytest.mark.parametrize(
    ("name", "texts", "values"),
    [
        ("A", ["-12,50", "1 234,5", "7", ""], [-12.5, 1234.5, 7, None]),
        ("A", ["1,234.5", "0.25", "N/A"], [1234.5, 0.25, "N/A"]),
        ("A", ["1.234.567", "12"], [1234567, 12]),
        ("A", ["15.03.2024", "1.4.2024"], [date(2024, 3, 15), date(2024, 4, 1)]),
        ("A", ["3/4/2024", "3/15/2024"], [date(2024, 3, 4), date(2024, 3, 15)]),
        (
            "A",
            ["2024-03-15T10:30:00", "2024/03/16 9:05"],
            [datetime(2024, 3, 15, 10, 30), datetime(2024, 3, 16, 9, 5)],
        ),
        *(
            (name, texts, texts)
            for name, texts in [
                ("A", ["1,234", "12"]),
                ("A", ["3/4/2024", "5/6/2024"]),
                ("A", ["007", "120"]),
                ("A", ["+48600100200", "+48600100201"]),
                ("A", ["600 100 200", "600100201"]),
                ("A", ["12345678901234567890", "1"]),
                ("A", ["30-001", "02-495"]),
                ("A", ["1.9", "1.10"]),
                ("A", ["12", "dużo"]),
                ("A", ["2024-02-30", "2024-02-28"]),
                ("Zip code", ["90210", "10001"]),
            ]
        ),
    ],
)
def test_a_column_is_typed_only_if_it_can_be_read_in_one_way(name, texts, values):
    documents = (
        read(as_csv([["text", name], *(["owls", text] for text in texts)], ";"), "a.csv").search().documents
    )
    assert [repr(document.fields[name]) for document in documents] == list(map(repr, values))


def test_one_column_settles_another_and_titles_stay_as_they_are_written():
    data = as_csv([["title", "text", "a", "b"], ["1,50", "owls", "1,234", "2,5"]], ";")
    assert read(data, "a.csv").search().documents == [Document("1,50", "owls", "", {"a": 1.234, "b": 2.5})]


def test_the_first_of_many_questions_is_no_header():
    assert outcome([["Jak zwrócić towar?"], ["Gdzie jest paczka?"], ["Ile trwa dostawa?"]]) == (3, [])
