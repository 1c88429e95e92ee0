"""What the analysis makes of a few texts, as plain lists."""

from carrotpy.parameters import TextParameters
from carrotpy.text.analysis import analyse
from carrotpy.text.flags import SILENT


def flagged(flag, texts, query="", titles=(), urls=(), **parameters):
    """The words that have a flag."""
    analysis = analyse(texts, TextParameters(**parameters), titles=titles, urls=urls, query=query)
    return analysis.words.take(analysis.terms[analysis.flags & flag > 0]).tolist()


def counted(texts, query="", urls=(), **parameters):
    """For each text, the keys of the words that count."""
    analysis = analyse(texts, TextParameters(max_term_share=1, **parameters), urls=urls, query=query)
    keys = analysis.keys.take(analysis.stems).tolist()
    return [
        [keys[token] for token in range(first, end) if not analysis.flags[token] & SILENT]
        for first, end in zip(analysis.offsets, analysis.offsets[1:], strict=False)
    ]


def languages(texts):
    analysis = analyse(texts, TextParameters())
    return [
        analysis.languages[place] for place in analysis.term_languages[analysis.terms[analysis.offsets[:-1]]]
    ]
