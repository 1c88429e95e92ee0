"""The interface's language. Every .po file in `translations/LANGUAGE/` is read at start.

Templates have `_`, `ngettext`, `{% trans %}`, `language()` and the filters `number`, `amount`,
`translated` and `said`.
"""

import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_compact_decimal, get_decimal_symbol, get_group_symbol
from flask import g, request
from jinja2 import Environment

from carrotpy.web.pages.wordings import Wordings

TRANSLATIONS = Path(__file__).with_name("translations")
LANGUAGES = {"en": "English", "pl": "Polski"}
_SETTING = re.compile(r" \((?:limits|server)\.\S+?\)")


def install(environment: Environment) -> None:
    for code in LANGUAGES:
        _catalogue(code)
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.add_extension("jinja2.ext.i18n")
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_callables(gettext, ngettext, newstyle=True)  # type: ignore[attr-defined]
    environment.globals.update(language=language, languages=LANGUAGES)
    environment.filters.update(number=number, amount=amount, translated=gettext, said=said)


def language() -> str:
    """The one that the user picked, or else the browser's."""
    code = g.get("language")
    if code is None:
        wanted = [request.cookies.get("language"), *(tag[:2].lower() for tag, _ in request.accept_languages)]
        code = g.language = next((code for code in wanted if code in LANGUAGES), "en")
    return code


def gettext(message: str) -> str:
    return message and _catalogue(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language()).ngettext(singular, plural, count)


def said(message: str) -> str:
    """An error or a problem from any layer, in the page's language and without the names of settings."""
    return _wordings(language()).reword(without_settings(message))


def without_settings(message: str) -> str:
    return _SETTING.sub("", message)


def number(value: float, decimals: int = 0) -> str:
    return f"{value:,.{decimals}f}".translate(_separators(language()))


def amount(value: float, *, short: bool = False) -> str:
    """A field's value or sum, with up to two decimals. A short one is as 1.2M."""
    if short and abs(value) >= 10_000:
        return format_compact_decimal(value, fraction_digits=1, locale=language())
    return number(value, 0 if round(value, 2).is_integer() or abs(value) >= 1_000 else 2)


@cache
def _separators(code: str) -> dict[int, str]:
    return {ord(","): get_group_symbol(code), ord("."): get_decimal_symbol(code)}


@cache
def _wordings(code: str) -> Wordings:
    path = TRANSLATIONS / code / "errors.po"
    entries = read_po(BytesIO(path.read_bytes() if path.exists() else b""))
    translations = {str(entry.id): str(entry.string) for entry in entries if entry.id and entry.string}
    return Wordings(translations, get_group_symbol(code))


@cache
def _catalogue(code: str) -> NullTranslations:
    parts: list[NullTranslations] = [*map(_compiled, sorted((TRANSLATIONS / code).glob("*.po")))]
    first, *others = parts or [NullTranslations()]
    for other in others:
        first.add_fallback(other)
    return first


def _compiled(path: Path) -> GNUTranslations:
    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO(path.read_bytes()), locale=path.parent.name))
    compiled.seek(0)
    return GNUTranslations(compiled)
