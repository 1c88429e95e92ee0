"""Name groups: choose the phrases that cover each one and tell it from its neighbours."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from carrotpy.features.corpus import Corpus, Grouping
from carrotpy.features.lists import Lists
from carrotpy.kernels import Floats, Ints, kernel
from carrotpy.labelling.candidates import judge
from carrotpy.labelling.spelling import Speller
from carrotpy.parameters import Parameters
from carrotpy.text import wordlists
from carrotpy.text.flags import SILENT
from carrotpy.text.globs import matcher


class Labels(NamedTuple):
    """For each group, best first. A group that nothing may name has none."""

    phrases: list[list[int]]
    texts: list[list[str]]


_RUNNER_UP = 0.3  # a further label scores at least this share of the first
_OWN_BASE = 20.0  # the advantage of a phrase that made the group
_WORDS_SHARE = 0.7  # of a phrase's fit, as an exponent: how much is lent by its words
_COMMON, _COMMON_LOSS = 7.0, 0.06  # a word's worth falls with each doubling of its use in the language
_POOREST_FIT = 0.1
_LEAST_COVER = 0.3  # of a group, by the words of its label
_SMALL_GROUP = 5  # above this size, a group at the top may have a vaguer label
_HEIRS_HOLD = 0.7  # of a group, for its subgroups to stand in its place
_PATIENCE = 12  # rounds of refusals


def label(
    corpus: Corpus, grouping: Grouping, parameters: Parameters, reject: Callable[[str], bool] | None = None
) -> Labels:
    analysis, phrases, candidates = corpus.analysis, corpus.phrases, corpus.kept(judge)
    count = grouping.members.size
    parents = np.full(count, -1) if grouping.parents is None else grouping.parents
    quality = candidates.quality * (phrases.lengths <= parameters.max_label_words)
    is_named_freely = grouping.bases is None
    if is_named_freely:
        quality *= phrases.scores >= grouping.min_base_score
    bases = grouping.bases or Lists(np.zeros(count + 1, np.int64), parents[:0])
    # Groups made of phrases are named by them, twins or not: "cars" and "Jaguar cars" are two.
    signatures = candidates.signatures if is_named_freely else np.arange(len(quality))
    words, sizes = corpus.kept(phrase_words), phrases.documents.lengths
    commonness = analysis.commonness[analysis.stems[candidates.examples]]
    rarity = np.minimum(1 - _COMMON_LOSS * (commonness - _COMMON), 1)
    offsets, options, fits, covers = _fits(
        *grouping.members, *corpus.document_phrases, *bases, *words, sizes, rarity, quality
    )
    if is_named_freely:
        _demand(offsets, fits, covers, grouping.members.lengths, parents, grouping.is_coarse)
    else:
        fits *= fits > _POOREST_FIT

    # Phrases are spelt, and so checked, once chosen. If refusals go on, all that remain are checked at once.
    spell, is_banned = speller(corpus, parameters).labels, banned(parameters.banned_labels)
    keeps_endings = parameters.algorithm == "stc" and "pl" in analysis.languages

    def is_banned_lemma(phrase: int) -> bool:
        """Banning "rok" bans "roku" too."""
        is_word = keeps_endings and phrases.lengths[phrase] == 1
        return is_word and is_banned(analysis.keys.at(analysis.stems[candidates.examples[phrase]]))

    texts: dict[int, str] = {}
    attempts = 0
    while True:
        found = _choose(
            offsets, options, fits, *words, parents.copy(), quality, signatures, parameters.max_labels
        )
        chosen, attempts = Lists(*found), attempts + 1
        doubtful = options[quality[options] * fits > 0] if attempts == _PATIENCE else chosen.items
        for phrase, text in spell(set(doubtful.tolist()).difference(texts)).items():
            if text is None or is_banned(text) or (reject and reject(text)) or is_banned_lemma(phrase):
                quality[phrase] = 0
            else:
                texts[phrase] = text
        if quality[chosen.items].all():
            picked = chosen.tolist()
            return Labels(picked, [list(map(texts.__getitem__, own)) for own in picked])


def speller(corpus: Corpus, parameters: Parameters) -> Speller:
    """STC keeps to phrases as the text has them, and only the dictionary knows enough to inflect."""
    return corpus.kept(Speller, parameters.algorithm != "stc" and parameters.stemmer == "dictionary")


@lru_cache(maxsize=16)
def banned(extra: tuple[str, ...]) -> Callable[[str], bool]:
    return matcher([*wordlists.entries("banned-labels.txt"), *extra])


def phrase_words(corpus: Corpus) -> Lists:
    """For each phrase, the one-word phrases of the words in it that count."""
    analysis, phrases = corpus.analysis, corpus.phrases
    return Lists(
        *_split(*phrases.occurrences, phrases.lengths, analysis.stems, analysis.flags, analysis.keys.size)
    )


@kernel
def _split(
    offsets: Ints, occurrences: Ints, lengths: Ints, stems: Ints, flags: Ints, count: int
) -> tuple[Ints, Ints]:
    by_stem, most = np.zeros(count, np.int64), 0
    for phrase in range(len(lengths)):
        most += lengths[phrase]
        if lengths[phrase] == 1:
            by_stem[stems[occurrences[offsets[phrase]]]] = phrase
    bounds, words = np.zeros(len(offsets), np.int64), np.empty(most + 1, np.int64)
    size = 0
    for phrase in range(len(lengths)):
        first = occurrences[offsets[phrase]]
        for token in range(first, first + lengths[phrase]):
            words[size] = by_stem[stems[token]]
            size += not flags[token] & SILENT
        bounds[phrase + 1] = size
    return bounds, words[:size]


@kernel
def _fits(
    offsets: Ints,
    members: Ints,
    phrase_offsets: Ints,
    phrases: Ints,
    base_offsets: Ints,
    bases: Ints,
    word_offsets: Ints,
    words: Ints,
    sizes: Ints,
    rarity: Floats,
    quality: Floats,
) -> tuple[Ints, Ints, Floats, Floats]:
    """For each group, the phrases in two or more of its documents, how well each would name it, and
    how much of it the phrase's words cover: one common word cannot carry a rare one.

    A phrase is typical of a group if it covers much of it and little else. Its words lend it what they have.
    """
    most = 0
    for document in members:
        most += phrase_offsets[document + 1] - phrase_offsets[document]
    bounds, found, fits = np.zeros(len(offsets), np.int64), np.empty(most // 2, np.int64), np.empty(most // 2)
    inside, counted_for = np.zeros(len(sizes), np.int32), np.zeros(len(sizes), np.int32)
    typical, base_of = np.empty(len(sizes)), np.zeros(len(sizes), np.int32)
    covers, size = np.empty(most // 2), 0
    for group in range(1, len(offsets)):
        end = size
        for member in range(offsets[group - 1], offsets[group]):
            for at in range(phrase_offsets[members[member]], phrase_offsets[members[member] + 1]):
                phrase = phrases[at]
                inside[phrase] = inside[phrase] + 1 if counted_for[phrase] == group else 1
                counted_for[phrase] = group
                if inside[phrase] == 2:
                    found[end] = phrase
                    end += 1
        for at in range(base_offsets[group - 1], base_offsets[group]):
            base_of[bases[at]] = group
        for at in range(size, end):
            phrase = found[at]
            typical[phrase] = (
                inside[phrase] / (offsets[group] - offsets[group - 1]) * inside[phrase] / sizes[phrase]
            )
        for at in range(size, end):
            phrase, lent, widest, narrowest = found[at], 0.0, 0, len(members)
            for word in range(word_offsets[phrase], word_offsets[phrase + 1]):
                lent += typical[words[word]] * rarity[words[word]]
                widest, narrowest = max(widest, inside[words[word]]), min(narrowest, inside[words[word]])
            found[size], fits[size] = (
                phrase,
                quality[phrase] * typical[phrase] * (lent / typical[phrase]) ** _WORDS_SHARE,
            )
            if base_of[phrase] == group:
                fits[size] *= _OWN_BASE
            elif len(bases) and 2 * inside[phrase] < offsets[group] - offsets[group - 1]:
                fits[size] = 0  # too rare to stand in for the phrases that made the group
            covers[size] = min(widest, 1.5 * narrowest) / (offsets[group] - offsets[group - 1])
            size += quality[phrase] > 0
        bounds[group] = size
    return bounds, found[:size], fits[:size], covers[:size]


@kernel
def _demand(offsets: Ints, fits: Floats, covers: Floats, sizes: Ints, parents: Ints, is_coarse: bool) -> None:
    """Zero the fits of phrases that are too vague for their group.

    Less is asked of a large group at the top, unless subgroups with good names could hold most of it.
    """
    in_heirs = np.zeros(len(sizes), np.int64)
    for group in range(len(sizes) - 1, -1, -1):  # subgroups first
        ease, is_named = 1.0, False
        if parents[group] < 0 and (is_coarse or in_heirs[group] < _HEIRS_HOLD * sizes[group]):
            ease = min(_SMALL_GROUP / max(sizes[group], 1), 1.0)
        for at in range(offsets[group], offsets[group + 1]):
            fits[at] *= fits[at] > _POOREST_FIT * ease and covers[at] >= _LEAST_COVER * np.sqrt(ease)
            is_named |= fits[at] > 0
        if parents[group] >= 0:
            in_heirs[parents[group]] += sizes[group] if is_named else in_heirs[group]


@kernel
def _choose(
    offsets: Ints,
    phrases: Ints,
    fits: Floats,
    word_offsets: Ints,
    words: Ints,
    parents: Ints,
    quality: Floats,
    signatures: Ints,
    most: int,
) -> tuple[Ints, Ints]:
    """A label adds a word to its ancestors', repeats none of its own group's, and is no sibling's twin."""
    count = len(parents)
    bounds, chosen = np.zeros(count + 1, np.int64), np.empty(count * most, np.int64)
    leads = np.empty(count, np.int64)  # each group's first label, or -1
    # For each word, the last group (from 1) that had it in an ancestor's label, and in its own.
    above, used = np.zeros(len(quality), np.int32), np.zeros(len(quality), np.int32)
    size = 0
    for group in range(count):
        if parents[group] >= 0 and leads[parents[group]] < 0:  # a nameless group gives way to its subgroups
            parents[group] = parents[parents[group]]
        ancestor = parents[group]
        while ancestor >= 0:
            for word in range(word_offsets[leads[ancestor]], word_offsets[leads[ancestor] + 1]):
                above[words[word]] = group + 1
            ancestor = parents[ancestor]
        floor, leads[group] = 0.0, -1
        while size - bounds[group] < most:
            best, best_fit = -1, floor
            for at in range(offsets[group], offsets[group + 1]):
                phrase = phrases[at]
                if fits[at] > best_fit and quality[phrase] > 0:
                    adds = clashes = False
                    for word in range(word_offsets[phrase], word_offsets[phrase + 1]):
                        adds |= above[words[word]] != group + 1
                        clashes |= used[words[word]] == group + 1
                    for other in range(group if adds and not clashes else 0):
                        if parents[other] == parents[group] and leads[other] >= 0:
                            clashes |= signatures[leads[other]] == signatures[phrase]
                    if adds and not clashes:
                        best, best_fit = phrase, fits[at]
            if best < 0:
                break
            for word in range(word_offsets[best], word_offsets[best + 1]):
                used[words[word]] = group + 1
            if leads[group] < 0:
                leads[group], floor = best, _RUNNER_UP * best_fit
            chosen[size] = best
            size += 1
        bounds[group + 1] = size
    return bounds, chosen[:size]
