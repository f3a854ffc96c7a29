"""The search, on made speech. `test_sync_command` has the voice activity model too."""

import numpy as np
import pytest

from engine.media.listening import Speech
from engine.media.sync.retiming import Retiming
from engine.media.sync.verdict import judge, spoken_times
from engine.subtitles.cue import Cue

PAL = 25 / 23.976


def film(seed, count=120):
    """Cue times, and speech that keeps loosely to nine in ten of them."""
    random = np.random.default_rng(seed)
    gaps = random.choice([83, 83, 700, 2000, 9000], count) + random.integers(0, 200, count)
    times = np.cumsum(np.stack([gaps, random.integers(1200, 5000, count)], 1)).reshape(-1, 2)
    spans = times + np.stack([random.normal(50, 60, count), -random.uniform(300, 700, count)], 1)
    return times.astype(float), spans[random.random(count) < 0.9].clip(0).astype(int)


def heard(spans):
    return Speech(spans, int(spans[-1, 1]) + 15_000)


def errors_ms(wrong, right, spans):
    """For the cues that have speech. Nothing tells which side of a break a silent one is on."""
    retiming = judge(wrong, heard(spans))
    errors = np.abs([retiming.times_ms(*times)[0] for times in wrong] - right[:, 0])
    return errors * (np.abs(right[:, :1] - spans[:, 0]).min(axis=1) < 300)


@pytest.mark.parametrize("offset_ms", [-60_000, 400, 60_000])
@pytest.mark.parametrize("ratio", [1, PAL, 1 / PAL, 1.001, 24 / 30, 29.97 / 25])
def test_offsets_and_frame_rates_are_undone(ratio, offset_ms):
    right, spans = (each + 80_000 for each in film(round(ratio * 1000)))
    assert errors_ms(right * ratio + offset_ms, right, spans).max() < 100


@pytest.mark.parametrize("is_added", [False, True])
def test_advert_breaks_are_found_under_another_frame_rate(is_added):
    short, spans = film(1, 400)

    def with_adverts(times):
        return times + sum(
            ms * (times[:, :1] > short[row, 0] - 300) for row, ms in ((60, 30_000), (330, 240_000))
        )

    long = with_adverts(short)
    wrong, right = (short, long) if is_added else (long, short)
    spans = with_adverts(spans) if is_added else spans
    assert errors_ms(wrong * PAL + 3000, right, spans).max() < 100


def test_the_cues_of_a_cut_scene_do_not_spoil_the_rest():
    times, spans = film(2)
    start, end = times[50, 0] - 300, times[62, 0] - 300
    spans = spans[(spans[:, 0] < start) | (spans[:, 0] > end)]
    right, spans = (each - int(end - start) * (each[:, :1] > end) for each in (times, spans))
    errors = errors_ms(times, right, spans)
    assert max(errors[:50].max(), errors[62:].max()) < 100


@pytest.mark.parametrize("seed", range(5))
def test_cues_in_time_stay_even_where_their_speech_is_not_heard(seed):
    times, spans = film(seed)
    assert judge(times, heard(np.delete(spans, slice(30, 60), 0))) == Retiming()


@pytest.mark.parametrize("count", [5, 15, 60, 400])
@pytest.mark.parametrize("seed", range(3))
def test_another_films_cues_are_refused(seed, count):
    assert judge(film(seed, count)[0], heard(film(seed + 100, max(count, 30))[1])) is None


def test_only_speech_is_looked_for():
    texts = ["[door slams]", "♪ la la ♪", "{\\pos(1,2)}EXIT", "Hello.", "(sighs) Yes."]
    cues = [Cue(n * 1000, n * 1000 + 1500, text) for n, text in enumerate(texts)]
    assert spoken_times([*cues, Cue(4000, 5500, "是。")]).tolist() == [[3000, 4000], [4000, 5500]]


def test_no_cue_is_lost_before_the_start():
    cues, retiming = (
        [Cue(0, 2000, "Subtitles by"), Cue(9000, 12_000, "Hi")],
        Retiming(1, (-10_000,)),
    )
    assert retiming.apply(cues) == [Cue(0, 1, "Subtitles by"), Cue(0, 2000, "Hi")]
    assert retiming.describe(cues)[-1].endswith("kept at its start: 1.")
