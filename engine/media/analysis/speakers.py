"""Which cues have one speaker, by their voices and by the names that some of them bear.

Voices are clustered without regard to names, so that correcting one cue leaves the rest alone.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.media.analysis.voices import unit

# Two clusters are one person if their cues have this mean cosine.
_ONE_PERSON = 0.27
# A cluster of fewer cues joins any other that is this near: a shout or a whisper is no new person.
_FEW_CUES, _NEAR_ENOUGH = 4, 0.1
# The cosine between mean voices from which a cluster takes a name, and the cues that name needs.
_RECOGNISED, _EVIDENCE_CUES = 0.7, 3
# The longest cues found the clusters, in time that grows with the cube of this; the rest join.
_FOUNDERS = 400
# Frames of speech. A shorter cue founds no cluster, and a longer one is no surer.
_LEAST_FRAMES, _ENOUGH_FRAMES = 35, 150


@dataclass(frozen=True, slots=True, eq=False)
class Speaker:
    name: str
    voice: np.ndarray | None


def find_speakers(
    voices: np.ndarray, frames: np.ndarray, names: Sequence[str], cast: Mapping[str, np.ndarray]
) -> list[Speaker | None]:
    """Each cue's speaker, as one object for all of that speaker's cues.

    `voices` is (cues, width). A cue that has no `frames` of speech has no voice.
    """
    weighted = voices * np.minimum(frames, _ENOUGH_FRAMES)[:, None].astype(np.float32)
    labels: list[str | int | None] = [name or None for name in names]
    stated = _members(labels)
    heard = {name: [row for row in rows if frames[row]] for name, rows in stated.items()}
    known: dict[str | int, np.ndarray] = dict(cast.items())
    known |= {name: unit(weighted[rows].sum(0)) for name, rows in heard.items() if rows}
    trusted = {*cast, *(name for name, rows in heard.items() if len(rows) >= _EVIDENCE_CUES)}
    for number, rows in enumerate(_clusters(voices, weighted, frames)):
        free = [row for row in rows if not names[row]]
        inside = _members([names[row] or None for row in rows])
        centre = unit(weighted[free].sum(0))
        claims = [
            name
            for name, voice in known.items()
            if len(inside.get(name, ())) >= len(free)
            or (name in trusted and voice @ centre >= _RECOGNISED)
        ]
        # People who sound alike share a cluster, and the cues that are named tell them apart.
        rivals = [name for name, named in inside.items() if len(named) >= _EVIDENCE_CUES]
        if claims or len(rivals) > 1:
            claims += rivals
        for row in free:
            cosines = [known[name] @ voices[row] for name in claims]
            labels[row] = claims[int(np.argmax(cosines))] if claims else number
    speakers = {
        label: Speaker(
            label if isinstance(label, str) else "",
            unit(weighted[rows].sum(0)) if frames[rows].any() else None,
        )
        for label, rows in _members(labels).items()
    }
    return [None if label is None else speakers[label] for label in labels]


def _members(labels: Sequence[str | int | None]) -> dict[str | int, list[int]]:
    members = defaultdict(list)
    for row, label in enumerate(labels):
        if label is not None:
            members[label].append(row)
    return members


def _clusters(voices: np.ndarray, weighted: np.ndarray, frames: np.ndarray) -> list[list[int]]:
    heard = np.flatnonzero(frames)
    if not len(heard):
        return []
    founders = np.argsort(-frames, kind="stable")[:_FOUNDERS]
    founders = founders[frames[founders] >= min(_LEAST_FRAMES, frames.max())]
    centres = _agglomerate(voices[founders])
    for _ in range(3):
        nearest = (voices[heard] @ unit(centres).T).argmax(axis=1)
        clusters = [heard[nearest == number] for number in np.unique(nearest)]
        centres = np.array([weighted[rows].sum(0) for rows in clusters])
    return [rows.tolist() for rows in clusters]


def _agglomerate(voices: np.ndarray) -> np.ndarray:
    """The means of the clusters that average linkage leaves."""
    means, sizes = voices.copy(), np.ones(len(voices))
    # The mean cosine of two clusters' cues is the product of their means.
    likeness = means @ means.T - 2 * np.eye(len(means), dtype=np.float32)

    def merge(kept: int, gone: int) -> None:
        means[kept] = np.average(means[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
        sizes[kept] += sizes[gone]
        sizes[gone] = 0
        likeness[kept] = likeness[:, kept] = np.where(sizes > 0, means @ means[kept], -1)
        likeness[gone] = likeness[:, gone] = likeness[kept, kept] = -1

    while likeness.flat[best := int(likeness.argmax())] > _ONE_PERSON:
        merge(*divmod(best, len(means)))
    for row in np.argsort(sizes, kind="stable"):
        is_few = 0 < sizes[row] < max(2, min(_FEW_CUES, len(voices) / 8), len(voices) / 50)
        if is_few and likeness[row].max() > _NEAR_ENOUGH:
            merge(int(likeness[row].argmax()), int(row))
    return means[sizes > 0]
