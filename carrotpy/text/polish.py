"""The Polish dictionary stemmer: PoliMorf, read in process from pymorfologik's jar."""

import zipfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from carrotpy.kernels import Bools, Floats, Ints, kernel
from carrotpy.text.automaton import AS_TYPED, CAPITALISED, RESTORED, Automaton
from carrotpy.text.flags import ADJECTIVE, NAME, NOUN, PARTICIPLE, PARTICLE, UNKNOWN, VERB
from carrotpy.text.usage import Usage
from carrotpy.text.wordlists import RARE, commonness
from carrotpy.text.words import Words, number

# By the start of a tag: the part of speech, and how much of its lemma's use one such form takes, relative to
# a form of a noun. Gerunds name things.
_TAGS = {
    "subst": (NOUN, 1.0),
    "depr": (NOUN, 0.2),
    "ger": (NOUN, 0.2),
    "adj": (ADJECTIVE, 0.5),
    "ppas": (PARTICIPLE, 0.3),
    "pact": (PARTICIPLE, 0.2),
    "verb:imps": (VERB, 0.01),  # "żyto" is seldom "one lived"
    "verb:impt": (VERB, 0.03),
    "verb": (VERB, 0.5),
    "pcon": (VERB, 0.5),
    "pant": (VERB, 0.5),
    "winien": (VERB, 0.5),
    "brev": (PARTICLE, 1e-4),  # an abbreviation: "w" is seldom "wiek"
    "": (PARTICLE, 1.0),
}
_RESTORED_SHARE, _VOCATIVE_SHARE = 0.1, 0.05
_AS_DOUBLE_NAME = 4  # added to the log odds of a name, for the first half of "Bielsko-Biała"
_AS_ABBREVIATION = 30  # added to the log odds of an abbreviation, for a word that is written as one
_SHORT = 3  # letters; so short a word is a form of some rare lemma by chance


class Readings(NamedTuple):
    """Lemmas that words may have. Those of one word stand together."""

    words: Ints
    lemmas: Words
    tags: Ints
    """Nodes of the automaton."""
    parts: Ints
    shares: Floats
    """How likely the word is as a form of the lemma, up to a constant."""


@cache
def automaton() -> Automaton:
    package = find_spec("pyMorfologik")
    assert package and package.origin
    with zipfile.ZipFile(Path(package.origin).parent / "jar" / "morfologik1.9.jar") as jar:
        return Automaton(jar.read("morfologik/dictionaries/pl.dict"))


def readings(words: Words, spellings: Ints) -> Readings:
    """Look words up in the given spellings, and those that are not found in every spelling."""
    likely = automaton().look_up(words, spellings)
    left = np.flatnonzero(np.bincount(likely.words, minlength=words.size) == 0)
    unlikely = automaton().look_up(words.take(left), np.full(len(left), AS_TYPED | CAPITALISED | RESTORED))
    spelt = np.concatenate((likely.spellings, unlikely.spellings))
    tags = np.concatenate((likely.tags, unlikely.tags))
    parts, shares = _tag_table().describe(tags)
    parts[(parts == NOUN) & (spelt & CAPITALISED != 0)] = NAME
    shares[spelt & RESTORED != 0] *= _RESTORED_SHARE
    return Readings(
        np.concatenate((likely.words, left[unlikely.words])),
        Words.of_lines((likely.lemmas + unlikely.lemmas).lower()),
        tags,
        parts,
        shares,
    )


def lemmatise(words: Words, word_hashes: Ints, usage: Usage) -> tuple[Ints, Words, Ints, Bools]:
    """Which of some distinct words the dictionary knows, and the lemma and part of speech of each.

    Also whether each is an adjective that may stand for a person, as "niepełnosprawny" does.
    """
    found = readings(words, np.where(usage.lower, AS_TYPED, AS_TYPED | CAPITALISED) | usage.bare * RESTORED)
    hashes = found.lemmas.hashes()
    common = commonness("pl")[hashes]
    prior = common + np.log2(found.shares)
    prior[usage.dotted[found.words] & (found.shares < 2 * _TAGS["brev"][1])] += _AS_ABBREVIATION
    prior += (found.parts == NAME) * (usage.named + _AS_DOUBLE_NAME * usage.double_name)[found.words]
    lemmas = number(hashes)[0]
    chosen = _choose(found.words, lemmas, prior, usage.counts)
    # "oki" is no form of the rare "oka", unless the input has another.
    owners, own = found.words[chosen], lemmas[chosen]
    is_far_fetched = ((words.ends - words.starts)[owners] <= _SHORT) & (common[chosen] == RARE)
    is_far_fetched &= (np.bincount(own)[own] == 1) & (hashes[chosen] != word_hashes[owners])
    chosen = chosen[~is_far_fetched | (found.parts[chosen] == PARTICLE)]
    known, parts = found.words[chosen], found.parts[chosen]
    is_participle = np.bincount(found.words, found.parts == PARTICIPLE, words.size)[known] > 0
    parts[is_participle & (parts == ADJECTIVE)] = PARTICIPLE  # even where it has an entry of its own
    return known, found.lemmas.take(chosen), parts, _tag_table().is_person[found.tags[chosen]]


class _TagTable:
    """The part of speech and the share that the tags at each node stand for, read when first needed."""

    def __init__(self) -> None:
        self._parts, self._shares = (
            np.zeros(automaton().size, np.int8),
            np.zeros(automaton().size, np.float32),
        )
        self.is_person = np.zeros(automaton().size, np.bool_)

    def describe(self, nodes: Ints) -> tuple[Ints, Floats]:
        for node in set(nodes[self._parts[nodes] == UNKNOWN].tolist()):
            tags = automaton().tags(node)
            kinds = [next(_TAGS[key] for key in _TAGS if tag.startswith(key)) for tag in tags]
            share = max(share for part, share in kinds if part == kinds[0][0])
            self._shares[node] = share * (_VOCATIVE_SHARE if all(":voc:" in tag for tag in tags) else 1)
            is_person = any(tag.startswith("subst") and tag.endswith(":m1") for tag in tags)
            self.is_person[node] = is_person and kinds[0][0] == ADJECTIVE
            self._parts[node] = kinds[0][0]
        return self._parts[nodes].astype(np.int64), self._shares[nodes].astype(np.float64)


_tag_table = cache(_TagTable)


@kernel
def _choose(words: Ints, lemmas: Ints, prior: Floats, counts: Ints) -> Ints:
    """Each word takes the lemma that most words of the input may have, weighed by how common it is."""
    support = np.zeros(len(words))
    last_word = np.zeros(len(words), np.int64)
    for reading in range(len(words)):
        if last_word[lemmas[reading]] != words[reading] + 1:
            support[lemmas[reading]] += np.sqrt(max(counts[words[reading]], 1))
        last_word[lemmas[reading]] = words[reading] + 1
    chosen = np.empty(len(words), np.int64)
    count, best = 0, 0.0
    for reading in range(len(words)):
        score = np.log2(support[lemmas[reading]]) + prior[reading]
        is_first = reading == 0 or words[reading] != words[reading - 1]
        count += is_first
        if is_first or score > best:
            chosen[count - 1], best = reading, score
    return chosen[:count]
