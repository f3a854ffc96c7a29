from dataclasses import replace

import numpy as np
import pytest

from engine.errors import UserError
from engine.jobs.analysis import analyse
from engine.media.analysis.pooling import pool
from engine.media.analysis.result import VOICE_WIDTH, Analysis, Shots, Sound
from engine.media.analysis.speakers import find_speakers
from engine.media.analysis.voices import unit
from engine.memory.cast import forget_cast, load_cast, store_cast
from engine.memory.series import Series
from engine.subtitles import formats
from engine.subtitles.cue import Cue
from tests.clips import ffmpeg
from tests.films import SAMPLE, SAMPLE_SPEAKERS

CUES = formats.read(SAMPLE.with_suffix(".en.srt")).cues


def test_speakers_are_told_apart_and_known_in_another_recording(tmp_path):
    found = pool(analyse(SAMPLE, picture=False), CUES[:7])
    assert [each.speaker_number for each in found] == SAMPLE_SPEAKERS[:7]
    cast = {"Tom": found[0].speaker_voice, "Mara": found[3].speaker_voice}
    store_cast(Series(), "episode 1", cast)
    quieter = ffmpeg("-i", SAMPLE, "-vn -af volume=0.3 -b:a 48k", tmp_path / "b.mp3")
    later = pool(analyse(quieter), CUES[7:], load_cast(Series()))
    assert [each.speaker for each in later] == ["Mara"] * 3 + ["Tom"] * 4
    assert not any(each.is_stated for each in later)
    strangers = pool(analyse(quieter), CUES[7:], {"Tom": cast["Tom"]})
    assert [each.speaker for each in strangers] == [""] * 3 + ["Tom"] * 4


def test_a_correction_moves_one_cue_and_no_other():
    cues = [replace(CUES[0], speaker="Ann"), *CUES[1:]]
    found = pool(analyse(SAMPLE, picture=False), cues)
    assert [each.speaker for each in found] == ["Ann"] + [""] * 13
    assert [each.speaker_number for each in found] == [1, *(n + 1 for n in SAMPLE_SPEAKERS[1:])]


def test_a_few_names_part_two_people_who_sound_alike():
    random = np.random.default_rng(0)
    common, *own = unit(random.normal(size=(3, VOICE_WIDTH)))
    noise = unit(random.normal(size=(600, VOICE_WIDTH)))
    voices = unit(common + 0.8 * np.array(own * 300) + 0.6 * noise).astype(np.float32)
    frames = np.full(600, 100)
    assert len(set(find_speakers(voices, frames, [""] * 600, {}))) == 1
    speakers = find_speakers(voices, frames, ["Ann", "Bea"] * 3 + [""] * 594, {})
    assert [each.name for each in speakers] == ["Ann", "Bea"] * 300


def test_the_cast_forgets_and_refuses_damage():
    series, voice = Series(), unit(np.ones(VOICE_WIDTH))
    store_cast(series, "one", {"Ann": voice})
    store_cast(series, "two", {"Bob": voice})
    store_cast(series, "one", {"Anne": voice})
    assert sorted(load_cast(series)) == ["Anne", "Bob"]
    (series.folder / "voices.json").write_text('{"version": 1, "episodes": {"a": {"b": [1]}}}')
    with pytest.raises(UserError, match=r"voices\.json"):
        load_cast(series)
    forget_cast(series)
    assert load_cast(series) == {}


def test_pauses_are_heard_and_not_read_from_the_times():
    speech = np.array([[100, 900], [1500, 3000], [3100, 3500], [6000, 6500]])
    analysis = Analysis(Sound(speech, np.zeros((0, 3 + VOICE_WIDTH))))
    times = (0, 1400), (1400, 2000), (2300, 4000), (4000, 5000), (6000, 7000)
    found = pool(analysis, [Cue(*each, "") for each in times])
    assert [each.pause_ms for each in found] == [600, 0, 1500, None, None]
    assert [each.speech_ms for each in found] == [800, 500, 1100, 0, 500]


def test_the_picture_is_pooled_by_each_shots_share():
    shots = Shots(np.array([1000, 3000]), np.repeat([0.0, 0.2], 8), np.array([0, 1000, 3000]))
    analysis = Analysis(None, shots, np.eye(3, dtype=np.float16), (("cat",), ("dog", "cat"), ()))
    times = (0, 1040), (1100, 1500), (1500, 3500), (9000, 9500)
    found = pool(analysis, [Cue(*each, "") for each in times])
    assert [each.objects for each in found] == [("cat",), ("dog", "cat"), ("dog", "cat"), ()]
    assert [each.cut_after for each in found] == [True, False, False, None]
    assert found[2].scene == pytest.approx(np.array([0, 3, 1]) / 10**0.5)
    assert found[2].motion == pytest.approx(0.15) and found[3].scene is None


def test_with_no_analysis_the_files_names_are_kept():
    cues = [
        Cue(0, 1, "<v Ann Lee>Hi"),
        Cue(1, 2, "<v.loud Bob>Hi", speaker="Ann Lee"),
        Cue(2, 3, "Hi", attributes=(("ass.name", "Bob"),)),
        Cue(3, 4, "<v Ann>Hi\n<v Bob>Hi"),
    ]
    found = [(each.speaker, each.speaker_number) for each in pool(Analysis(), cues)]
    assert found == [("Ann Lee", 1), ("Ann Lee", 1), ("Bob", 2), ("", 0)]
    assert pool(Analysis(), []) == []
