"""The numbers that were fitted to labelled text, and what each one does.

Their values are in `weights.json`, which `python -m benchmarks.fit` writes. The defaults here are where a fit
starts. Every weight is a base-2 logarithm unless it says otherwise: 0 changes nothing, and 1 doubles.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

FILE = Path(__file__).with_name("weights.json")


class Places(NamedTuple):
    """What one use of a word counts for by where it stands, beside a use at the start of the text."""

    title: float = 0.0
    trailer: float = -1.0
    """At the end of a title, after a dash or a bar."""
    address: float = 0.0
    beside_query: float = 0.0
    """This one is added to the others."""


class Terms(NamedTuple):
    """What a word or a pair of words weighs in a document's vector, for each unit of each of its traits."""

    idf: float = 0.3
    """The logarithm of its inverse document frequency."""
    spread: float = 0.0
    """The logarithm of the number of its documents."""
    spread_if_rare: float = 0.0
    """The same, for a word that is rare in the language."""
    spread_if_capital: float = 0.0
    spread_if_query: float = 0.0
    keyness: float = 0.0
    """How much commoner it is here than in the language."""
    burstiness: float = 0.0
    """How much likelier than other words it is to be repeated in a document."""
    burstiness_if_long: float = 0.0
    titles: float = 0.0
    """How much likelier than other words it is to be in a title."""
    unshared_if_long: float = 0.0
    """It is in one document only, so it can only make that one less like all others."""
    pair: float = -0.5
    pair_if_long: float = 0.0
    stop_word: float = 0.0
    """Half of the pair is a stop word, as in "top up"."""
    capital: float = 0.0
    """It has a capital inside sentences."""
    letters: float = 0.0
    """The logarithm of its length."""
    unknown: float = 0.0
    """Its part of speech is not known. Nouns are the measure for this and the rest."""
    name: float = 0.0
    adjective: float = 0.0
    verb: float = 0.0
    unknown_in_polish: float = 0.0
    name_in_polish: float = 0.0

    # A fit leaves these as they are, since the labelled sets say too little of them.
    vague: float = -5.0
    """It may not be a label, as "situation" or "better". It then groups only texts that say no more."""
    governs_if_short: float = -3.3
    """A Polish noun leads on to another, as in "realizacja programu": in a title, the other is the theme.
    This was set on the titles of questions to ministers."""


class Traits(NamedTuple):
    """What is measured of an input, so that the walk can suit it. Each is 0 for a middling one."""

    constant: float
    length: float
    """The logarithm of a document's mean number of words."""
    size: float
    """The logarithm of the number of units."""
    crowding: float
    """The logarithm of the number of documents in a unit."""
    similarity: float
    """The logarithm of the usual similarity of two documents' words."""
    titled: float
    """The share of the documents that have the query in their title, and so are about it."""
    mentioned: float
    """The share of the others, which at most mention it. Both are 0 without a query."""


class Walk(NamedTuple):
    """How similarities become the chance that two units share a theme. Each is linear in `Traits`."""

    expected: float = 0.5
    """The share taken from a similarity of what its two units have with any other. Not a logarithm."""
    margin: float = 0.2
    """What is taken beyond that, in standard deviations. Not a logarithm."""
    locality: float = -0.5
    """The power of a unit's own spread by which its ties are divided. Not a logarithm."""
    sharpness: float = 0.7
    """The power to which ties are raised."""
    saturation: float = -1.0
    """The strongest tie. Without a limit, near copies would keep the walk to themselves."""
    inner: float = -2.0
    """The weight of the ties within a unit: it was gathered to be tight, so they overstate its isolation."""
    rest: float = -4.0
    """The pull to stay put, as a share of an average unit's ties: a stray word leads nowhere."""
    contrast: float = 1.7
    """The power to which the overlap of two contexts is raised."""

    # The log odds of a shared theme. None is a logarithm.
    bias: float = -1.5
    context: float = 4.0
    """For the overlap of the two contexts."""
    centrality: float = -1.0
    """For each context's mean overlap with all others."""
    tie: float = 0.0
    """For the direct tie."""

    # The second pass weighs each word by what the first found of its documents.
    coherence: float = 0.0
    """For how much likelier than any two they are to share a theme."""
    coherence_if_spread: float = 0.0
    certainty: float = 0.0
    """For how likely they are to."""

    # Evidence other than words.
    evidence: float = 0.0
    """Its weight beside the words'."""
    evidence_offset: float = 0.0
    """What is added to its standard score, of which only the positive part counts. Not a logarithm."""
    evidence_sharpness: float = 0.0
    """The power to which that is raised."""

    def sharpened(self, amount: float) -> "Walk":
        """With more of what any two units have in common taken from their similarity."""
        return self._replace(expected=self.expected + amount, margin=self.margin + amount / 2)


class Weights(NamedTuple):
    places: Places
    terms: Terms
    padding: float
    """The share of a usual vector's squared length that is added to each, so that weak words stay weak."""
    walk: Any
    """A row for each field of `Walk`, and a column for each of `Traits`."""
    walk_with_embeddings: Any

    @classmethod
    def start(cls) -> Self:
        walk = np.zeros((len(Walk._fields), len(Traits._fields)))
        walk[:, 0] = Walk()
        return cls(Places(), Terms(), -4.0, walk, walk.copy())

    @classmethod
    def read(cls) -> Self:
        plain = json.loads(FILE.read_bytes())
        walks = (
            np.array([[plain[walk][name].get(trait, 0) for trait in Traits._fields] for name in Walk._fields])
            for walk in ("walk", "walk_with_embeddings")
        )
        return cls(Places(**plain["places"]), Terms(**plain["terms"]), plain["padding"], *walks)

    def walk_for(self, traits: Traits, has_embeddings: bool) -> Walk:
        return Walk(*((self.walk_with_embeddings if has_embeddings else self.walk) @ traits).tolist())


FITTED = Weights.read()
