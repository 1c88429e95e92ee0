"""Read Morfologik's CFSA2 automaton, and look words up in it.

The automaton accepts entries of the form `sztucznej+ACy+adj:sg:gen:f:pos`: a word, the edit that turns it
into its lemma (bytes to cut from the front and from the end, each plus 65, then the ending to add), and tags.

It is unpacked into one 32-bit number for each arc: the target node, two flags and the label. A node is the
place of its first arc, and node 0 is no node.
"""

from typing import NamedTuple

import numpy as np

from carrotpy.errors import InputError
from carrotpy.kernels import Ints, borrowed, kernel, subkernel
from carrotpy.text.words import NEWLINE, Words

# How a word may be spelt in the automaton, as bits. RESTORED puts back diacritics.
AS_TYPED, CAPITALISED, RESTORED = 1, 2, 4

_MAGIC = b"\\fsa\xc6\x00\x07"
_STORED_NEXT, _STORED_LAST, _STORED_FINAL, _STORED_LABEL = 0x80, 0x40, 0x20, 0x1F
_LABEL, _FINAL, _LAST, _TARGET_SHIFT = 0xFF, 0x100, 0x200, 10
_MOST_BYTES = 1 << 32 - _TARGET_SHIFT

_SEPARATOR, _NO_CUT = ord("+"), ord("A")
_LONGEST_WORD = 64
_LONGEST_TAGS = 2048
_TWO_BYTES = 0x800  # the dictionary's letters all take one or two bytes of UTF-8
_DIACRITICS = {"a": "ą", "c": "ć", "e": "ę", "l": "ł", "n": "ń", "o": "ó", "s": "ś", "z": "żź"}


class Entries(NamedTuple):
    """What was found, in the order of the words."""

    lemmas: str
    """One line each."""
    words: Ints
    spellings: Ints
    """Which of CAPITALISED and RESTORED it took to find the entry."""
    tags: Ints
    """The node at which the entry's tags begin."""


class Automaton:
    def __init__(self, data: bytes) -> None:
        header = len(_MAGIC) + 1
        if not data.startswith(_MAGIC) or not header < len(data) < _MOST_BYTES:
            raise InputError("The dictionary is not a CFSA2 automaton of under 4 MB.")
        content, body = np.frombuffer(data, np.uint8), header + data[header - 1]
        self._arcs = _unpack(content[header:body], content[body:])
        if not len(self._arcs):
            raise InputError("The dictionary's automaton is damaged.")
        self._letters = _letter_table()

    @property
    def size(self) -> int:
        """Every node's number is below this."""
        return len(self._arcs)

    def look_up(self, words: Words, spellings: Ints) -> Entries:
        """Find lower-case words, each in the spellings that its bits allow."""
        room = 4 * words.size + 64
        while True:
            found, text = np.empty((3, room), np.int64), np.empty(16 * room, np.uint8)
            count, size = _look_up(self._arcs, self._letters, *words, spellings, found, text)
            if count >= 0:
                return Entries(text[:size].tobytes().decode(errors="replace"), *found[:, :count])
            room *= 4

    def tags(self, node: int) -> list[str]:
        """Every tag that follows a node."""
        return _completions(self._arcs, node).tobytes().decode(errors="replace").split("+")[:-1]


def _letter_table() -> Ints:
    """For each letter, in lower case and as a capital: itself, then what it may stand for when typed bare."""
    table = np.zeros((2, _TWO_BYTES, 3), np.int64)
    table[:, :, 0] = np.arange(_TWO_BYTES)
    for letter in "abcdefghijklmnopqrstuvwxyząćęłńóśźżäöüéšžč":
        variants = letter + _DIACRITICS.get(letter, "")
        table[0, ord(letter), : len(variants)] = list(map(ord, variants))
        table[1, ord(letter), : len(variants)] = list(map(ord, variants.upper()))
    return table


@kernel
def _unpack(labels: Ints, data: Ints) -> Ints:
    """The arcs; none if any is cut short or points outside."""
    size = len(data)
    arcs, targets, arc_at = np.empty(size, np.uint32), np.empty(size, np.int32), np.zeros(size, np.int32)
    count = at = 0
    while at < size:
        arc_at[at], flags = count, data[at]
        index = flags & _STORED_LABEL
        at += 1 if index else 2
        if at > size or index >= len(labels):
            return arcs[:0]
        arcs[count] = (labels[index] if index else data[at - 1]) | (
            flags & (_STORED_LAST | _STORED_FINAL)
        ) << 3
        target, shift, more = 0, 0, not flags & _STORED_NEXT
        while more and at < size and shift < 28:
            target |= (data[at] & 0x7F) << shift
            more, at, shift = data[at] >= 0x80, at + 1, shift + 7
        if more or target >= size:
            return arcs[:0]
        targets[count] = -1 if flags & _STORED_NEXT else target
        count += 1
    if not count or not arcs[count - 1] & _LAST:
        return arcs[:0]
    following = 0
    for arc in range(count - 1, -1, -1):
        if arcs[arc] & _LAST:
            following = (arc + 1) % count
        arcs[arc] |= (following if targets[arc] < 0 else arc_at[targets[arc]]) << _TARGET_SHIFT
    return arcs[:count]


