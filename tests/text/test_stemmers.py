import gzip
import json
import random
from collections import Counter
from itertools import product
from math import comb
from string import ascii_lowercase

import pytest
import Stemmer
from click.testing import CliRunner

import carrotpy
from carrotpy.cli import main
from carrotpy.parameters import LANGUAGE_NAMES
from carrotpy.text.stemmers import candidate_stems
from carrotpy.text.tokens import tokenise
from carrotpy.text.wordlists import entries
from tests.clustering.inputs import sample


def vocabulary(name):
    words = tokenise([result["snippet"] for result in sample(name)[1]]).words.tolist()
    return sorted({word for word in words if word.isalpha()})


@pytest.mark.parametrize(
    "forms",
    [
        "pies psa psami",
        "Kraków Krakowie KRAKOWA krakowem",
        "żółty żółta zolta ŻÓŁTEJ",
        "człowiek ludzi człowieka",
        "blorgafon blorgafonem blorgafonami",  # not in the dictionary
    ],
)
def test_the_dictionary_conflates(forms):
    assert len(set(carrotpy.stems(forms.split(), "pl"))) == 1


def test_other_words_choose_the_lemma():
    assert carrotpy.stems(["piekle", "piekła"], "pl") == ["piekło", "piekło"]
    assert carrotpy.stems(["piekła", "piekę", "pieczesz", "piekliśmy", "pieką"], "pl")[0] == "piec"


def test_one_key_for_each_word_whatever_it_is():
    assert carrotpy.stems(["", "...", "dogs", "hot-dogs", "a\nb"], "en") == [
        "",
        "...",
        "dog",
        "hot dog",
        "a b",
    ]
    assert carrotpy.stems([]) == []
    assert carrotpy.stems(["Psa", "pies"], "pl", "none") == ["psa", "pies"]
    with pytest.raises(carrotpy.CarrotpyError, match="list of strings"):
        carrotpy.stems("pies")


def test_an_index_gets_every_lemma():
    assert candidate_stems(["mamy", "Wieżami", "xyzzy"], "pl")[1:] == [{"wieża"}, {"xyzzy"}]
    assert {"mama", "mieć"} <= candidate_stems(["mamy"], "pl")[0]


def test_quasi_classes_follow_the_papers_definition():
    words, endings = vocabulary("zamek"), {"", *entries("endings.pl.txt")}
    assert len(endings) == 501
    keys = carrotpy.stems(words, "pl", "quasi")

    def related(a, b):
        return any(a[:n] == b[:n] and {a[n:], b[n:]} <= endings for n in range(4, min(len(a), len(b)) + 1))

    assert all(word == founder or related(word, founder) for word, founder in zip(words, keys, strict=True))
    founders = sorted(set(keys))
    assert len(founders) < 0.9 * len(words)
    assert not any(related(a, b) for at, a in enumerate(founders) for b in founders[at + 1 : at + 20])
    shuffled = random.Random(0).sample(words, len(words))
    assert dict(zip(shuffled, carrotpy.stems(shuffled, "pl", "quasi"), strict=True)) == dict(
        zip(words, keys, strict=True)
    )


@pytest.mark.parametrize("language", sorted(set(LANGUAGE_NAMES) - {"pl"}))
def test_other_languages_use_snowball(language):
    exceptions = " ".join(entries("exceptions.en.txt")).split()
    words = [word for word in vocabulary("data-mining") if word not in exceptions] + ["häuser", "книгами"]
    assert carrotpy.stems(words, language) == Stemmer.Stemmer(language).stemWords(words)


def test_rare_english_words_are_stemmed_whenever_snowball_would_change_them():
    endings = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)]
    suffixes = [
        "ement",
        "ant",
        "ism",
        "ogist",
        "ful",
        "ational",
        "ator",
        "sion",
        "ing",
        "ic",
        "ll",
        "er",
        "ed",
    ]
    words = [stem + ending for stem in ("blorgamat", "zorbiti") for ending in endings + suffixes]
    assert carrotpy.stems(words, "en") == Stemmer.Stemmer("en").stemWords(words)


@pytest.mark.parametrize(("stemmer", "least"), [("dictionary", 0.96), ("quasi", 0.70)])
def test_pairwise_f1(data, stemmer, least):
    rows = [
        json.loads(line) for line in gzip.decompress((data / "lemmas-pl.jsonl.gz").read_bytes()).splitlines()
    ]
    keys, lemmas = (
        carrotpy.stems([row["form"] for row in rows], "pl", stemmer),
        [row["lemma"] for row in rows],
    )

    def pairs(items):
        return sum(comb(count, 2) for count in Counter(items).values())

    assert 2 * pairs(zip(keys, lemmas, strict=True)) / (pairs(keys) + pairs(lemmas)) >= least


def test_the_endings_can_be_rebuilt_from_any_corpus(tmp_path):
    (tmp_path / "corpus.txt").write_text(
        "rower rowerami kwiat kwiatami\nsamolot samolotami samolotu\n", "utf-8"
    )
    arguments = ["tables", "--polish", tmp_path / "corpus.txt", "--into", tmp_path / "out", "--endings", "2"]
    assert CliRunner().invoke(main, list(map(str, arguments))).exit_code == 0
    lines = (tmp_path / "out" / "endings.pl.txt").read_text("utf-8").splitlines()
    assert [line for line in lines if not line.startswith("#")] == ["ami", "u"]
