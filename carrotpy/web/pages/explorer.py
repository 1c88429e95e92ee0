"""Everything that the templates show of one state. Each part is worked out only if it is asked for."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from propcache.api import cached_property

from carrotpy.clusters import Explanation
from carrotpy.documents import ADDRESSES
from carrotpy.queries.topics import SharedAddress, shared_addresses
from carrotpy.web.pages.address import Address, encoded
from carrotpy.web.pages.charts import Chart
from carrotpy.web.pages.columns import Column, Columns
from carrotpy.web.pages.grouped import Grouped
from carrotpy.web.pages.groups import SIDE_B, Group, successor, walk
from carrotpy.web.pages.i18n import gettext
from carrotpy.web.pages.listing import Listing
from carrotpy.web.pages.matching import Concordance
from carrotpy.web.pages.reader import Reader
from carrotpy.web.pages.recipes import Recipes, recipes
from carrotpy.web.pages.sides import Side, totals
from carrotpy.web.pages.tuning import Tuning
from carrotpy.web.pages.uploads import Upload
from carrotpy.web.store import store

MOST_FILTERS = 40


class Explorer:
    def __init__(self, grouped: Grouped, seen: Grouped | None = None) -> None:
        """`seen` has the groups among which the user chose, if they have been made again since."""
        self.grouped, self.state, self.search = grouped, grouped.state, grouped.search
        self.subject, self.parameters, self.view = self.state.subject, self.state.parameters, self.state.view
        self.tuning = None if grouped.saved else Tuning(grouped)
        self.columns = grouped.results.once("columns", lambda: Columns(self.search.documents))
        self.summed = self.columns.summed(self.view.total)
        trees = grouped.trees
        self.sides = [Side.of(own, self.summed, other) for own, other in zip(trees, trees[::-1], strict=True)]

        found = {key: self._follow(key, seen) for key in self.view.group}
        self.chosen = list(dict.fromkeys(filter(None, found.values())))
        self.lost = [key for key, group in found.items() if group is None]
        self.keys = [group.key for group in self.chosen]
        self.is_narrowed = bool(self.chosen or self.view.filter or self.view.find)
        self.shown = self._passing(self.view.filter)
        if self.is_narrowed:
            self._mark_groups()

        self.here = self.state.viewing(group=(*self.keys, *self.lost)).address()
        self.start = self.here.but(group=None, page=None, whole=None)
        self._link = f"{self.start}&"

    # Where links lead

    def change(self, **changes: Any) -> Address:
        return self.here.but(**changes)

    def link(self, *keys: str) -> str:
        """The address that chooses these groups."""
        return self._link + "&".join(map(_choosing, keys))

    def choose(self, group: Group) -> str:
        """Where a click on a group leads: to it alone, or if it is chosen, away from it."""
        return self.toggle(group) if group.chosen else self.link(group.key)

    def toggle(self, group: Group) -> str:
        """The address that adds a group to the chosen ones, or takes it away."""
        others = [key for key in self.keys if key != group.key]
        return self.link(*others) if group.chosen else self.link(*others, group.key)

    @cached_property
    def narrowing(self) -> Address:
        """Where a change of the results on show starts from."""
        return self.here.but(page=None, whole=None)

    def filter(self, text: str) -> Address:
        """The address that adds a filter, or takes it away."""
        return (self.narrowing.dropping if text in self.view.filter else self.narrowing.adding)(
            "filter", text
        )

    def refine(self, group: Group) -> Address:
        """A new search, with the words of the label's first phrase that has any new ones.

        A label's phrases are joined because different results have them, so few results have them all.
        """
        known = self.subject.q.casefold().split()
        new = ([word for word in own.split() if word.casefold() not in known] for own in group.phrases)
        words: list[str] = next(filter(None, new), [])
        return self.state.carried().but(q=" ".join([self.subject.q, *words]), source=self.subject.source)

    # The results

    @property
    def heading(self) -> str:
        return self.grouped.name or gettext("Saved groups")

    @property
    def has_sites(self) -> bool:
        return self.grouped.results.once("has sites", lambda: any(own.url for own in self.search.documents))

    @cached_property
    def listing(self) -> Listing:
        return Reader(self.grouped, self.chosen, self.shown_columns).listing(self.shown)

    @property
    def more_results(self) -> int | None:
        """A larger number of results to ask for, if the source gave all that it was asked for."""
        if not self.subject.source:
            return None
        source = store().sources[self.subject.source]
        asked = self.subject.results or source.results
        more = min(2 * asked, source.max_results, store().limits.request_documents)
        return more if more > asked == len(self.search.documents) else None

    def explain(self, group: Group) -> Explanation:
        """With the phrases that most of its results have first."""
        if not (group.cluster and group.cluster.evidence):
            return Explanation([], [])
        bases, merges = group.cluster.evidence.explain(group.cluster)
        return Explanation(sorted(bases, key=lambda base: -len(base.documents)), merges)

    def can_ban(self, group: Group) -> bool:
        """Only a label that the present settings gave can be banned."""
        is_typed = any(edit.label == group.label for edit in self.grouped.edits)
        return self.tuning is not None and not is_typed and not group.key.startswith(SIDE_B)

    @property
    def targets(self) -> list[Group]:
        """The groups that results can be moved to."""
        return [group for group in walk(self.sides[0].groups) if not group.is_other]

    @property
    def can_edit(self) -> bool:
        return self.view.by == "topic" and len(self.sides) == 1

    @property
    def regrouped(self) -> list[Group]:
        """The groups that were made of Other, as far as edits have left them."""
        rest = set(self.grouped.found.other)
        return [group for group in self.sides[0].groups if group.cluster and rest.issuperset(group.documents)]

    # Their own fields

    @cached_property
    def shown_columns(self) -> list[Column]:
        return self.columns.shown(self.view.show)

    @property
    def totals(self) -> list[tuple[str, float]]:
        """Of the results on show, each counted once."""
        return list(
            zip((column.name for column in self.summed), totals(self.summed, self.shown), strict=True)
        )

    @cached_property
    def shared_addresses(self) -> list[SharedAddress]:
        if not self.chosen or ADDRESSES not in self.columns:
            return []
        return shared_addresses(self.search.documents[position] for position in self.shown)

    @cached_property
    def chart(self) -> Chart | None:
        column = self.columns.get(self.view.split)
        return self.grouped.results.recent(("chart", column.name), lambda: Chart(column)) if column else None

    @property
    def charted(self) -> Sequence[int]:
        """The results on show, were the split field not filtered."""
        return self._passing(
            [own for own in self.view.filter if self.columns.parts(own)[0] != self.view.split]
        )

    @property
    def further_buckets(self) -> list[tuple[str, int]]:
        """The commonest of the split field's values that the chart has no colour for."""
        members = self.columns[self.view.split].facet.members
        drawn = set(self.chart.names if self.chart else ())
        return [(name, len(members[name])) for name in list(members)[:MOST_FILTERS] if name not in drawn]

    # What it came from

    @cached_property
    def upload(self) -> Upload | None:
        return Upload(self.subject.upload, self.state.options) if self.subject.upload else None

    @property
    def recipes(self) -> Recipes:
        return recipes(
            self.state, self.search.query, store().settings.model if self.subject.use_model else ""
        )

    def _follow(self, key: str, seen: Grouped | None) -> Group | None:
        """A group that was chosen among other groups passes to the one that took its results."""
        grouped = self.grouped
        if seen is None or (before := seen.named(key)) is None or before.is_other:
            return grouped.named(key)
        positions = before.documents
        if seen.results is not grouped.results:
            positions = grouped.fingerprints.positions(seen.fingerprints.of_position[at] for at in positions)
        return successor(grouped.tree_of(key), key, positions) or grouped.named(key)

    def _passing(self, filters: Sequence[str]) -> Sequence[int]:
        """The documents of the chosen groups that have the words to find, and pass some filters."""
        limits = [set().union(*(group.documents for group in self.chosen))] if self.chosen else []
        if (matching := self.columns.matching(filters)) is not None:
            limits.append(matching)
        if self.view.find:
            store().limits.check("query_characters", len(self.view.find))
            concordance = self.grouped.results.once("words", lambda: Concordance(self.search.documents))
            limits.append(concordance.having(self.view.find))
        return sorted(set.intersection(*limits)) if limits else range(len(self.search.documents))

    def _mark_groups(self) -> None:
        """Tell each group whether it is chosen, and how many of the results on show are its own."""
        shown = set(self.shown)
        for group in walk(group for side in self.sides for group in side.groups):
            group.chosen = group in self.chosen
            group.shared = len(shown.intersection(group.documents))


@lru_cache(maxsize=2_048)
def _choosing(key: str) -> str:
    """Most labels outlast a slider's move, and encoding hundreds of them again would be felt."""
    return encoded("group", key)
