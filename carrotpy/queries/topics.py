"""Queries by topic. Each query becomes a document, and the main pipeline groups those."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from carrotpy.clusters import OTHER
from carrotpy.documents import PARTS, Document, Search
from carrotpy.errors import translatable
from carrotpy.fields.guessing import listing
from carrotpy.parameters import Parameters
from carrotpy.queries.log import Query

if TYPE_CHECKING:
    from carrotpy.result import Result

ADDRESSES = "addresses"
COUNTS = ("volume", "impressions", "searches", "clicks")
"""The fields that are totalled. The first that the queries have says which of them lead."""

_MAX_RESULTS = 10
_ADDRESSES_SHOWN = 10


class SharedAddress(NamedTuple):
    address: str
    queries: int


class Topic(NamedTuple):
    id: int
    name: str
    labels: list[str]
    queries: list[str]
    """Those whose main topic it is, the leading one first."""
    totals: dict[str, int]
    addresses: list[SharedAddress]
    """Those in the results of two or more of its queries, the most shared first."""

    def as_dict(self) -> dict[str, Any]:
        own = self._asdict()
        own |= own.pop("totals")
        return own | {"leading_query": self.queries[0], ADDRESSES: [own._asdict() for own in self.addresses]}


def search_of(queries: Sequence[Query]) -> Search:
    """Documents with a query as the title and its results as the text, the most searched for first."""
    has_volume = any(query.volume is not None or query.impressions is not None for query in queries)
    is_log = not has_volume and any(query.count > 1 for query in queries)
    known = (query for query in queries if not query.is_unknown)
    ranked = sorted(known, key=lambda own: (-(own.volume or 0), -own.count, -(own.clicks or 0), own.text))
    failed = [query.text for query in queries if query.failed and not query.addresses]
    return Search(
        "",
        [_document(query, is_log) for query in ranked],
        [translatable(f"Searches that failed: {listing(failed, 5)}.")] if failed else (),
        model_written=any(query.model_written for query in queries),
    )


def counts_in(documents: Sequence[Document]) -> list[str]:
    return [name for name in COUNTS if any(name in document.fields for document in documents)]


def topic_parameters(documents: Sequence[Document], given: Parameters) -> Parameters:
    """The parameters given, with those that suit queries in place of the ones left out."""
    return given


def topics_in(result: "Result") -> tuple[list[Topic], Topic]:
    """The topics, the largest first, and Other. Each query is in one, so the totals add up."""
    members: dict[int, list[Document]] = {}
    for document, id in zip(result.documents, result.assignments, strict=True):
        members.setdefault(id, []).append(document)
    counts = counts_in(result.documents)
    topics = [
        _topic(own.id, own.labels, members[own.id], counts) for own in result.clusters if own.id in members
    ]
    topics.sort(key=lambda topic: [-total for total in (*topic.totals.values(), len(topic.queries))])
    return topics, _topic(OTHER, ["Other"], members.get(OTHER, []), counts)


def _document(query: Query, is_log: bool) -> Document:
    counts = {"volume": query.volume, "impressions": query.impressions, "clicks": query.clicks}
    if is_log:
        counts["searches"] = query.count
    fields: dict[str, Any] = {name: count for name, count in counts.items() if count is not None}
    if query.addresses:
        fields[ADDRESSES] = list(query.addresses)
    for name, value in query.fields.items():
        fields[f"original_{name}" if name in (*PARTS, *COUNTS, ADDRESSES) else name] = value
    results = query.documents[:_MAX_RESULTS]
    text = "\n".join(filter(None, [*(own.title for own in results), *(own.snippet for own in results)]))
    return Document(query.text, text, "", fields)


def _topic(id: int, labels: list[str], documents: Sequence[Document], counts: Sequence[str]) -> Topic:
    addresses = Counter(address for own in documents for address in own.fields.get(ADDRESSES) or ())
    return Topic(
        id,
        labels[0],
        labels,
        [own.title for own in documents],
        {name: sum(own.fields.get(name) or 0 for own in documents) for name in counts},
        [SharedAddress(*pair) for pair in addresses.most_common(_ADDRESSES_SHOWN) if pair[1] > 1],
    )
