"""The shipped model, between cues that have no punctuation."""

from dataclasses import replace

import pytest

from engine.media.analysis.pooling import Signals
from engine.translate.sentence_ends import shipped
from engine.translate.sentences import groups, open_gaps
from tests.engine.translate.scripted import timed

OPEN = ["we can leave it there", "tomorrow is better", "all right", "let me think"]


def sizes(cues, language="en", signals=None):
    return [len(group.cues) for group in groups(cues, language, signals or {})]


def first_odds(first, second):
    _, *given = next(open_gaps(timed(*OPEN), "en", {1: first, 2: second}))
    return shipped().odds(*given)


@pytest.mark.parametrize(
    ("language", "texts", "expected"),
    [
        (
            "en",
            ["i went to the", "station to meet her", "what do you want", "i don't know"],
            [2, 1, 1],
        ),
        ("zh", ["虽然他很累", "但是他还在工作", "你在哪儿", "我不知道"], [2, 1, 1]),
        ("de", ["ich glaube nicht", "dass er kommt", "was willst du"], [2, 1]),
        ("pl", ["Wczoraj poszedłem do", "sklepu po chleb", "Nikogo tam nie było"], [2, 1]),
    ],
)
def test_the_words_alone(language, texts, expected):
    assert sizes(timed(*texts), language) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Signals(pause_ms=900), Signals()),
        (Signals(speaker_number=1), Signals(speaker_number=2)),
        (Signals(cut_after=True), Signals()),
    ],
)
def test_each_signal_speaks_for_an_end(first, second):
    assert first_odds(first, second) > first_odds(Signals(), Signals()) == first_odds(None, None)


def test_a_pause_that_is_heard_counts_where_the_cues_leave_no_gap():
    cues = timed("i left the keys on the table", "in the kitchen", "there is more", gap_ms=0)
    assert sizes(cues, signals={1: Signals(pause_ms=0)})[0] == 2
    assert sizes(cues, signals={1: Signals(pause_ms=2400)})[0] == 1


def test_punctuated_cues_take_no_notice_of_the_sound():
    cues = timed("I left.", "The keys are", "in the kitchen.")
    heard = {cue.id: Signals(pause_ms=2400, speaker_number=cue.id, cut_after=True) for cue in cues}
    assert sizes(cues, signals=heard) == [1, 2]


def test_another_name_ends_a_sentence():
    cues = timed("i went to the", "station")
    assert sizes([replace(cue, speaker=name) for cue, name in zip(cues, "AB", strict=True)]) == [
        1,
        1,
    ]
