"""The two jobs from end to end: clustering queries, and classifying new ones."""

from collections.abc import Mapping, MutableMapping, Sequence

import numpy as np

from carrotpy.errors import InputError
from carrotpy.fields.guessing import listing
from carrotpy.fields.names import folded
from carrotpy.fields.paths import as_text
from carrotpy.kernels import Ints
from carrotpy.queries.describing import Describer
from carrotpy.queries.grid import Grid, GridSearch, Progress, split_names
from carrotpy.queries.log import Query, clickthrough, clickthrough_basis, normalized
from carrotpy.queries.measures import by_size
from carrotpy.queries.model import Model
from carrotpy.queries.parameters import MAX_CLUSTERS, QueryParameters
from carrotpy.queries.results import LeftOut, QueryCluster, Report, Row, Sorting
from carrotpy.queries.vocabulary import Vocabulary, page_text, text_parameters

USUAL_LABELLINGS = ("label", "intent")


def cluster_queries(
    queries: Sequence[Query],
    parameters: QueryParameters,
    progress: Progress = lambda share: None,
    threads: int | None = None,
    grids: MutableMapping[QueryParameters, Grid] | None = None,
) -> tuple[Report, Model]:
    """Cluster queries in every way, and describe the clustering that a classifier learns best.

    `grids` keeps the clusterings of these queries between calls, so that choosing another one is quick.
    """
    usable, left_out = _usable(queries, parameters.min_count)
    drawn = np.sort(np.random.default_rng(parameters.seed).permutation(len(usable))[: parameters.sample])
    pages = [page_text(usable[place]) for place in drawn]
    vocabulary, counts = Vocabulary.fit(pages, text_parameters(pages, parameters), parameters.min_pages)
    worded = np.diff(counts.indptr) > 0
    drawn, counts = drawn[worded], counts[worded]
    _check_enough(len(drawn), len(pages), parameters)
    sample = [usable[place] for place in drawn]

    labellings, classes = _labellings(sample, parameters.labels)
    _check_choice(parameters, labellings)
    grids, searched = {} if grids is None else grids, parameters.but(choose=None)
    if searched not in grids:
        grids[searched] = GridSearch(counts, parameters, progress, threads).run(labellings)
    grid = grids[searched]
    splits = [*grid.clusterings, *grid.labellings]
    chosen = next(split for split in splits if split.name == parameters.choose or not parameters.choose)

    describer = Describer(sample, counts, vocabulary.words, classes, parameters)
    keywords = {group.name: group.keywords for group in describer.groups(chosen)}
    model = Model.train(chosen.name, keywords, chosen.weighting, vocabulary, counts, sample, chosen.labels)
    model = model.labelled(describer.phrases(chosen))
    known = np.full(len(usable), -1)
    known[drawn] = chosen.labels
    sorting = _sort(model, usable, known, left_out)
    report = Report(
        **dict(sorting),
        k=grid.k,
        cluster_cost=None if parameters.k else parameters.cluster_cost,
        stemmer=vocabulary.text.stemmer,
        hierarchy=describer.hierarchy(chosen, sorting.clusters),
        grid=describer.cells(grid),
        labellings=describer.labellings(grid),
        families=describer.families(splits),
    )
    return report, model


def classify_queries(queries: Sequence[Query], model: Model, min_count: int = 1) -> Sorting:
    """Sort queries into a model's clusters, and give each cluster's clickthrough on these queries."""
    usable, left_out = _usable(queries, min_count)
    return _sort(model, usable, np.full(len(usable), -1), left_out)


def _usable(queries: Sequence[Query], min_count: int) -> tuple[list[Query], LeftOut]:
    """In alphabetical order, so that the order of the input changes nothing."""
    usable, left_out = [], LeftOut()
    for query in sorted(queries, key=lambda query: query.text):
        if query.is_rare(min_count):
            left_out.rare.append(query.text)
        elif not query.documents:
            (left_out.failed if query.failed else left_out.no_results).append(query.text)
        else:
            usable.append(query)
    if not usable:
        raise InputError(
            f"No query is left: {len(left_out.no_results):,} have no results, {len(left_out.failed):,} are "
            f"failed searches, and {len(left_out.rare):,} were searched for fewer times than min_count."
        )
    return usable, left_out


