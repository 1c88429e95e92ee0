"""Put into words what the whole input is about."""

from dataclasses import replace

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.phrase_words import phrase_words
from carrotpy.features.subject import subject_stems
from carrotpy.labelling.labels import Labeller
from carrotpy.text.flags import FREQUENT, QUERY, STOP, TITLE

_MIN_DOCUMENTS = 3
_MIN_SHARE = 0.25
# Where there are titles, the subject is in some. A common word, such as "effects", must be in more.
_MIN_TITLE_SHARE, _MIN_TITLE_SHARE_IF_COMMON, _EVERYDAY_COMMONNESS = 0.15, 0.5, 7
_MIN_FURTHER_SUBJECT_FIT = 0.4
_MOST = 3
_SAMPLE = 400


def name_subject(corpus: Corpus, labeller: Labeller, max_term_share: float) -> list[str]:
    """The best few phrases that are made of the subject's words alone. The query's own are left out."""
    analysis = corpus.analysis
    is_subject = corpus.kept(subject_stems) | (analysis.stem_documents > max_term_share * corpus.size)
    analysis = analysis.sample(corpus.size // _SAMPLE + 1) if is_subject.any() else analysis
    if analysis.query_words:
        is_subject[analysis.stems[analysis.flags & QUERY != 0]] = False
    if corpus.size < _MIN_DOCUMENTS or not is_subject.any():
        return []
    # A corpus in which the subject's words count, and no other is shared, has just those phrases.
    is_shared = is_subject.copy()
    is_shared[analysis.stems[analysis.flags & (STOP | QUERY) != 0]] = True
    flags = analysis.flags & ~analysis.flags.dtype.type(FREQUENT)
    own = Corpus(replace(analysis, flags=flags, stem_documents=analysis.stem_documents * is_shared))
    phrases, names = own.phrases, labeller.of(own)

    shares = phrases.documents.lengths / own.size
    titles = sum(map(bool, analysis.spans.texts[::2]))
    in_titles = np.bincount(
        phrases.occurrences.owners, flags[phrases.occurrences.items] & TITLE != 0, len(shares)
    )
    is_common = (phrases.words == 1) & (
        analysis.commonness[analysis.stems[phrases.firsts]] > _EVERYDAY_COMMONNESS
    )
    needed = (
        np.where(is_common, _MIN_TITLE_SHARE_IF_COMMON, _MIN_TITLE_SHARE) * titles * (2 * titles > own.size)
    )
    is_prominent = (shares >= _MIN_SHARE) & (in_titles >= needed)
    fits = shares * phrases.words * names.noun_phrase_quality * is_prominent
    found: list[str] = []
    used: set[int] = set()
    for phrase in np.argsort(-fits, kind="stable")[
        : np.count_nonzero(fits > _MIN_FURTHER_SUBJECT_FIT * fits.max(initial=0))
    ]:
        words = own.kept(phrase_words).at(phrase).tolist()
        if used.isdisjoint(words) and (text := names.text(int(phrase))):
            found.append(text)
            used.update(words)
    return found[:_MOST]
