"""Which parts of speech an English word may have, from WordNet 3.0's files. For `carrotpy tables`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from carrotpy.errors import InputError

KINDS = ("noun", "verb", "adj", "adv")
_BY_SENSE_KEY = dict(zip("12345", (*KINDS, "adj"), strict=True))
# An inflected form's ending, and that of its lemma.
_ENDINGS = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._uses: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
        self._irregular: dict[tuple[str, str], list[str]] = defaultdict(list)
        for kind in KINDS:
            for lemma, _, senses, *_ in _rows(folder / f"index.{kind}"):
                self._uses[kind][lemma] = int(senses)
            for form, *lemmas in _rows(folder / f"{kind}.exc"):
                self._irregular[kind, form] += lemmas
        for key, _, count in _rows(folder / "cntlist.rev"):
            lemma, sense = key.split("%")
            if lemma in (uses := self._uses[_BY_SENSE_KEY[sense[0]]]):
                uses[lemma] += int(count)

    def lemmas(self, kind: str) -> list[str]:
        return [lemma for lemma in self._uses[kind] if lemma.isalpha()]

    def uses(self, word: str, kind: str) -> int:
        """The senses and tagged uses of the commonest lemma that a word may be a form of."""
        endings = (pair.split(":") for pair in _ENDINGS[kind].split())
        lemmas = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
        return max(
            self._uses[kind][lemma] for lemma in [word, *lemmas, *self._irregular.get((kind, word), [])]
        )


def _rows(path: Path) -> Iterator[list[str]]:
    if not path.is_file():
        raise InputError(f"{path.parent} is not WordNet's `dict` folder: it has no {path.name}.")
    return (line.split() for line in path.read_text("utf-8").splitlines() if line[:1].strip())
