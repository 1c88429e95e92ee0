"""The plain files in `dictionaries/`. Files of the same names in $CARROTPY_DICTIONARIES extend them."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import stopwordsiso

from carrotpy.errors import InputError
from carrotpy.kernels import Floats
from carrotpy.paths import DICTIONARIES
from carrotpy.text.flags import ACRONYM, BEFORE_NOUN, BEFORE_VERB, CONNECTOR, DETERMINER, PHRASAL, STOP
from carrotpy.text.words import Table, Words

OWN_LANGUAGES = ("en", "pl")
RARE = 1.5  # the commonness of a stem that is not listed
BARE = str.maketrans("ąćęłńóśźż", "acelnoszz")
_DETERMINERS = "a an the my your his its our their any every some"
_ROLES = {
    "en": {
        BEFORE_NOUN: f"{_DETERMINERS} no another each of in on at for with from by about into during between",
        BEFORE_VERB: "to can cannot could may might must should will would i we you he she they who "
        "please don't doesn't didn't can't won't",
        DETERMINER: f"{_DETERMINERS} me him them it that",
        PHRASAL: "up down in out on off over",
    },
    "pl": {BEFORE_NOUN: "bez dla do od przez u wobec wśród z ze"},
}


def entries(name: str) -> list[str]:
    """The lines of a list, without comments and blank lines."""
    paths = [DICTIONARIES / name]
    if folder := os.environ.get("CARROTPY_DICTIONARIES"):
        if not Path(folder).is_dir():
            raise InputError(f"CARROTPY_DICTIONARIES is not a folder: {folder}")
        paths.append(Path(folder, name))
    return [line for path in paths if path.exists() for line in _lines(path) if line and line[0] != "#"]


def _lines(path: Path) -> Iterable[str]:
    try:
        return map(str.strip, path.read_text(encoding="utf-8-sig").splitlines())
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8. Save it again in that encoding.") from None


@cache
def scored_words(name: str) -> tuple[Words, Floats]:
    """Read a file whose lines are a number and then the words that have it."""
    rows = [line.partition(" ") for line in entries(name)]
    values = np.repeat([float(value) for value, _, _ in rows], [len(words.split()) for _, _, words in rows])
    return Words.of(" ".join(words for _, _, words in rows).split()), values


@cache
def commonness(language: str) -> Table:
    """Of each stem, log2 of its uses in a million words."""
    words, values = scored_words(f"frequencies.{language}.txt")
    return Table(words.hashes(), values, RARE)


def stop_words(language: str) -> list[str]:
    """In lower case, with and without Polish diacritics."""
    words = " ".join(entries(f"stopwords.{language}.txt")).lower().split()
    if language in OWN_LANGUAGES:
        return [*words, *(word.translate(BARE) for word in words)]
    return words + sorted(word for word in stopwordsiso.stopwords(language) if word.split() == [word])


@cache
def ignored_words(language: str) -> Table:
    """The flags of each stop word."""
    connectors = " ".join(entries(f"connectors.{language}.txt")).lower()
    flags = dict.fromkeys(stop_words(language), STOP)
    for flag, words in {CONNECTOR: connectors, **_ROLES.get(language, {})}.items():
        flags.update({word: flags.get(word, STOP) | flag for word in words.split()})
    for word in flags.keys() & " ".join(entries("acronyms.txt")).lower().split():
        flags[word] |= ACRONYM
    return Table(Words.of(flags).hashes(), np.array(list(flags.values()), np.uint32))
