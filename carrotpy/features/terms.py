"""Count the word families and pairs of words in each document, and describe each as evidence of a theme."""

from functools import cache
from typing import NamedTuple

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.phrases import fewest_uses
from carrotpy.features.subject import subject_stems
from carrotpy.kernels import Bools, Floats, Ints, kernel, subkernel
from carrotpy.text.analysis import Analysis
from carrotpy.text.english import snowball
from carrotpy.text.flags import (
    ADDRESS,
    ADJECTIVE,
    BOILERPLATE,
    BREAK,
    CONNECTOR,
    DATE,
    NAME,
    NOUN,
    PARTICLE,
    QUERY,
    SILENT,
    STOP,
    TITLE,
    TRAILER,
    UNKNOWN,
    VERB,
)
from carrotpy.text.wordlists import entries
from carrotpy.text.words import NEWLINE, Table, Words, combine_one, find_slot
from carrotpy.weights import Terms

_PAIR_TOKENS = 48  # pairs are counted so far into a document; beyond, they add more work than evidence
_FADING = (1 + np.arange(512, dtype=np.float32) / 20) ** -0.7  # a text says what it is about early
_SPREAD_SAMPLE = 256  # a word's documents are counted as in a sample of this size, whatever the input's
_LONG_DOCUMENT = 400
_ADDRESS_LETTERS = 6
_LETTERS_ONLY = bytes(byte | 0x20 if chr(byte).isalpha() and byte < 0x80 else NEWLINE for byte in range(256))


class Counts(NamedTuple):
    """A sparse matrix with a row for each document. Its columns are the families, and then the pairs."""

    offsets: Ints
    columns: Ints
    amounts: Floats
    """The sum of what each use counts for."""

    # One for each column:
    keys: Ints
    """A hash that is the same in any input."""
    halves: Ints
    """The two families of a pair, or a family twice."""
    uses: Ints
    holders: Ints
    repeating: Ints
    """How many documents have it twice or more."""
    titled: Ints
    """How many have it in their title."""


class _Text(NamedTuple):
    offsets: Ints
    flags: Ints
    stems: Ints
    families: Ints
    """For each stem."""
    keys: Ints
    """For each family."""


def count_terms(analysis: Analysis, urls: list[str], worth: Floats) -> Counts:
    """`worth` is what a use counts for: in the text, and then in each of `Places`."""
    keys = np.empty(analysis.families.max(initial=-1) + 1, np.uint64)
    keys[analysis.families] = analysis.roots.hashes()
    text = _Text(analysis.offsets, analysis.flags, analysis.stems, analysis.families, keys)
    return Counts(*_count(text, _address_families(analysis, urls), worth, _FADING))


def is_evidence(corpus: Corpus, counts: Counts) -> Bools:
    """Which columns have a weight: the words that may tell themes apart, and the shared pairs with one."""
    analysis, (first, second) = corpus.analysis, counts.halves.T
    tells = counts.uses[: analysis.families.max(initial=-1) + 1] > 0
    tells[analysis.families[corpus.kept(subject_stems)]] = False
    allowed = (tells[first] | tells[second]) & (counts.holders >= fewest_uses(corpus.size))
    allowed[: len(tells)] = tells
    return allowed


def _is_vague(analysis: Analysis) -> Bools:
    """For each family: in most of its uses."""
    vagueness = np.where(_vague_stems()[analysis.keys.hashes()], 1, -1) * analysis.stem_counts
    return np.bincount(analysis.families, vagueness) > 0


@cache
def _vague_stems() -> Table:
    """Those of the words that may not be labels. An English one is stemmed, and a Polish one is a lemma."""
    words = Words.of(entry.lower() for entry in entries("banned-labels.txt") if entry.isalnum())
    return Table(np.concatenate((words.hashes(), snowball(words, "en").hashes())), True, False)


def usual_length(offsets: Ints) -> float:
    """The squared mean root of some rows' lengths, which a huge or an empty document sways little."""
    roots = np.sqrt(np.minimum(offsets[1:] - offsets[:-1], _LONG_DOCUMENT))
    return max(float(roots.sum()) / max(len(roots), 1), 1) ** 2


def length_trait(analysis: Analysis) -> float:
    """0 for documents of thirty words."""
    return float(np.log(min(max(usual_length(analysis.offsets) / 30, 0.25), 6)))


