"""The cases of Polish nouns that the dictionary lacks: names such as mBank, and loans such as pellet."""

import re

_SHORTEST_BASE = 4
_CASE = re.compile(r"(.+?)'?(?:owi|i?em|ami|ach|ów|om|ie|[auyięą])")
_FEMININE_ENDINGS = ("y", "i", "ę", "ą", "ie", "ami", "ach", "om")
# Before the locative's -e, the last consonant softens: Revolut, Revolucie.
_SOFTENED = {"ście": "st", "cie": "t", "dzie": "d", "rze": "r", "ce": "k"}


def foreign_bases(word: str) -> set[str]:
    """The nominatives that a word may have, if it is in another case."""
    stems = {word.removesuffix(soft) + hard for soft, hard in _SOFTENED.items() if word.endswith(soft)}
    bases = stems | {stem + "a" for stem in stems}
    if case := _CASE.fullmatch(word):
        bases |= {case[1], case[1] + "a"} if word.endswith(_FEMININE_ENDINGS) else {case[1]}
    return {base for base in bases if len(base) >= _SHORTEST_BASE}
