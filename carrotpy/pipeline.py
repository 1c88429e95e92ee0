"""From documents to labelled groups: analyse, group, label. Every interface goes through here."""

from collections.abc import Callable, Iterable
from functools import cached_property
from importlib import import_module
from operator import attrgetter
from typing import Any, get_args

import numpy as np

from carrotpy.clustering import evidence
from carrotpy.clustering.corpus import Corpus, Grouping
from carrotpy.clustering.evidence import Evidence
from carrotpy.clustering.labels import label, speller
from carrotpy.clustering.lists import Lists
from carrotpy.clustering.stc import ranked_bases
from carrotpy.documents import Document, DocumentLike, Texts, fields_of
from carrotpy.errors import InputError
from carrotpy.kernels import Floats, Ints
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.parameters import Algorithm, Parameters, TextParameters
from carrotpy.results import BaseCluster, Cluster, Clustering, Explanation, Merge, Piece
from carrotpy.text.analysis import analyse

_text_settings = attrgetter(*TextParameters.model_fields)
_ANALYSES_KEPT = 2  # one for each side of a comparison
_BYTES_PER_CHARACTER = 40  # of an analysis with its phrases; measured on web snippets


def cluster(
    documents: Iterable[DocumentLike], query: str = "", *, limits: Limits = DEFAULT_LIMITS, **parameters: Any
) -> Clustering:
    """Group documents: strings, or mappings with `title`, `snippet` and `url`.

    The query's words found no group. Any field of `Parameters` may be given as a keyword.
    """
    chosen = Parameters.of(**parameters)
    return Pipeline(documents, query, limits=limits).cluster(chosen)


class Pipeline:
    """One input, to be grouped any number of times. The analysis is kept, so regrouping is quick.

    Threads may share one: the kept stages never change, and at worst two threads compute the same one.
    """

    def __init__(
        self,
        documents: Iterable[DocumentLike],
        query: str | None = "",
        *,
        limits: Limits = DEFAULT_LIMITS,
        reject_label: Callable[[str], bool] | None = None,
    ) -> None:
        if not isinstance(query, str | None):
            raise InputError(f"The query must be a string, not {type(query).__name__}.")
        self.query = query or ""
        self._fields = fields_of(documents)
        sizes = [len(title) + len(snippet) + len(url) for title, snippet, url in self._fields]
        limits.check("query_characters", len(self.query))
        limits.check("documents", len(sizes))
        limits.check("document_characters", max(sizes, default=0))
        self._characters = sum(sizes)
        self._reject_label = reject_label
        self._distinct, self._rows = _distinct(self._fields)
        self._corpora: dict[tuple[Any, ...], Corpus] = {}

    @cached_property
    def documents(self) -> list[Document]:
        return [Document(*texts) for texts in self._fields]

    @property
    def nbytes(self) -> int:
        """About how much memory the documents and the kept stages take."""
        texts = 2 * self._characters + 300 * len(self._fields)
        return texts + len(self._corpora) * (_BYTES_PER_CHARACTER * self._characters + 500_000)

    def cluster(self, parameters: Parameters | None = None) -> Clustering:
        parameters = parameters or Parameters()
        corpus = self.corpus(parameters)
        grouping = _algorithm(parameters.algorithm)(corpus, parameters)
        phrases, texts = label(corpus, grouping, parameters, self._reject_label)
        parents = [-1] * len(texts) if grouping.parents is None else grouping.parents.tolist()
        sizes, scores = grouping.members.lengths.tolist(), grouping.scores.tolist()

        top: list[Cluster] = []
        children = {-1: top}
        for group, documents in enumerate(self._positions(grouping.members)):
            siblings = children[group] = children[
                parents[group]
            ]  # a dropped group gives way to its subgroups
            if texts[group] and sizes[group] >= parameters.min_group_size:
                children[group] = []
                origin = Evidence(grouping, group, phrases[group])
                siblings.append(Cluster(texts[group], documents, scores[group], children[group], origin))
        if grouping.parents is not None:
            _tidy(top)
        del top[parameters.groups or len(top) :]
        other = set(range(len(self._fields))).difference(*[found.documents for found in top])
        return Clustering(top, sorted(other), grouping.merge_threshold, grouping.min_base_score)

    def base_scores(self, parameters: Parameters) -> Floats:
        """The scores of all base clusters, best first: the range of the score slider."""
        corpus = self.corpus(parameters)
        return corpus.phrases.scores[corpus.kept(ranked_bases)]

    def explain(self, found: Cluster, parameters: Parameters) -> Explanation:
        """Why a group exists. `parameters` are those that made it."""
        corpus, grouping = self.corpus(parameters), found.evidence.grouping
        spell = speller(corpus, parameters).quote
        bases = evidence.base_clusters(corpus, found.evidence)
        documents = self._positions(corpus.phrases.documents.take(bases))
        joins = grouping.joins(found.evidence.group) if grouping.joins else []
        return Explanation(
            list(
                map(BaseCluster, map(spell, bases.tolist()), corpus.phrases.scores[bases].tolist(), documents)
            ),
            [Merge(spell(left), spell(right), similarity) for left, right, similarity in joins],
        )

    def mark(self, found: Cluster, position: int, parameters: Parameters) -> tuple[list[Piece], list[Piece]]:
        """A document's title and snippet, with a group's phrases marked."""
        corpus, row = self.corpus(parameters), int(self._rows[position])
        if row < 0:
            return [], []
        marked = found.evidence.marked_tokens(corpus)
        return evidence.pieces(corpus, marked, 2 * row), evidence.pieces(corpus, marked, 2 * row + 1)

    def corpus(self, parameters: TextParameters) -> Corpus:
        """The analysed documents and their phrases."""
        key = _text_settings(parameters)
        corpora = self._corpora
        corpus = corpora.get(key)
        if corpus is None:
            titles, snippets, urls = zip(*self._distinct, strict=True) if self._distinct else ((), (), ())
            corpus = Corpus(analyse(snippets, parameters, titles=titles, query=self.query), urls)
            self._corpora = dict([*corpora.items(), (key, corpus)][-_ANALYSES_KEPT:])
        return corpus

    def _positions(self, rows: Lists) -> list[list[int]]:
        """Turn lists of the corpus's documents into lists of positions in the input, in rank order."""
        by_row = rows.transposed(len(self._distinct) + 1)  # with one more, empty, for blank documents
        return by_row.take(self._rows % by_row.size).transposed(rows.size).tolist()


