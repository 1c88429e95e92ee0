"""What people call their columns, in English and Polish. Each list is folded, and best first."""

import re
import unicodedata

TITLE = (
    "title", "tytul", "headline", "naglowek", "subject", "temat", "heading", "name", "nazwa", "question",
    "pytanie", "product", "produkt",
)  # fmt: skip
DESCRIPTION = ("snippet", "abstract", "abstract note", "abstrakt", "streszczenie", "description", "opis")
SUMMARY = ("summary", "podsumowanie")
REMARK = (
    "message", "wiadomosc", "review", "opinia", "recenzja", "comment", "comments", "komentarz", "feedback",
    "answer", "odpowiedz", "response", "zgloszenie", "komentarze", "opinie", "uwaga",
)  # fmt: skip
SNIPPET = (
    *DESCRIPTION, "text", "tekst", "tresc", "content", "contents", "body", *SUMMARY, "excerpt", "extract",
    "fragment", "zajawka", "desc", *REMARK, "notes", "uwagi",
)  # fmt: skip
URL = ("url", "link", "href", "uri", "permalink", "urls", "adres", "address", "www", "strona", "website")
QUERY = ("search q", "query", "zapytanie", "search query")
KEYWORD = (
    "keyword", "keywords", "slowo kluczowe", "slowa kluczowe", "fraza", "fraza kluczowa", "queries",
    "zapytania", "top queries", "najczestsze zapytania", "search term",
)  # fmt: skip
RANK = ("position", "rank", "pozycja")
NOT_TEXT = (
    "id", "lp", "nr", "no", "date", "data", "time", "year", "rok", "author", "authors", "autor", "autorzy",
    "user", "username", "email", "type", "typ", "category", "kategoria", "label", "topics", "language",
    "lang", "jezyk", "source", "zrodlo", "journal", "file", "image", "status", "count", "length", "groups",
    "publication", "publisher", "series", "conference", "citation", "references", "affiliation",
    "affiliations", "addresses", "funding", "copyright", "license", "editors", "doi", "features", "tags",
    "parent", "subgroups",
    "acknowledgements", "competitor",
)  # fmt: skip
CONTACT = (
    "imie", "nazwisko", "surname", "address", "adres", "street", "ulica", "city", "miasto", "miejscowosc",
    "phone", "telefon", "assignee", "reporter", "klient", "customer", "agent", "owner",
)  # fmt: skip
PERSON = (
    "first", "last", "full", "given", "family", "your", "customer", "client", "contact", "respondent",
    "reviewer", "sender", "student", "employee", "klienta", "uzytkownika",
)  # fmt: skip
"""Beside `name`, these say that it is a person's."""
CODE = (
    "phone", "telephone", "tel", "telefon", "telefonu", "mobile", "fax", "zip", "postcode", "postal", "code",
    "kod", "pesel", "nip", "regon", "iban", "isbn", "issn", "eissn", "ean", "sku", "version", "wersja",
)  # fmt: skip
"""Digits under these names are not numbers."""
FORM = ("email", "mail", "timestamp")
TOTAL = ("total", "totals", "grand total", "sum", "razem", "suma", "ogolem", "lacznie")
MISSING = frozenset(
    {"", "-", "--", "–", "NA", "N/A", "n/a", "#N/A", "#DIV/0!", "NaN", "null", "NULL", "brak"}
)
"""What stands in a cell for "no value". These are not folded."""
WEB_OF_SCIENCE = ("pt", "au", "ti", "so")
KNOWN = frozenset(TITLE + SNIPPET + URL + QUERY + KEYWORD + RANK + NOT_TEXT + WEB_OF_SCIENCE)

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")


def folded(name: str) -> str:
    """`Tytuł_Strony` and `tytulStrony` both become `tytul strony`."""
    letters = unicodedata.normalize("NFKD", _HUMP.sub(" ", name[:200]).lower().replace("ł", "l"))
    return " ".join(_WORD.findall("".join(c for c in letters if not unicodedata.combining(c))))
