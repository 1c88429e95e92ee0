"""From bytes to text."""

import codecs
import re
from itertools import islice
from pathlib import Path

from carrotpy.errors import InputError
from carrotpy.files.options import AmbiguityError
from carrotpy.files.unpacking import errors_about, load, unpack
from carrotpy.limits import Limits

_ENCODINGS = ["utf-16", "utf-16-le", "utf-32", "cp1250", "iso-8859-2", "cp1251", "cp1252", "cp1254"]
# From a letter beyond ASCII to the end of its word. The other bytes are the same marks in each code page.
_WORD_END = re.compile(rb"[\x8a\x8c-\x8f\x9a\x9c-\x9f\xa1-\xff][\w\x80-\xff]{0,40}")


def load_text(path: Path, limits: Limits) -> str:
    """The text of a file that may be gzipped."""
    data, name = load(path, limits)
    with errors_about(name):
        return decode(unpack(data, limits), None)[0]


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text of a file, with its lines ending in \\n, and its encoding."""
    encoding = encoding or _encoding_of(data)
    try:
        if not re.match(r"utf-[138]|ascii|cp|iso|mac|koi|euc|gb|big|shift", codecs.lookup(encoding).name):
            raise LookupError  # Python also has codecs such as punycode, which take quadratic time
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} is not valid {encoding}. Correct it, or name the encoding.") from None
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16, cp1250 or iso-8859-2.") from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("```") and text.rstrip().endswith("\n```"):  # copied from a chat or a README
        text = text[text.index("\n") : text.rindex("```")]
    return text, encoding


def is_unicode(data: bytes) -> bool:
    return _is_wide(data) or data.decode(errors="ignore").encode() == data


def _is_wide(data: bytes) -> bool:
    """UTF-16 and UTF-32 have a zero byte in every space, where other texts have at most a stray one."""
    return data.startswith(codecs.BOM_UTF16_LE) or data[:4096].count(0) > 1 + len(data[:4096]) // 50


def _encoding_of(data: bytes) -> str:
    """Only words beyond ASCII are evidence. Among English ones, any that are Polish would be outvoted."""
    if _is_wide(data):
        return _likeliest(data[:65_536])
    ends = islice(_WORD_END.finditer(data), 5_000)
    words = [
        re.split(rb"[^A-Za-z]", data[max(0, end.start() - 20) : end.start()])[-1] + end[0] for end in ends
    ]
    if not words:
        return "utf-8" if data.isascii() else "windows-1252"
    as_utf8 = b" ".join(words).decode(errors="replace")
    if as_utf8.count("\ufffd") <= len(re.findall("[\x80-\ufffc\U00010000-\U0010ffff]", as_utf8)):
        return "utf-8"  # if a few bytes are not, their line is named, and the rest is not garbled
    return _likeliest(b" ".join(dict.fromkeys(words)))


def _likeliest(sample: bytes) -> str:
    import chardet

    readings: dict[str, tuple[str, float]] = {}
    for found in chardet.detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS):
        if found["encoding"] and not re.search(
            "[\x80-\x9f]", text := sample.decode(found["encoding"], "ignore")
        ):
            readings.setdefault(text, (found["encoding"].lower(), found["confidence"]))
    if not readings:
        raise InputError("This does not look like text. If it is, name its encoding, such as utf-16-le.")
    (text, (best, score)), *others = readings.items()
    for other, (rival, rival_score) in others:
        # The two encodings of Polish differ in only three letters, so they always score alike.
        if rival_score > score * (0.9 if {best, rival} == {"windows-1250", "iso-8859-2"} else 0.7):
            pairs = [
                pair for pair in zip(text.split(" "), other.split(" "), strict=False) if len(set(pair)) > 1
            ]
            one, two = (" ".join(pair[side] for pair in pairs[:5])[:80] for side in (0, 1))
            raise AmbiguityError(
                f"Which is right: {one!r} ({best}) or {two!r} ({rival})? Name the encoding.",
                "encoding",
                {best: one, rival: two},
            )
    return best
