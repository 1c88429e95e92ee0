"""What every algorithm gives back, and the little that it may ask about labels."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from carrotpy.features.lists import Lists
from carrotpy.kernels import Floats, Ints


class Join(NamedTuple):
    """Two parts of a group, as phrases, and their likeness when they merged."""

    left: int
    right: int
    similarity: float


class Grouping(NamedTuple):
    """Unlabelled groups. Siblings stand best first, and a subgroup after its parent."""

    members: Lists
    scores: Floats
    merge_threshold: float
    min_base_score: float
    bases: Lists | None = None
    """The phrases that make each group and are to name it, if the algorithm has such."""
    parents: Ints | None = None
    """Each group's parent, or -1."""
    homes: Ints | None = None
    """Each document's main group, or -1, if the algorithm knows it."""
    joins: Callable[[int], list[Join]] | None = None
    """How a group was merged. Called only when someone asks why."""

    def parent_list(self) -> list[int]:
        return [-1] * self.members.size if self.parents is None else self.parents.tolist()


class LabelJudge(Protocol):
    """For an algorithm that finds labels first, and then their documents."""

    @property
    def noun_phrase_quality(self) -> Floats:
        """For each phrase, how well it reads as a label, or 0 if it is no noun phrase."""

    def text(self, phrase: int) -> str | None:
        """A phrase as a label, or None if it may not be one."""
