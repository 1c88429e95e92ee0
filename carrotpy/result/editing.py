"""Changes to a tree of groups. Each gives a new tree, which shares the untouched groups with the old."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, NamedTuple

from carrotpy.clusters import OTHER, Cluster, paths
from carrotpy.errors import InputError
from carrotpy.fields.records import without_surrogates

MAX_LABEL_CHARACTERS = 1_000

Path = tuple[Cluster, ...]
"""A group's ancestors from the top down, and then the group. Other's is empty."""


class Edit(NamedTuple):
    """A change that was made to a result."""

    action: Literal["rename", "merge", "move", "new_group"]
    ids: list[int]
    """The group that was renamed, that took the documents, or that is new; then those merged into it."""
    positions: list[int]
    label: str


def path_to(groups: Sequence[Cluster], id: Any) -> Path:
    if not _is_whole(id):
        raise InputError(f"A group's id is a whole number, not {type(id).__name__}.")
    if id == OTHER:
        raise InputError("Other is not a group. Move documents into it or out of it instead.")
    for path in paths(groups):
        if path[-1].id == id:
            return path
    raise InputError(f"No group has the id {id}.")


def checked_label(label: Any) -> str:
    if not isinstance(label, str) or not label.strip():
        raise InputError("A label must be a text that is not blank.")
    if len(label) > MAX_LABEL_CHARACTERS:
        raise InputError(f"A label may have at most {MAX_LABEL_CHARACTERS:,} characters.")
    return without_surrogates(" ".join(label.split()))


def checked_positions(given: Any, count: int) -> list[int]:
    """One position or several, once each and in order."""
    positions = list(given) if isinstance(given, Iterable) else [given]
    for position in positions:
        if not _is_whole(position):
            raise InputError(f"A document's position is a whole number, not {type(position).__name__}.")
        if not 0 <= position < count:
            raise InputError(f"There is no document at position {position}. Positions count from 0.")
    return sorted(set(map(int, positions)))


def swapped(groups: Sequence[Cluster], path: Path, new: Cluster | None) -> list[Cluster]:
    """With the group at the end of a path replaced, or removed."""
    top, *below = path
    if below:
        new = replace(top, clusters=swapped(top.clusters, tuple(below), new))
    return [own for group in groups if (own := new if group is top else group)]


def moved(groups: Sequence[Cluster], positions: set[int], path: Path) -> list[Cluster]:
    """The documents join a group and its ancestors, and leave all others but its own subgroups.

    A group that loses its last document is removed.
    """
    kept = []
    for group in groups:
        if path and group.id == path[0].id:
            subgroups = moved(group.clusters, positions, path[1:]) if path[1:] else group.clusters
            kept.append(
                replace(group, documents=sorted(positions.union(group.documents)), clusters=subgroups)
            )
        elif positions.isdisjoint(group.documents):
            kept.append(group)
        elif rest := [position for position in group.documents if position not in positions]:
            kept.append(replace(group, documents=rest, clusters=moved(group.clusters, positions, ())))
    return kept


def merged(groups: Sequence[Cluster], target: Path, source: Path, max_labels: int) -> list[Cluster]:
    """One group takes another's documents and subgroups. Documents keep their places in unrelated groups."""
    kept, gone = target[-1], source[-1]
    if any(group is gone for group in target):
        raise InputError(f"Group {kept.id} is a subgroup of {gone.id}. To merge them, name {gone.id} first.")
    positions, is_within = set(gone.documents), any(group is kept for group in source)
    groups = swapped(groups, source, None)
    shared = {group.id for group in target}
    for depth in reversed(range(len(source) - 1)):  # the ancestors that it leaves, from the nearest up
        if source[depth].id not in shared and not is_within:
            path = path_to(groups, source[depth].id)
            staying = positions.intersection(at for own in path[-1].clusters for at in own.documents)
            rest = [at for at in path[-1].documents if at not in positions or at in staying]
            groups = swapped(groups, path, replace(path[-1], documents=rest) if rest else None)
    for ancestor in target:
        path = path_to(groups, ancestor.id)
        groups = swapped(
            groups, path, replace(path[-1], documents=sorted(positions.union(path[-1].documents)))
        )
    path = path_to(groups, kept.id)
    union = replace(path[-1], clusters=[*path[-1].clusters, *gone.clusters])
    if not is_within:
        union.labels = list(dict.fromkeys([*kept.labels[:1], *gone.labels[:1], *kept.labels]))[:max_labels]
        union.score = kept.score + gone.score
    return _ranked(swapped(groups, path, union), shared)


def _ranked(groups: Sequence[Cluster], ids: set[int]) -> list[Cluster]:
    """Best first, here and within the groups that have these ids."""
    inner = (replace(own, clusters=_ranked(own.clusters, ids)) if own.id in ids else own for own in groups)
    return sorted(inner, key=lambda group: -group.score)


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
