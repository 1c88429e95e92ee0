"""Flag what texts say whatever their subject, as far as lists can tell: page furniture, formulas, dates."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from carrotpy.kernels import Bools, Ints, borrowed, kernel, subkernel
from carrotpy.text import wordlists
from carrotpy.text.flags import BOILERPLATE, BREAK, CAPITAL, COPYRIGHT, DATE, FIRST, JOINED, STOP
from carrotpy.text.terms import Terms
from carrotpy.text.tokens import tokenise
from carrotpy.text.words import Table, combine, combine_one, find_slot

# What a phrase is, as bits. Each list's file says how far it reaches.
_WEB, _FORMULA, _GREETING, _CLOSING, _NOTICE, _MONTH, _WEEKDAY = (1 << bit for bit in range(7))
_GOES_ON, _NUMBER = 1 << 7, 1 << 8
_LISTS = {
    "boilerplate": _WEB,
    "formulas": _FORMULA,
    "greetings": _FORMULA | _GREETING,
    "closings": _CLOSING,
    "notices": _NOTICE,
    "months": _MONTH,
    "weekdays": _WEEKDAY,
}
_ANY_YEAR = np.uint64(1)  # in place of a year's hash
_NOTICE_BEFORE, _NOTICE_AFTER = 12, 24  # tokens; a longer sentence has lost a full stop
_LONGEST_SIGNATURE, _LONGEST_ADDRESSEE = 16, 3


def flag_boilerplate(terms: Terms, tokens: Ints, flags: Ints, fields: Ints, urls: Sequence[str]) -> None:
    """`tokens` has each token's term. Stop words must have their flags by now."""
    phrases = _phrases(tuple(code for code in terms.codes if code not in wordlists.OWN_LANGUAGES))
    kinds = phrases[terms.hashes]
    if "pl" in terms.codes:  # a listed lemma covers its forms
        is_polish = terms.languages == terms.codes.index("pl")
        kinds |= (phrases[terms.key_hashes] & (_WEB | _MONTH | _WEEKDAY)) * is_polish
    kinds |= (terms.words.codes.take(terms.words.starts) <= ord("9")) * np.uint16(_NUMBER)
    is_page = np.zeros(len(fields) // 2, np.bool_)
    starts = np.array(urls, "U4")
    is_page[: len(urls)] = (starts == "http") | (starts == "www.") | (starts == "HTTP")
    _flag(tokens, flags, fields, is_page, kinds, terms.hashes, *phrases.arrays)


@lru_cache(maxsize=32)
def _phrases(other_languages: tuple[str, ...]) -> Table:
    """The kinds of each phrase, and of each start of one. Texts mix languages, so all lists apply to all."""
    kinds = dict(_own_phrases())
    for language in other_languages:
        from babel.dates import get_day_names, get_month_names

        for kind, names in ((_MONTH, get_month_names), (_WEEKDAY, get_day_names)):
            for context in ("format", "stand-alone"):
                _add(kinds, list(names("wide", context, language).values()), kind)
    return Table.of(kinds, np.uint16)


@cache
def _own_phrases() -> dict[int, int]:
    kinds: dict[int, int] = {}
    for name, kind in _LISTS.items():
        lines = [line for code in wordlists.OWN_LANGUAGES for line in wordlists.entries(f"{name}.{code}.txt")]
        _add(kinds, [*lines, *(line.translate(wordlists.BARE) for line in lines)], kind)
    return kinds


def _add(kinds: dict[int, int], phrases: list[str], kind: int) -> None:
    tokens = tokenise(phrases)
    hashes = np.where(tokens.flags & DATE, _ANY_YEAR, tokens.hashes[tokens.numbers])
    starts = _running_hashes(hashes, tokens.spans.fields).tolist()
    for first, end in pairwise(tokens.spans.fields.tolist()):
        for token in range(first, end):
            kinds[starts[token]] = kinds.get(starts[token], 0) | (kind if token == end - 1 else _GOES_ON)


def _running_hashes(hashes: Ints, fields: Ints) -> Ints:
    """For each token, the hash of its field's words up to it."""
    tokens, ends = fields[:-1] + 1, fields[1:]
    while (going := tokens < ends).any():
        tokens, ends = tokens[going], ends[going]
        hashes[tokens] = combine(hashes[tokens - 1], hashes[tokens])
        tokens = tokens + 1
    return hashes


@kernel
def _flag(
    tokens: Ints,
    flags: Ints,
    fields: Ints,
    is_page: Bools,
    kinds: Ints,
    hashes: Ints,
    slots: Ints,
    known: Ints,
    values: Ints,
) -> None:
    flags = borrowed(flags)
    for field in range(len(fields) - 1):
        first, end = fields[field], fields[field + 1]
        for start in range(first, end):
            kind = kinds[tokens[start]] & ~_NUMBER | _NOTICE * (flags[start] & COPYRIGHT != 0)
            if not kind:
                continue
            if kind & (_MONTH | _WEEKDAY):
                before = kinds[tokens[start - 1]] * (flags[start] & FIRST == 0) * (start > first)
                after = kinds[tokens[start + 1]] if start + 1 < end else 0
                if kind & _MONTH and (before | after) & _NUMBER:
                    flags[start] |= DATE
                    flags[start - 1] |= DATE * (before & _NUMBER != 0)
                    flags[start + (after & _NUMBER != 0)] |= DATE
                elif kind & _WEEKDAY and after & (_MONTH | _NUMBER) and not flags[start + 1] & DATE:
                    flags[start] |= DATE  # but not "Black Friday 2024"
            stop, value = start + 1, hashes[tokens[start]]
            while kind:
                low, high = _reach(flags, kind, is_page[field // 2], first, start, stop, end)
                for token in range(low, high):
                    flags[token] |= BOILERPLATE
                if stop == end or not kind & _GOES_ON:
                    break
                value = combine_one(value, _ANY_YEAR if flags[stop] & DATE else hashes[tokens[stop]])
                kind, stop = values[slots[find_slot(slots, known, value)]], stop + 1


@subkernel
def _reach(
    flags: Ints, kind: int, is_page: bool, first: int, start: int, stop: int, end: int
) -> tuple[int, int]:
    """What is boilerplate, given a phrase from `start` to `stop` in a field from `first` to `end`."""
    head, following = flags[start], flags[min(stop, end - 1)] | BREAK * (stop == end)
    opens = (head & BREAK != 0) | (flags[start - 1] & (STOP | BOILERPLATE) != 0)
    closes = following & (BREAK | STOP) != 0
    low, high = start, start
    if kind & _NOTICE:
        while (low > max(first, start - _NOTICE_BEFORE)) & (flags[low] & FIRST == 0):
            low -= 1
        low, high = low if flags[low] & FIRST else start, stop
        while high < min(end, stop + _NOTICE_AFTER) and not flags[high] & FIRST:
            high += 1
    elif (
        kind & _CLOSING
        and head & BREAK
        and end - stop <= _LONGEST_SIGNATURE
        and following & (BREAK | CAPITAL)
    ):
        high = end
    elif (kind & (_FORMULA | _CLOSING) and opens & closes & ((head | following) & JOINED == 0)) or (
        kind & _WEB and is_page
    ):
        high = stop
    if kind & _GREETING and start == first and not is_page and not following & BREAK:
        for token in range(stop + 1, min(stop + _LONGEST_ADDRESSEE + 1, end)):
            if flags[token] & BREAK:
                return low, token
    return low, high
