"""From a request that has been read to the clusters of Carrot2's reply."""

from carrotpy.clusters import Cluster
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from carrotpy.web.service import scales, schemas
from carrotpy.web.service.attributes import within_range
from carrotpy.web.service.filters import Budget, Filter
from carrotpy.web.service.reading import Job
from carrotpy.web.store import Store


def answer(job: Job, store: Store) -> list[schemas.Cluster]:
    documents, parameters, special = job.records.documents, job.parameters, job.attributes.special
    budget = Budget()
    reject_label = None
    if (dictionaries := special.get("dictionaries.labelFilters", [])) or parameters.banned_labels:
        # A body has room for enough banned labels to need the budget too.
        reject_label = Filter(dictionaries, budget, parameters.banned_labels).matches_label
        parameters = parameters.but(banned_labels=())
    pipeline = Pipeline(
        job.records,
        special.get("queryHint", ""),
        embeddings=store.embeddings(documents, parameters.language) if job.choices.use_model else None,
        limits=store.limits,
        reject_label=reject_label,
    )

    if word_filters := special.get("dictionaries.wordFilters"):
        words = Filter(word_filters, budget).matching_words(documents)
        parameters = parameters.but(extra_stop_words=(*parameters.extra_stop_words, *words))
    if (count := special.get("desiredClusterCount")) and parameters.groups is None:
        groups = scales.lingo_groups(count, len(documents))
        parameters = parameters.but(groups=within_range("groups", groups))
    if "minBaseClusterScore" in special and parameters.min_base_score is None:
        score = scales.min_base_score(special["minBaseClusterScore"], pipeline.corpus(parameters).phrases)
        parameters = parameters.but(min_base_score=score)

    result = pipeline.cluster(parameters)
    return [_cluster(cluster, parameters) for cluster in result.clusters[: special.get("maxClusters")]]


def _cluster(cluster: Cluster, parameters: Parameters) -> schemas.Cluster:
    return schemas.Cluster(
        labels=cluster.labels,
        documents=cluster.documents,
        clusters=[_cluster(subgroup, parameters) for subgroup in cluster.clusters],
        score=None if parameters.algorithm == "kmeans" else cluster.score,  # as in Carrot2
    )
