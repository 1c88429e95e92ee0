"""Translation of finished messages.

Errors and problems are plain English strings: the layers that make them know no language, and they are kept
in caches and files before anyone reads them. So a message is recognised by its template, in which `{}` stands
for each value, and the translation puts the values back, as `{}` or `{0}`.
"""

import re
from collections.abc import Mapping
from itertools import starmap
from typing import NamedTuple

LONGEST, DEEPEST = 4_000, 12
"""No message of ours is longer, or has more messages within one another."""

_SENTENCE_END = re.compile(r"(?<=[.?]) ")
_LARGE_NUMBER = re.compile(r"\d{1,3}(,\d{3})+")


class _Wording(NamedTuple):
    pattern: re.Pattern[str]
    translation: str
    specificity: int
    """How much of its template is fixed text."""
    is_open_ended: bool


class Wordings:
    def __init__(self, translations: Mapping[str, str], thousands: str) -> None:
        """`thousands` is what the language writes between the groups of a number's digits."""
        self._thousands = thousands
        self._wordings = sorted(starmap(_wording, translations.items()), key=lambda own: -own.specificity)

    def reword(self, message: str, depth: int = 0) -> str:
        """One message, or several in a row. A value may be a message too. What is unknown stays as it is."""
        if _LARGE_NUMBER.fullmatch(message):
            return message.replace(",", self._thousands)
        if len(message) > LONGEST or depth > DEEPEST:
            return message
        whole, values = self._recognise(message)
        for end in _SENTENCE_END.finditer(message):
            first, _ = self._recognise(message[: end.start()])
            if first and not first.is_open_ended and first.specificity >= (whole.specificity if whole else 0):
                return " ".join(
                    self.reword(own, depth + 1) for own in (message[: end.start()], message[end.end() :])
                )
        return (
            whole.translation.format(*(self.reword(own, depth + 1) for own in values)) if whole else message
        )

    def _recognise(self, message: str) -> tuple[_Wording | None, tuple[str, ...]]:
        for wording in self._wordings:
            if match := wording.pattern.fullmatch(message):
                return wording, match.groups()
        return None, ()


def _wording(template: str, translation: str) -> _Wording:
    """Each value ends where the text after it first stands, so matching never tries another way."""
    first, *rest = map(re.escape, template.split("{}"))
    values = [*(f"(?>(.*?){text})" for text in rest[:-1]), *(f"(.*){text}" for text in rest[-1:])]
    if values and not first:  # what stands before a colon is a file's name, and no part of the first value
        values[0] = values[0].replace(".*?", "(?:(?!: ).)*?", 1)
    pattern = re.compile(first + "".join(values), re.DOTALL)
    return _Wording(pattern, translation, len(template.replace("{}", "")), template.endswith("{}"))
