"""Find each document's language.

The trigrams of its words tell Polish from English. A document whose words look like neither goes to
py3langid, which is a hundred times slower and takes most of a second to load. The odd German or Spanish
result on an English page is spared that, if its function words leave no doubt.
"""

from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
import stopwordsiso

from carrotpy.kernels import Floats, Ints, kernel
from carrotpy.text import wordlists
from carrotpy.text.flags import ADDRESS, CAPITAL, FIRST
from carrotpy.text.tokens import Tokens
from carrotpy.text.words import Table, Words, code_points

ALPHABET = "_abcdefghijklmnopqrstuvwxyz*"
"""A word's edge, the Latin letters, and any Polish letter."""
POLISH_LETTERS = "ąćęłńóśźż"

_SIZE = len(ALPHABET)
_POLISH = _SIZE - 1
_FIRST_ACCENTED, _O_ACUTE = ord("à"), ord("ó")  # which many languages share with Polish
_WORD_CAP = 6.0  # in nats: no one word settles a document
_NAME_WEIGHT, _OPENING_WEIGHT = 0.25, 0.6  # names cross languages freely
_PAGE_PRIOR = 3.0  # a document with less evidence than this follows the rest of the page

# A word is native if it is surely Polish or English, and foreign if it is surely neither.
_NATIVE, _LOOKS_POLISH, _FOREIGN = 3, 1, -1
_PLAIN_LATIN = "ca cs da de es fi fr hu id it nl no pt ro sk sv tr"
"""Languages whose letters may not give them away, so that their function words must."""
_EVERYDAY = 6.0  # the commonness of a native word that is not made foreign by being in their lists
_FEWEST_FOREIGN = 1.8
_FOREIGN_PAGE = 0.5  # foreign words for each native one
_SURELY_NATIVE = 3.0  # native words, less foreign ones
_VOTES_NEEDED = 0.6  # of a document's foreign words, for one language's function words to settle it
_EXCERPT = 200  # characters of a title or a body
_SAMPLE = 100  # documents
_CONFIDENT, _AGAINST_THE_PAGE = 0.7, 0.95
_TWINS = {"af", "br", "eo", "gl", "la", "ms"}  # short texts in commoner languages are mistaken for these
_LISTED = sorted(stopwordsiso.langs() - _TWINS)


def identify(tokens: Tokens, offsets: Ints) -> tuple[tuple[str, ...], Ints]:
    """The languages present, with English and Polish first; and each document's, as a place among them."""
    origins = _origins()[tokens.hashes]
    word_odds = _read_words(*tokens.words, *_model(), origins)
    odds, native, foreign = _read_documents(word_odds, origins, tokens.numbers, tokens.flags, offsets)
    found = (odds + _PAGE_PRIOR * np.sign(np.sign(odds).sum()) > 0).astype(np.int64)
    is_worded = offsets[1:] > offsets[:-1]
    codes = ["en", "pl"]

    total = foreign.sum()
    if total >= max(1, _FOREIGN_PAGE * native.sum()):
        doubtful = (is_worded & (native - foreign < _SURELY_NATIVE)).nonzero()[0].tolist()
        answers = _follow_page([_excerpt(tokens, document) for document in doubtful])
    else:
        doubtful = ((foreign >= 1) & (foreign > native)).nonzero()[0].tolist()
        answers = _few(tokens, offsets, doubtful, foreign) if len(doubtful) > 1 else []  # one shares no word
    codes += sorted(set(answers).difference(codes, [""]))
    for document, answer in zip(doubtful, answers, strict=False):
        found[document] = codes.index(answer) if answer else found[document]
    if found.min(initial=len(codes)) == found.max(initial=0):
        return (codes[found[0]],), found[:0]

    is_present = np.bincount(found[is_worded], minlength=len(codes)) > 0
    present = tuple(code for code, is_there in zip(codes, is_present.tolist(), strict=True) if is_there)
    return present or ("en",), (is_present.cumsum() - 1)[found] * is_worded


def _excerpt(tokens: Tokens, document: int) -> str:
    return "\n".join(text[:_EXCERPT] for text in tokens.spans.texts[2 * document : 2 * document + 2])


def _few(tokens: Tokens, offsets: Ints, documents: list[int], foreign: Floats) -> list[str]:
    """A few foreign documents among native ones. Most are plain from their function words."""
    own = [tokens.numbers[offsets[document] : offsets[document + 1]] for document in documents]
    lists = _function_words()[tokens.hashes[np.concatenate(own)]]
    starts = [0, *accumulate(map(len, own[:-1]))]
    votes = np.add.reduceat(lists[:, None] >> np.arange(len(_LISTED)) & 1, starts)
    best = (votes + votes.sum(axis=0) / (votes.sum() + 1)).argmax(axis=1)  # a tie goes with the others
    answers = []
    for document, place, count in zip(documents, best.tolist(), votes.max(axis=1).tolist(), strict=True):
        if count >= max(_VOTES_NEEDED * foreign[document], 2):
            answers.append(_LISTED[place])
        else:
            is_worth_asking = foreign[document] >= _FEWEST_FOREIGN
            answers.append(_ask(_excerpt(tokens, document), _CONFIDENT) if is_worth_asking else "")
    return answers


