"""From texts to counts of words, through the analysis that all of carrotpy shares."""

from collections.abc import Container, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel
from scipy.sparse import coo_array, csr_array

from carrotpy.parameters import TextParameters
from carrotpy.queries.log import Query
from carrotpy.queries.parameters import QueryParameters
from carrotpy.text.analysis import analyse
from carrotpy.text.flags import BOILERPLATE, SILENT, STOP, UNKNOWN
from carrotpy.text.stemmers import candidate_stems, without_elisions
from carrotpy.text.tokens import Tokens, tokenise
from carrotpy.text.wordlists import stop_words
from carrotpy.text.words import Table, Words, combine


def page_text(query: Query) -> str:
    return "\n".join(f"{document.title}\n{document.snippet}" for document in query.documents)


def text_parameters(pages: Sequence[str], parameters: QueryParameters) -> TextParameters:
    """The paper does not stem. Polish has too many forms of a word for that."""
    text = TextParameters.of(
        language=parameters.language, stemmer="none", stop_words=parameters.stop_words, max_term_share=1
    )
    if parameters.stemmer != "auto":
        return text.but(stemmer=parameters.stemmer)
    analysis = analyse(pages[:: len(pages) // 200 + 1], text)
    polish = (np.array(analysis.languages) == "pl")[analysis.term_languages[analysis.terms]]
    return text.but(stemmer="dictionary") if 2 * polish.sum() > len(polish) else text


class Vocabulary(BaseModel):
    """The words that count, each a column."""

    text: TextParameters
    languages: tuple[str, ...]
    words: list[str]
    """How to show each column."""
    forms: dict[str, int]
    """The column of each form that was seen. The stemmers decide by the whole input, so new texts go by this
    first, and get the same columns whatever other texts come with them."""
    stems: dict[str, int]
    """For forms that were not seen."""
    ignored: list[str]
    """The words, and the pairs of words, that never count. They are kept here, since the lists may change."""

    @classmethod
    def fit(cls, texts: Sequence[str], text: TextParameters, min_texts: int) -> tuple[Self, csr_array]:
        """The words in at least `min_texts` of some texts, in alphabetical order, and the texts' counts."""
        analysis = analyse(texts, text, urls=["https://"] * len(texts))  # they are made of web pages
        keys, forms, stems = analysis.keys.tolist(), analysis.words.tolist(), analysis.term_stems.tolist()
        uses = np.bincount(analysis.terms, minlength=len(forms))
        silent = np.bincount(analysis.terms, analysis.flags & (STOP | BOILERPLATE) > 0, len(forms))
        is_ignored = (2 * silent > uses).tolist()

        # A form goes by its commonest reading, but for that of a qualifier, which needs its neighbour.
        order = [term for term in np.argsort(-uses, kind="stable").tolist() if " " not in keys[stems[term]]]
        readings = {forms[term]: term for term in reversed(order)}
        ignored = {form for form, term in readings.items() if is_ignored[term]}
        if text.stop_words:
            ignored.update(*map(stop_words, analysis.languages))
            ignored -= {form for form, term in readings.items() if not is_ignored[term]}
        form_stems = {form: stems[term] for form, term in readings.items() if form not in ignored}

        tokens = tokenise(texts)
        counts = _counts(
            tokens, [form_stems.get(form, -1) for form in _forms(tokens, analysis.languages)], len(keys), text
        )
        frequent = np.flatnonzero(np.bincount(counts.indices) >= min_texts).tolist()
        columns = {stem: column for column, stem in enumerate(sorted(frequent, key=keys.__getitem__))}
        # A lemma reads best. Any other stem is not a word, so its commonest form stands for it.
        is_polish = (np.array(analysis.languages) == "pl")[analysis.term_languages]
        is_lemma = (is_polish & (analysis.parts != UNKNOWN)).tolist()
        shown = {stems[t]: keys[stems[t]] if is_lemma[t] else forms[t] for t in reversed(order)}
        vocabulary = cls(
            text=text,
            languages=analysis.languages,
            words=[shown[stem] for stem in columns],
            forms={form: columns[stem] for form, stem in sorted(form_stems.items()) if stem in columns},
            stems={} if text.stemmer == "none" else {keys[stem]: column for stem, column in columns.items()},
            ignored=sorted(ignored),
        )
        return vocabulary, counts[:, np.array(list(columns), int)].sorted_indices()

    def count(self, texts: Sequence[str]) -> csr_array:
        tokens, ignored = tokenise(texts), set(self.ignored)
        forms = _forms(tokens, self.languages, self.forms)
        columns = np.array([self.forms.get(form, -1) for form in forms], int)
        for language in self.languages if self.stems else ():
            unseen = np.flatnonzero(columns < 0)
            for term, stems in zip(
                unseen, candidate_stems([forms[t] for t in unseen], language), strict=True
            ):
                columns[term] = min((self.stems[stem] for stem in stems if stem in self.stems), default=-1)
        columns[[form in ignored for form in forms]] = -1
        _silence_pairs(tokens, [entry for entry in self.ignored if " " in entry])
        return _counts(tokens, columns, len(self.words), self.text)


def _forms(tokens: Tokens, languages: Sequence[str], known: Container[str] = ()) -> list[str]:
    """The distinct words, without elided articles unless they are known with them."""
    words, hashes = tokens.words, tokens.hashes
    for language in languages:
        words, hashes = without_elisions(words, hashes, language)
    return [
        whole if whole in known else cut
        for whole, cut in zip(tokens.words.tolist(), words.tolist(), strict=True)
    ]


def _silence_pairs(tokens: Tokens, pairs: list[str]) -> None:
    listed, hashes = Words.of(" ".join(pairs).split()).hashes(), tokens.hashes[tokens.numbers]
    is_listed = Table(combine(listed[::2], listed[1::2]), True, False)[combine(hashes[:-1], hashes[1:])]
    tokens.flags[:-1][is_listed] |= BOILERPLATE
    tokens.flags[1:][is_listed] |= BOILERPLATE


def _counts(tokens: Tokens, word_columns: ArrayLike, width: int, text: TextParameters) -> csr_array:
    """`word_columns` has one for each distinct word, or -1."""
    lengths, columns = np.diff(tokens.spans.fields), np.asarray(word_columns, np.int32)[tokens.numbers]
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    kept = (columns >= 0) & (tokens.flags & (SILENT if text.stop_words else 0) == 0)
    places = rows[kept], columns[kept]
    return coo_array((np.ones(len(places[0]), np.int32), places), shape=(len(lengths), width)).tocsr()
