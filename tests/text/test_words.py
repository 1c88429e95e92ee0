"""Words are read as a person reads them."""

import pytest

import carrotpy
from carrotpy.parameters import TextParameters
from carrotpy.text.analysis import analyse
from carrotpy.text.flags import ADJECTIVE, BOILERPLATE, DATE, NOUN, QUALIFIER, QUERY, STOP, UNKNOWN, VERB
from tests.clustering.inputs import ENGLISH, POLISH
from tests.text.reading import counted, flagged


def groups(texts, others=ENGLISH, **options):
    found = carrotpy.cluster([*texts, *others], **options).clusters
    return {group.labels[0]: sorted(group.documents) for group in found}


@pytest.mark.parametrize("name", ["WHO", "IT", "US"])
def test_an_acronym_is_no_stop_word(name):
    texts = [f"{name} budget shrinks", f"Jobs at {name}", f"A review of {name} policy", "Tell us who did it"]
    assert groups(texts) == {name: [0, 1, 2]}


def test_stressed_and_shouted_stop_words_stay_stop_words():
    assert counted(["I did NOT pay", "It is NOT fair", "CONTACT US", "WHO WE ARE"]) == [
        ["pay"],
        ["fair"],
        ["contact"],
        [],
    ]
    assert counted(["The IT budget"], extra_stop_words=("it",)) == [["budget"]]


def test_an_acronym_is_no_form_of_a_common_word():
    texts = ["AIDS in Asia", "Children with AIDS", "HIV AIDS", "Hearing aids", "Legal aid"]
    assert [keys[-1] for keys in counted(texts)[1:]] == ["aids", "aids", "aid", "aid"]
    assert flagged(QUERY, texts[:3], "aids") == ["aids"] * 3
    assert counted(["Kontrola KAS w porcie", "Szef KAS odchodzi", "Kolejka do kas"])[2] == ["kolejka", "kasa"]
    assert counted(["Kontrola KAS w porcie", "Szef KAS odchodzi"])[1][1] == "kas"


@pytest.mark.parametrize(
    ("name", "first", "second"), [("Windows", "10", "11"), ("vitamin", "A", "D"), ("Expo", "2012", "2016")]
)
def test_a_number_or_letter_tells_kinds_apart(name, first, second):
    one = [f"Poems about {name} {first}", f"Forget {name} {first} now", f"Critics of {name} {first} despair"]
    other = [
        f"Songs about {name} {second}",
        f"Enjoy {name} {second} again",
        f"Fans of {name} {second} rejoice",
    ]
    assert groups(one + other, query=name) == {f"{name} {first}": [0, 1, 2], f"{name} {second}": [3, 4, 5]}


def test_a_qualifier_belongs_to_its_word():
    texts = [
        "vitamin C pills",
        "more vitamin C",
        "hepatitis C virus",
        "chronic hepatitis C",
        "in 10 days",
        "for 10 days",
    ]
    assert flagged(QUALIFIER, texts) == ["c"] * 4
    keys = counted(texts)
    assert (keys[0][1], keys[2][1], keys[4]) == ("vitamin c", "hepat c", ["day"])
    assert (
        flagged(
            QUALIFIER, ["The card I lost", "A card I found", "w połowie XIX wieku", "od połowy XIX wieku"]
        )
        == []
    )


def test_a_capital_letter_may_be_a_word():
    assert counted(["Plots in R made easy", "By J. Smith", "Significant at P < 0.05 mmol/L"]) == [
        ["plot", "r", "made", "easi"],
        ["smith"],
        ["signific", "mmol"],
    ]


def test_an_elided_article_is_no_part_of_a_word():
    assert counted(["L'hôpital qu’il aime", "un hôpital"], language="fr")[0][0] == "hôpital"
    texts = ["L'usine brûle", "Fermeture de l’usine", "Ouvrier d'usine blessé"]
    assert groups(texts, language="fr") == {"usine": [0, 1, 2]}
    assert list(groups(["Storia dell'arte", "L'arte greca", "Un'arte povera"], language="it")) == ["arte"]


@pytest.mark.parametrize(
    ("forms", "lemma"), [("żyto żyta", "żyto"), ("myto mytem", "myto"), ("mąka mąki", "mąka")]
)
def test_a_noun_is_not_taken_for_a_rare_form_of_a_verb(forms, lemma):
    assert set(carrotpy.stems(forms.split(), "pl")) == {lemma}


def test_abbreviations_and_interjections_do_not_count():
    texts = ["Drogi w woj. lubuskim", "Zgodnie z art. 5 ust. 2 umowy", "Wszystko ok, paczka oki"]
    assert counted(texts, language="pl") == [["droga", "lubuski"], ["zgodnie", "umowa"], ["paczka"]]
    assert flagged(STOP, ["Dzielny woj księcia otworzył usta."], language="pl") == []


