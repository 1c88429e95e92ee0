"""The one object that the library returns, and that the page, the exports and the service show."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from os import PathLike
from typing import Any, BinaryIO, Self

import numpy as np
from propcache.api import cached_property

from carrotpy.clusters import OTHER, Cluster, Explanation, Piece, walk
from carrotpy.collection import Collection
from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.features.embeddings import AUTO_MODELS, Embeddings, Progress, checked, embed
from carrotpy.fields.guessing import Fields
from carrotpy.fields.records import Documents, Records, records_of
from carrotpy.kernels import Ints
from carrotpy.limits import DEFAULT_LIMITS, Limits
from carrotpy.parameters import Parameters
from carrotpy.result import editing, showing
from carrotpy.result.editing import Edit
from carrotpy.result.explaining import Explainer, Sliders
from carrotpy.result.placing import Placer

_FIELD_SAMPLE = 100

Namer = Callable[[list[str], list[Document]], str | None]
"""Is given a group's phrases and its most typical documents, and returns its label, or None to keep ours."""


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The groups of one input. It never changes: each edit returns a new one."""

    explainer: Explainer
    clusters: list[Cluster]
    """Best first."""
    subject: list[str] = field(default_factory=list)
    """The phrases that the whole input is about."""
    edits: tuple[Edit, ...] = ()
    given_homes: Ints | None = None
    """Each document's main top-level group. None leaves them to be worked out when they are first needed."""
    max_lost_id: int = OTHER
    """No id up to this is given again, since a group that an edit emptied may have had it."""

    @classmethod
    def numbered(
        cls,
        explainer: Explainer,
        clusters: list[Cluster],
        subject: Sequence[str] = (),
        homes: Ints | None = None,
    ) -> Self:
        """Take over new groups. The top-level ones get the ids from 0, and then each level in turn."""
        queue = list(clusters)
        for id, group in enumerate(queue):
            group.id, group.evidence = id, explainer
            queue += group.clusters
        return cls(explainer, clusters, list(subject), given_homes=homes)

    @classmethod
    def of(cls, documents: Documents, clusters: Iterable[Cluster], query: str = "") -> "Result":
        """A result with groups that were made in some other way."""
        explainer = Explainer(Collection(records_of(documents), query), Parameters(), Sliders(0.0, 0.0))
        return cls(explainer, []).with_clusters(clusters)

    def with_clusters(self, clusters: Iterable[Cluster]) -> "Result":
        """The same documents in other groups. A group whose id is missing or taken gets a new one."""
        clusters = list(clusters)
        taken, spare = {OTHER}, max([self._spare_id, *(group.id + 1 for group in walk(clusters))])

        def adopted(group: Cluster) -> Cluster:
            nonlocal spare
            id = group.id
            if id in taken:
                id, spare = spare, spare + 1
            taken.add(id)
            return replace(group, id=id, evidence=self.explainer, clusters=list(map(adopted, group.clusters)))

        return replace(self, clusters=list(map(adopted, clusters)), given_homes=None)

    # What it holds

    @property
    def documents(self) -> list[Document]:
        return self.explainer.collection.documents

    @property
    def field_names(self) -> Fields:
        """What the documents' titles, snippets and addresses were called in the input."""
        return self.explainer.collection.records.names

    @property
    def query(self) -> str:
        return self.explainer.collection.query

    @property
    def parameters(self) -> Parameters:
        return self.explainer.parameters

    @property
    def merge_threshold(self) -> float:
        """The value used: the caller's, or else the one chosen from the input."""
        return self.explainer.sliders.merge_threshold

    @property
    def min_base_score(self) -> float:
        """The value used: the caller's, or else the one chosen from the input."""
        return self.explainer.sliders.min_base_score

    @property
    def embeddings(self) -> Embeddings | None:
        return self.explainer.collection.embeddings

    @property
    def model(self) -> str:
        """The sentence model that was used, if any."""
        return self.embeddings.model if self.embeddings else ""

    @cached_property
    def other(self) -> list[int]:
        """The documents in no group."""
        return sorted(set(range(len(self.documents))).difference(*[own.documents for own in self.clusters]))

    @cached_property
    def homes(self) -> Ints:
        return self.explainer.main_groups(self.clusters) if self.given_homes is None else self.given_homes

    @property
    def assignments(self) -> list[int]:
        """For each document, the id of its main top-level group, or -1 for Other."""
        return self.homes.tolist()

    def group(self, id: int) -> Cluster:
        """The group or subgroup with this id."""
        return editing.path_to(self.clusters, id)[-1]

    def explain(self, group: Cluster | int) -> Explanation:
        """Why a group exists: the phrases that its documents share, and the merges that made it."""
        return self.explainer.explain(self._own(group))

    def mark(self, group: Cluster | int, position: int) -> tuple[list[Piece], list[Piece]]:
        """A document's title and snippet, with a group's phrases marked."""
        return self.explainer.mark(self._own(group), position)

    def _own(self, group: Cluster | int) -> Cluster:
        if not isinstance(group, Cluster):
            return self.group(group)
        editing.checked_positions(group.documents[-1:], len(self.documents))
        return group

    # Edits

    def rename(self, id: int, label: str) -> "Result":
        path, label = editing.path_to(self.clusters, id), editing.checked_label(label)
        clusters = editing.swapped(self.clusters, path, replace(path[-1], labels=[label]))
        return replace(self, clusters=clusters, edits=(*self.edits, Edit("rename", [int(id)], [], label)))

    def merge(self, ids: Iterable[int]) -> "Result":
        """Make one group of several. It keeps the first one's id, label and parent."""
        given = ids if isinstance(ids, Iterable) else [ids]
        own = list(dict.fromkeys(editing.path_to(self.clusters, id)[-1].id for id in given))
        if len(own) < 2:
            raise InputError("A merge needs the ids of at least two groups.")
        clusters, homes = self.clusters, self.homes.copy()
        for id in own[1:]:
            target, source = editing.path_to(clusters, own[0]), editing.path_to(clusters, id)
            clusters = editing.merged(clusters, target, source, self.parameters.max_labels)
            positions = np.array(source[-1].documents, np.int64)
            homes[positions[homes[positions] == source[0].id]] = target[0].id
        return self._edited(clusters, homes, Edit("merge", own, [], ""))

    def move(self, positions: Iterable[int] | int, id: int) -> "Result":
        """Put documents in a group, or in Other (-1), and take them out of all others. Emptied groups go."""
        own = editing.checked_positions(positions, len(self.documents))
        path = () if id == OTHER else editing.path_to(self.clusters, id)
        return self._moved(self.clusters, path, Edit("move", [int(id)], own, ""))

    def new_group(self, positions: Iterable[int] | int, label: str) -> "Result":
        """Move documents to a new top-level group, which stands last."""
        own, label = editing.checked_positions(positions, len(self.documents)), editing.checked_label(label)
        if not own:
            raise InputError("A new group needs at least one document.")
        group = Cluster([label], [], 0.0, [], self._spare_id, self.explainer)
        return self._moved([*self.clusters, group], (group,), Edit("new_group", [group.id], own, label))

    def named(self, namer: Namer) -> "Result":
        """With each group and subgroup labelled by a function of the caller's. Our labels come second."""

        def labelled(group: Cluster) -> Cluster:
            shared = [base.phrase for base in self.explain(group).base_clusters]
            phrases = list(dict.fromkeys([*group.labels, *shared]))
            label = namer(phrases, [self.documents[position] for position in group.typical])
            own = [] if label is None else [editing.checked_label(label)]
            labels = list(dict.fromkeys([*own, *group.labels]))[: self.parameters.max_labels]
            return replace(group, labels=labels, clusters=list(map(labelled, group.clusters)))

        return replace(self, clusters=list(map(labelled, self.clusters)))

    @property
    def _spare_id(self) -> int:
        """One that no group has, or had before an edit."""
        used = [group.id for group in walk(self.clusters)] + [id for edit in self.edits for id in edit.ids]
        return max([*used, self.max_lost_id]) + 1

    def _moved(self, clusters: list[Cluster], path: editing.Path, edit: Edit) -> "Result":
        homes = self.homes.copy()
        homes[edit.positions] = path[0].id if path else OTHER
        return self._edited(editing.moved(clusters, set(edit.positions), path), homes, edit)

    def _edited(self, clusters: list[Cluster], homes: Ints, edit: Edit) -> "Result":
        return replace(
            self,
            clusters=clusters,
            edits=(*self.edits, edit),
            given_homes=homes,
            max_lost_id=self._spare_id - 1,
        )

    # New documents

    def assign(self, documents: Documents, **keywords: Any) -> list[int]:
        """For each new document, the id of its top-level group, or -1. The keywords are those of `apply`."""
        return self.apply(documents, **keywords).assignments

    def apply(
        self,
        documents: Documents,
        *,
        title_field: str | None = None,
        snippet_field: str | None = None,
        url_field: str | None = None,
        embeddings: Any = None,
        models: Container[str] | None = None,
        progress: Progress | None = None,
        limits: Limits = DEFAULT_LIMITS,
    ) -> "Result":
        """A result for new documents, which has these top-level groups, even those that get none of them.

        If a model made this result, it embeds them, unless `models` is given and does not list it.
        """
        records = records_of(documents, (title_field, snippet_field, url_field), limits, self.field_names)
        if not (title_field or snippet_field or isinstance(documents, Records)):
            self.check_guess(records.names)
        new = Collection(
            records, self.query, self._embedded(records.documents, embeddings, models, progress, limits)
        )
        homes = self._placer(new)
        seen = self._seen
        homes = np.array(
            [seen.get(own[:2], id) for own, id in zip(new.documents, homes.tolist(), strict=True)], np.int64
        )
        explainer = Explainer(new, self.parameters, self.explainer.sliders)
        clusters = [
            Cluster(
                list(group.labels),
                np.flatnonzero(homes == group.id).tolist(),
                group.score,
                [],
                group.id,
                explainer,
            )
            for group in self.clusters
        ]
        return Result(explainer, clusters, list(self.subject), given_homes=homes)

    def check_guess(self, guessed: Fields) -> None:
        """New records that lack the text's field must not be sorted by one that was beside it."""
        ours = self.field_names.snippet or self.field_names.title
        theirs = {guessed.title, guessed.snippet} - {""}
        beside = {name for document in self.documents[:_FIELD_SAMPLE] for name in document.fields}
        if theirs and theirs <= beside:
            raise InputError(
                f"These groups were made from the field {ours!r}, in which the new records have no text. "
                "To sort them by another, name it as the snippet field."
            )

    @cached_property
    def _moved_positions(self) -> list[int]:
        """The latest edit's come last."""
        return [position for edit in self.edits for position in edit.positions]

    @cached_property
    def _placer(self) -> Placer:
        is_moved = np.zeros(len(self.documents), np.bool_)
        is_moved[self._moved_positions] = True
        return Placer(self.explainer.collection, self.parameters, self.homes, is_moved)

    @cached_property
    def _seen(self) -> dict[tuple[str, str], int]:
        """The group of each text that this result has. Of its copies, one that was moved decides."""
        documents, ids = self.documents, self.assignments
        positions = chain(range(len(documents)), self._moved_positions)
        return {text: ids[at] for at in positions if any(text := documents[at][:2])}

    def _embedded(
        self,
        documents: list[Document],
        given: Any,
        models: Container[str] | None,
        progress: Progress | None,
        limits: Limits,
    ) -> Embeddings | None:
        if self.embeddings is None:
            if given is not None:
                raise InputError("These groups were made without embeddings, so new documents need none.")
            return None
        if given is None:
            if not self.model:
                raise InputError(
                    "These groups were made with embeddings. Give those of the new documents too."
                )
            if models is not None and self.model not in models:
                raise InputError(
                    f"These groups were made with the model {self.model}, which is not allowed here."
                )
            # The name may come from someone else's file, so no model is fetched but our own.
            given = embed(
                documents, self.model, progress=progress, download=self.model in AUTO_MODELS, limits=limits
            )
        found, width = checked(given, len(documents)), self.embeddings.vectors.shape[1]
        if documents and found.vectors.shape[1] != width:
            raise InputError(f"The new embeddings need {width:,} columns, like those that made the groups.")
        return Embeddings(found.vectors.reshape(len(documents), width), self.model)

    # Other forms

    def as_dict(self) -> dict[str, Any]:
        """The groups as plain data, without the documents."""
        return {
            "clusters": [group.as_dict() for group in self.clusters],
            "other": list(self.other),
            "assignments": self.assignments,
            "subject": list(self.subject),
            **self.explainer.sliders._asdict(),
        }

    def to_frame(self, backend: str | None = None) -> Any:
        """A row for each document, in order: its own fields, and its groups.

        A frame that went in comes out with more columns. Otherwise `backend` is "pandas" or "polars".
        """
        from carrotpy.result.tables import to_frame

        return to_frame(self, backend)

    def group_columns(self) -> dict[str, list[Any]]:
        """What frames and exports add to each document: its main group and subgroup, and all its groups."""
        from carrotpy.result.tables import group_columns

        return group_columns(self)

    def to_bytes(self) -> bytes:
        """The contents of a saved file."""
        from carrotpy.result.saved import to_bytes

        return to_bytes(self)

    def save(self, file: str | PathLike[str] | BinaryIO) -> None:
        """Write everything, the documents included, to a file that `carrotpy.load` reads."""
        from carrotpy.result.saved import save

        save(self, file)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle leaves out what can be computed again."""
        return type(self), tuple(getattr(self, own.name) for own in fields(self))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return self._compared() == other._compared()

    def _compared(self) -> tuple[Any, ...]:
        texts = [document.texts for document in self.documents]
        return self.clusters, self.subject, self.query, self.parameters, self.explainer.sliders, texts

    def __repr__(self) -> str:
        return showing.as_text(self)

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return showing.as_html(self)
