"""Derive the tables in `dictionaries/` from a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log
from textwrap import wrap

import numpy as np

from carrotpy.kernels import Bools, Floats, Ints
from carrotpy.parameters import TextParameters
from carrotpy.text.analysis import analyse
from carrotpy.text.automaton import AS_TYPED, CAPITALISED
from carrotpy.text.english import ENDINGS
from carrotpy.text.flags import ADDRESS, ADJECTIVE, BREAK, CAPITAL, FIRST, NAME, NOUN, SYMBOL, UNKNOWN, VERB
from carrotpy.text.languages import POLISH_LETTERS
from carrotpy.text.polish import Readings, automaton, readings
from carrotpy.text.quasi import LONGEST_ENDING
from carrotpy.text.tokens import tokenise
from carrotpy.text.wordnet import KINDS, WordNet
from carrotpy.text.words import Table, Words, number


def derive(
    polish: Sequence[str], english: Sequence[str], ending_count: int, wordnet: WordNet | None = None
) -> dict[str, tuple[str, list[str]]]:
    """The heading and the lines of every table that these texts can give, by its file's name."""
    tables = {}
    common = "log2 of uses in a million words, then the stems that have it."
    if polish:
        tables["endings.pl.txt"] = "The quasi-stemmer's endings.", endings(polish, ending_count)
        tables["frequencies.pl.txt"] = common, frequencies(polish, "pl")
    if english:
        tables["frequencies.en.txt"] = common, frequencies(english, "en")
        heading = "Likeliest first: 0 unknown, 1 noun, 2 name, 3 adjective, 4 verb or adverb."
        credit = (
            "\n# With counts from WordNet 3.0, Copyright 2006 by Princeton University. All rights reserved."
        )
        tables["parts.en.txt"] = heading + credit * bool(wordnet), english_parts(english, wordnet)
    if polish and english:
        heading = "Log odds of Polish against English. _ is a word's edge and * any Polish letter."
        tables["trigrams.txt"] = heading, trigrams(polish, english)
    return tables


def _word_counts(texts: Sequence[str]) -> dict[str, int]:
    """Lower-case words only: names say little about a language."""
    tokens = tokenise(texts)
    uses = np.bincount(tokens.numbers[tokens.flags & (ADDRESS | CAPITAL) == 0], minlength=tokens.words.size)
    counts = zip(tokens.words.tolist(), uses.tolist(), strict=True)
    return {word: count for word, count in counts if count and word.isalpha()}


def endings(texts: Sequence[str], count: int = 500, shortest_prefix: int = 4) -> list[str]:
    """The commonest endings: what is left of a word after the longest prefix that it shares with another."""
    words = sorted(_word_counts(texts))
    shared = [0, *map(_common_length, words, words[1:]), 0]
    found: Counter[str] = Counter()
    for place, word in enumerate(words):
        cut = max(shared[place], shared[place + 1])
        if cut >= shortest_prefix and 0 < len(word) - cut <= LONGEST_ENDING:
            found[word[cut:]] += 1
    return sorted(sorted(found, key=lambda ending: (-found[ending], ending))[:count])


def _common_length(first: str, second: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), len(first))


def trigrams(polish: Sequence[str], english: Sequence[str]) -> list[str]:
    """The log odds, Polish against English, of each trigram that either language often has."""
    ours, theirs = _trigram_shares(polish), _trigram_shares(english)
    floor = 1e-5
    odds = {
        trigram: round(log((ours.get(trigram, 0) + floor) / (theirs.get(trigram, 0) + floor)))
        for trigram in ours.keys() | theirs.keys()
    }
    return _by_value({trigram: value for trigram, value in odds.items() if value})


def _trigram_shares(texts: Sequence[str]) -> dict[str, float]:
    starred = str.maketrans(dict.fromkeys(POLISH_LETTERS, "*"))
    counts: Counter[str] = Counter()
    for word, count in _word_counts(texts).items():
        spelt = f"__{word.translate(starred)}_"
        if spelt.isascii():
            for at in range(len(spelt) - 2):
                counts[spelt[at : at + 3]] += count
    total = counts.total()
    return {trigram: count / total for trigram, count in counts.items()}


