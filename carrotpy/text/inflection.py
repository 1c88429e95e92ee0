"""Put a Polish noun phrase into the nominative.

The head noun, the adjectives that agree with it and the names set beside it change; what depends on it stays:
"Wydziału Technologii Chemicznej" becomes "Wydział Technologii Chemicznej". The dictionary only analyses, so
forms are guessed by rule, and nouns are then checked against it.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from operator import and_, or_

from carrotpy.text.agreement import Entry, entries, forms, likeliest
from carrotpy.text.declension import foreign_singular
from carrotpy.text.flags import ADJECTIVE, NAME, NOUN, PARTICIPLE, PARTICLE, UNKNOWN, VERB
from carrotpy.text.wordlists import commonness
from carrotpy.text.words import Words

_NOMINATIVE, _GENITIVE = forms(cases="nom"), forms(cases="gen")
_SINGULAR, _NO_SINGULAR = forms("sg"), forms(genders="p3")
_A_MAN, _A_PERSON = forms("sg", genders="m1"), forms("sg", genders="m1.f")

_ADJECTIVE_ENDING = re.compile(r"(i?)(?:ego|emu|ej|[aąe])$|(?:(i)|y)(?:mi|ch|m)?$")
_NOUN_ENDING = re.compile(r"(?:ami|ach|om|ów|[iy])$")
_GERUND_ENDING = re.compile(r"(?<=[nc]i)(?:a|u|em|ach|ami|om)$")
_OBLIQUE = re.compile(r"...(?:ami|ach|ów|owi|owej|ego|emu|ych|ich|[ąę]|cji|azie)$")
_LIKE_AN_ADJECTIVE = re.compile(r"...(?:(?:ow|czn|yjn|aln)(ego|ej|ych|ymi?|ą)|[sc]k(iego|iej|ich|imi?))$")
_ACTIVE_PARTICIPLE = re.compile(r"ąc(?:[aąey]|ego|ej|emu|ych|ymi?)$")
_NUMBER = re.compile(r"[\d.,]+|[ivxl]+")
_PLURAL_ENDINGS = ("y", "i", "e", "a", "owie", "")
# How the end of a stem may change in the plural of words for men: polski, polscy; student, studenci.
_FOR_MEN = {
    "st": "ści", "sł": "śli", "zł": "źli", "sn": "śni", "zn": "źni", "sz": "si", "ch": "si", "ż": "zi",
    "on": "eni", "oł": "eli", "k": "cy", "g": "dzy", "r": "rzy", "t": "ci", "d": "dzi", "ł": "li", "c": "cy",
    "": "i",
}  # fmt: skip
_MUCH_COMMONER, _WELL_KNOWN = 3, 8  # as commonness is counted


class Word:
    """A lower-case word, with the lemma and part of speech that the analysis chose for it."""

    __slots__ = (
        "as_adjective",
        "as_any_noun",
        "as_noun",
        "describes",
        "genitive_of",
        "is_bare",
        "lemma",
        "part",
        "text",
    )

    def __init__(self, text: str, lemma: str, part: int, known: Sequence[Entry]) -> None:
        self.text, self.lemma, self.part = text, lemma, part
        self.describes = part in (ADJECTIVE, PARTICIPLE)
        self.is_bare = part != UNKNOWN and not known  # it was found only with its diacritics put back
        self.as_noun = self.as_any_noun = self.as_adjective = 0
        for entry in known:
            self.as_adjective |= entry.as_adjective
            if part == NAME or not entry.is_name:
                self.as_any_noun |= entry.as_noun
                if entry.lemma == lemma and part in (NOUN, NAME):
                    self.as_noun |= entry.as_noun
        if part == UNKNOWN and (
            found := _LIKE_AN_ADJECTIVE.search(text)
        ):  # "odorowych" goes as "nowych" does
            self.as_adjective, self.describes = _adjective_forms(found[1] or found[2]), True
        as_itself = self.as_any_noun & _SINGULAR & _NOMINATIVE
        if as_itself and self.as_noun and not self.as_noun & (_SINGULAR | _NOMINATIVE):
            # "log" is not a plural of "logo", but "kar" is of "kara".
            self.as_noun |= as_itself * (_commonness(lemma) < _commonness(text) + _MUCH_COMMONER)
        self.genitive_of = [
            entry.lemma for entry in known if entry.is_name and entry.as_noun & _SINGULAR & _GENITIVE
        ]


def nominative(phrase: Sequence[Word], *, is_name: bool = False, opens: bool = False) -> list[str] | None:
    """The phrase's words in the nominative, or None if they are no noun phrase.

    `is_name` says that it has capitals, and `opens` that it mostly opens a clause, so nothing governs it.
    """
    head = next((at for at in range(len(phrase)) if not _precedes_head(phrase[at:])), None)
    if head is None or phrase[head].part in (VERB, PARTICLE):
        return None
    if len(phrase) == 1 and phrase[0].part == NAME and phrase[0].as_adjective:  # "Polski" is seldom a surname
        known = [name for name in phrase[0].genitive_of if _commonness(name) >= _WELL_KNOWN]
        if known:
            return known[:1]
    return _inflected(phrase, head, is_name, opens)


def _inflected(phrase: Sequence[Word], head: int, is_name: bool, opens: bool) -> list[str] | None:
    texts = [word.text for word in phrase]
    adjectives = [at for at in range(head) if phrase[at].as_adjective]  # not a number, or "biało-"
    agreed = 0 if _NUMBER.fullmatch(texts[head]) else phrase[head].as_noun
    if not agreed:
        return _around_foreign_head(phrase, head, adjectives)

    for at in adjectives:
        agreed &= phrase[at].as_adjective
    nouns = [head]
    for at in range(head + 1, len(phrase)):
        word = phrase[at]
        if shared := agreed & _as_modifier(phrase[at:]):
            adjectives.append(at)
        elif is_name and (shared := agreed & _as_apposition(phrase[head], word)):
            nouns.append(at)
        elif _opens_compound(phrase[at:]) or (len(nouns) > 1 and _NUMBER.fullmatch(word.text)):
            continue
        elif _can_depend(phrase[at:], is_name):
            break
        else:
            return None
        agreed = shared
    if not agreed:
        return None

    # "muzyki" could be a plural, but inside a sentence it is far more often the genitive of "muzyka".
    number, case, gender = likeliest(agreed)
    is_plural = agreed & forms("pl", "nom", gender) and (
        adjectives or (opens and phrase[head].part == NOUN and gender[0] != "n")
    )
    is_foreign_name = is_name and number == "pl" and len(phrase) == 2 and phrase[1].part == UNKNOWN
    if case == "nom" or is_plural or is_foreign_name:  # the Leni of "Leni Riefenstahl" is no form of "leń"
        return texts
    if number == "pl" and head and texts[head - 1].isdigit():  # a quantity, such as "77 lat"
        return None
    # Of a word for both men and things, such as "pilot", only the singular is sure to be right.
    is_sure = is_name or gender == "m1" or not agreed & forms(genders="m1")
    plural = _plural(texts[head], phrase[head].lemma, gender) if number == "pl" and is_sure else None
    for at in nouns:
        texts[at] = plural or _singular(phrase[at], gender)
    for at in adjectives:
        texts[at] = _adjective(texts[at], gender, plural is not None or gender[0] == "p")
    return texts


def double_name(first: Word, second: Word) -> list[str] | None:
    """Each half of Bielsko-Biała has a gender of its own, and they share only a case."""
    if first.part != NAME or not first.as_noun & _SINGULAR:
        return None
    for case in ("nom", "gen", "loc", "acc", "inst", "dat"):
        shared = forms("sg", case)
        if first.as_noun & shared:
            if case == "nom":
                return [first.text, second.text]
            if second.as_noun & shared:
                return [first.lemma, second.lemma]
            if second.as_adjective & shared:
                agreed = second.as_adjective & shared
                gender = likeliest(agreed & first.as_noun or agreed).gender
                return [first.lemma, _adjective(second.text, gender, False)]
    return None


def belongs_to_next(word: Word, following: Word) -> bool:
    """Whether a word describes the next one, as in "konieczność pilnej zmiany" and "czas II wojny"."""
    if _NUMBER.fullmatch(word.text):
        return following.part == NOUN and bool(following.as_noun & _GENITIVE)
    if word.part == PARTICIPLE and _ACTIVE_PARTICIPLE.search(word.text):  # its object follows
        return True
    is_common = following.part == NOUN or following.describes
    return is_common and bool(word.as_adjective & (following.as_noun | following.as_adjective) & ~_NOMINATIVE)


def belongs_to_previous(previous: Word, word: Word) -> bool:
    """Whether a word describes the one before it, as in "bezpieczeństwo zdrowotne państwa"."""
    return (previous.part, word.part) == (NOUN, ADJECTIVE) and bool(
        previous.as_noun & word.as_adjective & _GENITIVE
    )


def _around_foreign_head(phrase: Sequence[Word], head: int, adjectives: list[int]) -> list[str] | None:
    """The dictionary lacks the head, so only its ending and its adjectives can show its case."""
    texts = [word.text for word in phrase]
    if phrase[head].part == UNKNOWN and head + 1 < len(phrase) and phrase[head + 1].describes:
        adjectives = [*adjectives, head + 1] if phrase[head + 1].as_adjective else adjectives
    agreed = reduce(and_, (phrase[at].as_adjective for at in adjectives), forms())
    if agreed & _NOMINATIVE and not _OBLIQUE.search(texts[head]):
        return texts
    if not adjectives or agreed & _NOMINATIVE or not (found := foreign_singular(texts[head], agreed)):
        return None
    texts[head], gender = found  # "pelletu drzewnego"
    for at in adjectives:
        texts[at] = _adjective(texts[at], gender, False)
    return texts


@cache
def _adjective_forms(ending: str) -> int:
    (known,) = entries([("polsk" if ending.startswith("i") else "now") + ending])
    return reduce(or_, (entry.as_adjective for entry in known))


def _commonness(lemma: str) -> float:
    return commonness("pl")[Words.of([lemma]).hashes()].item()


def _precedes_head(rest: Sequence[Word]) -> bool:
    """An adjective, a number, or a word that agrees with the next as one, as in Jelenia Góra."""
    word = rest[0]
    if word.describes or len(rest) == 1 or rest[1].describes:
        return word.describes or (word.part != NAME and _opens_compound(rest) and not word.as_any_noun)
    agrees = word.as_adjective & rest[1].as_noun and not word.as_noun & _NO_SINGULAR
    return bool(agrees or (rest[1].part == NOUN and _NUMBER.fullmatch(word.text)))


def _opens_compound(rest: Sequence[Word]) -> bool:
    """As "techniczno" does in "pluton techniczno-gospodarczy"."""
    word = rest[0]
    return not word.as_adjective and (
        word.describes
        or (word.text.endswith("o") and not word.as_noun and len(rest) > 1 and rest[1].describes)
    )


def _as_apposition(head: Word, word: Word) -> int:
    """The forms in which a word may name the same person as the head."""
    if head.part == NAME:
        return word.as_noun & (_A_PERSON if word.part == NAME else _A_MAN)
    return word.as_noun & _A_MAN if word.part == NAME else 0


def _as_modifier(rest: Sequence[Word]) -> int:
    """The forms in which the first of the words after a head may be its adjective."""
    word = rest[0]
    is_a_noun = word.as_noun & _NO_SINGULAR  # "w bazach danych"
    opens_genitive = (
        len(rest) > 1 and rest[1].part == NOUN and word.as_adjective & rest[1].as_noun & _GENITIVE
    )
    return 0 if is_a_noun or opens_genitive else word.as_adjective


def _can_depend(rest: Sequence[Word], is_name: bool) -> bool:
    """Whether words can follow a head: a genitive, a name, or whatever a preposition brings."""
    word = rest[0]
    if word.part == NAME and word.as_noun:
        return bool(word.as_any_noun & (_GENITIVE | _NOMINATIVE))
    if is_name or word.is_bare or not (word.part == NOUN or word.describes):
        return not word.describes or len(rest) > 1
    has_noun = not all(word.describes for word in rest)
    return bool((word.as_noun | word.as_any_noun & _NO_SINGULAR | word.as_adjective * has_noun) & _GENITIVE)


def _singular(word: Word, gender: str) -> str:
    if word.lemma.endswith(("ć", "c")) and gender[0] == "n":  # a gerund, whose lemma is the verb
        return _GERUND_ENDING.sub("e", word.text.replace("ń", "nie"))
    return word.lemma


@lru_cache(maxsize=10_000)
def _plural(text: str, lemma: str, gender: str) -> str | None:
    stems = dict.fromkeys((_NOUN_ENDING.sub("", text), lemma.rstrip("aeoę"), lemma, lemma.rstrip("yi")))
    guesses = [stem + ending for stem in stems for ending in _PLURAL_ENDINGS]
    if gender == "m1":
        guesses = [*(guess for stem in stems for guess in _for_men(stem)), *guesses]
    for guess, known in zip(guesses, entries(guesses), strict=True):
        if any(entry.lemma == lemma and entry.as_noun & forms("pl", "nom", gender) for entry in known):
            return guess
    return None


def _adjective(text: str, gender: str, plural: bool) -> str:
    ending = _ADJECTIVE_ENDING.search(text)
    stem = text[: ending.start()] if ending else text
    velar = stem.endswith(("k", "g"))
    soft = velar or bool(ending and any(ending.groups()))
    if plural and gender in ("m1", "p1"):
        guesses = _for_men(stem)
        known = zip(guesses, entries(guesses), strict=True)
        return next((guess for guess, own in known if any(entry.as_adjective for entry in own)), guesses[0])
    if plural or gender[0] == "n":
        return stem + ("ie" if soft and not stem.endswith("l") else "e")
    if gender == "f":
        return stem + ("ia" if soft and not velar and not stem.endswith("l") else "a")
    return stem + ("i" if soft or stem.endswith("l") else "y")


def _for_men(stem: str) -> list[str]:
    """The likeliest first."""
    return [stem.removesuffix(old) + new for old, new in _FOR_MEN.items() if stem.endswith(old)]
