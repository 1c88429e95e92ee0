"""The same two model-written papers, as each database exports them."""

import pytest

from carrotpy.errors import InputError
from carrotpy.files.reading import read, read_path
from tests.files.samples import as_xlsx, documents_in, search_in

WOS_ROWS = [
    ["PT", "AU", "TI", "SO", "DE", "AB", "CR", "PY", "DI"],
    ["J", "Żak, A; Müller, B", "Owls hunt at night", "Bird Letters", "barn owl; voles",
     "Owls raise CO<sub>2</sub> by 5% (p<0.05) in barns.", "Roe B, 2001, J OWL", "2020", "10.1000/a_1"],
    ["J", "Roe, C", "Foxes by day", "", "", "", "", "", ""],
]  # fmt: skip
TEXTS = {
    "pubmed.nbib": """
PMID- 101
DP  - 2020 Feb
TI  - Owls hunt\x20
      at night
LID - S0001 [pii]
LID - 10.1000/a_1 [doi]
AB  - Owls raise CO<sub>2</sub> by 5%
      (p<0.05) in barns.
FAU - Żak, A
AU  - Zak A
FAU - Müller, B
JT  - Bird Letters
OT  - barn owl
OT  - voles
PHST- 2019/01/02 00:00 [received]

PMID- 102
BTI - Foxes by day
FAU - Roe, C
""",
    "savedrecs.ciw": """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Żak, A
   Müller, B
TI Owls hunt
   at night
SO Bird Letters
DE barn
   owl; voles
AB Owls raise CO<sub>2</sub> by 5% (p<0.05) in barns.
PY 2020
DI 10.1000/a_1
ER

EF
\ufeffFN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Roe, C
TI Foxes by day
ER

EF""",
    "savedrecs.tsv": "".join("\t".join(row) + "\t" * (row[0] == "J") + "\n" for row in WOS_ROWS),
    "scopus.bib": r"""Scopus
EXPORT DATE: 15 March 2024

@string{bl = "Bird Letters"}
@ARTICLE{Same2020,
  author = {{\.Z}ak, A and M{\"u}ller, B},
  title = {{Owls} hunt
           at \emph{night}},
  journal = bl, year = 2020, doi = {10.1000/a\_1},
  note = {one}, note = {two},
  abstract = {Owls raise CO<sub>2</sub> by 5% (p<0.05) in barns.},
  keywords = {barn owl, voles}
}
@book{Same2020, Author = "Roe, C", Title = "Foxes by day"}
""",
    "library.ris": """TY - JOUR
A1 - Żak, A
A1 - Müller, B
T1 - Owls hunt at night
JF - Bird Letters
Y1 - 2020/02//
KW - barn owl
voles
AB - Owls raise CO<sub>2</sub> by 5% (p<0.05) in barns.
AB - (c) The publisher.
DO - 10.1000/a_1     LK  - https://example.org/resolver
ER -
TY  - BOOK
AU  - Roe, C
BT  - Foxes by day
ER  -
""",
}
PAPERS = {name: text.encode() for name, text in TEXTS.items()} | {"savedrecs.xlsx": as_xlsx(A=WOS_ROWS)}


@pytest.mark.parametrize("name", PAPERS)
@pytest.mark.parametrize("renamed", [None, "export.txt", "export.csv", ""])
def test_every_export_gives_the_same_papers_under_any_name(name, renamed):
    owls, foxes = search_in(PAPERS[name], name if renamed is None else renamed).documents
    assert owls.texts == (
        "Owls hunt at night",
        "Owls raise CO2 by 5% (p<0.05) in barns.",
        "https://doi.org/10.1000/a_1",
    )
    assert [owls.fields[field] for field in ("authors", "year", "journal", "doi", "keywords")] == [
        ["Żak, A", "Müller, B"], 2020, "Bird Letters", "10.1000/a_1", ["barn owl", "voles"],
    ]  # fmt: skip
    assert (foxes.texts, foxes.fields["authors"]) == (("Foxes by day", "", ""), ["Roe, C"])


@pytest.mark.parametrize("rest", [" https://example.org/b", "\nhttps://example.org/b", "     U2  - L1"])
def test_the_first_of_several_addresses_is_taken(rest):
    text = f"TY  - JOUR\nTI  - Owls\nUR  - https://example.org/a{rest}\nER  - \n"
    assert documents_in(text.encode(), "a.ris")[0].url == "https://example.org/a"


def test_a_broken_bibtex_entry_is_listed_with_its_line():
    reading = read(b"@book{a, title={Owls}}\n@book{b, title={Foxes,\n}\n@book{c, title={Bats}}", "a.bib")
    assert [document.title for document in reading.search().documents] == ["Owls", "Bats"]
    assert [skipped.line for skipped in reading.skipped] == [2]


def test_an_export_that_was_cut_short_is_refused():
    with pytest.raises(InputError, match="starts at line 3 has no 'ER'"):
        read(PAPERS["savedrecs.ciw"][:120], "a.txt")


@pytest.mark.parametrize(
    ("name", "count", "abstracts"),
    [
        ("pubmed.nbib", 50, 49),
        ("wos.txt", 50, 49),
        ("scopus.bib", 3, 3),
        ("refworks.ris", 10, 8),
        ("rayyan.ris", 10, 8),
        ("ptsd.ris.gz", 363, 196),
    ],
)
def test_real_exports(data, name, count, abstracts):
    papers = read((data / "files" / name).read_bytes(), "").search().documents
    assert papers == read_path(data / "files" / name).search().documents
    assert (len(papers), sum(bool(paper.snippet) for paper in papers)) == (count, abstracts)
    assert all(paper.title and paper.fields["authors"] and " " not in paper.url for paper in papers)
