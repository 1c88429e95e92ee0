from math import comb, log, log2
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, mutual_info_score

from carrotpy.clusters import Cluster
from carrotpy.documents import Document, Search
from carrotpy.evaluation.answers import read_answers
from carrotpy.evaluation.measures import Scores, mean, q2, score, standard_error
from carrotpy.evaluation.sets import read_set


def scored(topics, groups, labels=(), query="", subtopics=None):
    """Each letter of a document's entry in `topics` is one subtopic."""
    search = Search(
        query, [Document()] * len(topics), topics=list(map(list, topics)), subtopics=subtopics or {}
    )
    labels = labels or ["x"] * len(groups)
    return score(search, [Cluster([label], list(own), 1) for label, own in zip(labels, groups, strict=True)])


@st.composite
def cases(draw):
    topics = draw(
        st.lists(st.lists(st.sampled_from("abcd"), unique=True), min_size=1, max_size=15).filter(any)
    )
    return topics, draw(st.lists(st.sets(st.integers(0, len(topics) - 1)), max_size=5))


def flattened(topics, groups, rest):
    """The judged documents' first subtopics and first groups."""
    judged = [position for position, own in enumerate(topics) if own]
    made = [next((n for n, group in enumerate(groups) if at in group), rest(at)) for at in judged]
    return [topics[position][0] for position in judged], made


@pytest.mark.parametrize(
    ("groups", "bits", "normalised"),
    [
        ([[0, 1], [2, 3], [4, 5]], 1.292481, 1),
        ([[0, 1, 2], [3, 4, 5]], 2.025605, 0.638072),
        ([range(6)], 2.386188, 0.541651),
        ([[position] for position in range(6)], 1.584963, 0.815465),
        ([], 2.386188, 0.541651),
        ([[0, 1, 2], range(6)], 2.025605, 0.638072),
    ],
    ids=["truth", "halves", "one group", "singletons", "all in Other", "overlap goes to the better group"],
)
def test_doms_measure_has_its_known_values(groups, bits, normalised):
    scores = scored("112233", groups)
    assert (scores.q0, scores.q2) == pytest.approx((bits, normalised), abs=1e-6)


@pytest.mark.parametrize("topics", [(), [[], []], [["a"], ["a"]], [["a", "b"], ["a"]]])
def test_q2_is_undefined_without_two_classes(topics):
    assert q2(topics, [Cluster(["x"], [0, 1], 1)]) is None


@given(cases())
def test_q0_is_the_conditional_entropy_plus_the_cost_of_the_table(case):
    true, made = flattened(*case, rest=lambda position: -1)
    entropy = (mutual_info_score(true, true) - mutual_info_score(true, made)) / log(2)
    classes = len(set(true))
    table = sum(log2(comb(made.count(group) + classes - 1, classes - 1)) for group in set(made))
    assert scored(*case).q0 == pytest.approx(entropy + table / len(true), abs=1e-9)


@given(cases())
def test_ari_is_scikit_learns(case):
    expected = adjusted_rand_score(*flattened(*case, rest=lambda position: -1 - position))
    assert scored(*case).ari == pytest.approx(expected)


@given(cases())
def test_bcubed_is_the_mean_over_all_pairs(case):
    topics, groups = case
    judged = [position for position, own in enumerate(topics) if own]

    def true(one, other):
        return len(set(topics[one]) & set(topics[other]))

    def made(one, other):
        return sum({one, other} <= group for group in groups) or one == other

    precision, recall = (
        fmean(fmean(min(true(a, b), made(a, b)) / side(a, b) for b in judged if side(a, b)) for a in judged)
        for side in (made, true)
    )
    assert scored(*case).bcubed == pytest.approx(2 * precision * recall / (precision + recall))


def test_first_screen_finds_names_and_repeats():
    topics = [*"aaabbbccd", "", ""]
    subtopics = {"a": "Jaguar, the big cats", "b": "Jaguar, a car", "c": "a guitar"}
    groups = [[0, 1, 2], [3, 4], [0, 1], [6, 7, 9, 10]]  # the last is only half made of its subtopic
    scores = scored(topics, groups, ["wild cat", "the Jaguar", "cats", "guitar"], "jaguar", subtopics)
    assert scores[4:] == pytest.approx((2 / 3, 1 / 3, 1 / 4, 4, 9 / 11))


def test_only_ten_groups_are_on_the_first_screen():
    assert scored(["a", "a", ""], [[2]] * 9 + [[0, 1]]).found == 1
    assert scored(["a", "a", ""], [[2]] * 10 + [[0, 1]]).found == 0


def test_means_pass_over_undefined_values():
    rows = [scored("aabb", [[0, 1], [2, 3]]), scored("aa", []), scored(["", ""], [[0, 1]])]
    assert rows[2] == Scores(*[None] * 7, groups=1, covered=1)
    assert (mean(rows).ari, mean(rows).q2, mean(rows).groups) == pytest.approx((0.5, 1, 1))
    assert (standard_error(rows).ari, standard_error(rows).q2) == (pytest.approx(0.5), None)


@pytest.mark.parametrize(
    ("name", "algorithm", "expected"),
    [
        ("ambient", "stc", (0.420, 0.693, 0.375, 0.312, 0.305, 14.955, 0.628)),
        ("semeval", "stc", (0.238, 0.596, 0.299, 0.218, 0.628, 14.940, 0.809)),
        ("plwiki", "stc", (0.004, 0.264, 0.239, 0.067, 0.495, 15.000, 0.997)),
    ],
)
def test_carrot2s_answers_score_as_they_do_by_an_independent_scorer(data, name, algorithm, expected):
    searches = read_set(data / f"{name}.jsonl.gz")
    answers = read_answers(data / "carrot2-answers" / f"{name}.{algorithm}.jsonl.gz", searches)
    means = mean(map(score, searches, answers))
    assert (*means[:2], *means[4:]) == pytest.approx(expected, abs=6e-4)