def describe(analysis: Analysis, counts: Counts, columns: Ints) -> Floats:
    """A row for each field of `Terms`, with that trait of each of some columns."""
    # A family is described by its commonest form.
    by_use = np.argsort(np.minimum(analysis.usage.counts, 2**16 - 1).astype(np.uint16), kind="stable")
    usual = np.zeros(analysis.families.max(initial=-1) + 1, np.int64)
    usual[analysis.families[analysis.term_stems[by_use]]] = by_use
    first, second = counts.halves[columns].T
    parts, words = analysis.parts[usual], analysis.words.take(usual)
    is_polish = np.array([code == "pl" for code in analysis.languages])[analysis.term_languages[usual]]
    is_stop, length = counts.uses[: len(usual)] == 0, length_trait(analysis)
    of_families = {
        "commonness": analysis.commonness[analysis.term_stems[usual]] * ~is_stop,
        "stop_word": is_stop,
        "capital": analysis.usage.named[usual] & ~is_stop,
        "letters": np.log((words.ends - words.starts) / 6),
        "unknown": (parts == UNKNOWN) & ~is_polish,
        "name": (parts == NAME) & ~is_polish,
        "adjective": parts == ADJECTIVE,
        "verb": (parts == VERB) | (parts == PARTICLE),
        "unknown_in_polish": (parts == UNKNOWN) & is_polish,
        "name_in_polish": (parts == NAME) & is_polish,
        "governs_if_short": _governing(analysis, is_polish & (parts <= NAME), length),
    }
    table = np.array(list(of_families.values()), np.float32)
    lexical = dict(zip(of_families, (table[:, first] + table[:, second]) / 2, strict=True))
    commonness = lexical.pop("commonness")

    holders, is_pair = np.maximum(counts.holders[columns], 1).astype(np.float32), columns >= len(usual)

    def lift(with_trait: Ints, prior: float) -> Floats:
        usual_share = with_trait[: len(usual)].sum() / max(counts.holders[: len(usual)].sum(), 1) + 0.02
        return np.log((with_trait[columns] / usual_share + prior) / (holders + prior))

    spread = np.log1p(holders * min(_SPREAD_SAMPLE / max(analysis.size, 1), 1))
    burstiness = lift(counts.repeating, 2)
    per_million = np.maximum(counts.uses[columns], 1) * (
        1e6 / (usual_length(analysis.offsets) * max(analysis.size, 1))
    )
    traits = {
        "idf": np.log(np.log((analysis.size + 1) / holders)),
        "spread": spread,
        "spread_if_rare": spread * (1 - commonness / 10),
        "spread_if_capital": spread * lexical["capital"],
        "spread_if_query": spread * bool(analysis.query_words),
        "keyness": (np.log2(per_million) - commonness).clip(0, 12) / 4,
        "burstiness": burstiness,
        "burstiness_if_long": burstiness * length,
        "titles": lift(counts.titled, 3),
        "unshared_if_long": (holders == 1) * length,
        "pair": is_pair,
        "vague": _is_vague(analysis)[first] & ~is_pair,
        "pair_if_long": is_pair * length,
        **lexical,
    }
    return np.array([traits[name] for name in Terms._fields], np.float32)


def _governing(analysis: Analysis, is_polish: Bools, length: float) -> Floats:
    """For each family, how much likelier than other words it is to lead on to a noun, if texts are short."""
    if length >= 0 or not is_polish.any():
        return np.zeros(len(is_polish), np.float32)
    following, next_parts = analysis.flags[1:], analysis.parts[analysis.terms[1:]]
    goes_on = (following & CONNECTOR != 0) | ((following & STOP == 0) & (next_parts == NOUN))
    goes_on &= following & BREAK == 0
    families, usual = analysis.families[analysis.stems[:-1]], goes_on.sum() / max(len(goes_on), 1)
    times, uses = (np.bincount(families, own, len(is_polish)) for own in (goes_on, None))
    return -length * is_polish * ((times + 2 * usual) / (uses + 2) - usual)


def _address_families(analysis: Analysis, urls: list[str]) -> Lists:
    """The families in each document's address, or -1. The query is cut out: beaglerescue.org has "rescue"."""
    if not any(urls):
        return Lists(np.zeros(analysis.size + 1, np.int64), np.zeros(0, np.int64))
    text = "\n".join([*urls, ""]).encode("ascii", "replace").translate(_LETTERS_ONLY).decode()
    for word in analysis.query_words:
        text = text.replace(word, "\n" * len(word))
    words = Words.of_lines(text)
    words = words.take(words.ends - words.starts >= 3)
    families = Table(_heads(analysis.words), analysis.families[analysis.term_stems], -1)[_heads(words)]
    starts = np.fromiter(map(len, ["", *urls]), np.int64).cumsum() + np.arange(len(urls) + 1)
    return Lists(words.starts.searchsorted(starts), families)


