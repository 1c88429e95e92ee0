import random
import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carrotpy.text.flags import ADDRESS, BREAK, CAPITAL, FIRST, JOINED, SYMBOL, UPPER
from carrotpy.text.tokens import normalise, tokenise


def flagged(text, flag):
    tokens = tokenise([text])
    return [word for word, flags in zip(tokens.tolist(), tokens.flags, strict=True) if flags & flag]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Zażółć GĘŚLĄ jaźń", "zażółć gęślą jaźń"),
        ("C++, C# and C.", "c++ c# and c"),
        ("O'Neill's AT&T don’t", "o'neill at&t don't"),
        ("9/11, file I/O and/or mmol/L", "9/11 file i/o and or mmol l"),
        ("1,000 men, 2.5 km", "1,000 men 2.5 km"),
        ("the U.S. and ASP.NET or Node.js", "the u.s and asp.net or node.js"),
        ("the end.Next one", "the end next one"),
        ("plant-based", "plant based"),
        ("Привет мир 😀 हिन्दी", "привет мир हिन्दी"),
        ("", ""),
    ],
)
def test_words(text, words):
    assert tokenise([text]).tolist() == words.split()


def test_flags():
    assert flagged("One two. Three, four | five ... six", FIRST) == ["one", "three", "five", "six"]
    assert flagged("One two, three (four)", BREAK) == ["one", "three", "four"]
    assert flagged("Visit St. Louis with J. Smith", BREAK) == ["visit"]
    assert flagged("well-known - or not", JOINED) == ["known"]
    assert flagged("NASA met Ann and iPad", CAPITAL) == ["nasa", "ann"]
    assert flagged("NASA met Ann", UPPER) == ["nasa"]
    assert flagged("a 747 mp3 x", SYMBOL) == ["a", "747", "x"]
    assert flagged("see https://a.org/b?c=d or me@a.org or example.org/x now", ADDRESS) == [
        "https://a.org/b?c=d",
        "me@a.org",
        "example.org/x",
    ]


@given(st.lists(st.text("abcŻół ,!(", max_size=30), max_size=5))
def test_plain_text_splits_as_a_regular_expression_does(fields):
    tokens = tokenise(fields)
    words = tokens.tolist()
    for place, field in enumerate(fields):
        assert words[tokens.spans.fields[place] : tokens.spans.fields[place + 1]] == re.findall(
            r"\w+", field.lower()
        )


awkward = st.text(st.sampled_from("aAs1'’.,:/@&+#- \n\t\x00\u0301İß\ud800😀") | st.characters(), max_size=40)


@given(st.lists(awkward, max_size=4))
def test_any_text_gives_ordered_tokens_inside_their_fields(fields):
    tokens = tokenise(fields)
    texts, bounds, starts, ends = tokens.spans
    words = tokens.tolist()
    for place, field in enumerate(fields):
        assert texts[place] == normalise(field)
        at = 0
        for token in range(bounds[place], bounds[place + 1]):
            assert at <= starts[token] < ends[token] <= len(texts[place])
            assert len(words[token]) == ends[token] - starts[token]
            at = ends[token]
    assert tokens.hashes.tolist() == tokens.words.hashes().tolist()


def test_every_character_that_normalising_can_change_is_noticed():
    letters = [chr(code) for code in range(0x80, 0x10000)]
    changing = [letter for letter in letters if not unicodedata.is_normalized("NFC", letter)]
    decomposed = [parts for letter in letters if (parts := unicodedata.normalize("NFD", letter)) != letter]
    texts = [text for text in changing + decomposed if any(map(str.isalpha, text))]
    assert tokenise(texts).spans.texts == [unicodedata.normalize("NFC", text) for text in texts]


@pytest.mark.parametrize(
    "text",
    [
        "in\u00adfla\u00adtion",
        "infla\u200btion",
        "\ufeffin\u2060flation\u200e",
        "inﬂation",
        "ｉｎｆｌａｔｉｏｎ",
    ],
)
def test_what_looks_the_same_is_the_same_word(text):
    assert tokenise([text]).tolist() == ["inflation"]


def test_emoji_and_persian_keep_their_joiners():
    texts = ["👩\u200d🔬 lab", "می\u200cخواهم"]
    assert tokenise(texts).spans.texts == texts


def test_a_long_input_reads_as_its_fields_do_alone():
    rng = random.Random(0)
    words = [f"{stem}{number}" for stem in ("Żuk", "cat", "co\u00adop", "a.b") for number in range(3_000)]
    fields = [" ".join(rng.choices(words, k=rng.choice([0, 5, 40_000]))) for _ in range(20)]
    whole, parts = tokenise(fields), [tokenise([field]) for field in fields]
    assert whole.tolist() == [word for part in parts for word in part.tolist()]
    assert whole.words.tolist() == list(dict.fromkeys(whole.tolist()))
    assert whole.flags.tolist() == [flag for part in parts for flag in part.flags.tolist()]
    assert whole.spans.starts.tolist() == [start for part in parts for start in part.spans.starts.tolist()]
    assert np.diff(whole.spans.fields).tolist() == [len(part.flags) for part in parts]
