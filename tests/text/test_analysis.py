import os
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carrotpy.parameters import TextParameters
from carrotpy.text.analysis import analyse
from carrotpy.text.flags import BOILERPLATE, BREAK, FREQUENT, QUALIFIER, QUERY, STOP, TRAILER
from carrotpy.text.globs import matcher
from carrotpy.text.words import Table, Words, number
from tests.clustering.inputs import ENGLISH
from tests.text.reading import counted, flagged


def test_an_english_term_is_the_same_in_a_polish_document():
    analysis = analyse(["Text mining for the beginners", "Wstęp do metod text mining"], TextParameters())
    assert analysis.stems[:2].tolist() == analysis.stems[-2:].tolist()


def test_ignored_words():
    texts = ["The free encyclopedia of the Jaguars", "Zamek, który się wali"]
    assert flagged(STOP, texts) == ["the", "of", "the", "który", "się"]
    assert flagged(BOILERPLATE, texts, urls=["https://example.org", ""]) == ["free", "encyclopedia"]
    assert flagged(STOP | BOILERPLATE, texts, stop_words=False) == []
    assert flagged(STOP, texts, stop_words=False, extra_stop_words=("zamkami", "jaguar")) == [
        "jaguars",
        "zamek",
    ]
    assert flagged(QUERY, texts, "JAGUAR zamku") == ["jaguars", "zamek"]
    assert flagged(STOP, ["Das Haus und der Garten"], language="de") == ["das", "und", "der"]


def test_the_most_frequent_terms_are_discarded():
    texts = [f"cats {'dogs' if place else ''}" for place in range(10)]
    assert set(flagged(FREQUENT, texts)) == {"cats"}
    assert set(flagged(FREQUENT, texts, max_term_share=0.5)) == {"cats", "dogs"}


def test_a_sites_name_trails_the_title():
    titles = ["Jaguar habitat - Wild Planet", "Wild Planet | Jaguar habitat", "Well-known cats"]
    assert flagged(TRAILER, [""] * 3, "jaguar", titles) == ["wild", "planet"]


def test_users_can_extend_the_lists(tmp_path):
    (tmp_path / "stopwords.en.txt").write_text("# mine\nViolin\n", "utf-8-sig")
    (tmp_path / "banned-labels.txt").write_text("* tiles\n", "utf-8")
    texts = [*ENGLISH, "Violin makers", "Portuguese tiles for sale", "Marathon shoes"]
    program = f"import carrotpy; print([c.labels for c in carrotpy.cluster({texts}).clusters])"
    environment = {**os.environ, "CARROTPY_DICTIONARIES": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True).lower()
    assert "marathon" in printed
    assert "violin" not in printed
    assert "tiles" not in printed


@given(st.lists(st.text("abż", max_size=4), max_size=3_000))
def test_numbers_and_tables_agree_with_a_dict(words):
    expected = {}
    for word in words:
        expected.setdefault(word, len(expected))
    hashes = Words.of(words).hashes()
    numbers, firsts = number(hashes)
    assert numbers.tolist() == [expected[word] for word in words]
    assert Words.of(words).take(firsts).tolist() == list(expected)
    found = Table(hashes, numbers, -1)[Words.of(["a", "zz"]).hashes()]
    assert found.tolist() == [expected.get("a", -1), -1]


def test_a_table_grows():
    hashes = Words.of(map(str, range(50_000))).hashes()
    assert (Table(hashes, np.arange(50_000))[hashes] == np.arange(50_000)).all()


@given(st.lists(st.sampled_from("ab?*+"), max_size=5), st.lists(st.sampled_from("abc"), max_size=6))
def test_globs_agree_with_regular_expressions(glob, words):
    pattern = "".join({"?": ".", "*": ".*", "+": ".+"}.get(part, part) for part in glob)
    assert matcher([" ".join(glob)])(" ".join(words).upper()) == bool(re.fullmatch(pattern, "".join(words)))


@pytest.mark.parametrize("label", ["Żółta  łódź", "zolta lodz"])
def test_globs_ignore_case_spaces_and_diacritics(label):
    assert matcher(["żółta ŁÓDŹ"])(label)


PIECES = "US AIDS Windows 10 C I top-up up © 2020 May Monday regards, l'école der und nicht для woj. Żółć"
messy = st.lists(
    st.sampled_from([*PIECES.split(), ".", "-", " - ", "\n", "\x00", "\ud800", "'"]), max_size=12
)


@settings(deadline=None, derandomize=True)
@given(st.lists(st.tuples(messy, messy), max_size=5), messy, st.sampled_from(["auto", "auto", "pl", "fr"]))
def test_any_input_gives_arrays_that_agree(documents, query, language):
    titles, texts = ([" ".join(document[field]) for document in documents] for field in range(2))
    analysis = analyse(texts, TextParameters(language=language), titles=titles, query=" ".join(query))
    assert analysis.stems.tolist() == analysis.term_stems[analysis.terms].tolist()
    assert analysis.stem_counts.tolist() == np.bincount(analysis.stems, minlength=analysis.keys.size).tolist()
    assert len(set(analysis.keys.tolist())) == analysis.keys.size == len(analysis.families)
    assert analysis.words.size == len(analysis.parts) == len(analysis.usage.counts)
    assert not (analysis.flags[analysis.flags & QUALIFIER > 0] & BREAK).any()


@settings(deadline=None, derandomize=True)
@given(st.lists(messy, max_size=5))
def test_the_order_of_documents_changes_no_reading(documents):
    texts = [" ".join(words) for words in documents]
    assert counted(texts, language="en") == counted(texts[::-1], language="en")[::-1]
