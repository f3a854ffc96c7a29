from itertools import pairwise

import numpy as np
import pytest

from engine.media.passages import WINDOW_MS, excerpts, passages
from engine.media.recognition import is_spoken, within_speech
from engine.subtitles.spotting import Word


@pytest.mark.parametrize("seed", range(20))
def test_windows_hold_all_speech_once_and_no_long_silence(seed):
    lengths = np.random.default_rng(seed).choice([250, 900, 2500, 8000, 70_000], 60)
    spans = np.cumsum(lengths).reshape(-1, 2)
    windows = passages(spans, int(spans[-1, 1]) + seed * 300)
    assert all(0 < end - start <= WINDOW_MS for start, end in windows)
    assert all(before[1] <= after[0] for before, after in pairwise(windows))
    shared = np.array(
        [(np.minimum(spans[:, 1], b) - np.maximum(spans[:, 0], a)).clip(0) for a, b in windows]
    )
    assert shared.sum(axis=0).tolist() == lengths[1::2].tolist()
    assert shared.sum(axis=1).all()


def test_excerpts_are_the_same_as_slices_of_the_whole():
    whole = np.arange(16 * 1000, dtype=np.float32)
    spans = [(0, 10), (10, 250), (255, 256), (700, 990), (995, 1005)]
    found = excerpts(np.array_split(whole, 13), spans)
    for (start, end), excerpt in zip(spans, found, strict=True):
        assert excerpt.tolist() == whole[16 * start : 16 * end].tolist()


def test_words_keep_to_the_voice():
    spans = np.array([[1000, 2000], [5000, 6000]])
    assert within_speech(Word(1950, 5400, " Well"), spans) == Word(5000, 5400, " Well")
    assert is_spoken([Word(600, 1000, " Oh"), Word(1000, 1900, " yes")], spans)
    assert not is_spoken([Word(2500, 3000, " Thank"), Word(3000, 4000, " you.")], spans)
    assert not is_spoken([Word(1990, 2000, " again")] * 9, spans)
