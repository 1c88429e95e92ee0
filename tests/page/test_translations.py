import re

import pytest
from babel.messages.pofile import read_po

from carrotpy.web.pages.i18n import TRANSLATIONS, said
from tests.page.messages import messages, templates
from tests.page.reading import HTMX, texts, upload


def polish(pattern):
    for path in (TRANSLATIONS / "pl").glob(pattern):
        with path.open("rb") as file:
            yield from (message for message in read_po(file, abort_invalid=True) if message.id)


def forms(text):
    return text if isinstance(text, list | tuple) else [text]


def test_every_message_has_a_polish_translation():
    translated = {forms(message.id)[0] for message in polish("*.po") if all(forms(message.string))}
    assert [message for message in messages() | templates() if message not in translated] == []


def test_no_translation_of_the_page_is_left_over():
    assert {forms(message.id)[0] for message in polish("page.po")} <= {*messages(), *templates()}
    assert {message.id for message in polish("errors.po")} - set(templates()) == set()


def test_every_error_is_recognised_whatever_its_values(app):
    with app.test_request_context(headers={"Accept-Language": "pl"}):
        for message in polish("errors.po"):
            values = [f"<{{{number}}}>" for number in range(message.id.count("{}"))]
            wanted = message.string.format(*values)
            assert all(value in wanted for value in values), message.id
            assert said(f"notes.csv: {message.id.format(*values)}") == f"notes.csv: {wanted}"


@pytest.mark.parametrize(
    ("file", "address", "polish_words"),
    [
        (
            None,
            "q=jaguar&max_labels=0&groups=x",
            ["większa lub równa 1.", "„Liczba grup” (groups): wartość powinna być liczbą"],
        ),
        (None, "q=jaguar&results=30000", ["Za dużo dokumentów", "20\xa0000."]),
        (None, "q=owls&source=wikipedia-en", ["Wyszukiwanie w źródle", "odpowiedź nie wygląda"]),
        (b'{"a": ', "", ["x.json: Błędny JSON w wierszu 1"]),
        (
            b'[{"title": "Owls"}]',
            "title_field=name",
            ["Żaden rekord nie ma pola 'name'. Dostępne pola: 'title'."],
        ),
    ],
)
def test_errors_of_every_layer_are_in_polish_and_name_no_setting(client, wiki, file, address, polish_words):
    wiki.answer = lambda request: {"unheard": "of"}
    start = upload(client, file, "x.json") if file else "/?"
    (message,) = texts(
        "<p>(.*?)</p>", client.get(f"{start}&{address}", headers=HTMX | {"Accept-Language": "pl"})
    )
    assert all(words in message for words in polish_words), message
    assert "limits." not in message


def test_translations_keep_their_placeholders_and_have_three_plurals():
    for message in polish("*.po"):
        assert len(forms(message.string)) == (3 if message.pluralizable else 1), message.id
        wanted = set(re.findall(r"%\(\w+\)", forms(message.id)[-1]))
        assert set(re.findall(r"%\(\w+\)", forms(message.string)[-1])) == wanted, message.id


@pytest.mark.parametrize(
    ("count", "said"),
    [(1, "1 wynik"), (2, "2 wyniki"), (5, "5 wyników"), (12, "12 wyników"), (22, "22 wyniki")],
)
def test_polish_plurals(client, count, said):
    assert f">{said}<" in client.get(f"/?q=zamek&results={count}", headers={"Accept-Language": "pl"}).text


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("pl-PL,en;q=0.8", "pl"), ("en-GB,pl;q=0.9", "en"), ("de,pl;q=0.5", "pl"), ("de", "en"), ("", "en")],
)
def test_the_language_follows_the_browser(client, accepted, language):
    assert texts('<html lang="(..)"', client.get("/", headers={"Accept-Language": accepted})) == [language]
