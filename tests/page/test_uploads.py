"""What the page says of an upload, and the choices beside it."""

from playwright.sync_api import expect

from tests.files.samples import DOCUMENTS, FILES, ROWS, as_csv, as_json, as_xlsx, serper
from tests.files.test_articles import ARTICLES
from tests.files.test_papers import PAPERS

TICKETS = as_csv(
    [["Raport"], ["Tytuł", "Opis", "Uwagi"], *((*d[:2], f"uwaga {n}") for n, d in enumerate(DOCUMENTS))],
    ";",
    "cp1250",
)


def opened(visit, files):
    page = visit("/upload")
    chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": files[name]} for name in files]
    page.set_input_files("#file", chosen)
    page.wait_for_url("**/?upload=*")
    return page


def test_the_file_is_shown_as_it_was_understood_and_a_correction_stays(visit):
    page = opened(visit, {"<b>zgłoszenia.csv": TICKETS})
    expect(page.locator("#file-parts")).to_have_text("<b>zgłoszenia.csv 5 records · CSV · WINDOWS-1250")
    expect(page.locator("#file-skipped li")).to_have_text("line 1 It stands above the column names. Raport")
    first = page.locator("#file-preview li").first
    expect(first).to_contain_text(DOCUMENTS[0].snippet)
    page.select_option("#set-snippet_field", "Uwagi")
    expect(first).to_contain_text("uwaga 0")
    page.click("#file-format summary")
    page.select_option("#set-header", "on")
    page.wait_for_url("**header=on*")
    expect(first).to_contain_text("uwaga 0")
    page.click("#file-guess")
    expect(first).to_contain_text(DOCUMENTS[0].snippet)


def test_several_files_make_one_upload(visit):
    page = opened(
        visit, {"a.csv": FILES["table.csv"], "b.txt": PAPERS["pubmed.nbib"], "c.pdf": ARTICLES["a.pdf"]}
    )
    expect(page.locator("#file-parts li")).to_have_text(
        ["a.csv 5 records · CSV · UTF-8", "b.txt 2 records · MEDLINE · UTF-8", "c.pdf 1 record · PDF"]
    )
    expect(page.locator("#results")).to_contain_text("8 results")


def test_another_sheet_is_named_and_can_be_chosen(visit):
    page = opened(visit, {"a.xlsx": as_xlsx(Wyniki=ROWS, Opinie=[["Opinia"], ["Szybka dostawa"]])})
    expect(page.locator("#file-skipped")).to_contain_text("Opinie")
    page.select_option("#set-sheet", "Opinie")
    expect(page.locator("#file-preview")).to_have_text("Szybka dostawa")
    page.select_option("#set-sheet", "*")
    expect(page.locator("#file-parts li")).to_have_count(2)


def test_saved_searches_can_be_grouped_together(visit):
    page = opened(visit, {"a.json": as_json([serper(DOCUMENTS[:2], "a"), serper(DOCUMENTS[2:], "b")])})
    page.click("#file-together")
    expect(page.locator("#results")).to_contain_text("5 results")


def test_two_readings_of_the_letters_are_a_question(visit):
    page = opened(visit, {"a.txt": "a café for £5".encode("cp1252")})
    page.locator("#readings a", has_text="£").click()
    expect(page.locator("#file-preview")).to_have_text("a café for £5")
