"""Analyse documents once, into the integer arrays that every algorithm reads.

A *token* is one occurrence of a word. A *term* is a lower-case word in one language and one reading. A *stem*
is the key that a term shares with its other forms. A *family* is the stems that derive from one root.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property

from carrotpy.errors import InputError
from carrotpy.kernels import Floats, Ints, kernel
from carrotpy.parameters import TextParameters
from carrotpy.text import wordlists
from carrotpy.text.boilerplate import flag_boilerplate
from carrotpy.text.families import roots
from carrotpy.text.flags import DASHED, FREQUENT, QUERY, STOP, TITLE, TRAILER
from carrotpy.text.languages import identify
from carrotpy.text.names import read_acronyms, read_qualifiers
from carrotpy.text.parts import settle_parts
from carrotpy.text.terms import Cues, find_terms
from carrotpy.text.tokens import Spans, tokenise
from carrotpy.text.usage import Usage
from carrotpy.text.words import Words, number


@dataclass(frozen=True)
class Analysis:
    spans: Spans
    """Where each token is in the text. Fields 2d and 2d + 1 are the title and the body of document d."""
    offsets: Ints
    """Document d has tokens `offsets[d]` up to `offsets[d + 1]`."""
    languages: tuple[str, ...]
    query_words: list[str]
    """In lower case, without stop words."""

    # One for each token:
    flags: Ints
    terms: Ints
    stems: Ints

    # One for each term:
    words: Words
    term_stems: Ints
    term_languages: Ints
    """A place in `languages`."""
    parts: Ints
    """The part of speech, where the stemmer knows it."""
    usage: Usage

    # One for each stem:
    keys: Words
    stem_languages: Ints
    stem_counts: Ints
    stem_documents: Ints
    commonness: Floats
    """In the language at large: log2 of uses in a million words."""

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def sample(self, step: int) -> "Analysis":
        """One document in so many. What is known of each term and stem is still that of them all."""
        if step == 1:
            return self
        spans, fields = self.spans, np.flatnonzero(np.arange(2 * self.size) // 2 % step == 0)
        lengths = np.diff(spans.fields)[fields]
        bounds = np.append(0, lengths.cumsum())
        tokens = np.arange(bounds[-1]) + np.repeat(spans.fields[fields] - bounds[:-1], lengths)
        return replace(
            self,
            spans=Spans([spans.texts[at] for at in fields], bounds, spans.starts[tokens], spans.ends[tokens]),
            offsets=bounds[::2].copy(),
            flags=self.flags[tokens],
            terms=self.terms[tokens],
            stems=self.stems[tokens],
        )

    @cached_property
    def roots(self) -> Words:
        """For each stem, the start of its key that its family shares, whatever other stems there are."""
        ends = self.keys.ends.copy()
        for place, language in enumerate(self.languages):
            own = self.stem_languages == place
            ends[own] = roots(self.keys.take(own), language).ends
        return self.keys._replace(ends=ends)

    @cached_property
    def families(self) -> Ints:
        """Each stem's family, numbered from 0."""
        return number(self.roots.hashes())[0]


