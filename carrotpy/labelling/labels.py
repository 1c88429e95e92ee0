"""Name groups with phrases that are true of each one and tell it from its neighbours."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from carrotpy.features.bases import effective_score
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.phrase_words import phrase_words
from carrotpy.features.subject import subject_stems
from carrotpy.grouping.groups import Grouping
from carrotpy.kernels import Floats, Ints
from carrotpy.labelling.candidates import POOR, judge
from carrotpy.labelling.ranking import rank
from carrotpy.labelling.spelling import Speller
from carrotpy.parameters import Parameters
from carrotpy.text import wordlists
from carrotpy.text.flags import SILENT
from carrotpy.text.globs import matcher

Reject = Callable[[str], bool]
_Ranked = tuple[int, float, float]
"""A phrase, its fit and its coverage."""

_ENOUGH_COVERAGE = (0.5, 1 / 3)  # of a group, for a label to need no second phrase, and no third
_MIN_JOINED_FIT = 0.15  # of a joined phrase to the members that are left, as a share of the first's
_RUNNER_UP = 0.3  # a further label fits at least this share as well as the first
_MIN_BASE_FIT = 0.1  # of a label for a group that phrases made
_OF_SUBJECT = 0.02  # what is left of the quality of a phrase that only names the subject
_DOCUMENTS_TRIED = 10
_SPELT_AHEAD = 4


class _Option(NamedTuple):
    text: str
    phrase: int
    words: frozenset[int]
    fit: float
    coverage: float


@dataclass(slots=True)
class _Siblings:
    """What the labels of one parent's groups must differ from."""

    above: frozenset[int] = frozenset()
    """The words of their ancestors' first labels."""
    taken: set[str | frozenset[int]] = field(default_factory=set)
    """Their own first labels so far, in lower case and as words in any order."""


def labeller(corpus: Corpus, parameters: Parameters) -> "Labeller":
    """STC keeps to phrases as the text has them, and only the dictionary knows enough to inflect."""
    inflect = parameters.algorithm != "stc" and parameters.stemmer == "dictionary"
    names_queries = parameters.algorithm == "topics"
    return corpus.kept(Labeller, inflect, parameters.banned_labels, parameters.max_label_words, names_queries)


