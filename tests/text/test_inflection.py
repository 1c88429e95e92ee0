import pytest

from carrotpy.parameters import TextParameters
from carrotpy.text.agreement import entries
from carrotpy.text.analysis import analyse
from carrotpy.text.inflection import Word, nominative


def in_nominative(phrase):
    analysis = analyse([f"mowa tu więc o {phrase}"], TextParameters(language="pl"))
    texts = phrase.lower().replace("-", " ").split()
    lemmas, parts = analysis.keys.take(analysis.stems[4:]).tolist(), analysis.parts[analysis.terms[4:]]
    found = nominative(
        list(map(Word, texts, lemmas, parts, entries(texts))),
        is_name=any(word[0].isupper() for word in phrase.split()[1:]),
    )
    return found and " ".join(found)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("sztucznej inteligencji", "sztuczna inteligencja"),
        ("Wydziału Technologii Chemicznej", "wydział technologii chemicznej"),
        ("Studiach Doktoranckich", "studia doktoranckie"),
        ("sieciami neuronowymi", "sieci neuronowe"),
        ("bazach danych", "bazy danych"),
        ("armatę czołgową", "armata czołgowa"),
        ("tanich lotów", "tanie loty"),
        ("tanią energią", "tania energia"),
        ("polskich studentów", "polscy studenci"),
        ("wielkiego jeziora", "wielkie jezioro"),
        ("Stanów Zjednoczonych", "stany zjednoczone"),
        ("Jana Kowalskiego", "jan kowalski"),
        ("odkrywaniu wiedzy", "odkrywanie wiedzy"),
        ("rozwoju polskiego przemysłu", "rozwój polskiego przemysłu"),
        ("hotelach w Krakowie", "hotele w krakowie"),
        ("drzwiach wejściowych", "drzwi wejściowe"),
        ("Polskiego Związku Piłki Nożnej", "polski związek piłki nożnej"),
        ("Jeleniej Górze", "jelenia góra"),
        ("Marii Skłodowskiej", "maria skłodowska"),
        ("XX wieku", "xx wiek"),
        ("powstanie polski bank", None),
        ("plutonu techniczno-gospodarczego", "pluton techniczno gospodarczy"),
        ("króla Fryderyka II Wielkiego", "król fryderyk ii wielki"),
        ("muzyki", "muzyka"),
        ("rowery miejskie", "rowery miejskie"),
        ("kar", "kary"),
        ("log", "log"),
        ("pelletu drzewnego", "pellet drzewny"),
        ("nowej blorgacji", "nowa blorgacja"),
        ("dorosłych pacjentów", "dorośli pacjenci"),
        ("czerwonych rycerzy", "czerwoni rycerze"),
        ("wesołych studentów", "weseli studenci"),
        ("służby celno-skarbowej", "służba celno skarbowa"),
        ("celno-skarbowej", None),
        ("Polski", "polska"),
        ("Kowalskiego", "kowalski"),
        ("77 lat", None),
        ("uciążliwości odorowej", "uciążliwość odorowa"),
        ("Hali Blorgańskiej", "hala blorgańska"),
        ("pancernego", None),
        ("historia polskiej", None),
        ("zwiedzać", None),
    ],
)
def test_nominative(phrase, expected):
    assert in_nominative(phrase) == expected
