"""One input, and the stages that are computed from it and kept."""

from importlib import import_module
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np
from propcache.api import cached_property

from carrotpy.documents import Document
from carrotpy.features.corpus import Corpus
from carrotpy.features.embeddings import Embeddings
from carrotpy.features.lists import Lists
from carrotpy.features.passages import flag_repeated_passages
from carrotpy.fields.records import Records, result_addresses
from carrotpy.grouping.groups import Grouping
from carrotpy.kernels import Ints
from carrotpy.labelling.labels import labeller
from carrotpy.parameters import Parameters, TextParameters
from carrotpy.text.analysis import analyse

_text_settings = attrgetter(*TextParameters.model_fields)
_ANALYSES_KEPT = 2  # one for each side of a comparison
# What an analysis holds with its phrases and the default's stages, as measured on snippets and abstracts.
_BYTES_PER_CHARACTER, _BYTES_PER_DOCUMENT, _BYTES_PER_CORPUS = 25, 1_200, 800_000


class Collection:
    """Documents, their query and their embeddings. A pipeline shares one with all its results.

    A *position* is a place in the input. A *row* is a place in the corpus, which has no blank
    document, and only one copy of each page.
    Threads may share one: the kept stages never change, and at worst two threads compute the same one.
    """

    def __init__(self, records: Records, query: str = "", embeddings: Embeddings | None = None) -> None:
        self.records = records
        self.documents = records.documents
        self.query = query
        self.embeddings = embeddings
        self._corpora: dict[tuple[Any, ...], Corpus] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle leaves out what can be computed again."""
        return Collection, (self.records, self.query, self.embeddings)

    @property
    def rows(self) -> Ints:
        """Each position's row, or -1 if the document is blank."""
        return self._layout.rows

    @property
    def nbytes(self) -> int:
        """About how much memory the documents and the kept stages take."""
        texts = 2 * self._characters + 300 * len(self.documents)
        vectors = self.embeddings.vectors.nbytes if self.embeddings else 0
        corpus = _BYTES_PER_CHARACTER * self._characters + _BYTES_PER_DOCUMENT * len(self.documents)
        return texts + vectors + len(self._corpora) * (corpus + _BYTES_PER_CORPUS)

    def corpus(self, parameters: TextParameters) -> Corpus:
        """The analysed documents and their phrases."""
        key = _text_settings(parameters)
        corpora = self._corpora
        corpus = corpora.get(key)
        if corpus is None:
            corpus = self._analysed(parameters)
            self._corpora = dict([*corpora.items(), (key, corpus)][-_ANALYSES_KEPT:])
        return corpus

    def grouping(self, parameters: Parameters) -> Grouping:
        """Unlabelled groups of rows. Two algorithms need scikit-learn, so each is loaded when it is used."""
        algorithm = import_module(f"carrotpy.grouping.{parameters.algorithm}")
        corpus = self.corpus(parameters)
        return algorithm.group(corpus, parameters, labeller(corpus, parameters))

    def positions(self, rows: Lists) -> list[list[int]]:
        """Turn lists of rows into lists of positions, in rank order."""
        by_row = rows.transposed(len(self._layout.documents) + 1)  # with one more, empty, for blank documents
        return by_row.take(self.rows % by_row.size).transposed(rows.size).tolist()

    def rows_of(self, positions: list[int] | Ints) -> Ints:
        """The rows of some documents, once each and in order."""
        rows = np.unique(self.rows[np.asarray(positions, np.int64)])
        return rows[rows >= 0]

    def _analysed(self, parameters: TextParameters) -> Corpus:
        documents, _, positions, originals = self._layout
        titles, snippets, urls = (list(map(itemgetter(part), documents)) for part in range(3))
        analysis = analyse(snippets, parameters, titles=titles, urls=urls, query=self.query)
        if parameters.stop_words:
            flag_repeated_passages(analysis)
        vectors = self.embeddings.vectors[positions] if self.embeddings else None
        return Corpus(
            analysis, urls, originals, vectors, links=lambda: list(map(result_addresses, documents))
        )

    @cached_property
    def _characters(self) -> int:
        return sum(len(title) + len(snippet) + len(url) for title, snippet, url, _ in self.documents)

    @cached_property
    def _layout(self) -> "_Layout":
        return _lay_out(self.documents)


class _Layout(NamedTuple):
    documents: list[Document]
    """For each row. They are sorted, so that the order of the input cannot matter."""
    rows: Ints
    positions: Ints
    """For each row, one position that has it."""
    originals: Ints
    """For each row, the first with the same title and snippet."""


def _lay_out(documents: list[Document]) -> _Layout:
    """Equal texts with addresses are copies of one page. Without, they are answers, and each one counts."""
    keys = [f"{title}\0{snippet}\0{url}" for title, snippet, url, _ in documents]  # quicker than tuples
    rows = [-1] * len(documents)
    positions: list[int] = []
    originals: list[int] = []
    last_title = last_snippet = None
    for position in sorted(range(len(keys)), key=keys.__getitem__):
        title, snippet, url, _ = documents[position]
        if snippet.strip() or title.strip():
            is_new = snippet != last_snippet or title != last_title
            if is_new:
                last_title, last_snippet, original = title, snippet, len(positions)
            if is_new or not url:
                positions.append(position)
                originals.append(original)
            rows[position] = len(positions) - 1
    kept = list(map(documents.__getitem__, positions))
    return _Layout(kept, *(np.array(own, np.int64) for own in (rows, positions, originals)))
