import subprocess
import sys

import pytest

import carrotpy
from carrotpy.parameters import LANGUAGE_NAMES
from carrotpy.text.flags import STOP
from tests.clustering.inputs import ENGLISH, POLISH
from tests.text.reading import counted, flagged, languages

# Model-written: a sentence, a second one, and a function word of theirs.
TEXTS = {
    "da": (
        "Vi har købt et nyt hus, og nu skal vi male køkkenet",
        "Hvordan får man børnene til at spise noget sundt",
        "og",
    ),
    "de": ("Die Brücken werden im Sommer saniert", "Viele Schulen werden nicht mehr geheizt", "werden"),
    "en": ("The bridges will be mended in the summer", "Many schools are not heated", "the"),
    "es": (
        "Los puentes se reparan durante el verano",
        "Muchas escuelas no tienen calefacción para los niños",
        "los",
    ),
    "fi": ("Sillat korjataan kesällä ja syksyllä", "Monissa kouluissa ei ole lämmitystä", "ja"),
    "fr": ("Un pont sera réparé pendant les vacances", "Il manque un chauffage dans cette école", "un"),
    "hu": ("A hidakat nyáron és ősszel javítják", "Sok iskolában nincs fűtés, és hideg van", "és"),
    "it": (
        "I ponti saranno riparati durante le vacanze",
        "Molte scuole della città non hanno il riscaldamento",
        "della",
    ),
    "nl": (
        "De bruggen worden in de zomer hersteld",
        "Veel scholen hebben geen verwarming voor het lokaal",
        "het",
    ),
    "no": (
        "Vi har kjøpt et nytt hus, og nå skal vi male kjøkkenet",
        "Hvordan får man barna til å spise noe sunt",
        "og",
    ),
    "pl": ("Mosty będą naprawiane latem", "Wiele szkół nie ma ogrzewania", "nie"),
    "pt": ("As pontes serão reparadas durante o verão", "Muitas escolas não têm aquecimento", "não"),
    "ro": ("Podurile vor fi reparate în timpul verii", "Multe școli nu au încălzire pentru copii", "pentru"),
    "ru": ("Мосты будут ремонтировать летом", "Во многих школах нет отопления для детей", "для"),
    "sv": ("Broarna ska repareras under sommaren och hösten", "Många skolor har inte någon värme", "och"),
    "tr": ("Köprüler yaz ve sonbahar aylarında onarılacak", "Birçok okulda çocuklar için ısıtma yok", "için"),
    "cs": ("Mosty se opraví v létě nebo na podzim", "Mnoho škol nemá topení nebo vodu", "nebo"),
    "uk": ("Мости ремонтуватимуть улітку", "У багатьох школах немає опалення для дітей", "для"),
}


def test_every_language_on_offer_is_tried():
    assert set(LANGUAGE_NAMES) <= set(TEXTS)


@pytest.mark.parametrize("language", TEXTS)
def test_the_language_is_found_and_its_stop_words_are_used(language):
    *texts, word = TEXTS[language]
    assert languages(texts) == [language] * 2
    assert word in flagged(STOP, texts)


@pytest.mark.parametrize("language", ["de", "fr", "es", "cs", "uk"])
def test_a_few_foreign_documents_among_many(language):
    *texts, word = TEXTS[language]
    others = (ENGLISH + POLISH) * 4
    assert languages(texts + others) == [language] * 2 + (["en"] * 5 + ["pl"] * 5) * 4
    assert word in flagged(STOP, texts + others)


def test_short_documents_follow_their_page():
    assert set(languages([*TEXTS["de"][:2], "Kinderwagen", "Winterreifen Test"])) == {"de"}
    assert set(languages(["zapatos de mujer", "zapatos para niños", "comprar zapatos"])) == {"es"}
    assert set(languages([*POLISH, "to moze byc dobry pomysl na wakacje", "Laptop"])) == {"pl"}


def test_a_name_has_one_key_in_every_language():
    texts = [
        "Die neuen Modelle von Mercedes sind nicht billig",
        "Der Preis ist für uns zu hoch",
        "The Mercedes plant",
    ]
    keys = counted(texts + ENGLISH * 4)
    assert keys[2][0] in keys[0]


def test_foreign_function_words_name_no_group():
    texts = ["Der Kaffee und die Milch sind nicht warm", "Die Schule und der Bus sind nicht weit"]
    assert carrotpy.cluster(texts + ENGLISH).clusters == []


def test_polish_and_english_do_not_load_the_library():
    texts = [*ENGLISH, *POLISH, "Café de Flore in Paris", *TEXTS["de"][:2]] + ENGLISH * 3
    program = f"import carrotpy, sys; carrotpy.cluster({texts!a}); print('py3langid' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