def _follow_page(excerpts: list[str]) -> list[str]:
    """Most documents are in one language, and it takes good evidence to be in another."""
    sample = excerpts[:: len(excerpts) // _SAMPLE + 1]
    usual = _ask("\n".join(sample), _CONFIDENT)
    if len(sample) < len(excerpts) and {_ask(text, _AGAINST_THE_PAGE) for text in sample} <= {usual, ""}:
        return [usual] * len(excerpts)
    return [_ask(text, _AGAINST_THE_PAGE) or usual for text in excerpts]


def _ask(text: str, min_confidence: float) -> str:
    """The library's answer, or nothing if it is unsure."""
    language, confidence = _identifier().classify(text.encode(errors="replace"))
    return language if confidence >= min_confidence else ""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(sorted(set(_LISTED).intersection(identifier.labels)))
    return identifier


@cache
def _function_words() -> Table:
    """The languages of _LISTED that list each word, as bits."""
    lists: dict[int, int] = {}
    for place, language in enumerate(_LISTED):
        for word in set(
            Words.of(word for word in wordlists.stop_words(language) if len(word) > 1).hashes().tolist()
        ):
            lists[word] = lists.get(word, 0) | 1 << place
    return Table.of(lists, np.int64)


@cache
def _origins() -> Table:
    """Whether each listed word is native or foreign. One that is common on both sides is neither."""
    theirs = Words.of(
        sorted(word for word in stopwordsiso.stopwords(_PLAIN_LATIN.split()) if word.isalpha())
    ).hashes()
    lists = ("parts.en.txt", "frequencies.pl.txt")
    ours = [wordlists.scored_words(name)[0].hashes() for name in lists]
    is_shared = np.zeros(len(theirs), np.bool_)
    for language in wordlists.OWN_LANGUAGES:
        ours.append(Words.of(wordlists.stop_words(language)).hashes())
        is_shared |= wordlists.ignored_words(language)[theirs] > 0
        is_shared |= wordlists.commonness(language)[theirs] >= _EVERYDAY
    values = np.concatenate((_FOREIGN * ~is_shared, np.full(sum(map(len, ours)), _NATIVE)))
    return Table(np.concatenate((theirs, *ours)), values.astype(np.int8))


def _letter_numbers() -> Ints:
    """The place in ALPHABET of each code point below 0x180."""
    numbers = np.zeros(0x180, np.int64)
    numbers[code_points(ALPHABET)] = np.arange(_SIZE)
    numbers[code_points(POLISH_LETTERS)] = _POLISH
    numbers[ord("*")] = 0
    return numbers


@cache
def _model() -> tuple[Ints, Ints]:
    """The log odds, Polish against English, of each trigram."""
    numbers, odds = _letter_numbers(), np.zeros((_SIZE, _SIZE, _SIZE), np.int8)
    for line in wordlists.entries("trigrams.txt"):
        value, *trigrams = line.split()
        letters = numbers[code_points("".join(trigrams).replace("*", POLISH_LETTERS[0]))]
        odds[letters[0::3], letters[1::3], letters[2::3]] = int(value)
    return numbers, odds


@kernel
def _read_words(codes: Ints, starts: Ints, ends: Ints, numbers: Ints, model: Ints, origins: Ints) -> Floats:
    """Each word's odds. Its letters may also settle its origin, which is changed in place."""
    odds = np.empty(len(starts))
    for word in range(len(starts)):
        first = second = total = 0
        for at in range(starts[word], ends[word]):
            code = codes[at]
            third = numbers[code] if code < len(numbers) else 0
            total += model[first, second, third]
            first, second = second, third
            if code >= _FIRST_ACCENTED and code != _O_ACUTE:
                origins[word] = _NATIVE if third == _POLISH else _FOREIGN
        # Trigrams overlap, so each letter has been counted about twice.
        odds[word] = max(-_WORD_CAP, min((total + model[first, second, 0]) / 2, _WORD_CAP))
        if origins[word] == _FOREIGN:
            origins[word] *= ends[word] > starts[word] + 1  # a lone letter may be a sign, such as α
        elif odds[word] == _WORD_CAP:
            origins[word] = max(origins[word], _LOOKS_POLISH)
    return odds


@kernel
def _read_documents(
    word_odds: Floats, origins: Ints, words: Ints, flags: Ints, offsets: Ints
) -> tuple[Floats, Floats, Floats]:
    """Each document's odds, and how many of its words are native and foreign."""
    size, last_in = len(offsets) - 1, np.zeros(len(word_odds), np.int32)
    odds, native, foreign = np.empty(size), np.empty(size), np.empty(size)
    for document in range(size):
        total = ours = theirs = 0.0
        for token in range(offsets[document], offsets[document + 1]):
            flag, word = flags[token], words[token]
            weight = (1.0, 1.0, _NAME_WEIGHT, _OPENING_WEIGHT)[
                2 * (flag & CAPITAL != 0) + (flag & FIRST != 0)
            ]
            weight *= (last_in[word] != document + 1) & (flag & ADDRESS == 0)  # a repeat adds nothing
            last_in[word] = document + 1
            total += weight * word_odds[word]
            ours += weight * max(origins[word], 0) / _NATIVE
            theirs += weight * (origins[word] == _FOREIGN)
        odds[document], native[document], foreign[document] = total, ours, theirs
    return odds, native, foreign
