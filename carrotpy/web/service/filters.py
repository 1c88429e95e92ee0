"""Carrot2's word and label filters. They are a client's patterns, so they run on a budget."""

import math
import re
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Literal

import regex
from pydantic import BaseModel, ConfigDict, Field

from carrotpy.documents import Document
from carrotpy.errors import InputError, LimitError
from carrotpy.parameters import Entry
from carrotpy.text.globs import matcher
from carrotpy.text.tokens import tokenise
from carrotpy.text.wordlists import entries
from carrotpy.web.service import globs

BUDGET_SECONDS = 1.0
"""The processor time for all the patterns of one request."""
MAX_PATTERN_SIZE = 100_000
"""The size of one request's regular expressions with their repeats written out, as compiling does."""
MOMENT_SECONDS = 0.002
MAX_WORD = 100

Entries = list[Entry] | None

_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.DOTALL)
_ESCAPE = re.compile(r"\\[^)]", re.DOTALL)
_REPEAT = re.compile(r"([)}]?)(?:\{(\d+)|\+)")
# Any `(?` but plain groups, look-arounds and flags: recursion, or comments that could hide a repeat.
_EXOTIC = re.compile(r"\(\?(?![=!>]|P?<[=!\w]|[imsu-]*[:)])")


class Dictionary(BaseModel):
    """A word or label is filtered out if it matches any entry."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)

    kind: Literal["DefaultDictionaryImpl"] | None = Field(default=None, alias="@type")
    exact: Entries = Field(default=None, description="Whole words or labels, in any letter case.")
    glob: Entries = Field(default=None, description="? is one word, * any number and + one or more.")
    regexp: Entries = Field(default=None, description="Regular expressions, which may match any part.")


class Budget:
    """What one request's patterns may still use. It counts this thread's time, whatever the server's load."""

    def __init__(self) -> None:
        self.seconds = BUDGET_SECONDS
        self.size = MAX_PATTERN_SIZE

    def run(self, work: Callable[..., Any], *arguments: Any) -> Any:
        started = time.thread_time()
        try:
            result = work(*arguments)
        except (TimeoutError, MemoryError):
            self.seconds = 0
        self.seconds -= time.thread_time() - started
        if self.seconds <= 0:
            raise LimitError(f"The filters' patterns take too long: the limit is {BUDGET_SECONDS:g} second.")
        return result


class Filter:
    """Says whether a text matches any entry of some dictionaries."""

    def __init__(
        self, dictionaries: Sequence[Dictionary], budget: Budget, banned: Sequence[str] = ()
    ) -> None:
        self._budget = budget
        given = [entry for each in dictionaries for entry in each.glob or ()]
        self._exact = {entry.lower() for each in dictionaries for entry in each.exact or ()}
        self._exact.update(" ".join(entry.lower().split()) for entry in given if globs.is_plain(entry))
        self._globs = [budget.run(globs.pattern_of, entry) for entry in given if not globs.is_plain(entry)]
        self._patterns = [
            budget.run(_compile, entry, budget) for each in dictionaries for entry in each.regexp or ()
        ]
        self._is_banned = budget.run(matcher, banned)

    def matches_label(self, label: str) -> bool:
        return self._budget.run(self._is_banned, label) or any(map(self._matches, _spellings(label)))

    def matching_words(self, documents: Iterable[Document]) -> list[str]:
        """The exact entries, and those of the documents' words that match a pattern, in lower case."""
        matching = set(self._exact)
        if self._globs or self._patterns:
            tokens = tokenise([text for document in documents for text in (document.title, document.snippet)])
            words = tokens.words.tolist()
            matching.update(word for word in words if len(word) <= MAX_WORD and self._matches(word))
        return sorted(matching)

    def _matches(self, text: str) -> bool:
        return (
            text.lower() in self._exact
            or self._budget.run(self._fits_glob, globs.spaced(text))
            or any(self._budget.run(self._fits, pattern, text) for pattern in self._patterns)
        )

    def _fits_glob(self, words: str) -> bool:
        return any(glob.fullmatch(words) for glob in self._globs)

    def _fits(self, pattern: Any, text: str) -> bool:
        # Handing the interpreter over costs more than a usual match, so only a slow one does it.
        try:
            return bool(pattern.search(text, concurrent=False, timeout=MOMENT_SECONDS))
        except TimeoutError:
            return bool(pattern.search(text, concurrent=True, timeout=self._budget.seconds))


def _spellings(label: str) -> set[str]:
    """Ours, and Carrot2's: "History of Jaguar Cars". Its stop words are not ours, so "Of" is tried too."""
    words = label.split(" ")
    capitalised = [word.capitalize() if word.islower() else word for word in words]
    inner = [own if own in _stop_words() else other for own, other in zip(words, capitalised, strict=True)]
    return {label, " ".join(capitalised), " ".join(capitalised[:1] + inner[1:])}


@cache
def _stop_words() -> set[str]:
    return {
        word for code in ("en", "pl") for line in entries(f"stopwords.{code}.txt") for word in line.split()
    }


def _compile(entry: str, budget: Budget) -> Any:
    r"""Compile a pattern in Java's syntax, which adds `\Q...\E` and an empty `(?)` to Python's."""
    pattern = _QUOTED.sub(lambda part: part[0] if part[1] is None else re.escape(part[1]), entry)
    pattern = pattern.removeprefix("(?)").replace(r"\p{Punct}", r"\p{posix_punct}")  # which has + and $ too
    bare = _ESCAPE.sub("x", pattern)
    if _EXOTIC.search(bare):
        raise InputError(f"Invalid regexp {entry!r}: recursion, comments and flags but imsu are not allowed.")
    budget.size -= _unrolled_size(bare)
    if budget.size < 0:
        raise LimitError(f"The regexps repeat too much: the limit is {MAX_PATTERN_SIZE:,} steps written out.")
    try:
        return regex.compile(pattern, cache_pattern=False)
    except RecursionError:
        raise InputError(f"Invalid regexp {entry!r}: it is nested too deeply.") from None
    except (regex.error, ValueError, OverflowError) as error:
        raise InputError(f"Invalid regexp {entry!r}: {error}.") from None


def _unrolled_size(pattern: str) -> int:
    """An upper bound, which takes every repeated group to hold the rest. No timeout covers compiling."""
    repeats = [(bool(closing), int(least or 1) + 1) for closing, least in _REPEAT.findall(pattern)]
    flat = len(pattern) + sum(copies for of_group, copies in repeats if not of_group)
    return flat * math.prod(copies for of_group, copies in repeats if of_group)
