"""Which cues have one speaker, by their voices and by the names that some of them bear."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

# The variance of a cue's voice vector round its speaker's, in each dimension: a part that stays
# however long the cue is, and a part that is divided by its voiced frames.
_STEADY, _PER_FRAME = 0.008, 0.6
_BETWEEN = 0.03
_MOST = 40


@dataclass(frozen=True, slots=True, eq=False)
class Speaker:
    name: str
    voice: np.ndarray | None


def find_speakers(
    voices: Sequence[np.ndarray | None],
    frames: Sequence[int],
    names: Sequence[str],
    cast: Mapping[str, np.ndarray],
) -> list[Speaker | None]:
    """Each cue's speaker, as one object for all of that speaker's cues."""
    groups: list[list[int]] = []
    labels = list(dict.fromkeys(filter(None, names)))
    groups = [[i for i, n in enumerate(names) if n == label] for label in labels]

    def centre(group: list[int]) -> np.ndarray | None:
        heard = [i for i in group if voices[i] is not None]
        if not heard:
            return None
        return np.average([voices[i] for i in heard], axis=0, weights=[frames[i] for i in heard])

    centres = [centre(group) for group in groups]
    for i in sorted(range(len(voices)), key=lambda i: -frames[i]):
        if names[i] or voices[i] is None:
            continue
        far = [np.inf if c is None else ((c - voices[i]) ** 2).sum() for c in centres]
        if far and (min(far) < 0.6 + 30 / frames[i] or len(far) >= _MOST):
            groups[int(np.argmin(far))].append(i)
        else:
            groups.append([i])
            labels.append("")
            centres.append(voices[i])
    found: list[Speaker | None] = [None] * len(voices)
    for label, group in zip(labels, groups):
        speaker = Speaker(label, centre(group))
        for i in group:
            found[i] = speaker
    return found