def analyse(
    texts: Sequence[str],
    parameters: TextParameters,
    *,
    titles: Sequence[str] = (),
    urls: Sequence[str] = (),
    query: str = "",
) -> Analysis:
    """Analyse one text, and optionally a title and an address, for each document.

    A document with a web address is a web page, in which words such as "login" are boilerplate.
    """
    fields = [""] * (2 * len(texts))
    fields[::2], fields[1::2] = titles or fields[::2], texts
    tokens = tokenise(fields)
    spans, flags, token_terms = tokens.spans, tokens.flags, tokens.numbers
    offsets = spans.fields[::2].copy()
    if parameters.language == "auto":
        languages, spoken = identify(tokens, offsets)
    else:
        languages, spoken = (parameters.language,), offsets[:0]

    cues = Cues.of(query, parameters.extra_stop_words)
    terms = find_terms(tokens, offsets, languages, spoken, cues, parameters)
    if parameters.stemmer != "none":
        terms = read_acronyms(terms, token_terms, flags)
    _flag_terms(token_terms, flags, terms.flags, spans.fields)
    if parameters.stop_words:
        settle_parts(token_terms, flags, terms.flags, terms.parts)
        flag_boilerplate(terms, token_terms, flags, spans.fields, urls)
    if parameters.stemmer != "none":
        terms = read_qualifiers(terms, token_terms, flags, offsets)

    term_stems, firsts = number(terms.key_hashes)
    token_stems, counts, documents = _count(
        token_terms, flags, offsets, term_stems, len(firsts), parameters.max_term_share * len(texts)
    )
    return Analysis(
        spans=spans,
        offsets=offsets,
        languages=languages,
        query_words=_query_words(cues, languages if parameters.stop_words else ()),
        flags=flags,
        terms=token_terms,
        stems=token_stems,
        words=terms.words,
        term_stems=term_stems,
        term_languages=terms.languages,
        parts=terms.parts,
        usage=terms.usage,
        keys=terms.keys.take(firsts),
        stem_languages=terms.languages[firsts],
        stem_counts=counts,
        stem_documents=documents,
        commonness=terms.commonness(terms.key_hashes[firsts]),
    )


def stems(words: Iterable[str], language: str = "auto", stemmer: str = "dictionary") -> list[str]:
    """One key for each word; two words have the same key when the stemmer conflates them.

    The words are read together, since the choice among a form's lemmas depends on the others.
    """
    given = list(words)
    if isinstance(words, str) or not all(isinstance(word, str) for word in given):
        raise InputError("Words must be a list of strings.")
    text = "\n".join(word.replace("\n", " ") for word in given)
    analysis = analyse([text], TextParameters.of(language=language, stemmer=stemmer))
    keys = analysis.keys.tolist()
    line_ends = np.cumsum([len(line) + 1 for line in analysis.spans.texts[1].split("\n")])
    lines = line_ends.searchsorted(analysis.spans.starts, "right")
    found: list[list[str]] = [[] for _ in given]
    for line, stem in zip(lines.tolist(), analysis.stems.tolist(), strict=True):
        found[line].append(keys[stem])
    return [" ".join(parts) or word for parts, word in zip(found, given, strict=True)]


def _query_words(cues: Cues, languages: Sequence[str]) -> list[str]:
    flags = cues.flags
    for language in languages:
        flags = flags | wordlists.ignored_words(language)[cues.hashes]
    return cues.words.take(cues.query[flags[cues.query] & STOP == 0]).tolist()


@kernel
def _flag_terms(terms: Ints, flags: Ints, term_flags: Ints, fields: Ints) -> None:
    """Give each token its term's flags, and mark titles and their trailers."""
    for token in range(len(terms)):
        flags[token] |= term_flags[terms[token]]
    for title in range(0, len(fields) - 1, 2):
        first, end = fields[title], fields[title + 1]
        trailer = end
        for token in range(first, end):
            flags[token] |= TITLE
            if token > first and flags[token] & DASHED:
                trailer = token
            if flags[token] & (QUERY | STOP) == QUERY:
                trailer = end
        for token in range(trailer, end):
            flags[token] |= TRAILER


@kernel
def _count(
    terms: Ints, flags: Ints, offsets: Ints, term_stems: Ints, stem_count: int, max_documents: float
) -> tuple[Ints, Ints, Ints]:
    """Each token's stem; how often each stem occurs, and in how many documents. Flags the frequent ones."""
    stems = np.empty(len(terms), np.int32)
    counts, documents = np.zeros(stem_count, np.int64), np.zeros(stem_count, np.int64)
    last = np.zeros(stem_count, np.int32)
    for document in range(1, len(offsets)):
        for token in range(offsets[document - 1], offsets[document]):
            stems[token] = stem = term_stems[terms[token]]
            counts[stem] += 1
            documents[stem] += last[stem] != document
            last[stem] = document
    for token in range(len(terms)):
        flags[token] |= FREQUENT * (documents[stems[token]] > max_documents)
    return stems, counts, documents
