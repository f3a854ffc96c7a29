import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.corrector_harper import accept_all
from benchmarks.corrector_scores import Tally, by_edits, by_sentences, edits, gleu
from benchmarks.corrector_sets import Example, Outcome
from engine.correct.correction import Correction


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("He go home.", "He go  home .", set()),
        ("He go home.", "He goes home.", {(1, 2, ("goes",))}),
        ("Your late", "You're late", {(0, 1, ("You're",))}),
        ("on the the table", "on the table", {(1, 2, ())}),
        ("mit gute Idee", "mit einer guten Idee", {(1, 1, ("einer",)), (1, 2, ("guten",))}),
        ("mit ein Idee", "mit einer guten Idee", {(1, 2, ("einer",)), (2, 2, ("guten",))}),
        ("I want go", "I want very much to go", {(2, 2, ("very", "much", "to"))}),
        ("他跑的很快", "他跑得很快", {(2, 3, ("得",))}),
        ("我们我们走吧", "我们走吧", {(0, 2, ())}),
        ("用GPU跑", "用CPU跑", {(1, 2, ("CPU",))}),
    ],
)
def test_edits_are_those_a_teacher_would_mark(source: str, target: str, expected: set) -> None:
    assert edits(source, target) == expected


words = st.lists(st.sampled_from(["a", "an", "the", "cat", "cats", ","]), max_size=7)


@settings(derandomize=True, deadline=None)
@given(words, words)
def test_edits_turn_the_source_into_the_target(source: list[str], target: list[str]) -> None:
    result = list(source)
    for start, end, added in sorted(edits(" ".join(source), " ".join(target)), reverse=True):
        result[start:end] = added
    assert result == target


EXAMPLES = [
    Example("He go to school on foots.", ("He goes to school on foot.",)),
    Example("The dog bark.", ("The dog barks.", "The dogs bark.")),
    Example("It is fine.", ("It is fine.",)),
    Example("She are late.", ("She is late.",)),
]
OUTPUTS = ["He goes to school on foots.", "The dogs bark.", "It was fine.", "She are late."]


def test_edits_count_against_the_best_reference() -> None:
    tally = by_edits(EXAMPLES, OUTPUTS)
    assert tally == Tally(right=2, proposed=3, needed=4)
    precision, recall = 2 / 3, 2 / 4
    assert (tally.precision, tally.recall) == pytest.approx((precision, recall))
    assert tally.f_half == pytest.approx(1.25 * precision * recall / (0.25 * precision + recall))


def test_a_half_mended_sentence_is_wrong() -> None:
    assert by_sentences(EXAMPLES, OUTPUTS) == Tally(right=1, proposed=3, needed=3)


def test_changing_nothing_scores_nothing() -> None:
    tally = by_edits(EXAMPLES, [example.text for example in EXAMPLES])
    assert (tally.precision, tally.recall, tally.f_half) == (0, 0, 0)


def test_gleu_takes_off_for_faults_that_are_kept() -> None:
    example = Example("a b c d e f x", ("a b c d e f g",))
    # Of each order one n-gram holds the last word. Kept, it loses its credit and one more.
    kept, replaced = 5 / 7 * 4 / 6 * 3 / 5 * 2 / 4, 6 / 7 * 5 / 6 * 4 / 5 * 3 / 4
    assert gleu([example], [example.text]) == pytest.approx(100 * kept**0.25)
    assert gleu([example], ["a b c d e f y"]) == pytest.approx(100 * replaced**0.25)
    assert gleu([example], ["a b c d e f g"]) == pytest.approx(100)
    assert gleu([example], ["a b c d e f"]) == pytest.approx(84.648, abs=1e-3)  # exp(1 - 7/6)


def test_gleu_is_the_mean_over_references_and_not_the_best() -> None:
    example = Example("x x x x", ("a b c d", "e f g h"))
    assert gleu([example], ["a b c d"]) == pytest.approx(50, abs=5)


def test_overlapping_lints_are_applied_once() -> None:
    lints = [Correction(0, 5, "He is", ""), Correction(3, 5, "is", ""), Correction(6, 7, "an", "")]
    assert accept_all("He be a owl", lints) == Outcome("He be a owl", "He is an owl", 2)
