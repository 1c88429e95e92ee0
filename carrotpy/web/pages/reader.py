"""Turns the documents on show into one page of results."""

from collections.abc import Sequence

from propcache.api import cached_property

from carrotpy.clusters import Cluster, phrases_of
from carrotpy.sources.index.source import Index
from carrotpy.web.pages.columns import Column
from carrotpy.web.pages.grouped import Grouped
from carrotpy.web.pages.groups import Group, holders, walk
from carrotpy.web.pages.listing import (
    PAGE_SIZE,
    SNIPPET_CHARACTERS,
    TITLE_CHARACTERS,
    Hit,
    Listing,
    Marked,
    all_facts,
    brief_facts,
)
from carrotpy.web.pages.matching import spans, words_of
from carrotpy.web.pages.sites import site_of
from carrotpy.web.store import store

MOST_LINKS = 6


class Reader:
    def __init__(self, grouped: Grouped, chosen: Sequence[Group], columns: Sequence[Column]) -> None:
        self._grouped, self._view, self._columns = grouped, grouped.view, columns
        self._marking = chosen if self._view.by == "topic" else ()

    def listing(self, shown: Sequence[int]) -> Listing:
        """A page past the end gives the last, since a regrouping may have shortened the list."""
        page = max(1, min(self._view.page, -(-len(shown) // PAGE_SIZE)))
        positions = shown[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        elsewhere = [group for group in walk(self._grouped.trees[0]) if not (group.is_other or group.is_open)]
        markers = holders(positions, self._marking)
        others = holders(positions, elsewhere if self._view.by == "topic" else [])
        hits = []
        for position in positions:
            cluster = next((group.cluster for group in markers[position] if group.cluster), None)
            hit = (
                self._whole(position, cluster)
                if position == self._view.whole
                else self._brief(position, cluster)
            )
            hits.append(hit._replace(groups=others[position][:MOST_LINKS]))
        return Listing(hits, page, len(shown))

    def _brief(self, position: int, cluster: Cluster | None) -> Hit:
        document = self._grouped.search.documents[position]
        title, snippet = Marked(document.title), Marked(document.snippet)
        if cluster and cluster.evidence:
            title, snippet = map(Marked.of, cluster.evidence.mark(cluster, position))
        if sought := words_of(self._view.find):
            title, snippet = (own._replace(words=spans(own.text, sought)) for own in (title, snippet))
        is_cut = title.exceeds(TITLE_CHARACTERS) or snippet.exceeds(SNIPPET_CHARACTERS)
        return Hit(
            position,
            title.html(TITLE_CHARACTERS),
            snippet.html(SNIPPET_CHARACTERS),
            document.url,
            site_of(document.url),
            brief_facts(self._columns, position),
            has_more=is_cut or self._index is not None or len(document.fields) > len(self._columns),
        )

    def _whole(self, position: int, cluster: Cluster | None) -> Hit:
        """An index holds more text than was grouped, so here phrases are found by their words."""
        document = self._grouped.search.documents[position]
        if self._index:
            document = self._index.whole(document)
        phrases = []
        if cluster and cluster.evidence:
            phrases = [part for label in cluster.labels for part in phrases_of(label)]
            phrases += [base.phrase for base in cluster.evidence.explain(cluster).base_clusters]
        sought = words_of(f"{self._grouped.search.query} {self._view.find}")
        title, text = (
            Marked(own, spans(own, phrases), spans(own, sought)).html() for own in document.texts[:2]
        )
        facts = all_facts(document)
        return Hit(
            position, title, text, document.url, site_of(document.url), facts, has_more=True, is_whole=True
        )

    @cached_property
    def _index(self) -> Index | None:
        source = store().sources.get(self._grouped.state.subject.source)
        return source if isinstance(source, Index) else None
