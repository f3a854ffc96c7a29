import random
from dataclasses import replace
from itertools import pairwise

import pytest

from engine.subtitles.checks import Checker
from engine.subtitles.profiles import load_profile
from engine.subtitles.spotting import Word, spot

WORDS = {
    "en": " the| keeper| climbs| stairs,| and| a| lantern| burns.| No!| extraordinarily| Why?| of",
    "zh": "我们|今天|去|看|灯塔，|好吗？|守护者|的|故事|很长。|不",
}


def speech(language, seed, ms_a_character, count=250):
    generator, now, heard = random.Random(seed), 0, []
    for text in generator.choices(WORDS[language].split("|"), k=count):
        start = now + generator.choice([0] * 12 + [150, 450, 900, 4000])
        now = start + round(len(text) * ms_a_character * generator.uniform(0.5, 1.5))
        heard.append(Word(start, now, text))
    return heard


def letters(texts):
    return "".join(filter(str.isalnum, "".join(texts)))


def drifts_ms(heard, cues):
    """From each cue's first word to its in-time."""
    starts = [word.start_ms for word in heard for _ in letters([word.text])]
    place = 0
    for cue in cues:
        yield abs(cue.start_ms - starts[place])
        place += len(letters([cue.source]))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "language", "ms_a_character"),
    [("netflix", "en", 58), ("netflix", "en", 150), ("ted", "en", 60), ("netflix", "zh", 190)],
)
def test_cues_hold_every_word_and_pass_the_profile(name, language, ms_a_character, seed):
    heard, profile = speech(language, seed, ms_a_character), load_profile(name, language)
    cues = spot(heard, profile, heard[-1].end_ms + 500)
    assert letters(cue.source for cue in cues) == letters(word.text for word in heard)
    assert Checker(profile).check([replace(c, source="", target=c.source) for c in cues]) == []
    assert max(drifts_ms(heard, cues)) < 1500


def test_speech_too_fast_to_read_stays_in_time():
    heard = [Word(150 * n, 150 * n + 150, " hurry") for n in range(600)]
    cues = spot(heard, load_profile(None, "en"), 90_000)
    assert max(drifts_ms(heard, cues)) < 1300
    assert all(a.start_ms < a.end_ms <= b.start_ms for a, b in pairwise(cues))


def test_a_sentence_gets_its_own_cue_at_its_own_time():
    text = " Nobody came to the harbour. She waited all night."
    heard = [Word(5000 + 400 * n, 5400 + 400 * n, f" {w}") for n, w in enumerate(text.split())]
    first, second = spot(heard, load_profile(None, "en"), 60_000)
    assert (first.source, second.source) == ("Nobody came to the harbour.", "She waited all night.")
    assert (first.start_ms, second.start_ms) == pytest.approx((5000, 7000), abs=100)
