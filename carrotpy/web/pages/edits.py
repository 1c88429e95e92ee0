"""A visitor's corrections to the groups.

The address has the token of a list of edits, which never changes: one more edit makes a new list. So Back,
sharing and undoing need nothing else, and no one sees edits without their address.

An edit names documents by their text, and a group by its documents. It can thus be replayed on the groups of
other settings, or on a longer search, and it comes back into force when its group does.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, Self
from zlib import crc32

from pydantic import BaseModel, ConfigDict, ValidationError

from carrotpy.clusters import OTHER
from carrotpy.documents import Document
from carrotpy.errors import InputError
from carrotpy.result import Result
from carrotpy.web.pages.groups import Group, groups_of, walk
from carrotpy.web.store import store

MOST_EDITS = 500
LANDMARKS = 48
MIN_LIKENESS = 1 / 3
"""The Jaccard index below which a group no longer stands for the one that was edited."""


class Fingerprints:
    """A number for each document that depends on its text, and on how many copies of it come earlier."""

    def __init__(self, documents: Sequence[Document]) -> None:
        copies: Counter[int] = Counter()
        self.of_position = []
        for document in documents:
            text = crc32("\n".join(document.texts).encode(errors="replace"))
            self.of_position.append(copies[text] << 32 | text)
            copies[text] += 1
        self._positions = {fingerprint: position for position, fingerprint in enumerate(self.of_position)}

    def positions(self, fingerprints: Iterable[int]) -> list[int]:
        """Of those documents that are here."""
        return [self._positions[own] for own in fingerprints if own in self._positions]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Reference(_Stored):
    """A group as it was when it was edited."""

    key: str
    label: str
    size: int
    landmarks: list[int]
    """The fingerprints of some of its documents, evenly spread."""

    @classmethod
    def to(cls, group: Group, fingerprints: Fingerprints) -> Self:
        spread = group.documents[:: len(group.documents) // LANDMARKS + 1]
        landmarks = [fingerprints.of_position[position] for position in spread]
        return cls(key=group.key, label=group.label, size=len(group.documents), landmarks=landmarks)

    def among(self, groups: Sequence[Group], fingerprints: Fingerprints) -> Group | None:
        """The group that holds most of its documents and is most like it."""
        if not self.size:
            return next((group for group in groups if group.key == self.key), None)
        landmarks = set(fingerprints.positions(self.landmarks))
        likeness = {}
        for group in groups:
            common = self.size * len(landmarks.intersection(group.documents)) / len(self.landmarks or [0])
            if 2 * common > self.size:
                likeness[group] = common / (self.size + len(group.documents) - common)
        best = max(likeness, key=lambda group: (likeness[group], group.key == self.key), default=None)
        return best if best and likeness[best] >= MIN_LIKENESS else None


class Edit(_Stored):
    kind: Literal["rename", "merge", "move", "new_group"]
    groups: list[Reference] = []
    """For a move, where to; none is Other."""
    documents: list[int] = []
    label: str = ""

    def applied(self, result: Result, fingerprints: Fingerprints) -> Result | None:
        """None if what it names is not among these groups."""
        groups = [group for group in walk(groups_of(result)) if not group.is_other]
        found = [reference.among(groups, fingerprints) for reference in self.groups]
        ids = list(dict.fromkeys(group.cluster.id for group in found if group and group.cluster))
        positions = fingerprints.positions(self.documents)
        if None in found or (self.documents and not positions):
            return None
        if self.kind == "rename":
            return result.rename(ids[0], self.label) if ids else None
        if self.kind == "merge":
            return result.merge(ids) if len(ids) > 1 else result
        if self.kind == "new_group":
            return result.new_group(positions, self.label)
        return result.move(positions, ids[0] if ids else OTHER)


class _List(_Stored):
    format: Literal["carrotpy-edits"]
    version: Literal[1]
    edits: list[Edit]


class Replay(NamedTuple):
    result: Result
    waiting: list[Edit]
    """Those that do not apply to these groups."""


def replay(edits: Iterable[Edit], result: Result, fingerprints: Fingerprints) -> Replay:
    waiting = []
    for edit in edits:
        edited = None
        with suppress(
            InputError
        ):  # as when a regrouping has made one of two merged groups the other's parent
            edited = edit.applied(result, fingerprints)
        if edited is None:
            waiting.append(edit)
        else:
            result = edited
    return Replay(result, waiting)


def keep(edits: Sequence[Edit]) -> str:
    """Store a list, and return its token."""
    if len(edits) > MOST_EDITS:
        raise InputError(
            f"Too many edits: the limit is {MOST_EDITS}. Download the saved groups, and open them to go on."
        )
    stored = _List(format="carrotpy-edits", version=1, edits=list(edits))
    return store().put(stored.model_dump_json().encode(), "edits.json")


def recall(token: str) -> list[Edit]:
    """Raises Expired as an upload does."""
    try:
        edits = _List.model_validate_json(store().get(token)[0]).edits
    except ValidationError:
        raise InputError("The address names no list of edits.") from None
    return edits[:MOST_EDITS]
