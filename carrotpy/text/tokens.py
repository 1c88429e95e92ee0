"""Cut text into words and sentences.

Kernels read a text as *cells*: each is a character in lower case, with its class in the bits above. Long
inputs are read a batch of fields at a time, so that the cells stay in the processor's cache.
"""

import re
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from carrotpy.kernels import Ints, borrowed, kernel, subkernel
from carrotpy.text.flags import (
    ADDRESS,
    BREAK,
    CAPITAL,
    COPYRIGHT,
    DASHED,
    DATE,
    DOTTED,
    FIRST,
    JOINED,
    SHOUTED,
    SYMBOL,
    UPPER,
)
from carrotpy.text.words import EMPTY_HASH, Words, code_points, finished_hash, longer_hash, number

# Classes of character. The first three make up words.
LOWER, CAPS, DIGIT, SPACE, HYPHEN, DOT, APOSTROPHE, AMPERSAND, SUFFIX, AT, END, BAR, SIGN, PAUSE = range(14)
_PUNCTUATION = {
    HYPHEN: "-‐‑",
    DOT: ".",
    APOSTROPHE: "'’",
    AMPERSAND: "&",
    SUFFIX: "+#",
    AT: "@",
    END: "!?…•:;›>\n\r\t",
    BAR: "–—|·»",
    SIGN: "©",
}
_CLASS_SHIFT, _IRREGULAR = 24, 1 << 23  # an irregular character may change when its text is normalised
_CODE = _IRREGULAR - 1
_LAST_CODE = 0xFFFF  # stands for every character above it, which are mostly emoji

_S, _COLON, _SLASH, _COMMA, _BLANK, _ZERO = map(ord, "s:/, 0")
_I, _V, _X = map(ord, "ivx")
_FIRST_YEAR, _LAST_YEAR = 1800, 2099
_PADDING = "\n" * 4  # lets the kernel look ahead without checking bounds
_BATCH = 1 << 18  # characters
_ROUND = 16  # batches that are joined at once, so that their vocabularies do not pile up

# Soft hyphens, joiners and marks of direction. Emoji and the scripts after Armenian need theirs.
_INVISIBLE = "".join(
    map(chr, [0xAD, 0x34F, 0xFEFF, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x206A)])
)
_NEEDLESS = re.compile(f"[{_INVISIBLE}](?<![^\0-\u058f\u1e00-\u206f\ufeff].)")
# Beyond plain Latin, Greek and Cyrillic, a letter may have two spellings.
_IRREGULAR_RANGES = (
    (0x340, 0x388),
    (0x483, 0x1E00),
    (0x1F70, 0x2002),
    (0x2126, 0x212C),
    (0x3099, 0x309B),
    (0xF900, 0xFB50),
)
# Ligatures, as PDF files have them, and full-width digits and letters.
_VARIANTS = "".join(
    map(chr, [*range(0xFB00, 0xFB07), *range(0xFF10, 0xFF1A), *range(0xFF21, 0xFF3B), *range(0xFF41, 0xFF5B)])
)
_VARIANT = re.compile(f"[{_VARIANTS}]")


class Spans(NamedTuple):
    """Where tokens are in the text."""

    texts: list[str]
    """Each field, normalised."""
    fields: Ints
    """Field i has tokens `fields[i]` up to `fields[i + 1]`."""
    starts: Ints
    """For each token, a place in its field's text."""
    ends: Ints


class Tokens(NamedTuple):
    spans: Spans
    flags: Ints
    numbers: Ints
    """Each token's place in `words`."""
    words: Words
    """Each distinct word, in lower case, in order of appearance."""
    hashes: Ints
    """Those of `words`."""

    def tolist(self) -> list[str]:
        return self.words.take(self.numbers).tolist()