def families(words, language):
    analysis = analyse([words], TextParameters(language=language))
    return len(set(analysis.families[analysis.stems].tolist()))


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("Egypt Egyptian", "en"),
        ("history historical historian", "en"),
        ("child children childish", "en"),
        ("czołg czołgowy", "pl"),
        ("chemia chemiczny", "pl"),
        ("kolej kolejowy", "pl"),
    ],
)
def test_derived_words_are_one_family(words, language):
    assert families(words, language) == 1


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("university universe", "en"),
        ("animal animation", "en"),
        ("experience experiment", "en"),
        ("internet internal interest", "en"),
        ("transfer transform transport", "en"),
        ("corn corner", "en"),
        ("uniwersytet uniwersum", "pl"),
        ("przemysł przemoc przemiana", "pl"),
        ("samolot samolubny", "pl"),
    ],
)
def test_unrelated_words_are_not(words, language):
    assert families(words, language) == len(words.split())


def test_dates():
    texts = [
        "On Monday, 5 March 2021 we met",
        "Sent Jan. 3rd",
        "Od 12 maja 2020",
        "A long march on Black Friday 2024",
    ]
    assert flagged(DATE, texts) == [
        "monday",
        "5",
        "march",
        "2021",
        "jan",
        "3rd",
        "12",
        "maja",
        "2020",
        "2024",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Bees dance. © 2019 Hive Press Ltd.",
        "Bees dance. (Hive Database Record 2019 HPA, all rights reserved)",
        "Bees dance. Copyright 1999 Hive Press.",
        "Bees dance. Book chapter.",
        "Hello, bees dance. Thank you!",
        "Dear Sir or Madam, bees dance.\nKind regards,\nAnn Lee\nHive Press",
    ],
)
def test_notices_greetings_and_signatures_do_not_count(text):
    assert counted([text]) == [["bee", "danc"]]


def test_their_words_count_elsewhere():
    assert (
        flagged(
            BOILERPLATE,
            ["Hello Kitty hi-fi", "Copyright law", "Human rights reserved for few", "As regards bees"],
        )
        == []
    )
    assert counted(["Dzień dobry, rower pękł. Pozdrawiam, Jan Nowak"]) == [["rower", "pęknąć"]]


@pytest.mark.parametrize("word", ["login", "order", "newsletter"])
def test_page_furniture_is_a_topic_away_from_the_web(word):
    assert groups([f"My {word} vanished", f"Wrong {word} again", f"Trouble with the {word}"]) == {
        word: [0, 1, 2]
    }


def test_page_furniture_does_not_count_on_a_page():
    texts = ["Login to see bees"] * 2
    assert counted(texts, urls=["https://example.org/", "notes/bees.md"]) == [
        ["bee"],
        ["login", "see", "bee"],
    ]


def part(word, texts):
    analysis = analyse(texts, TextParameters())
    return analysis.parts[analysis.words.tolist().index(word)]


@pytest.mark.parametrize(
    ("word", "texts", "expected"),
    [
        ("fishing", ["Insurance for fishing"], NOUN),
        ("charge", ["Why is there a charge?", "They charge me twice"], NOUN),
        ("book", ["Can I book a table?", "We book the hall"], VERB),
        ("controlled", ["A controlled trial", "They controlled the dose"], ADJECTIVE),
        ("peritumoral", ["We saw peritumoral swelling"], ADJECTIVE),
        ("bortezomid", ["We gave bortezomid daily"], UNKNOWN),
        ("biologic", ["The price of a biologic", "Switching to another biologic"], NOUN),
        ("tokenize", ["We tokenize text"], VERB),
        ("chorych", ["Zasiłek dla chorych", "Opieka nad chorymi"], NOUN),
        ("chorych", ["Leczenie chorych zębów"], ADJECTIVE),
    ],
)
def test_a_part_of_speech_follows_the_words_use(word, texts, expected):
    assert part(word, texts) == expected


def test_a_particle_completes_a_word_that_the_input_hyphenates():
    texts = ["My top-up failed", "Can I top up today?", "Prices went up", "Fares went up"]
    assert flagged(QUALIFIER, texts) == ["up", "up"]
    assert groups([*texts[:2], "Where is the top-up?"]) == {"top-up": [0, 1, 2]}


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        ("Bielsko-Biała", ["Hotele w Bielsku-Białej", "Bielsko-Biała nocą", "Mapa Bielska-Białej"]),
        ("Bielsko-Biała", ["Hotele w Bielsku-Białej", "Smog w Bielsku-Białej", "Mapa Bielska-Białej"]),
        ("Kędzierzyn-Koźle", ["Hotele w Kędzierzynie-Koźlu", "Mapa Kędzierzyna-Koźla"]),
        ("konieczność", ["O konieczności pilnej naprawy", "Wobec konieczności pilnej zmiany"]),
        ("Leni Riefenstahl", ["Filmy Leni Riefenstahl", "O Leni Riefenstahl"]),
        ("mBank", ["Konto w mBanku", "Kłopot z mBankiem"]),
        ("niewidomi", ["Książki dla niewidomych", "Niewidomi w teatrze", "Psy dla niewidomych"]),
    ],
)
def test_polish_labels(label, texts):
    assert groups(texts, POLISH) == {label: list(range(len(texts)))}


def test_a_label_takes_no_adjective_of_the_word_before_it():
    texts = ["Brak bezpieczeństwa zdrowotnego państwa", "Cena systemu zdrowotnego państwa"]
    assert list(groups(texts, POLISH)) == ["państwo"]


def test_an_acronym_with_a_number_keeps_its_capitals():
    assert list(groups(["Levels of IL-6 rose", "Blocking IL-6 helps"])) == ["IL-6"]
