"""Translation of finished messages.

Errors and problems are plain English strings: the layers that make them know no language, and they are kept
in caches and files before anyone reads them. So a message is recognised by its template, in which `{}` stands
for each value, and the translation puts the values back, as `{}` or `{0}`.
"""

import re
from collections.abc import Mapping

LONGEST = 2_000
"""Matching takes more than linear time, and no message of ours is longer."""


class Wordings:
    def __init__(self, translations: Mapping[str, str]) -> None:
        most_specific_first = sorted(translations, key=lambda template: -len(template.replace("{}", "")))
        self._patterns = [(_pattern(template), translations[template]) for template in most_specific_first]

    def reword(self, message: str) -> str:
        """A value may be a message too, as an error is after a file's name. An unknown text is kept."""
        if len(message) > LONGEST or " " not in message:
            return message
        for pattern, translation in self._patterns:
            if match := pattern.fullmatch(message):
                return translation.format(*map(self.reword, match.groups()))
        return message


def _pattern(template: str) -> re.Pattern[str]:
    return re.compile("(.*?)".join(map(re.escape, template.split("{}"))), re.DOTALL)