class Labeller:
    def __init__(
        self,
        corpus: Corpus,
        inflect: bool,
        banned_labels: tuple[str, ...],
        max_words: int,
        names_queries: bool = False,
    ) -> None:
        self.speller = corpus.kept(Speller, inflect)
        self._corpus, self._inflect, self._max_words = corpus, inflect, max_words
        self._banned_labels, self._is_banned = banned_labels, _banned(banned_labels)
        self._quality = corpus.kept(judge).quality * (corpus.phrases.lengths <= max_words)
        self._names_queries = names_queries
        self._word_offsets, self._words = (array.data for array in corpus.kept(phrase_words))
        self._texts: dict[int, str | None] = {}

    def of(self, corpus: Corpus) -> "Labeller":
        """One with the same settings for other documents."""
        return Labeller(corpus, self._inflect, self._banned_labels, self._max_words)

    @property
    def noun_phrase_quality(self) -> Floats:
        return self._quality * (self._quality > POOR)

    def text(self, phrase: int) -> str | None:
        """A phrase as a label, or None if it may not be one."""
        if phrase not in self._texts:
            text = self.speller.label(phrase)
            self._texts[phrase] = (
                None if not text or self._is_banned(text) or self._has_banned_lemma(phrase) else text
            )
        return self._texts[phrase]

    def name(self, grouping: Grouping, most: int, reject: Reject | None = None) -> list[list[str]]:
        """Each group's labels, best first. Only one that phrases made has none, if those are refused."""
        corpus, members, is_made_of_phrases = self._corpus, grouping.members, grouping.bases is not None
        quality = self._quality
        if not is_made_of_phrases:
            quality = self._telling_quality * (
                corpus.phrases.scores >= effective_score(corpus, grouping.min_base_score)
            )
        leading: Sequence[Sequence[int]] = [()] * members.size
        if self._names_queries:
            from carrotpy.labelling import queries  # it needs SciPy, which takes a while to load

            leading = queries.leading_phrases(corpus, members, quality)
            quality = quality * corpus.kept(queries.query_quality)
        ranked = rank(corpus, members, grouping.bases, quality)
        min_fit = _MIN_BASE_FIT * is_made_of_phrases
        if self._inflect and "pl" in corpus.analysis.languages:  # the dictionary is quicker asked once
            is_likely = ranked.fits[:, :_SPELT_AHEAD] > _RUNNER_UP * ranked.fits[:, :1]
            self.speller.labels(ranked.phrases[:, :_SPELT_AHEAD][is_likely].tolist())

        parents = [-1] * members.size if grouping.parents is None else grouping.parents.tolist()
        families, labels = {-1: _Siblings()}, []
        for group, row in enumerate(zip(*(array.tolist() for array in ranked), strict=True)):
            siblings = families[parents[group]]
            is_allowed = partial(self._is_allowed, siblings, reject)
            options = [option for option in zip(*row, strict=True) if option[1] > min_fit]
            options = [(phrase, row[1][0], 1.0) for phrase in leading[group]] + options
            if siblings.above:
                options = [option for option in options if not self._words_of(option[0]) <= siblings.above]
            chosen = self._choose(options, most, is_allowed, () if is_made_of_phrases else siblings.taken)
            if not is_made_of_phrases and not chosen:
                chosen = [_Option(self._last_resort(members, group, is_allowed), -1, frozenset(), 0.0, 1.0)]
            elif not is_made_of_phrases and chosen[0].coverage < _ENOUGH_COVERAGE[0]:
                first = self._joined(chosen[0], options, members.at(group), is_allowed)
                if first.coverage < _ENOUGH_COVERAGE[-1]:  # a broader phrase may do better
                    widest = sorted(options, key=lambda own: -own[1] * own[2] ** 2)
                    for broad in self._choose(widest, 1, is_allowed, siblings.taken):
                        joined = self._joined(broad, options, members.at(group), is_allowed)
                        first = max(first, joined, key=lambda own: own.coverage)
                chosen = [first, *(own for own in chosen if not own.words & first.words)][:most]
            if chosen:
                siblings.taken.update((chosen[0].text.casefold(), chosen[0].words))
                families[group] = _Siblings(siblings.above | chosen[0].words)
            labels.append([option.text for option in chosen])
        return labels

    def _is_allowed(self, siblings: _Siblings, reject: Reject | None, text: str) -> bool:
        is_short = text.count(" ") < self._max_words
        return is_short and text.casefold() not in siblings.taken and not (reject and reject(text))

    def _choose(
        self, options: list[_Ranked], most: int, is_allowed: Callable[[str], bool], taken: Container[object]
    ) -> list[_Option]:
        """The best few that share no word. Those whose words are `taken`, in any order, are passed over."""
        chosen: list[_Option] = []
        used: frozenset[int] = frozenset()
        for phrase, fit, coverage in options:
            if len(chosen) == most or (chosen and fit < _RUNNER_UP * chosen[0].fit):
                break
            words = self._words_of(phrase)
            if not (words & used or words in taken) and (text := self.text(phrase)) and is_allowed(text):
                chosen.append(_Option(text, phrase, words, fit, coverage))
                used |= words
        return chosen

    def _joined(
        self, label: _Option, options: list[_Ranked], members: Ints, is_allowed: Callable[[str], bool]
    ) -> _Option:
        """Where few of a group bear its label: with another phrase or two, for those that are left."""
        holders, families = self._corpus.phrases.documents.at, self._families
        is_left = np.zeros(self._corpus.size, np.bool_)
        is_left[members] = True
        is_left[holders(label.phrase)] = False
        for enough in _ENOUGH_COVERAGE:
            if label.coverage >= enough:
                break
            used, gains = {families[word] for word in label.words}, []
            for phrase, fit, coverage in options:
                if used.isdisjoint(families[word] for word in self._words_of(phrase)):
                    added = np.count_nonzero(is_left[holders(phrase)]) / len(members)
                    gains.append((fit * added / coverage, added, phrase))
            for gain, added, phrase in sorted(gains, reverse=True):
                text = gain > _MIN_JOINED_FIT * label.fit and self.text(phrase)
                if text and is_allowed(text) and is_allowed(whole := f"{label.text}, {text}"):
                    is_left[holders(phrase)] = False
                    words = label.words | self._words_of(phrase)
                    label = label._replace(text=whole, words=words, coverage=label.coverage + added)
                    break
        return label

    @cached_property
    def _families(self) -> Sequence[int]:
        """Of each phrase's first word."""
        analysis = self._corpus.analysis
        return analysis.families[analysis.stems[self._corpus.phrases.firsts]].data

    def _last_resort(self, members: Lists, group: int, is_allowed: Callable[[str], bool]) -> str:
        """The first telling words of one of its documents; or its number, if those are refused too."""
        analysis, spans = self._corpus.analysis, self._corpus.analysis.spans
        for document in members.at(group)[:_DOCUMENTS_TRIED].tolist():
            first, end = analysis.offsets[document : document + 2]
            for token in first + np.flatnonzero(analysis.flags[first:end] & SILENT == 0)[:1]:
                text = spans.texts[spans.fields.searchsorted(token, "right") - 1]
                words = text[spans.starts[token] :][:200].split()
                opening = " ".join(words[: self._max_words]) + "…" * (len(words) > self._max_words)
                if is_allowed(opening) and not self._is_banned(opening):
                    return opening
        return f"#{group + 1}"

    def _words_of(self, phrase: int) -> frozenset[int]:
        return frozenset(self._words[self._word_offsets[phrase] : self._word_offsets[phrase + 1]])

    @cached_property
    def _telling_quality(self) -> Floats:
        """Less for the phrases that say only what the whole input is about."""
        corpus, words = self._corpus, self._corpus.kept(phrase_words)
        is_subject = corpus.kept(subject_stems)
        if not is_subject.any():
            return self._quality
        tells = ~is_subject[corpus.analysis.stems[corpus.phrases.firsts]][words.items]
        return self._quality * np.where(np.bincount(words.owners, tells, words.size) > 0, 1, _OF_SUBJECT)

    def _has_banned_lemma(self, phrase: int) -> bool:
        """Banning the Polish "rok" bans "roku" and "lata" too."""
        analysis, phrases = self._corpus.analysis, self._corpus.phrases
        if "pl" not in analysis.languages or phrases.lengths[phrase] > 1:
            return False
        return self._is_banned(analysis.keys.at(analysis.stems[phrases.firsts[phrase]]))


@lru_cache(maxsize=16)
def _banned(extra: tuple[str, ...]) -> Reject:
    return matcher([*wordlists.entries("banned-labels.txt"), *extra])
