"""Carrot2's word and label filters."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carrotpy.errors import InputError, LimitError
from carrotpy.web.service.filters import Budget, Dictionary, Filter
from tests.server.examples import DOCUMENTS, GROUPS, labels, members
from tests.server.test_service import post, refusal


def filtered(client, kind, documents=DOCUMENTS, **entries):
    return post(client, {"dictionaries": {kind: [entries]}}, documents=documents)


def matches(label, **entries):
    return Filter([Dictionary(**entries)], Budget()).matches_label(label)


@pytest.mark.parametrize(
    "entries",
    [
        {"exact": ["Solar Panels"]},
        {"glob": ["* panels *"]},
        {"glob": ["*? panels"]},
        {"regexp": ["(?i)solar"]},
        {"regexp": ["Solar P.*"]},
        {"regexp": ["(?i).*PANELS"]},
    ],
)
def test_a_filtered_label_is_never_shown(client, entries):
    assert "solar panels" in labels(post(client).json)
    shown = labels(filtered(client, "labelFilters", **entries).json)
    assert "solar panels" not in shown
    assert "heat pumps" in shown


def test_our_banned_labels_work_beside_them(client):
    shown = labels(post(client, {"banned_labels": ["solar *"]}).json)
    assert "solar panels" not in shown
    assert "heat pumps" in shown


@pytest.mark.parametrize(
    "entries", [{"exact": ["solar", "panels"]}, {"glob": ["Solar", "* panels"]}, {"regexp": ["sol.*|pan.*"]}]
)
def test_filtered_words_make_no_group(client, entries):
    assert members(filtered(client, "wordFilters", **entries).json) == GROUPS[1:]


@pytest.mark.parametrize(
    ("pattern", "label", "expected"),
    [
        ("mining", "data mining", True),
        ("^mining", "data mining", False),
        ("History of Jaguar Cars", "history of Jaguar cars", True),
        ("^[A-Z]+$", "NASA", True),
        ("^[A-Z]+$", "space", False),
        ("(?).+Bad.+", "one bad label", True),
        (r"\QC++\E .*", "C++ books", True),
        (r"\\Q+", r"\QQ", True),
        (r"\p{Lu}\p{Ll}+", "Łódź", True),
        (r"(?<year>\d{4})(-\d{2}){2}", "2024-05-01", True),
        (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "uuid", False),
    ],
)
def test_regexps_match_any_part_of_a_label_in_javas_syntax(pattern, label, expected):
    assert matches(label, regexp=[pattern]) is expected


@pytest.mark.parametrize("kind", ["wordFilters", "labelFilters"])
def test_a_regexp_that_backtracks_for_ever_is_stopped(client, kind, monkeypatch):
    monkeypatch.setattr("carrotpy.web.service.filters.BUDGET_SECONDS", 0.1)
    documents = DOCUMENTS + [{"title": f"{'ab' * 20}c {word}"} for word in ("one", "owl", "oak")]
    assert "take too long" in refusal(filtered(client, kind, documents, regexp=[r"(?i)^(.|.|..)*\1[^c]$"]))


def test_many_quick_patterns_share_the_budget():
    budget = Budget()
    test = Filter([Dictionary(glob=[f"* {n} *" for n in range(1000)])], budget)
    budget.seconds = 0.05
    with pytest.raises(LimitError):
        any(test.matches_label("one two three") for _ in range(10**6))


@pytest.mark.parametrize(
    "pattern",
    [
        "a{1000000000}",
        "((a{1000}){1000}){1000}",
        "(" * 40 + "a" + ")+" * 40,
        r"((\\){999}\\){999}",
        "(?x)((a) {1000}) {1000}",
        "((a)(?#){1000})(?#){1000}",
        "(((a){e<=1}{1000}){e<=1}{1000}){e<=1}{1000}",
        "(?R)",
        "(a(?1))",
        "(" * 499 + ")" * 499,
        "(",
        "a{2,1}",
    ],
)
def test_a_regexp_that_would_not_compile_in_time_or_at_all_is_refused(client, pattern):
    assert "regexp" in refusal(filtered(client, "labelFilters", regexp=[pattern]))


PIECES = [
    *r"ab.*+?|()[]{}^$-,\ 019QE<>=!:#&",
    "(?",
    "(?i)",
    "(?P",
    r"\p{",
    r"\g<",
    r"\N{",
    "{e<=1}",
    "(*",
    "[[:",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.text("abAB 1", max_size=8))
def test_any_pattern_matches_or_is_refused(pattern, label):
    with suppress(InputError):
        assert matches(label, regexp=[pattern], glob=[pattern], exact=[pattern]) in (True, False)
