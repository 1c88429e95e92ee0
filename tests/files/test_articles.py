"""Files that are one document each."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import docx
import pytest
from matplotlib.figure import Figure

from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.files.reading import read
from tests.files.builders import OFFICE, zipped
from tests.files.samples import documents_in

TITLE, FIRST, SECOND = "Sowy w mieście", "Płomykówka poluje nocą na norniki.", "Gniazda zakłada w wieżach."


def pdf(title, lines):
    figure, output = Figure(), BytesIO()
    for number, line in enumerate(lines):
        figure.text(0.1, 0.9 - 0.05 * number, line)
    figure.savefig(output, format="pdf", metadata={"Title": title, "CreationDate": None})
    return output.getvalue()


def word():
    document, output = docx.Document(), BytesIO()
    document.add_heading(TITLE)
    paragraph = document.add_paragraph(FIRST[:4])
    paragraph.add_run(FIRST[4:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = SECOND
    document.save(output)
    return output.getvalue()


def odt():
    body = (
        f"<text:tracked-changes><text:p>Usunięte</text:p></text:tracked-changes><text:h>{TITLE}</text:h>"
        f"<text:p>{FIRST[:4]}<text:span>{FIRST[4:]}</text:span></text:p>"
        f"<text:section><text:p>{SECOND.replace(' ', '<text:s/>')}</text:p></text:section>"
    )
    content = f"<office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {OFFICE}>{content}</office:document-content>",
        }
    )


ARTICLES = {
    "a.pdf": pdf(TITLE, [TITLE, "Płomykówka poluje", "nocą na norniki.", SECOND]),
    "a.docx": word(),
    "a.odt": odt(),
    "a.md": f"# {TITLE}\n\n**Płomykówka** poluje\nnocą na norniki.\n\n- {SECOND}".encode(),
    "a.rst": (
        f"{TITLE}\n==============\n\n:term:`Płomykówka <tyto>` poluje\n*nocą* na norniki.\n\n"
        f".. seealso::\n   :class: wide\n\n   {SECOND}\n"
    ).encode(),
}


@pytest.mark.parametrize("name", ARTICLES)
def test_a_file_is_one_document_with_a_line_for_each_paragraph(name):
    expected = [Document(TITLE, f"{FIRST}\n{SECOND}")]
    assert documents_in(ARTICLES[name], name, title_field="of another file") == expected
    if name in ("a.pdf", "a.docx", "a.odt"):
        assert documents_in(ARTICLES[name], "renamed.csv") == expected


def test_a_programs_default_title_gives_way_to_the_files_name():
    assert (
        documents_in(pdf("Microsoft Word - x.doc", [FIRST]), "raport_roczny.pdf")[0].title == "raport roczny"
    )


def test_a_pages_navigation_is_not_its_text():
    page = f'<html><title>{TITLE}</title><div role="navigation"><nav>Dalej</nav> Spis</div><p>{FIRST}</p>'
    (document,) = documents_in(page.encode(), "sowy.html", file_format="html")
    assert document.snippet == FIRST


def test_a_scan_is_not_an_empty_document():
    with pytest.raises(InputError, match="no text"):
        read(pdf("Scan", []), "a.pdf")


def test_restructured_text_reads_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("hidden words")
    text = f"Owls\n\n.. include:: {tmp_path}/other.txt\n\n- .. include:: {tmp_path}/other.txt\n"
    assert "hidden" not in documents_in(text.encode(), "a.rst")[0].snippet


def test_threads_get_their_own_files_text():
    texts = [f"Owl number {number}" for number in range(12)]
    with ThreadPoolExecutor(3) as threads:
        found = threads.map(lambda text: documents_in(text.encode(), "a.md")[0].snippet, texts)
    assert list(found) == texts
