"""Name groups with phrases that are true of each one and tell it from its neighbours."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from carrotpy.features.bases import effective_score
from carrotpy.features.corpus import Corpus
from carrotpy.features.phrase_words import phrase_words
from carrotpy.features.subject import subject_stems
from carrotpy.grouping.groups import Grouping
from carrotpy.kernels import Floats, Ints
from carrotpy.labelling.answers import repeated_answers
from carrotpy.labelling.candidates import POOR, judge_phrases
from carrotpy.labelling.ranking import Ranked, rank
from carrotpy.labelling.spelling import Speller
from carrotpy.parameters import Parameters
from carrotpy.text import wordlists
from carrotpy.text.flags import SILENT
from carrotpy.text.globs import matcher

Reject = Callable[[str], bool]

_ENOUGH_COVERAGE = (0.5, 1 / 3)  # of a group, for a label to need no second phrase, and no third
# A joined phrase's fit to the members left, as a share of the first's; and the same where very few have that.
_MIN_JOINED_FIT, _MIN_NEEDED_FIT = 0.15, 0.03
_MIN_FURTHER_FIT = 0.3  # a further label fits at least this share as well as the first
_OF_SUBJECT = 0.02  # what is left of the quality of a phrase that only names the subject
_USES = (4, 30)  # a phrase gains by its uses in each document that has it, between these
_DOCUMENTS_TRIED = _PHRASES_TRIED = 10  # for a group whose documents share no phrase
_MIN_LAST_QUALITY = 0.5


class _Label(NamedTuple):
    text: str
    phrase: int = -1
    """Its last, if it joins several."""
    words: Sequence[int] = ()
    fit: float = 0.0
    coverage: float = 1.0


@dataclass(slots=True)
class _Siblings:
    """What the labels of one parent's groups must keep to, and differ from."""

    max_words: int
    reject: Reject | None
    above: frozenset[int] = frozenset()
    """The words of their ancestors' first labels."""
    texts: set[str] = field(default_factory=set)
    """Their own first labels so far, in lower case."""
    word_sets: set[frozenset[int]] = field(default_factory=set)
    """The same as words, in any order."""

    def allow(self, text: str) -> bool:
        is_short = text.count(" ") < self.max_words
        return is_short and text.casefold() not in self.texts and not (self.reject and self.reject(text))

    def allow_words(self, words: Sequence[int]) -> bool:
        is_inherited = self.above and self.above.issuperset(words)
        return not (is_inherited or (self.word_sets and frozenset(words) in self.word_sets))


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
        self._corpus, self._inflect, self._max_words = corpus, inflect, max_words
        self._banned_labels, self._is_banned = banned_labels, _banned(banned_labels)
        self._is_banned_by_user, self._names_queries = matcher(banned_labels), names_queries
        self._texts: dict[int, str | None] = {}
        corpus.start(judge_phrases)  # while the documents are grouped

    @cached_property
    def speller(self) -> Speller:
        return self._corpus.kept(Speller, self._inflect)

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
        """Each group's labels, best first. A group of stc or lingo has none if its phrases are banned."""
        members, is_made_of_phrases = grouping.members, grouping.bases is not None
        options = self._options(grouping)
        if self._inflect and "pl" in self._corpus.analysis.languages:  # the dictionary is quicker asked once
            self.speller.labels(own[0] for at in range(members.size) for own in islice(options(at), most))

        parents = grouping.parent_list()
        by_parent, labels = {-1: _Siblings(self._max_words, reject)}, []
        has_subgroups = set(parents)
        repeated = (
            {} if is_made_of_phrases or self._names_queries else repeated_answers(self._corpus, members)
        )
        for group, parent in enumerate(parents):
            siblings = by_parent[parent]
            chosen = self._choose(options(group), most, siblings)
            if not is_made_of_phrases:
                if group in repeated and self._may_quote(repeated[group], siblings):
                    chosen = [_Label(repeated[group])]
                elif not chosen:
                    chosen = [self._last_resort(members.at(group), group, siblings)]
                elif chosen[0].coverage < _ENOUGH_COVERAGE[0]:
                    first = self._widened(chosen[0], partial(options, group), members.at(group), siblings)
                    chosen = [first, *(own for own in chosen if set(own.words).isdisjoint(first.words))][
                        :most
                    ]
            if chosen:
                siblings.word_sets.add(frozenset(chosen[0].words))
                siblings.texts.add(chosen[0].text.casefold())
            if group in has_subgroups:
                by_parent[group] = _Siblings(self._max_words, reject, siblings.above.union(chosen[0].words))
            labels.append([label.text for label in chosen])
        return labels

    def _options(self, grouping: Grouping) -> Callable[[int], Iterator[Ranked]]:
        """For any group, the phrases that could name it."""
        corpus, members, quality = self._corpus, grouping.members, self._quality
        if grouping.bases is None:
            is_admitted = corpus.phrases.scores >= effective_score(corpus, grouping.min_base_score)
            quality = self._telling_quality * is_admitted
        if not self._names_queries:
            return rank(corpus, members, grouping.bases, quality).of

        from carrotpy.labelling import queries  # it needs SciPy, which takes a while to load

        leading = queries.leading_phrases(corpus, members, quality)
        ranked = rank(corpus, members, grouping.bases, quality * corpus.kept(queries.query_quality))

        def options(group: int) -> Iterator[Ranked]:
            _, best_fit, _ = next(ranked.of(group), (0, 0.0, 0.0))
            return chain(((phrase, best_fit, 1.0) for phrase in leading[group]), ranked.of(group))

        return options

    def _choose(self, options: Iterable[Ranked], most: int, siblings: _Siblings) -> list[_Label]:
        """The best few that share no word."""
        chosen: list[_Label] = []
        used: set[int] = set()
        min_fit, (offsets, every_word) = 0.0, self._words
        for phrase, fit, coverage in options:
            if fit < min_fit:
                break
            words = every_word[offsets[phrase] : offsets[phrase + 1]]
            is_new = used.isdisjoint(words) and siblings.allow_words(words)
            if is_new and (text := self.text(phrase)) and siblings.allow(text):
                chosen.append(_Label(text, phrase, words, fit, coverage))
                if len(chosen) == most:
                    break
                used.update(words)
                min_fit = _MIN_FURTHER_FIT * chosen[0].fit
        return chosen

    def _widened(
        self, best: _Label, options: Callable[[], Iterator[Ranked]], members: Ints, siblings: _Siblings
    ) -> _Label:
        """Where few of a group have its best phrase: joined to others, or else a broader one that is."""
        label = self._joined(best, options, members, siblings)
        if label.coverage < _ENOUGH_COVERAGE[-1]:
            broad = self._choose(sorted(options(), key=_breadth, reverse=True), 1, siblings)[0]
            if broad.phrase != best.phrase:
                return max(label, self._joined(broad, options, members, siblings), key=attrgetter("coverage"))
        return label

    def _joined(
        self, label: _Label, options: Callable[[], Iterator[Ranked]], members: Ints, siblings: _Siblings
    ) -> _Label:
        """With another phrase or two, each the best for the members that have none so far."""
        holders, family = self._corpus.phrases.documents.at, self._families.__getitem__
        (offsets, every_word), is_left = self._words, np.zeros(self._corpus.size, np.bool_)
        is_left[members] = True
        for enough in _ENOUGH_COVERAGE:
            if label.coverage >= enough:
                break
            is_left[holders(label.phrase)] = False
            min_fit = _MIN_JOINED_FIT if label.coverage >= _ENOUGH_COVERAGE[-1] else _MIN_NEEDED_FIT
            short, used, best_gain = label, set(map(family, label.words)), min_fit * label.fit
            for phrase, fit, coverage in options():
                if fit <= best_gain:
                    break
                words = every_word[offsets[phrase] : offsets[phrase + 1]]
                if used.isdisjoint(map(family, words)) and siblings.allow_words(words):
                    added = np.count_nonzero(is_left[holders(phrase)]) / len(members)
                    text = fit * added / coverage > best_gain and self.text(phrase)
                    both = f"{short.text}, {text}"
                    if text and siblings.allow(text) and siblings.allow(both) and not self._is_banned(both):
                        best_gain = fit * added / coverage
                        label = _Label(
                            both, phrase, [*short.words, *words], short.fit, short.coverage + added
                        )
        return label

    def _may_quote(self, text: str, siblings: _Siblings) -> bool:
        """Our own list of vague words does not apply to what documents say in full."""
        return siblings.allow(text) and not self._is_banned_by_user(text)

    def _last_resort(self, members: Ints, group: int, siblings: _Siblings) -> _Label:
        """A noun phrase that any of its documents has; or the first telling words of one; or its number."""
        corpus, analysis, spans = self._corpus, self._corpus.analysis, self._corpus.analysis.spans
        own = np.unique(corpus.document_phrases.take(members[:_DOCUMENTS_TRIED]).items)
        quality = self._telling_quality[own] * corpus.phrases.words[own]
        fits = quality * (quality > _MIN_LAST_QUALITY) / corpus.phrases.documents.lengths[own]
        best = np.argsort(-fits, kind="stable")[: min(np.count_nonzero(fits), _PHRASES_TRIED)]
        if chosen := self._choose(((phrase, 1.0, 1.0) for phrase in own[best].tolist()), 1, siblings):
            return chosen[0]
        for document in members[:_DOCUMENTS_TRIED].tolist():
            first, end = analysis.offsets[document : document + 2]
            for token in first + np.flatnonzero(analysis.flags[first:end] & SILENT == 0)[:1]:
                text = spans.texts[spans.fields.searchsorted(token, "right") - 1]
                words = text[spans.starts[token] :][:200].split()
                opening = " ".join(words[: self._max_words]) + "…" * (len(words) > self._max_words)
                if siblings.allow(opening) and not self._is_banned(opening):
                    return _Label(opening)
        return _Label(f"#{group + 1}")

    @cached_property
    def _quality(self) -> Floats:
        return self._corpus.kept(judge_phrases).quality * (self._corpus.phrases.lengths <= self._max_words)

    @cached_property
    def _words(self) -> tuple[Sequence[int], Sequence[int]]:
        """The offsets and the items of each phrase's words."""
        offsets, words = self._corpus.kept(phrase_words)
        return offsets.data, words.data

    @cached_property
    def _families(self) -> Sequence[int]:
        """Of each phrase's first word."""
        analysis = self._corpus.analysis
        return analysis.families[analysis.stems[self._corpus.phrases.firsts]].data

    @cached_property
    def _telling_quality(self) -> Floats:
        """More for phrases that long documents dwell on, and less for those that only name the subject."""
        corpus, words = self._corpus, self._corpus.kept(phrase_words)
        uses = corpus.phrases.occurrences.lengths / corpus.phrases.documents.lengths
        quality = self._quality * np.sqrt(uses.clip(*_USES) / _USES[0])
        is_subject = corpus.kept(subject_stems)
        if not is_subject.any():
            return quality
        tells = ~is_subject[corpus.analysis.stems[corpus.phrases.firsts]][words.items]
        return quality * np.where(np.bincount(words.owners, tells, words.size) > 0, 1, _OF_SUBJECT)

    def _has_banned_lemma(self, phrase: int) -> bool:
        """Banning the Polish "rok" bans "roku" and "lata" too."""
        analysis, phrases = self._corpus.analysis, self._corpus.phrases
        if "pl" not in analysis.languages or phrases.lengths[phrase] > 1:
            return False
        return self._is_banned(analysis.keys.at(analysis.stems[phrases.firsts[phrase]]))


def _breadth(option: Ranked) -> float:
    _, fit, coverage = option
    return fit * coverage**2


@lru_cache(maxsize=16)
def _banned(extra: tuple[str, ...]) -> Reject:
    return matcher([*wordlists.entries("banned-labels.txt"), *extra])
