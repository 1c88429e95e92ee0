"""Inputs of a chosen size, made from the data folder."""

import json
import random
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from carrotpy.documents import Document, Search
from carrotpy.files.reading import read_path

_PASSAGE_WORDS = 25
_RUN_WORDS = 4
_LONG_RUNS = 45  # as many words as an abstract has


def searches(data: Path, *names: str) -> list[Search]:
    return [search for name in names for search in read_path(data / f"{name}.jsonl.gz").searches]


def mixtures(pool: list[Search], size: int, number: int) -> list[Search]:
    """Inputs of `size` results, each from whole result pages drawn at random. They have no query."""
    rng = random.Random(size)
    shuffles = (rng.sample(pool, len(pool)) for _ in range(number))
    return [Search("", [result for page in pages for result in page.documents][:size]) for pages in shuffles]


def pooled(data: Path, *names: str) -> list[Document]:
    """The distinct documents of some sets."""
    return list(dict.fromkeys(document for search in searches(data, *names) for document in search.documents))


def draws(pool: list[Document], size: int, number: int) -> list[Search]:
    """Inputs of `size` documents drawn at random, which no parameter was fitted to."""
    rng = random.Random(size)
    return [Search("", rng.sample(pool, size)) for _ in range(number)]


def long_documents(data: Path, number: int) -> list[Document]:
    """Made-up abstracts, since there are too few real ones.

    Each is a string of four-word runs, half of them from one real abstract and half from anywhere. So it has
    real words, phrases and a topic, and is no copy of another.
    """
    abstracts = [document.snippet.split() for document in pooled(data, "abstracts", "medline")]
    words = np.array([word for abstract in abstracts for word in abstract], object)
    lengths = np.array(list(map(len, abstracts)))
    rng, shape = np.random.default_rng(0), (number, _LONG_RUNS)
    own = rng.integers(len(abstracts), size=(number, 1))
    sources = np.where(rng.random(shape) < 0.5, own, rng.integers(len(abstracts), size=shape))
    starts = lengths.cumsum()[sources] - rng.integers(lengths[sources]) - _RUN_WORDS
    return [Document("", " ".join(words[(row[:, None] + np.arange(_RUN_WORDS)).ravel()])) for row in starts]


def passages(data: Path, language: str, number: int) -> list[Document]:
    """Distinct passages of a corpus, shuffled, each under its article's title.

    Passages overlap only if the corpus is too small otherwise: it is then cut again, at other places.
    """
    (corpus,) = searches(data, f"corpus-{language}")
    articles = [(article.title, article.snippet.split()) for article in corpus.documents]
    found: dict[str, Document] = {}
    for shift in (7 * turn % _PASSAGE_WORDS for turn in range(_PASSAGE_WORDS)):
        for title, words in articles:
            for start in range(shift, len(words) - _PASSAGE_WORDS + 1, _PASSAGE_WORDS):
                text = " ".join(words[start : start + _PASSAGE_WORDS])
                found[text] = Document(title, text)
        if len(found) >= number:
            break
    return random.Random(0).sample(list(found.values()), number)


def characters(documents: Iterable[Document]) -> int:
    return sum(len(document.title) + len(document.snippet) for document in documents)


def records(search: Search) -> list[dict[str, str]]:
    """The documents as a caller would hold them."""
    return [document.as_dict() for document in search.documents]


def as_json(search: Search) -> bytes:
    return json.dumps({"query": search.query, "results": records(search)}).encode() + b"\n"
