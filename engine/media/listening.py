"""When somebody speaks, with the short pauses that the voice activity model runs over."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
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
# Blocks are heard side by side, each from a little earlier, as the model needs a run-up.
_THREADS, _RUN_UP_STEPS = 3, 24


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    spans_ms: np.ndarray  # (spans, 2)
    duration_ms: int


def listen(media: Media, audio_track: int | None, report: Callable[[float], None]) -> Speech:
    """Reports the share that is done."""
    if not media.audio_tracks:
        raise UserError(f"{media.path}: has no sound")
    heard: list[Future[np.ndarray]] = []
    powers = []
    samples = 0
    with ThreadPoolExecutor(_THREADS) as pool:
        fresh = pool.submit(SpeechDetector)

        def hear(before: np.ndarray, block: np.ndarray) -> np.ndarray:
            probabilities = copy(fresh.result()).hear(np.concatenate([before, block]))
            return probabilities[len(before) // _STEP :]

        before = np.zeros(0, np.float32)
        for block in read_audio(media, audio_track):
            heard.append(pool.submit(hear, before, block))
            before = block[-_RUN_UP_STEPS * _STEP :]
            steps = np.pad(block, (0, -len(block) % _STEP)).reshape(-1, _STEP)
            powers.append(np.einsum("ij,ij->i", steps, steps))
            samples += len(block)
            report(media.share(samples * 1000 / SAMPLE_RATE))
            if len(heard) > _THREADS:
                heard[-1 - _THREADS].result()  # Or the whole film would queue up in memory.
    if not powers:
        return Speech(np.zeros((0, 2), int), 0)
    power = np.concatenate(powers)
    near = np.lib.stride_tricks.sliding_window_view(np.pad(power, _NEAR_STEPS), 2 * _NEAR_STEPS + 1)
    is_loud = power > _PAUSE_POWER * near.max(axis=1)
    probabilities = np.concatenate([each.result() for each in heard])
    return Speech(speech_spans(probabilities * is_loud), samples * 1000 // SAMPLE_RATE)
