"""The cases of Polish nouns that the dictionary lacks: names such as mBank, and loans such as pellet."""

import re
from collections.abc import Collection

from carrotpy.text.agreement import forms

_SHORTEST_BASE = 4
_CASE = re.compile(r"(.+?)'?(?:owi|i?em|ami|ach|ów|om|ie|[auyięą])")
_FEMININE_ENDINGS = ("y", "i", "ę", "ą", "ie", "ami", "ach", "om")
_MASCULINE_ENDINGS = {"a", "u", "em", "iem", "owi", "ie"}
# The endings that leave no doubt of the nominative, given the gender and case.
_SINGULAR = {
    "u": ("", "m3", "gen.loc"),
    "a": ("", "m3", "gen"),
    "owi": ("", "m3", "dat"),
    "iem": ("", "m3", "inst"),
    "em": ("", "m3", "inst"),
    "y": ("a", "f", "gen"),
    "ę": ("a", "f", "acc"),
    "ą": ("a", "f", "inst"),
    "cji": ("cja", "f", "gen.dat.loc"),
    "ii": ("ia", "f", "gen.dat.loc"),
    "ki": ("ka", "f", "gen"),
}
# Before the locative's -e, the last consonant softens: Revolut, Revolucie.
_SOFTENED = {"ście": "st", "cie": "t", "dzie": "d", "rze": "r", "ce": "k"}


def foreign_bases(word: str) -> set[str]:
    """The nominatives that a word may have, if it is in another case."""
    stems = {word.removesuffix(soft) + hard for soft, hard in _SOFTENED.items() if word.endswith(soft)}
    bases = stems | {stem + "a" for stem in stems}
    if case := _CASE.fullmatch(word):
        bases |= {case[1], case[1] + "a"} if word.endswith(_FEMININE_ENDINGS) else {case[1]}
    return {base for base in bases if len(base) >= _SHORTEST_BASE}


def foreign_singular(word: str, agreed: int) -> tuple[str, str] | None:
    """A word's nominative and gender, given the forms that its adjectives allow."""
    for ending, (nominative, gender, cases) in _SINGULAR.items():
        if word.endswith(ending) and len(word) > _SHORTEST_BASE and agreed & forms("sg", cases, gender):
            return word.removesuffix(ending).rstrip("'") + nominative, gender
    return None


def foreign_nominative(seen: Collection[str]) -> str | None:
    """A word's base, if its forms show it: Facebooka and Facebooku."""
    base = min(seen, key=len)
    while not all(text.startswith(base) for text in seen):
        base = base[:-1]
    endings = {text[len(base) :] for text in seen}
    return base if "" in endings or (endings <= _MASCULINE_ENDINGS and endings != {"a", "ie"}) else None
