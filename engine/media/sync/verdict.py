"""Whether subtitles are in time, can be put in time, or are not this video's."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from engine.errors import UserError
from engine.media.listening import Speech, listen
from engine.media.probe import Media
from engine.media.sync.evidence import TICK_MS, Evidence
from engine.media.sync.retiming import Retiming
from engine.media.sync.search import Fit, best_fit
from engine.subtitles import markup
from engine.subtitles.cue import Cue

# Signs, sounds and songs.
_PLACED = re.compile(r"\\(?:pos|move)\(")
_UNSPOKEN = re.compile(r"[-\s]*(?:[\[(（【][^\])）】]*[\])）】]|[♪♫].*|\W*)", re.DOTALL)
_LONGEST_MS = 10_000
# Cues that start this close are one line, as in a bilingual script.
_TOGETHER_MS = 250
_LEAST_SPEECH_MS = 600

# The evidence that it takes: in all, for each cue, and for each second of speech with no cue.
_SURE, _SURE_A_CUE, _SURE_A_SPARE_S = 3.0, 0.15, 0.2
_SURE_AT_MOST = 25.0
# Cues stay if they are no later or earlier than this. Some subtitlers start all of them early.
_LATE_MS, _EARLY_MS = 80, 130
# Moving cues that were right is the worse mistake.
_BENEFIT_OF_DOUBT = 2.0
# With too few pauses to tell more, cues stay if they cover so much of the speech, and speech so
# much of them.
_SPEECH_COVERED, _CUES_COVERED = 0.85, 0.55


def find_retiming(
    cues: Sequence[Cue], media: Media, audio_track: int | None, report: Callable[[float], None]
) -> Retiming:
    """Raises UserError rather than guess. Reports the share of the sound that has been heard."""
    times_ms = spoken_times(cues)
    if not len(times_ms):
        raise UserError(f"{media.path}: no cue has speech to look for in it")
    speech = listen(media, audio_track, report)
    if np.diff(speech.spans_ms).sum() < _LEAST_SPEECH_MS:
        raise UserError(f"{media.path}: no speech is heard in it")
    if retiming := judge(times_ms, speech):
        return retiming
    raise UserError(
        f"{media.path}: the subtitles do not match its speech: they belong to another video, or "
        "are too few to tell"
    )


def spoken_times(cues: Sequence[Cue]) -> np.ndarray:
    """(lines, 2), in order and with no overlaps."""
    times: list[list[int]] = []
    for cue in cues:
        is_unspoken = _PLACED.search(cue.source) or _UNSPOKEN.fullmatch(markup.plain(cue.source))
        if is_unspoken or cue.end_ms <= cue.start_ms:
            continue
        if times and cue.start_ms - times[-1][0] < _TOGETHER_MS:
            continue
        if times:
            times[-1][1] = min(times[-1][1], cue.start_ms)
        times.append([cue.start_ms, min(cue.end_ms, cue.start_ms + _LONGEST_MS)])
    return np.array(times, float).reshape(-1, 2)


def judge(times_ms: np.ndarray, speech: Speech) -> Retiming | None:
    """None if the cues were not made for this speech."""
    evidence = Evidence(speech)
    fit = best_fit(evidence, times_ms, speech.duration_ms)
    as_they_are = float(evidence.scores(times_ms, np.zeros(1, int)).sum())
    # A few cues will fit somewhere in any long film.
    spare_s = (np.diff(speech.spans_ms).sum() - np.diff(times_ms).sum()) / 1000
    sure = max(_SURE, _SURE_A_CUE * len(times_ms), min(_SURE_A_SPARE_S * spare_s, _SURE_AT_MOST))
    if fit.evidence > max(as_they_are + _BENEFIT_OF_DOUBT, sure):
        return _retiming(fit, times_ms)
    if as_they_are > sure:
        return Retiming()
    return Retiming(is_sure=False) if _cover_each_other(times_ms, speech.spans_ms) else None


def _retiming(fit: Fit, times_ms: np.ndarray) -> Retiming:
    offsets_ms = [piece.offset * TICK_MS for piece in fit.pieces]
    if fit.ratio == 1:
        offsets_ms = [0 if -_LATE_MS <= ms <= _EARLY_MS else ms for ms in offsets_ms]
    # Midway, so that a sign in the gap goes with the nearer speech.
    breaks_ms = (int(times_ms[p.first - 1, 1] + times_ms[p.first, 0]) // 2 for p in fit.pieces[1:])
    return Retiming(fit.ratio, tuple(offsets_ms), tuple(breaks_ms))


def _cover_each_other(times_ms: np.ndarray, spans_ms: np.ndarray) -> bool:
    lengths = np.diff(spans_ms)
    spoken_until = np.cumsum(np.hstack([np.zeros_like(lengths), lengths]))
    shared = np.diff(np.interp(times_ms, spans_ms.reshape(-1), spoken_until)).sum()
    return bool(
        shared > _SPEECH_COVERED * lengths.sum()
        and shared > _CUES_COVERED * np.diff(times_ms).sum()
    )
