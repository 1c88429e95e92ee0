"""From documents to labelled groups: analyse, group, label. Every interface goes through here."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, get_args

import numpy as np

from carrotpy import precompiler
from carrotpy.clusters import OTHER, Cluster, Evidence, Explanation, Piece
from carrotpy.collection import Collection
from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.features.bases import ranked_bases
from carrotpy.features.corpus import Corpus
from carrotpy.features.embeddings import Model, Progress, checked, embed
from carrotpy.features.lists import Lists
from carrotpy.fields.records import Documents, records_of, without_surrogates
from carrotpy.grouping.groups import Grouping
from carrotpy.kernels import Floats, Ints
from carrotpy.labelling.labels import labeller
from carrotpy.labelling.subject import name_subject
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.parameters import Algorithm, Parameters, TextParameters
from carrotpy.result.explaining import Explainer, Sliders
from carrotpy.result.result import Namer, Result


def cluster(
    documents: Documents,
    query: str = "",
    *,
    title_field: str | None = None,
    snippet_field: str | None = None,
    url_field: str | None = None,
    model: Model | None = None,
    embeddings: Any = None,
    progress: Progress | None = None,
    namer: Namer | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **parameters: Any,
) -> Result:
    """Group documents: strings, mappings, a data frame or a column.

    The query's words found no group. The fields of the title, the text and the address are guessed unless
    they are named. A sentence `model`, or `embeddings` with a row for each document, adds their meaning as
    evidence. `namer` labels the groups in its own way. Any field of `Parameters` may be given as a keyword.
    """
    chosen, query = Parameters.of(**parameters), _checked_query(query, limits)
    if model is not None and embeddings is not None:
        raise InputError("Give a model or embeddings, not both.")
    records = records_of(documents, (title_field, snippet_field, url_field), limits)
    if model is not None:
        embeddings = embed(records, model, language=chosen.language, progress=progress, limits=limits)
    result = Pipeline(records, query, embeddings=embeddings, limits=limits).cluster(chosen)
    return result.named(namer) if namer else result


class Pipeline:
    """One input, to be grouped any number of times. The analysis is kept, so regrouping is quick.

    Threads may share one.
    """

    def __init__(
        self,
        documents: Documents,
        query: str | None = "",
        *,
        title_field: str | None = None,
        snippet_field: str | None = None,
        url_field: str | None = None,
        embeddings: Any = None,
        limits: Limits = DEFAULT_LIMITS,
        reject_label: Callable[[str], bool] | None = None,
    ) -> None:
        self.query = _checked_query(query, limits)
        records = records_of(documents, (title_field, snippet_field, url_field), limits)
        self.documents = records.documents
        vectors = None if embeddings is None else checked(embeddings, len(self.documents))
        self._collection = Collection(records, self.query, vectors)
        self._reject_label = reject_label

    @property
    def nbytes(self) -> int:
        """About how much memory the documents and the kept stages take."""
        return self._collection.nbytes

    def cluster(self, parameters: Parameters | None = None) -> Result:
        if not isinstance(parameters, Parameters | None):
            raise InputError(f"Parameters must be a carrotpy.Parameters, not {type(parameters).__name__}.")
        parameters = parameters or Parameters()
        collection, corpus = self._collection, self.corpus(parameters)
        grouping, names = collection.grouping(parameters), labeller(corpus, parameters)
        labels = names.name(grouping, parameters.max_labels, self._reject_label)
        parents = grouping.parent_list()
        sizes, scores = grouping.members.lengths.tolist(), grouping.scores.tolist()

        children: dict[int, list[Cluster]] = {-1: []}
        for group, documents in enumerate(collection.positions(grouping.members)):
            children[group] = []
            # A group that is only the documents of some phrases goes when those are banned.
            if labels[group] and sizes[group] >= parameters.min_group_size:
                children[parents[group]].append(
                    Cluster(labels[group], documents, scores[group], children[group])
                )
        sliders = Sliders(grouping.merge_threshold, grouping.min_base_score)
        return Result.numbered(
            Explainer(collection, parameters, sliders, grouping),
            children[-1],
            corpus.kept(name_subject, names, parameters.max_term_share),
            None if grouping.homes is None else np.append(grouping.homes, OTHER)[collection.rows],
        )

    def label(self, groups: Sequence[list[int]], parameters: Parameters) -> list[list[str]]:
        """Labels for groups that were made elsewhere, each given as its positions."""
        members = Lists.of(map(self._collection.rows_of, groups))
        names = labeller(self.corpus(parameters), parameters)
        return names.name(
            Grouping(members, np.zeros(members.size), 0, 0), parameters.max_labels, self._reject_label
        )

    @property
    def rows(self) -> Ints:
        """Each document's row in the corpus, or -1 if it is blank."""
        return self._collection.rows

    def base_scores(self, parameters: Parameters) -> Floats:
        """The scores of all base clusters, best first: the range of the score slider."""
        corpus = self.corpus(parameters)
        return corpus.phrases.scores[corpus.kept(ranked_bases)]

    def explain(self, group: Cluster, parameters: Parameters | None = None) -> Explanation:
        """Why a group exists. A group knows the parameters that made it, so others are ignored."""
        return _evidence(group).explain(group)

    def mark(
        self, group: Cluster, position: int, parameters: Parameters | None = None
    ) -> tuple[list[Piece], list[Piece]]:
        """A document's title and snippet, with a group's phrases marked."""
        return _evidence(group).mark(group, position)

    def corpus(self, parameters: TextParameters) -> Corpus:
        """The analysed documents and their phrases."""
        return self._collection.corpus(parameters)


def _checked_query(query: object, limits: Limits) -> str:
    if not isinstance(query, str | None):
        raise InputError(f"The query must be a string, not {type(query).__name__}.")
    limits.check("query_characters", len(query or ""))
    return without_surrogates(query or "")


def _evidence(group: Cluster) -> Evidence:
    if group.evidence is None:
        raise InputError("The group belongs to no result.")
    return group.evidence


def warm_up(algorithms: Iterable[Algorithm] = get_args(Algorithm)) -> None:
    """Compile or load every kernel and table, so that the first real request does not wait for them."""
    precompiler.start()
    texts = [
        *(f"Solar panels on the roof, part {part}" for part in range(30)),
        *(f"Ceny pomp ciepła w Krakowie, część {part}" for part in range(30)),
    ]
    pipeline = Pipeline([Document(text, text, "https://example.org/page") for text in texts])
    for algorithm in algorithms:
        pipeline.cluster(Parameters(algorithm=algorithm))