def frequencies(texts: Sequence[str], language: str) -> list[str]:
    """For each common stem, log2 of its uses in a million words."""
    analysis = analyse(texts, TextParameters.of(language=language))
    counts = np.bincount(analysis.terms, analysis.flags & (ADDRESS | SYMBOL) == 0, analysis.words.size)
    if language == "pl":
        lower = np.bincount(analysis.terms, analysis.flags & CAPITAL == 0, analysis.words.size)
        named = np.bincount(
            analysis.terms, analysis.flags & (CAPITAL | FIRST) == CAPITAL, analysis.words.size
        )
        plain = np.where(10 * lower > counts, np.maximum(counts - named, 0), counts)  # not as part of a name
        keys, uses = _lemma_counts(analysis.words, plain, mostly_lower=2 * lower > counts)
    else:
        keys, uses = analysis.keys, np.bincount(analysis.stems, analysis.flags & (ADDRESS | SYMBOL) == 0)
    rates = uses * 1e6 / counts.sum()
    common = np.flatnonzero(rates >= 6)
    values = np.round(np.log2(rates[common]) * 2) / 2
    return _by_value(dict(zip(keys.take(common).tolist(), values.tolist(), strict=True)))


def _lemma_counts(words: Words, counts: Ints, mostly_lower: Bools) -> tuple[Words, Ints]:
    """Share each form's count among its lemmas by expectation maximisation."""
    found = readings(words, np.where(mostly_lower, AS_TYPED, AS_TYPED | CAPITALISED))
    lemmas, firsts = number(found.lemmas.hashes())
    uses = np.ones(len(firsts), np.int64)
    shares = found.shares / np.sqrt(np.bincount(lemmas, found.shares))[lemmas]  # more forms, less for each
    shares[_far_fetched(found)] /= 20
    # A noun that is hardly ever in the nominative is not the one meant: "wieku" is of "wiek", not "wieko".
    is_lemma = found.lemmas.hashes() == words.hashes()[found.words]
    cited = np.bincount(lemmas, counts[found.words] * is_lemma)
    most = np.where(np.isin(found.parts[firsts], (NOUN, NAME)), 30 * (cited + 1), np.inf)
    for _ in range(8):
        odds = np.minimum(uses, most)[lemmas] * shares + 1e-12
        uses = np.bincount(lemmas, counts[found.words] * odds / np.bincount(found.words, odds)[found.words])
    return found.lemmas.take(firsts), uses


def _far_fetched(found: Readings) -> Bools:
    """Kraków is seldom a plural of the name Krak, and nowych seldom one of the noun nowa."""
    is_adjective = np.bincount(found.words, found.parts == ADJECTIVE)[found.words] > 0
    doubtful = (found.parts == NAME) | ((found.parts == NOUN) & is_adjective)
    for reading in np.flatnonzero(doubtful):
        tags = [tag.split(":") for tag in automaton().tags(found.tags[reading])]
        doubtful[reading] = all(
            tag[1] == "pl" and not tag[3].startswith("p") for tag in tags
        )  # p: no singular
    return doubtful


def english_parts(texts: Sequence[str], wordnet: WordNet | None) -> list[str]:
    """The parts of speech of the texts' common words, and of WordNet's words whose endings mislead."""
    guesses = _guess_parts(texts)
    if not wordnet:
        return _by_value(guesses)
    table = {word: _weigh_parts(word, guess, wordnet) or (guess,) for word, guess in guesses.items()}
    for word in {lemma for kind in KINDS[:3] for lemma in wordnet.lemmas(kind)} - table.keys():
        parts = _weigh_parts(word, UNKNOWN, wordnet)
        ending = max(
            (end for ends in ENDINGS for end in ends.split() if word.endswith(end)), key=len, default=""
        )
        usual = next((kinds[0] for ends, kinds in ENDINGS.items() if ending in ends.split()), UNKNOWN)
        if parts[0] != (usual or NOUN):  # else its ending will do
            table[word] = parts
    return _by_value({word: int("".join(map(str, parts))) for word, parts in table.items()})


