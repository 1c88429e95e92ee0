import pytest

from carrotpy.errors import InputError
from carrotpy.files.decoding import decode
from carrotpy.files.options import AmbiguityError
from carrotpy.files.reading import read

ENGLISH = "The parcel didn’t arrive, and nobody answered the phone – “please hold” for an hour.\n" * 2_000


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Łódź", "cp1250"),
        ("Przesyłka dotarła uszkodzona, proszę o zwrot pieniędzy", "cp1250"),
        ("Доставка была очень медленной", "cp1251"),
        ("Très bon hôtel, à côté de la gare, fenêtres fermées", "cp1252"),
        ("Größe passt nicht", "cp1252"),
        ("Çok güzel bir ürün, teşekkürler, hızlı", "cp1254"),
        ("", "cp1252"),
        ("Żółw 🐢", "utf-8"),
        ("Żółw", "utf-16"),
    ],
)
def test_a_few_words_at_the_end_of_an_english_file_keep_their_letters(text, encoding):
    assert decode(f"{ENGLISH}{text}".encode(encoding), None)[0].endswith(text)


def test_two_likely_readings_are_both_shown():
    with pytest.raises(AmbiguityError, match=r"^a\.txt: Which is right") as question:
        read("a café for £5".encode("cp1252"), "a.txt")
    assert question.value.readings == {"windows-1250": "Ł5", "windows-1252": "£5"}


def test_a_stray_zero_byte_is_no_sign_of_utf16():
    assert decode("Żółta łódź\0".encode(), None) == ("Żółta łódź\0", "utf-8")


def test_one_stray_byte_is_named_and_garbles_nothing():
    with pytest.raises(InputError, match="Line 31 is not valid utf-8"):
        decode("Żółta łódź\n".encode() * 30 + "It’s".encode("cp1252"), None)
