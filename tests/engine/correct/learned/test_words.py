import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.correct.correction import Correction, Sentence
from engine.correct.learned.passage import change, stretches
from engine.correct.learned.words import Edit, Operation, split


@pytest.mark.parametrize(
    ("text", "edit", "expected"),
    [
        ("She don’t mind.", Edit(1, Operation.REPLACE, "doesn't"), "She doesn’t mind."),
        ("Go to to bed.", Edit(2, Operation.DELETE), "Go to bed."),
        ("Who is it for for?", Edit(4, Operation.DELETE), "Who is it for?"),
        ("I want go.", Edit(2, Operation.INSERT, "to"), "I want to go."),
        ("Who did you talk?", Edit(4, Operation.INSERT, "to"), "Who did you talk to?"),
        ("我们我们走吧", Edit(2, Operation.DELETE, width=2), "我们走吧"),
        ("It's in the in the box.", Edit(3, Operation.DELETE, width=2), "It's in the box."),
        ("Where you are going?", Edit(1, Operation.SWAP), "Where are you going?"),
        ("好 这是我书", Edit(5, Operation.INSERT, "的"), "好 这是我的书"),
        ("用 API 了方法", Edit(2, Operation.DELETE), "用 API 方法"),
    ],
)
def test_an_edit_of_words_is_the_same_edit_of_the_text(text, edit, expected):
    assert Correction(*change(text, split(text), edit), "form").applied_to(text) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab Z'-.,1我的。é\u0301😀", max_size=400))
def test_stretches_hold_every_character_once_and_are_short(text):
    parts = stretches(Sentence(text), False)
    spans = [(word.start, word.end) for part in parts for word in part]
    assert "".join(text[a:b] for a, b in spans).replace(" ", "") == text.replace(" ", "")
    assert all(0 < len(part) <= 60 for part in parts)


def test_names_numbers_and_kept_spans_are_fixed():
    text = "Then I saw Bill's 2 red lanterns. They shone."
    [words] = stretches(Sentence(text, ((20, 32),)), False)
    assert [w.text for w in words if not w.free] == ["Bill's", "2", "red", "lanterns"]
    [words] = stretches(Sentence("Das ist ein Haus."), True)
    assert all(word.free for word in words)