def _algorithm(name: Algorithm) -> Callable[[Corpus, Parameters], Grouping]:
    """The `group` function of the module with this name. Two of them need scikit-learn, so they load late."""
    return import_module(f"carrotpy.clustering.{name}").group


def _tidy(clusters: list[Cluster]) -> None:
    """Put promoted subgroups in their places. One subgroup alone does not divide a group."""
    clusters.sort(key=lambda found: -found.score)
    for found in clusters:
        while len(found.clusters) == 1:
            found.clusters = found.clusters[0].clusters
        if found.clusters:
            _tidy(found.clusters)


def _distinct(documents: list[Texts]) -> tuple[list[Texts], Ints]:
    """One of each text, sorted so that order cannot matter; and each position's row, or -1 if blank."""
    distinct: list[Texts] = []
    rows = [-1] * len(documents)
    last_title = last_snippet = None
    for position in sorted(range(len(documents)), key=documents.__getitem__):
        title, snippet, _ = document = documents[position]
        if snippet.strip() or title.strip():
            if snippet != last_snippet or title != last_title:
                last_title, last_snippet = title, snippet
                distinct.append(document)
            rows[position] = len(distinct) - 1
    return distinct, np.array(rows, np.int64)


def warm_up() -> None:
    """Compile or load every kernel and table, so that the first real request does not wait for them."""
    texts = [
        *(f"Solar panels on the roof, part {part}" for part in range(30)),
        *(f"Ceny pomp ciepła w Krakowie, część {part}" for part in range(30)),
    ]
    pipeline = Pipeline([Document(text, text, "https://example.org/page") for text in texts])
    for algorithm in get_args(Algorithm):
        pipeline.cluster(Parameters(algorithm=algorithm))
