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
from carrotpy.text.flags import CONNECTOR, STOP
from carrotpy.text.words import Table, Words

OWN_LANGUAGES = ("en", "pl")
RARE = 1.5  # the commonness of a stem that is not listed
BARE = str.maketrans("ąćęłńóśźż", "acelnoszz")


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
    connectors, others = " ".join(entries(f"connectors.{language}.txt")).lower().split(), stop_words(language)
    flags = np.repeat(np.array([STOP | CONNECTOR, STOP], np.uint32), [len(connectors), len(others)])
    return Table(Words.of([*connectors, *others]).hashes(), flags)
