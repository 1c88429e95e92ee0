"""HTML as plain text."""

import re
from collections.abc import Sequence
from html import unescape

from selectolax.lexbor import LexborHTMLParser

_BLOCKS = (
    "address,article,aside,blockquote,br,caption,dd,div,dl,dt,figcaption,footer,h1,h2,h3,h4,h5,h6,header,hr,"
    "li,main,ol,option,p,pre,section,table,td,th,title,tr,ul"
)
_SIGNS = re.compile(
    r"</(?:[pbia]|em|strong|span|div|li|su[bp]|h\d|jats:\w+)>|<br ?/?>|&(?:[a-z]{2,6}|#\w+);", re.I
)
_BRACKET = re.compile(
    r"<(?![/!?]|[a-zA-Z][\w:-]*+(?:\s*+/>|\s[^<>=]*+=[^<>]*+>))(?:([a-zA-Z][\w:-]*+)\s*+(?=>))?"
)
_OFTEN_UNCLOSED = frozenset({*_BLOCKS.split(","), "b", "i", "em", "strong", "span", "sub", "sup", "script"})
_PIECE = re.compile(r"(?:<?[^<]*+){1,2000}")  # the standard's parsing takes quadratic time in deep markup


def plain_text(html: str) -> str:
    """A fragment on one line, without tags, scripts and comments. What only looks like a tag stays."""
    if "<" not in html:
        return " ".join((unescape(re.sub(r"&#\d{9,}", "&#0", html)) if "&" in html else html).split())
    tags = _OFTEN_UNCLOSED.union(re.findall(r"</([\w:-]+)", html.lower()))
    html = _BRACKET.sub(lambda m: m[0] if (m[1] or "").lower() in tags else f"&lt;{m[0][1:]}", html)
    return " ".join(
        line for piece in _PIECE.findall(html) if piece for line in lines_of(LexborHTMLParser(piece))
    )


def lines_of(page: LexborHTMLParser) -> list[str]:
    """A line for each block, so that no phrase runs from a heading into a paragraph."""
    for block in page.css(f"{_BLOCKS},img,script,style"):
        block.insert_before("\x1e")
        block.insert_after("\x1e")
    page.strip_tags(["script", "style"])
    lines = (page.root.text() if page.root else "").split("\x1e")
    return [" ".join(words) for line in lines if (words := line.split())]


def has_markup(text: str) -> bool:
    return bool(_SIGNS.search(text))


def looks_like_html(texts: Sequence[str]) -> bool:
    """Whether markup is the rule in these texts. A few that merely mention a tag are plain text."""
    return sum(map(has_markup, texts)) >= max(2, len(texts) / 4)