@subkernel
def _target(arcs: Ints, arc: int) -> int:
    return np.int64(arcs[arc] >> _TARGET_SHIFT)  # type: ignore[return-value]


@subkernel
def _follow(arcs: Ints, node: int, byte: int) -> int:
    if not node:
        return 0
    while arcs[node] & _LABEL != byte:
        if arcs[node] & _LAST:
            return 0
        node += 1
    return _target(arcs, node)


@subkernel
def _advance(arcs: Ints, path: Ints, depth: int, descend: bool) -> int:
    """One step of a depth-first walk along `path[:depth + 1]`. Returns the new depth, or -1 at the end."""
    if descend and _target(arcs, path[depth]) and depth + 1 < len(path):
        path[depth + 1] = _target(arcs, path[depth])
        return depth + 1
    while depth >= 0 and arcs[path[depth]] & _LAST:
        depth -= 1
    if depth >= 0:
        path[depth] += 1
    return depth


@subkernel
def _push(stack: Ints, height: int, read: int, letter: int, used: int, node: int, spelling: int) -> int:
    """Keep a way to spell a word: letters read, the last of them, and the bytes and the node before it."""
    stack[height, 0], stack[height, 1], stack[height, 2] = read, letter, used
    stack[height, 3], stack[height, 4] = node, spelling
    return height + 1


@kernel
def _look_up(
    arcs: Ints, letters: Ints, codes: Ints, starts: Ints, ends: Ints, allowed: Ints, found: Ints, text: Ints
) -> tuple[int, int]:
    """Fill `found` and `text`, and return how much of each was used: -1 if either is too small."""
    stack = np.empty((4 * _LONGEST_WORD, 5), np.int64)
    form, path = np.empty(2 * _LONGEST_WORD, np.uint8), np.empty(2 * _LONGEST_WORD, np.int64)
    arcs, text = borrowed(arcs), borrowed(text)
    count = size = height = 0
    for word in range(len(starts)):
        length = ends[word] - starts[word]
        for spelling in (CAPITALISED, AS_TYPED):
            if allowed[word] & spelling and 0 < length < _LONGEST_WORD:
                height = _push(stack, height, 0, 0, 0, _target(arcs, 0), spelling & CAPITALISED)
        while height:
            height -= 1
            read, letter, used = stack[height, 0], stack[height, 1], stack[height, 2]
            node, spelling = stack[height, 3], stack[height, 4]
            while node:  # go straight on with the letters as typed, and keep the other ways for later
                if letter >= 0x80:
                    form[used] = 0xC0 | letter >> 6
                    node = _follow(arcs, node, 0xC0 | letter >> 6)
                    used, letter = used + 1, 0x80 | letter & 0x3F
                if letter:
                    form[used] = letter
                    node = _follow(arcs, node, letter)
                    used += 1
                if read == length or not node:
                    break
                code = codes[starts[word] + read]
                if not 0 < code < _TWO_BYTES or code == _SEPARATOR:
                    node = 0
                    break
                case = 1 if read == 0 and spelling & CAPITALISED else 0
                read, letter = read + 1, letters[case, code, 0]
                for variant in range(1, 3 if allowed[word] & RESTORED else 1):
                    other = letters[case, code, variant]
                    if other:
                        height = _push(stack, height, read, other, used, node, spelling | RESTORED)

            path[0] = _follow(arcs, node, _SEPARATOR)
            depth = 0 if path[0] else -1
            while depth >= 0:  # over the edits that follow the word
                is_whole = depth >= 2 and arcs[path[depth]] & _LABEL == _SEPARATOR
                if is_whole:
                    if count == found.shape[1] or size + 4 * _LONGEST_WORD >= len(text):
                        return -1, -1
                    size = _write_lemma(arcs, path, depth, form, used, text, size)
                    tags = _target(arcs, path[depth])
                    found[0, count], found[1, count], found[2, count] = word, spelling, tags
                    count += 1
                depth = _advance(arcs, path, depth, not is_whole)
    return count, size


@subkernel
def _write_lemma(arcs: Ints, path: Ints, depth: int, form: Ints, used: int, text: Ints, size: int) -> int:
    front, back = (arcs[path[0]] & _LABEL) - _NO_CUT, (arcs[path[1]] & _LABEL) - _NO_CUT
    for at in range(max(front, 0), used - max(back, 0)):
        text[size] = form[at]
        size += 1
    for at in range(2, depth):
        text[size] = arcs[path[at]] & _LABEL
        size += 1
    text[size] = NEWLINE
    return size + 1


@kernel
def _completions(arcs: Ints, node: int) -> Ints:
    """The strings accepted from a node on, each followed by the separator."""
    text, path = np.empty(8 * _LONGEST_TAGS, np.uint8), np.empty(_LONGEST_TAGS, np.int64)
    path[0] = node
    size = depth = 0
    while depth >= 0 and size + depth + 2 < len(text):
        if arcs[path[depth]] & _FINAL:
            for at in range(depth + 1):
                text[size + at] = arcs[path[at]] & _LABEL
            text[size + depth + 1] = _SEPARATOR
            size += depth + 2
        depth = _advance(arcs, path, depth, True)
    return text[:size]