def tokenise(fields: Sequence[str]) -> Tokens:
    texts = list(fields)
    lengths = _lengths(texts)
    ends = lengths.cumsum()
    count = int(ends[-1]) // _BATCH + 1 if texts else 1
    if count == 1:
        return _tokenise(texts, lengths)
    count += count % 2  # as many for each thread
    bounds = [0, *ends.searchsorted(np.arange(1, count) * ends[-1] // count).tolist(), len(texts)]
    batches = [(texts[start:end], lengths[start:end]) for start, end in pairwise(bounds)]
    with ThreadPoolExecutor(2) as pool:
        rounds = (batches[first : first + _ROUND] for first in range(0, count, _ROUND))
        return _concatenate(
            [_concatenate(list(pool.map(_tokenise, *zip(*own, strict=True)))) for own in rounds]
        )


def normalise(text: str) -> str:
    """One spelling for what looks the same."""
    return unicodedata.normalize("NFC", _VARIANT.sub(_plain, _NEEDLESS.sub("", text)))


def _plain(variant: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", variant[0])


def _lengths(texts: list[str]) -> Ints:
    """With the line end that follows each text."""
    return np.fromiter(map(len, texts), np.int64, len(texts)) + 1


def _tokenise(texts: list[str], lengths: Ints) -> Tokens:
    cells = code_points("\n".join([*texts, _PADDING]))
    if _classify(cells, _character_table()):
        irregular = lengths.cumsum().searchsorted((cells & _IRREGULAR != 0).nonzero()[0], "right")
        before = texts.copy()
        for field in set(irregular.tolist()):
            texts[field] = normalise(texts[field])
        if texts != before:
            lengths, cells = _lengths(texts), code_points("\n".join([*texts, _PADDING]))
            _classify(cells, _character_table())
    fields, places, starts, ends, flags, hashes = _scan(cells, lengths)
    numbers, firsts = number(hashes)
    places = places[firsts]
    words = Words(cells, places, places + (ends[firsts] - starts[firsts])).packed()
    words.codes[:] &= _CODE
    return Tokens(Spans(texts, fields, starts, ends), flags, numbers.astype(np.int32), words, hashes[firsts])


def _concatenate(batches: list[Tokens]) -> Tokens:
    if len(batches) == 1:
        return batches[0]
    spans, flags, numbers, words, hashes = zip(*batches, strict=True)
    texts, fields, starts, ends = zip(*spans, strict=True)
    every_hash = np.concatenate(hashes)
    renumbered, firsts = number(every_hash)
    by_batch = np.split(renumbered.astype(np.int32), np.cumsum([len(own) for own in hashes[:-1]]))
    for own, places in zip(numbers, by_batch, strict=True):
        own[:] = places.take(own)
    offsets = np.concatenate([[0], *map(np.diff, fields)]).cumsum()
    return Tokens(
        Spans(list(chain.from_iterable(texts)), offsets, np.concatenate(starts), np.concatenate(ends)),
        np.concatenate(flags),
        np.concatenate(numbers),
        Words.concatenate(words).take(firsts).packed(),
        every_hash[firsts],
    )


@cache
def _character_table() -> Ints:
    """The cell of each character."""
    lower = np.arange(_LAST_CODE + 1, dtype=np.uint32)
    characters = lower.view("U1")
    classes = np.full(len(lower), PAUSE, np.uint32)
    classes[np.strings.isspace(characters)] = SPACE
    classes[np.strings.isalpha(characters)] = LOWER
    classes[np.strings.isdigit(characters)] = DIGIT
    marks = [code for code in range(0x300, 0x1100) if unicodedata.category(chr(code))[0] == "M"]
    classes[marks] = LOWER
    capitals = np.flatnonzero(np.strings.isupper(characters) & (classes == LOWER))
    classes[capitals] = CAPS
    for kind, members in _PUNCTUATION.items():
        classes[code_points(members)] = kind
    lower[capitals] = [ord(chr(code).lower()[0]) for code in capitals.tolist()]
    lower[code_points("’")] = ord("'")
    for first, last in _IRREGULAR_RANGES:
        lower[first:last] |= _IRREGULAR
    lower[[*marks, *map(ord, _INVISIBLE), *map(ord, _VARIANTS)]] |= _IRREGULAR
    return classes << _CLASS_SHIFT | lower


@kernel
def _classify(codes: Ints, table: Ints) -> bool:
    """Turn characters into cells, in place. Returns whether any is irregular."""
    seen = 0
    for at in range(len(codes)):
        cell = table[min(codes[at], _LAST_CODE)]
        codes[at], seen = cell, seen | cell
    return seen & _IRREGULAR != 0


@kernel
def _scan(cells: Ints, lengths: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints]:
    """Each field's first token; and each token's place in the cells, bounds in its field, flags and hash."""
    cells, most = borrowed(cells), len(cells) // 2
    places, hashes = np.empty(most, np.int64), np.empty(most, np.uint64)
    starts, ends, flags = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.uint32)
    fields = np.empty(len(lengths) + 1, np.int64)
    fields[0] = count = origin = 0
    for field in range(len(lengths)):
        at, stop, last = origin, origin + lengths[field], origin
        before = BREAK | FIRST  # what the characters since the last token say of the next
        while at < stop:
            kind = _kind(cells[at])
            if kind > DIGIT:
                if kind != SPACE:
                    before |= _punctuation(cells, at, at - last)
                at += 1
                continue
            end, seen, value = at, 0, EMPTY_HASH
            while kind <= DIGIT:
                seen, value, end = seen | 1 << kind, longer_hash(value, cells[end] & _CODE), end + 1
                kind = _kind(cells[np.uint64(end)])
            following, own = end + 1, 0
            if kind != SPACE:
                letters_end = end
                end, seen, own = _rest_of_word(cells, at, end, seen)
                for place in range(letters_end, end):
                    value = longer_hash(value, cells[place] & _CODE)
                following = end + 2 if _is_possessive(cells, end) else end
            if not own & ADDRESS:
                own |= CAPITAL * (_kind(cells[at]) == CAPS)
                if end == at + 1 or not seen & 1 << LOWER:
                    own |= _shape(cells, at, end, seen)
                    if own & UPPER and not before & BREAK and flags[count - 1] & UPPER:
                        own |= SHOUTED
                        flags[count - 1] |= SHOUTED
            places[count], starts[count], ends[count] = at, at - origin, end - origin
            flags[count], hashes[count] = before | own, finished_hash(value)
            count, before, last, at = count + 1, BREAK * (own & ADDRESS != 0), at, following
        fields[field + 1], origin = count, stop
    return fields, places[:count], starts[:count], ends[:count], flags[:count], hashes[:count]


@subkernel
def _kind(cell: int) -> int:
    return cell >> _CLASS_SHIFT


@subkernel
def _punctuation(cells: Ints, at: int, last_length: int) -> int:
    """What a mark between two words means for the second."""
    previous, kind, following = _kind(cells[at - 1]), _kind(cells[at]), _kind(cells[at + 1])
    if kind == HYPHEN and max(previous, following) <= DIGIT:
        return JOINED
    if kind in (HYPHEN, BAR):
        return BREAK | FIRST | DASHED * (following == SPACE)
    if kind == DOT:  # an initial, or a title such as "St.", does not end the sentence
        is_capital = _kind(cells[at - last_length]) == CAPS
        is_short = (last_length == 1) | ((last_length == 2) & (previous == LOWER))
        return 0 if is_capital & is_short else BREAK | FIRST
    if kind == SIGN:
        return BREAK | COPYRIGHT
    return 0 if kind == AMPERSAND else BREAK | FIRST if kind == END else BREAK


@subkernel
def _is_possessive(cells: Ints, at: int) -> bool:
    return (_kind(cells[at]) == APOSTROPHE) & (cells[at + 1] & _CODE == _S) & (_kind(cells[at + 2]) > DIGIT)


@subkernel
def _rest_of_word(cells: Ints, start: int, end: int, seen: int) -> tuple[int, int, int]:
    """Go on past a mark. Returns the word's end, the classes seen in it as bits, and its flags so far."""
    dot, is_address = 0, False
    while _is_inner(cells, end):
        is_address |= _kind(cells[end]) == AT
        dot = end if _kind(cells[end]) == DOT else dot
        end += 1
        while _kind(cells[end]) <= DIGIT:
            seen |= 1 << _kind(cells[end])
            end += 1
    if (_kind(cells[end]) == SUFFIX) & (seen != 1 << DIGIT) & (_kind(cells[end + 1]) > CAPS):  # C#, C++
        end += 2 if cells[end + 1] == cells[end] else 1
    # example.org is an address; U.S, 2.5, ASP.NET and Node.js are not.
    is_script = (end == dot + 3) & (cells[dot + 1] & _CODE == ord("j")) & (cells[dot + 2] & _CODE == _S)
    is_address |= (dot > start + 1) & (end > dot + 2) & (_kind(cells[end - 1]) == LOWER) & (not is_script)
    is_address |= (cells[end] & _CODE == _COLON) & (cells[end + 1] & _CODE == _SLASH)
    while is_address & (cells[end] & _CODE > _BLANK) & (_kind(cells[end]) != SPACE):
        end += 1
    is_dotted = (_kind(cells[end]) == DOT) & (_kind(cells[end + 1]) != DOT)
    return end, seen, ADDRESS | BREAK if is_address else DOTTED * is_dotted


@subkernel
def _is_inner(cells: Ints, at: int) -> bool:
    """Whether a mark is part of a word, as in O'Neill, AT&T, 1,000, 9/11, I/O and U.S."""
    kind, following = _kind(cells[at]), _kind(cells[at + 1])
    has_lost_a_space = (following == CAPS) & (_kind(cells[at + 2]) == LOWER)  # "end.Start"
    is_separator = (cells[at] & _CODE == _COMMA) | (cells[at] & _CODE == _SLASH)
    parts_digits = is_separator & (_kind(cells[at - 1]) == DIGIT) & (following == DIGIT)
    is_lone = (_kind(cells[at - 2]) > DIGIT) & (_kind(cells[at + 2]) > DIGIT)
    parts_letters = (cells[at] & _CODE == _SLASH) & is_lone & (_kind(cells[at - 1]) == following)
    return (following <= DIGIT) & (
        ((kind == DOT) & (not has_lost_a_space))
        | ((kind == APOSTROPHE) & (not _is_possessive(cells, at)))
        | (kind == AMPERSAND)
        | (kind == AT)
        | parts_digits
        | parts_letters
    )


@subkernel
def _shape(cells: Ints, start: int, end: int, seen: int) -> int:
    """The flags of a lone letter, or of a word with no letter in lower case."""
    is_roman, value = True, 0
    for at in range(start, end):
        code = cells[at] & _CODE
        is_roman &= (code == _I) | (code == _V) | (code == _X)
        value = 10 * value + code - _ZERO
    is_number = seen == 1 << DIGIT
    is_year = is_number & (end == start + 4) & (value >= _FIRST_YEAR) & (value <= _LAST_YEAR)
    return SYMBOL | DATE * is_year if is_number | is_roman | (end == start + 1) else UPPER
