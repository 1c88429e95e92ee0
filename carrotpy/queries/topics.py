"""Queries by topic. Each query becomes a document, and the main pipeline groups those."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from carrotpy.clusters import OTHER
from carrotpy.documents import ADDRESSES, PARTS, Document, Search
from carrotpy.errors import translatable
from carrotpy.fields.guessing import listing
from carrotpy.fields.records import result_addresses
from carrotpy.queries.log import Query

if TYPE_CHECKING:
    from carrotpy.result import Result

COUNTS = ("volume", "impressions", "searches", "clicks")
"""The fields that are totalled. The first that the queries have says which of them lead."""

_MAX_RESULTS, _MAX_CHARACTERS = 10, 1_000  # of a query's results, and of each one's title or snippet
_ADDRESSES_SHOWN = 5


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


def results_text(query: Query) -> str:
    results = query.documents[:_MAX_RESULTS]
    texts = [*(own.title for own in results), *(own.snippet for own in results)]
    return "\n".join(text[:_MAX_CHARACTERS] for text in texts if text)


def counts_in(documents: Sequence[Document]) -> list[str]:
    return [name for name in COUNTS if any(name in document.fields for document in documents)]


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


def shared_addresses(documents: Iterable[Document]) -> list[SharedAddress]:
    holders = Counter(address for own in documents for address in dict.fromkeys(result_addresses(own)))
    return [SharedAddress(*pair) for pair in holders.most_common(_ADDRESSES_SHOWN) if pair[1] > 1]


def _document(query: Query, is_log: bool) -> Document:
    counts = {"volume": query.volume, "impressions": query.impressions, "clicks": query.clicks}
    if is_log:
        counts["searches"] = query.count
    fields: dict[str, Any] = {name: count for name, count in counts.items() if count is not None}
    if query.addresses:
        fields[ADDRESSES] = list(query.addresses)
    for name, value in query.fields.items():
        fields[f"original_{name}" if name in (*PARTS, *COUNTS, ADDRESSES) else name] = value
    return Document(query.text, results_text(query), "", fields)


def _topic(id: int, labels: list[str], documents: Sequence[Document], counts: Sequence[str]) -> Topic:
    return Topic(
        id,
        labels[0],
        labels,
        [own.title for own in documents],
        {name: sum(own.fields.get(name) or 0 for own in documents) for name in counts},
        shared_addresses(documents),
    )