def _check_enough(worded: int, pages: int, parameters: QueryParameters) -> None:
    k = parameters.k or 2
    if pages <= k:
        raise InputError(f"{k} clusters need more than {k} queries with results, and there are {pages}.")
    if worded <= k:
        raise InputError(
            f"Only {worded} of the {pages:,} pages have a word that is in {parameters.min_pages} pages or "
            f"more, too few for {k} clusters. Add queries, or lower min_pages."
        )


def _check_choice(parameters: QueryParameters, labellings: Mapping[str, Ints]) -> None:
    if parameters.choose and parameters.choose not in (*split_names(parameters), *labellings):
        raise InputError(
            f"There is no clustering or labelling {parameters.choose!r}. A clustering is named by its "
            "weighting and algorithm, as o-g1p; kmeans and spect are not hierarchical."
        )


def _labellings(
    queries: Sequence[Query], asked: Sequence[str]
) -> tuple[dict[str, Ints], dict[str, list[str]]]:
    """Each labelling as numbers, -1 for no label, and the names of its classes."""
    fields = list(dict.fromkeys(name for query in queries for name in query.fields))
    labellings, classes = {}, {}
    spelt: dict[str, list[str]] = {}
    for field in fields:
        spelt.setdefault(folded(field), []).append(field)
    for key, name in {folded(name): name for name in asked or USUAL_LABELLINGS}.items():
        spellings = spelt.get(key, [])
        values = np.array(
            [
                normalized(as_text(next((q.fields[s] for s in spellings if s in q.fields), "")))
                for q in queries
            ],
            object,
        )
        labelled = values != ""
        count = len(set(values[labelled]))
        if 2 <= count <= MAX_CLUSTERS:
            labellings[name] = labels = np.full(len(queries), -1)
            labels[labelled] = by_size(values[labelled])
            classes[name] = [values[np.argmax(labels == label)] for label in range(count)]
        elif asked and not spellings:
            raise InputError(f"No query has the field {name!r}. The fields are: {listing(fields) or 'none'}.")
        elif asked:
            raise InputError(f"A labelling needs 2 to {MAX_CLUSTERS} classes, and {name!r} has {count:,}.")
    return labellings, classes


def _sort(model: Model, queries: Sequence[Query], known: Ints, left_out: LeftOut) -> Sorting:
    """The model places the queries whose cluster is not known."""
    guesses, margins = model.classify(queries)
    labels = np.where(known < 0, guesses, known)
    left_out.no_words = [queries[place].text for place in np.flatnonzero(labels < 0).tolist()]
    order = sorted(np.flatnonzero(labels >= 0).tolist(), key=lambda at: (-queries[at].count, -margins[at]))
    members: list[list[int]] = [[] for _ in model.header.clusters]
    for place in order:
        members[labels[place]].append(place)

    placed = [queries[place] for place in order]
    basis = clickthrough_basis(placed)
    clusters, rows = [], []
    for (name, keywords), places in zip(model.header.clusters.items(), members, strict=True):
        own = [queries[place] for place in places]
        clusters.append(
            QueryCluster(
                name=name,
                label=model.header.labels.get(name, ""),
                keywords=keywords,
                size=len(own),
                share=len(own) / max(len(placed), 1),
                clickthrough=clickthrough(own, basis),
                queries=[query.text for query in own],
            )
        )
        rows += [
            Row(
                query=q.text,
                cluster=name,
                count=q.count,
                clicks=q.clicks,
                impressions=q.impressions,
                classified=new,
            )
            for q, new in zip(own, (known[places] < 0).tolist(), strict=True)
        ]
    return Sorting(
        chosen=model.header.chosen,
        clusters=clusters,
        clickthrough=clickthrough(placed, basis),
        clickthrough_of=basis,
        queries=rows,
        left_out=left_out,
        model_written=any(query.model_written for query in queries),
    )
