"""Judge each phrase as a label, for any group: is it a whole noun phrase, and where is it spelt best?"""

from typing import NamedTuple

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.kernels import Bools, Floats, Ints, borrowed, kernel, subkernel
from carrotpy.text.flags import (
    ADJECTIVE,
    BOILERPLATE,
    BREAK,
    CAPITAL,
    CONNECTOR,
    DATE,
    FIRST,
    FREQUENT,
    JOINED,
    NAME,
    NOUN,
    PARTICIPLE,
    PARTICLE,
    QUALIFIER,
    QUERY,
    SILENT,
    STOP,
    SYMBOL,
    TITLE,
    TRAILER,
    UNKNOWN,
    UPPER,
    VERB,
)

POOR = 0.02
"""The quality of a phrase that is whole, but is no noun phrase."""

_SAMPLE = 10  # occurrences looked at
_NOTHING = -1

# What is left of a label's worth when it...
_NEARLY_ALWAYS_LONGER = 0.3  # is nearly always part of one longer phrase
_INSIDE_NOUN_PHRASE = 0.9  # stops next to a noun or an adjective
_INSIDE_GENITIVES = 0.5  # stops so after three Polish words: somewhere along a chain of genitives
_BEFORE_COMPLEMENT = 0.2  # ends in a participle that goes on, as in "samochód produkowany przez"
_RUN_ON = 0.3  # has a Polish common noun with a capital after a word without: a heading ran into its text
_ABBREVIATED = 0.2  # ends in an unknown lower-case word before a stop, in Polish: "egip."
_HALF_A_NAME = 0.3
_NOT_ENDING_IN_NOUN = 0.1
_IN_TRAILER, _IN_TITLE = 0.1, 1.1
_WITH_BOILERPLATE, _WITH_STOP_WORD, _WITH_QUERY = 0.1, 0.8, 1.2
_WITH_SYMBOL, _OPENING_WITH_NUMBER = 0.9, 0.3
_WITH_FREQUENT_WORDS = 0.2  # two or more that nearly every document has: a formula
_OVER_THREE_WORDS = 0.5
_CLEAR_LEAD = 0.6  # of one neighbour over all others, as a share of the occurrences, for "nearly always"

# What an occurrence's spelling gains when it is...
_AS_NOUN_PHRASE, _IN_CAPITALS, _WITHOUT_DIACRITICS, _IN_USUAL_CASE = 20, -12, -9, 8
_IN_RUNNING_TEXT, _INSIDE_SENTENCE = 2, 0.5
_IN_COMMON_FORM = 3  # times the logarithm of the form's uses

# Votes on whether a phrase has a capital, beside one capital in running text. Titles and sentences force one.
_LOWER_CASE_VOTE, _FORCED_CAPITAL_VOTE = 1.5, 0.3


class Candidates(NamedTuple):
    quality: Floats
    """Zero for a phrase that may never be a label."""
    examples: Ints
    """The first token of the occurrence with the most natural spelling."""


class _Text(NamedTuple):
    flags: Ints
    stems: Ints
    terms: Ints
    parts: Ints
    is_polish: Bools
    """For each term."""
    usual: Floats
    """For each term: higher for the commoner forms of a stem, and low if it may have lost its diacritics."""


def judge_phrases(corpus: Corpus) -> Candidates:
    analysis, phrases = corpus.analysis, corpus.phrases
    is_polish = np.array([language == "pl" for language in analysis.languages])[analysis.term_languages]
    usual = _IN_COMMON_FORM * np.log(analysis.usage.counts.astype(np.float32) + 1)
    usual[is_polish & analysis.usage.bare] += _WITHOUT_DIACRITICS
    text = _Text(analysis.flags, analysis.stems, analysis.terms, analysis.parts, is_polish, usual)
    return Candidates(*_judge(text, *phrases.occurrences, phrases.lengths))


