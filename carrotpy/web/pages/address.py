"""Addresses of the page, and the links and forms that lead to them.

A link has a whole address, for a new tab or a browser without scripts. It also says which names it changes,
and `static/controls.js` applies only those, to the state that is current when it is clicked.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import quote_plus

from flask import url_for
from markupsafe import Markup, escape


@dataclass(frozen=True, slots=True)
class Address:
    path: str
    pairs: Mapping[str, str] = field(default_factory=dict)
    """Each name's part of the query. A page has a hundred links, so a value is encoded only once."""
    sets: tuple[str, ...] = ()
    adds: str = ""
    drops: str = ""

    @classmethod
    def of(cls, path: str, values: Mapping[str, Any]) -> Self:
        return cls(path, {name: encoded(name, value) for name, value in values.items()})

    def but(self, **changes: Any) -> Self:
        """None removes a name."""
        pairs = {**self.pairs, **{name: encoded(name, value) for name, value in changes.items()}}
        return replace(self, pairs=pairs, sets=tuple(dict.fromkeys((*self.sets, *changes))))

    def adding(self, name: str, *values: object) -> Self:
        """With more entries in a list."""
        added = [encoded(name, value) for value in values]
        entries = [*self._others(name, *added), *added]
        return replace(self, pairs={**self.pairs, name: "&".join(entries)}, adds="&".join(added))

    def dropping(self, name: str, value: object) -> Self:
        """Without one entry of a list."""
        pair = encoded(name, value)
        return replace(self, pairs={**self.pairs, name: "&".join(self._others(name, pair))}, drops=pair)

    def at(self, endpoint: str, **values: Any) -> Self:
        return replace(self, path=url_for(endpoint, **values))

    @property
    def query(self) -> str:
        return "&".join(filter(None, self.pairs.values()))

    @property
    def link(self) -> Markup:
        """The attributes of an `a`."""
        return Markup(f'href="{escape(self)}" {self._change}')

    @property
    def form(self) -> Markup:
        """The attributes of a `form`, which must also hold `state`."""
        return Markup(f'action="{escape(self.path)}" autocomplete="off" {self._change}')

    @property
    def state(self) -> Markup:
        return Markup(f'<input type="hidden" name="state" value="{escape(self.query)}">')

    def __str__(self) -> str:
        return f"{self.path}?{self.query}"

    @property
    def _change(self) -> str:
        lists = (
            f' data-{verb}="{escape(pairs)}"'
            for verb, pairs in (("adds", self.adds), ("drops", self.drops))
            if pairs
        )
        return f'data-sets="{" ".join(self.sets)}"{"".join(lists)}'

    def _others(self, name: str, *pairs: str) -> list[str]:
        return [other for other in self.pairs.get(name, "").split("&") if other and other not in pairs]


def query_string(values: Mapping[str, Any]) -> str:
    return Address.of("", values).query


def encoded(name: str, value: object) -> str:
    if isinstance(value, list | tuple):
        return "&".join(encoded(name, item) for item in value)
    return "" if value is None else f"{name}={quote_plus(written(value), errors='replace')}"


def written(value: object) -> str:
    """A setting as addresses, forms and commands write it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
