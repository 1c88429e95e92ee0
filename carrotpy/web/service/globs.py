"""Carrot2's globs, which match a whole text word by word, as regular expressions."""

import re

_TOKEN = re.compile(r"""(["'])((?:\\.|[^\\])*?)\1(?!\S)|((?:\\.|\S)+)""")
_ESCAPED = re.compile(r"\\(.)")
_SPECIAL = re.compile(r"""[*+?"'\\]""")
_WORD = r"\S+ "
# For each wildcard, the words that it needs, and then how it skips more.
_WILDCARDS = {"?": (1, ""), "*": (0, "*"), "*?": (0, "*?"), "+": (1, "*"), "+?": (1, "*?")}


def is_plain(glob: str) -> bool:
    return not _SPECIAL.search(glob)


def spaced(text: str) -> str:
    """The form of a text that a pattern is matched against: each word, and a space."""
    return "".join(f"{word} " for word in text.split())


def pattern_of(glob: str) -> re.Pattern[str]:
    """`*` skips to the last place where the next word fits, and `*?` to the first. Neither tries again."""
    pattern = skip = ""
    for quote, quoted, bare in _TOKEN.findall(glob):
        needed, repeat = _WILDCARDS.get(bare, (1, ""))
        literal = re.escape(_ESCAPED.sub(r"\1", bare or quoted))
        if " " in literal:  # it stands for one word, and no word has a space
            literal = "(?!)"
        word = _WORD if bare in _WILDCARDS else f"{literal} " if quote else f"(?i:{literal}) "
        if needed:
            pattern, skip = f"{pattern}(?>{skip}{word})", ""
        if repeat:
            skip = f"(?:{_WORD}){repeat}"
    return re.compile(pattern + skip)