def _weigh_parts(word: str, guess: int, wordnet: WordNet) -> tuple[int, ...]:
    """The parts that WordNet allows, likeliest first. The guess from the texts counts too."""
    noun, verb, adjective, adverb = (float(wordnet.uses(word, kind)) for kind in KINDS)
    if guess == NAME or not noun + verb + adjective + adverb:
        return ()
    if word.endswith(("ing", "ed")):  # the verb's uses are those of all its forms, and a participle describes
        adjective, verb = adjective + verb / 16, verb / 16
        noun = noun + verb / 8 if word.endswith("ing") else noun
        noun *= 4
    elif word.endswith("s"):
        verb /= 3
    weights = {NOUN: 3 * noun, ADJECTIVE: 1.5 * adjective, VERB: verb + adverb}
    if guess in weights:
        weights[guess] *= 2
    return tuple(sorted((part for part in weights if weights[part]), key=lambda part: -weights[part]))


def _guess_parts(texts: Sequence[str]) -> dict[str, int]:
    """Guess the part of speech of each common word from its neighbours.

    Nouns and adjectives follow "the" or "of"; of those, only nouns are then followed by "of", "is" or a stop.
    """
    tokens = tokenise(texts)
    words, flags = tokens.numbers, tokens.flags

    def among(listed: str) -> Bools:
        return Table(Words.of(listed.split()).hashes(), True, False)[tokens.hashes][words]

    def share(of_tokens: Bools) -> Floats:
        return np.bincount(words, of_tokens) / np.bincount(words)

    opens = np.roll(among("the a an its their his her of for with from many some other"), 1) & (
        flags & BREAK == 0
    )
    closes = np.roll(among("of in is are was were has have that which for on to") | (flags & BREAK > 0), -1)
    acts = np.roll(among("to can may will also often it they he she which who that not be been"), 1) & (
        flags & BREAK == 0
    )
    governs = np.roll(among("the a an its their his her it them") & (flags & BREAK == 0), -1)
    spelt = tokens.words.tolist()
    is_derived = np.array([word.endswith(("ed", "ly")) for word in spelt])
    is_participle = np.array([word.endswith("ing") for word in spelt])
    is_named = share(flags & (CAPITAL | FIRST) == CAPITAL) > 2 * share(flags & CAPITAL == 0)
    is_noun = (
        (share(opens & closes) >= 0.03)
        & (share(closes) >= 0.2)
        & ~(is_derived & (share(opens & closes) < 0.1))
    )
    is_verb = np.where(
        is_derived,
        share(opens) < 0.15,
        share(acts | governs) > 0.15 + 2 * share(opens & closes) + share(opens) / 2,
    )
    is_adjective = is_derived | is_participle | (share(closes) < 0.3)
    parts = np.select(
        [is_named & (share(closes) >= 0.2), is_verb, is_noun, is_adjective],
        [NAME, VERB, NOUN, ADJECTIVE],
        UNKNOWN,
    )
    counts = np.bincount(words, flags & (ADDRESS | SYMBOL) == 0)
    parts[(counts < 8) & ~is_derived] = UNKNOWN  # too few to judge
    common = np.flatnonzero(counts >= 3)
    return dict(zip(tokens.words.take(common).tolist(), parts[common].tolist(), strict=True))


def _by_value(values: Mapping[str, float]) -> list[str]:
    """Lines in the form that `wordlists.scored_words` reads."""
    members = defaultdict(list)
    for word in sorted(values):
        members[values[word]].append(word)
    return [f"{value:g} {line}" for value in sorted(members, reverse=True) for line in _wrap(members[value])]


def _wrap(words: Iterable[str]) -> list[str]:
    return wrap(" ".join(words), 104, break_long_words=False, break_on_hyphens=False)
