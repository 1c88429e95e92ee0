"""From a request that has been read to the reply of Carrot2's service."""

from typing import Any

from carrotpy.clusters import Cluster
from carrotpy.limits import Limits
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from carrotpy.web.service import scales
from carrotpy.web.service.attributes import within_range
from carrotpy.web.service.filters import Budget, Dictionary, Filter
from carrotpy.web.service.reading import Job


def answer(job: Job, limits: Limits) -> dict[str, Any]:
    documents, parameters, (_, special, ignored) = job
    budget = Budget()
    label_filters = special.get("dictionaries.labelFilters", [])
    if parameters.banned_labels:  # a body has room for enough of them to need the budget
        label_filters = [*label_filters, Dictionary(glob=list(parameters.banned_labels))]
        parameters = parameters.but(banned_labels=())
    reject_label = Filter(label_filters, budget).matches_label if label_filters else None
    pipeline = Pipeline(documents, special.get("queryHint", ""), limits=limits, reject_label=reject_label)

    if word_filters := special.get("dictionaries.wordFilters"):
        words = Filter(word_filters, budget).matching_words(documents)
        parameters = parameters.but(extra_stop_words=(*parameters.extra_stop_words, *words))
    if (count := special.get("desiredClusterCount")) and parameters.groups is None:
        groups = scales.lingo_groups(count, len(documents))
        parameters = parameters.but(groups=within_range("groups", groups))
    if "minBaseClusterScore" in special and parameters.min_base_score is None:
        least = scales.min_base_score(special["minBaseClusterScore"], pipeline.corpus(parameters).phrases)
        parameters = parameters.but(min_base_score=least)

    clusters = pipeline.cluster(parameters).clusters[: special.get("maxClusters")]
    reply: dict[str, Any] = {"clusters": [_cluster(cluster, parameters) for cluster in clusters]}
    if ignored:  # only then, since Carrot2's Java client fails on a key that it does not know
        reply["ignored"] = ignored
    return reply


def _cluster(cluster: Cluster, parameters: Parameters) -> dict[str, Any]:
    return {
        "labels": cluster.labels,
        "documents": cluster.documents,
        "clusters": [_cluster(subgroup, parameters) for subgroup in cluster.clusters],
        "score": None if parameters.algorithm == "kmeans" else cluster.score,  # as in Carrot2
    }
