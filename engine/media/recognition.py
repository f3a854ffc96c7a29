"""Timed words from speech, by faster-whisper. Keep torch out of the process that runs this."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine import languages
from engine.errors import UserError
from engine.media.audio import read_audio
from engine.media.listening import Speech
from engine.media.passages import excerpts, fullest, passages, speech_ms
from engine.media.probe import Media
from engine.subtitles.spotting import Word

# A phrase is invented unless this share of its words lies within this reach of a voice.
_VOICED_SHARE, _VOICE_REACH_MS = 0.4, 250
# Nobody speaks faster; a model that loops squeezes its repeats into no time.
_LEAST_MS_A_CHARACTER = 15
# A larger model runs in int8, to fit a laptop's memory.
_LARGE_BYTES = 10**9
_LANGUAGE_TRIALS = 3
# So little voice in a window may be music. Whisper's own doubt then decides, however fluent it is.
_DOUBTFUL_MS = 1000
_WARY = {"no_speech_threshold": 0.5, "log_prob_threshold": None}


class Recogniser:
    """Hears one audio track, in which `speech` has been found."""

    def __init__(self, model: Path, media: Media, audio_track: int | None, speech: Speech) -> None:
        import ctranslate2
        from faster_whisper import WhisperModel

        self._media, self._track, self._speech = media, audio_track, speech
        self._windows = passages(speech.spans_ms, speech.duration_ms)
        ctranslate2.set_random_seed(0)  # A doubtful passage is tried again by sampling.
        is_large = (model / "model.bin").stat().st_size > _LARGE_BYTES
        try:
            self._model = WhisperModel(
                str(model), "cpu", compute_type="int8" if is_large else "float32"
            )
        except RuntimeError as error:
            raise UserError(f"{model}: is not a Whisper model, or a damaged one") from error

    def language(self) -> str:
        """The likeliest of the languages that we know."""
        if not self._model.model.is_multilingual:
            return "en"
        votes = defaultdict[str, float](float)
        # From all through the video, whose opening may be a song or a greeting.
        for sound in self._sound(fullest(self._windows, self._speech.spans_ms, _LANGUAGE_TRIALS)):
            for code, probability in self._model.detect_language(sound)[2]:
                if language := languages.recognise(code):
                    votes[language] += probability * len(sound)
        return max(votes, key=votes.__getitem__)

    def knows(self, language: str) -> bool:
        return languages.base(language) in self._model.supported_languages

    def phrases(self, language: str, report: Callable[[float], None]) -> Iterator[list[Word]]:
        """Reports the share that is done."""
        windows, spans_ms = self._windows, self._speech.spans_ms
        for number, (window, sound) in enumerate(zip(windows, self._sound(windows), strict=True)):
            from_ms, is_doubtful = window[0], speech_ms(window, spans_ms) < _DOUBTFUL_MS
            segments, _ = self._model.transcribe(
                sound,
                languages.base(language),
                word_timestamps=True,
                **(_WARY if is_doubtful else {}),
            )
            for segment in segments:
                phrase = [
                    Word(from_ms + round(w.start * 1000), from_ms + round(w.end * 1000), text)
                    for w in segment.words or ()
                    if (text := w.word.replace("\ufffd", "")).strip()
                ]
                if phrase and is_spoken(phrase, spans_ms):
                    yield [within_speech(word, spans_ms) for word in phrase]
            report((number + 1) / len(windows))

    def _sound(self, spans_ms: list[tuple[int, int]]) -> Iterator[np.ndarray]:
        return excerpts(read_audio(self._media, self._track), spans_ms)


def is_spoken(phrase: list[Word], spans_ms: np.ndarray) -> bool:
    voiced = sum(_overlaps(w, spans_ms).max() > -_VOICE_REACH_MS for w in phrase)
    characters = sum(len(word.text) for word in phrase)
    return (
        voiced >= _VOICED_SHARE * len(phrase)
        and phrase[-1].end_ms - phrase[0].start_ms >= _LEAST_MS_A_CHARACTER * characters
    )


def within_speech(word: Word, spans_ms: np.ndarray) -> Word:
    """Whisper counts a pause as part of the word before or after it."""
    overlaps = _overlaps(word, spans_ms)
    if overlaps.max() <= 0:
        return word
    start_ms, end_ms = spans_ms[overlaps.argmax()].tolist()
    return replace(word, start_ms=max(word.start_ms, start_ms), end_ms=min(word.end_ms, end_ms))


def _overlaps(word: Word, spans_ms: np.ndarray) -> np.ndarray:
    """Below zero, the distance."""
    return np.minimum(spans_ms[:, 1], word.end_ms) - np.maximum(spans_ms[:, 0], word.start_ms)