def _heads(words: Words) -> Ints:
    return words._replace(ends=np.minimum(words.ends, words.starts + _ADDRESS_LETTERS)).hashes()


@kernel
def _count(
    text: _Text, addresses: Lists, worth: Floats, fading: Floats
) -> tuple[Ints, Ints, Floats, Ints, Ints, Ints, Ints, Ints, Ints]:
    """The fields of `Counts`."""
    flags, size, family_count = text.flags, len(text.offsets) - 1, len(text.keys)
    in_text, in_title, in_trailer, in_address, beside_query = worth[0], worth[1], worth[2], worth[3], worth[4]
    most_pairs = min(len(flags), _PAIR_TOKENS * size)
    width, most = family_count + most_pairs, len(flags) + most_pairs + len(addresses.items) + 1
    keys, halves = np.empty(width, np.uint64), np.empty((width, 2), np.int32)
    uses, holders = np.zeros(width, np.int32), np.zeros(width, np.int32)
    repeating, titled = np.zeros(width, np.int32), np.zeros(width, np.int32)
    for family in range(family_count):
        keys[family], halves[family, 0], halves[family, 1] = text.keys[family], family, family
    counts_somewhere = np.zeros(family_count, np.bool_)
    for token in range(len(flags)):
        counts_somewhere[text.families[text.stems[token]]] |= not flags[token] & SILENT
    slot_count = 16
    while slot_count < 1.3 * most_pairs:
        slot_count *= 2
    slots, width = np.zeros(slot_count, np.int32), family_count

    offsets = np.zeros(size + 1, np.int64)
    columns, amounts = np.empty(most, np.int32), np.empty(most, np.float32)
    entries = np.zeros(len(keys), np.int32)  # each column's latest, from 1
    entry_uses = np.zeros(len(keys), np.int32)
    end = 0
    for document in range(size):
        start, first, last = end, text.offsets[document], text.offsets[document + 1]
        for token in range(first, last):
            flag, family = flags[token], text.families[text.stems[token]]
            following = flags[token + 1] if token + 1 < last else BREAK
            place = in_trailer if flag & TRAILER else in_title if flag & TITLE else in_text
            follows_query = not flag & BREAK and flags[token - 1] & (QUERY | STOP) == QUERY
            place += beside_query * (follows_query or following & (QUERY | STOP | BREAK) == QUERY)
            amount = place * fading[min(token - first, len(fading) - 1)]
            pair = -1
            if token - first < _PAIR_TOKENS and _is_pair(flag, following):
                other = text.families[text.stems[token + 1]]
                key = combine_one(keys[family], keys[other])
                slot = find_slot(slots, keys, key)
                if not slots[slot]:
                    keys[width], halves[width, 0], halves[width, 1] = key, family, other
                    slots[slot], width = width, width + 1
                pair = slots[slot]
            for column in (np.int64(-1 if flag & SILENT else family), np.int64(pair)):
                if column >= 0:
                    if entries[column] <= start:
                        columns[end], amounts[end], entry_uses[column] = column, 0, 0
                        entries[column] = end = end + 1
                        titled[column] += flag & TITLE != 0
                    amounts[entries[column] - 1] += amount
                    entry_uses[column] += 1
                    repeating[column] += entry_uses[column] == 2
                    uses[column] += 1
        for family in addresses.items[addresses.offsets[document] : addresses.offsets[document + 1]]:
            if family >= 0 and counts_somewhere[family]:
                if entries[family] <= start:
                    columns[end], amounts[end] = family, 0
                    entries[family] = end = end + 1
                amounts[entries[family] - 1] += in_address
        for at in range(start, end):
            holders[columns[at]] += 1
        offsets[document + 1] = end
    return (
        offsets,
        columns[:end],
        amounts[:end],
        keys[:width],
        halves[:width],
        uses[:width],
        holders[:width],
        repeating[:width],
        titled[:width],
    )


@subkernel
def _is_pair(flag: int, following: int) -> bool:
    """Whether two tokens are neighbours, of which one counts. The other may be a stop word or the query."""
    either = flag | following
    is_spoilt = (following & BREAK != 0) | (either & (BOILERPLATE | ADDRESS | DATE) != 0)
    return not is_spoilt and (flag & SILENT == 0 or following & SILENT == 0)
