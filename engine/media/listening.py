"""When somebody speaks, with the short pauses that the voice activity model runs over."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from engine.errors import UserError
from engine.media.audio import SAMPLE_RATE, read_audio
from engine.media.probe import Media
from engine.media.speech import STEP_MS, SpeechDetector, speech_spans

_STEP = SAMPLE_RATE * STEP_MS // 1000
# A step is a pause if it has this little of the power of the loudest step near it.
_PAUSE_POWER = 10 ** (-27 / 10)
_NEAR_STEPS = 15


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    spans_ms: np.ndarray  # (spans, 2)
    duration_ms: int


def listen(media: Media, audio_track: int | None, report: Callable[[float], None]) -> Speech:
    """Reports the share that is done."""
    if not media.audio_tracks:
        raise UserError(f"{media.path}: has no sound")
    probabilities, powers = [], []
    heard_ms = 0
    blocks = read_audio(media, audio_track)
    # A block ahead, or ffmpeg would wait on its full pipe while the model works.
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, blocks, None)
        detector = SpeechDetector()
        while (block := coming.result()) is not None:
            coming = reader.submit(next, blocks, None)
            probabilities.append(detector.hear(block))
            steps = np.pad(block, (0, -len(block) % _STEP)).reshape(-1, _STEP)
            powers.append(np.einsum("ij,ij->i", steps, steps))
            heard_ms += len(block) * 1000 // SAMPLE_RATE
            report(media.share(heard_ms))
    if not powers:
        return Speech(np.zeros((0, 2), int), 0)
    power = np.concatenate(powers)
    near = np.lib.stride_tricks.sliding_window_view(np.pad(power, _NEAR_STEPS), 2 * _NEAR_STEPS + 1)
    is_loud = power > _PAUSE_POWER * near.max(axis=1)
    return Speech(speech_spans(np.concatenate(probabilities) * is_loud), heard_ms)