@kernel
def _judge(text: _Text, offsets: Ints, occurrences: Ints, lengths: Ints) -> tuple[Floats, Ints]:
    flags, stems, terms, parts, is_polish, usual = text
    text = _Text(
        borrowed(flags),
        borrowed(stems),
        borrowed(terms),
        borrowed(parts),
        borrowed(is_polish),
        borrowed(usual),
    )
    count = len(lengths)
    quality, examples = np.empty(count), np.empty(count, np.int64)
    sample, grammar = np.empty(_SAMPLE, np.int64), np.empty(_SAMPLE)
    for phrase in range(count):
        total, length = offsets[phrase + 1] - offsets[phrase], lengths[phrase]
        size = min(total, _SAMPLE)
        for at in range(size):
            sample[at] = occurrences[offsets[phrase] + at * total // size]
            grammar[at] = _grammar(text, sample[at], sample[at] + length)
        shape = _shape(text.flags, sample[0], sample[0] + length)
        quality[phrase] = shape * _mean_worth(text, sample, grammar, size, length)
        examples[phrase] = _best_spelt(text, sample, grammar, size, length)
    return quality, examples


@subkernel
def _mean_worth(text: _Text, sample: Ints, grammar: Floats, size: int, length: int) -> float:
    """A phrase's worth over some occurrences, by its grammar and by what stands on each side of it."""
    total = 0.0
    before = after = _NOTHING  # the commonest neighbouring stems, by Boyer and Moore's vote
    before_lead = after_lead = 0
    for at in range(size):
        start, end = sample[at], sample[at] + length
        opening, previous = _opening(text, start)
        closing, following = _closing(text, start, end)
        place = _IN_TRAILER if text.flags[start] & TRAILER else _IN_TITLE if text.flags[start] & TITLE else 1
        total += grammar[at] * opening * closing * place
        before, before_lead = _vote(before, before_lead, previous)
        after, after_lead = _vote(after, after_lead, following)
    return total / size * (_NEARLY_ALWAYS_LONGER if max(before_lead, after_lead) > _CLEAR_LEAD * size else 1)


@subkernel
def _best_spelt(text: _Text, sample: Ints, grammar: Floats, size: int, length: int) -> int:
    """The occurrence that reads most naturally, with a capital if the phrase usually has one."""
    for_capital = 0.0
    plain = capitalised = sample[0]
    best_plain = best_capitalised = -np.inf
    for at in range(size):
        start, last = sample[at], sample[at] + length - 1
        head, tail = text.flags[start], text.flags[last]
        merit = _AS_NOUN_PHRASE * grammar[at] + _IN_CAPITALS * (tail & UPPER != 0)
        merit += _IN_RUNNING_TEXT * (not head & TITLE) + _INSIDE_SENTENCE * (not head & FIRST)
        merit += (text.usual[text.terms[start]] + text.usual[text.terms[last]]) / 2
        if tail & CAPITAL:
            for_capital += _FORCED_CAPITAL_VOTE * (length > 1) if tail & (TITLE | FIRST) else 1
            if merit > best_capitalised:
                best_capitalised, capitalised = merit, start
        else:
            for_capital -= _LOWER_CASE_VOTE
            if merit > best_plain:
                best_plain, plain = merit, start
    best_capitalised += _IN_USUAL_CASE if for_capital > 0 else -_IN_USUAL_CASE
    return capitalised if best_capitalised > best_plain else plain


@subkernel
def _vote(leader: int, lead: int, ballot: int) -> tuple[int, int]:
    if not lead or ballot == leader != _NOTHING:
        return ballot, lead + 1
    return leader, lead - 1


@subkernel
def _opening(text: _Text, start: int) -> tuple[float, int]:
    """What is left of a label's worth when it starts here, and the stem that leads up to it."""
    own, outer = text.flags[start], text.flags[start - 1]
    if own & BREAK:
        return 1.0, _NOTHING
    if own & JOINED or not outer & STOP:
        worth = _cut(outer, own, text.parts[text.terms[start - 1]])
        return worth, _NOTHING if outer & QUERY else text.stems[start - 1]
    return 1.0, text.stems[start - 2] if outer & (BREAK | CONNECTOR) == CONNECTOR else _NOTHING


@subkernel
def _closing(text: _Text, start: int, end: int) -> tuple[float, int]:
    """What is left of a label's worth when it ends here, and the stem that it goes on to."""
    if end == len(text.flags) or text.flags[end] & BREAK:
        last = text.terms[end - 1]
        is_unknown = text.is_polish[last] and text.parts[last] == UNKNOWN
        return _ABBREVIATED if is_unknown and not text.flags[end - 1] & (CAPITAL | SYMBOL) else 1.0, _NOTHING
    own, outer, outer_part = text.flags[end - 1], text.flags[end], text.parts[text.terms[end]]
    worth = _BEFORE_COMPLEMENT if text.parts[text.terms[end - 1]] == PARTICIPLE and not own & CAPITAL else 1.0
    if outer & JOINED or not outer & STOP:
        if text.is_polish[text.terms[start]] and end - start > 2 and outer_part != VERB:
            worth *= _INSIDE_GENITIVES
        return worth * _cut(own, outer, outer_part), text.stems[end]
    return worth, text.stems[end + 1] if outer & CONNECTOR and end + 1 < len(text.flags) else _NOTHING


@subkernel
def _cut(left: int, right: int, outer_part: int) -> float:
    """What is left of a label's worth when it ends between two neighbouring words, given their flags."""
    if right & JOINED:
        return 0.0
    if left & right & CAPITAL and not (left | right) & (TITLE | FIRST | QUERY):  # half of a name
        return _HALF_A_NAME
    return 1.0 if outer_part in (VERB, PARTICLE) else _INSIDE_NOUN_PHRASE


@subkernel
def _grammar(text: _Text, start: int, end: int) -> float:
    """1 if the tokens can be a noun phrase. English puts its noun last; Polish may add adjectives to it."""
    flags, polish = text.flags, text.is_polish[text.terms[start]]
    has_noun = ends_in_noun = runs_on = False
    for token in range(start, end):
        flag, part, is_inner = flags[token], text.parts[text.terms[token]], token > start
        if flag & STOP and not (flag | flags[min(token + 1, end - 1)]) & JOINED:
            if not flag & CONNECTOR or not (has_noun or flags[token - 1] & CONNECTOR):
                return POOR
            has_noun = False
        elif not flag & (SYMBOL | STOP):
            is_name = part == NAME or (flag & (CAPITAL | FIRST | TITLE) == CAPITAL and not polish)
            if part in (VERB, PARTICLE) and not (is_name or flag & (JOINED | QUERY)):
                return POOR
            describes = part in (ADJECTIVE, PARTICIPLE)
            ends_in_noun = not describes or (is_inner and (is_name or flag & QUERY != 0))
            has_noun |= ends_in_noun
            if is_inner and part == NOUN and flag & CAPITAL and not flags[token - 1] & (CAPITAL | STOP):
                runs_on = True
    if polish:
        return POOR if not has_noun else _RUN_ON if runs_on else 1.0
    return 1.0 if has_noun and ends_in_noun else _NOT_ENDING_IN_NOUN


@subkernel
def _shape(flags: Ints, start: int, end: int) -> float:
    """Short phrases read best. Boilerplate spoils one, and so does a number at its head."""
    words, worth = 0, 0.0 if flags[start] & QUALIFIER else 1.0  # "10" needs its "Windows"
    has_frequent = False
    for token in range(start, end):
        words += not flags[token] & SILENT
        if flags[token] & (BOILERPLATE | DATE):
            worth *= _WITH_BOILERPLATE
        elif flags[token] & STOP:
            worth *= _WITH_STOP_WORD
        elif flags[token] & QUERY:
            worth *= _WITH_QUERY if end - start <= 4 else 1.0
        elif flags[token] & FREQUENT:
            worth *= _WITH_FREQUENT_WORDS if has_frequent else 1.0
            has_frequent = True
        elif flags[token] & SYMBOL:
            worth *= _OPENING_WITH_NUMBER if token == start and not flags[token] & CAPITAL else _WITH_SYMBOL
    return worth * (_OVER_THREE_WORDS if words > 3 else 1.0)
