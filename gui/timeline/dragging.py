"""The times that a drag on the timeline would give, with snapping."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.media.frames import Frames
from engine.subtitles.cue import Cue
from engine.subtitles.cut_rules import out_time_ms
from engine.subtitles.document import Document
from gui.timeline.blocks import Part

SNAP_PX = 8


@dataclass(frozen=True, slots=True)
class Snapper:
    """Snaps to a neighbour or a cut that is within `reach_ms`, and otherwise to a frame."""

    document: Document
    frames: Frames
    reach_ms: float
    gap_frames: int
    # The cues being dragged, which are not their own neighbours.
    ignored: Collection[int] = ()
    cuts_ms: Sequence[int] = ()

    def neighbour(self, time_ms: float, part: Part) -> int | None:
        """Where this edge would sit at a cut, or the style's gap from a cue, or touching it."""
        gap_ms = round(self.gap_frames * 1000 / self.frames.rate)
        margin = round(self.reach_ms) + gap_ms + 1
        near = self.document.between(round(time_ms) - margin, round(time_ms) + margin)
        others = [cue for cue in near if cue.id not in self.ignored]
        if part is Part.START:
            edges, away = [cue.end_ms for cue in others], gap_ms
        else:
            edges, away = [cue.start_ms for cue in others], -gap_ms
        targets = [edge + away for edge in edges]
        if gap_ms > self.reach_ms:  # Zoomed out, the two look alike and the style's gap is meant.
            targets += edges
        index = bisect_left(self.cuts_ms, time_ms)
        for cut_ms in self.cuts_ms[max(0, index - 1) : index + 2]:
            is_start = part is Part.START
            targets.append(cut_ms if is_start else out_time_ms(cut_ms, 1000 / self.frames.rate))
        nearest = min(targets, key=lambda target: abs(target - time_ms), default=None)
        return nearest if nearest is not None and abs(nearest - time_ms) <= self.reach_ms else None

    def snap(self, time_ms: float, part: Part) -> int:
        neighbour = self.neighbour(time_ms, part)
        return self.frames.nearest_ms(time_ms) if neighbour is None else neighbour


@dataclass(frozen=True, slots=True)
class Drag:
    """Of a part of `cue`, or with no cue across empty space, from the time `from_ms`."""

    from_ms: float
    cue: Cue | None = None
    part: Part = Part.BODY
    # All the cues that move, `cue` among them.
    moving: tuple[Cue, ...] = ()

    def times(self, to_ms: float, snapper: Snapper | None, shortest_ms: int) -> tuple[int, int]:
        """The cue's start and end with the pointer at `to_ms`."""

        def snap(time_ms: float, part: Part) -> int:
            return max(0, snapper.snap(time_ms, part) if snapper else round(time_ms))

        cue, delta_ms = self.cue, to_ms - self.from_ms
        if cue is None:
            start_ms = snap(min(self.from_ms, to_ms), Part.START)
            return start_ms, max(snap(max(self.from_ms, to_ms), Part.END), start_ms + shortest_ms)
        if self.part is Part.START:
            start_ms = min(snap(cue.start_ms + delta_ms, Part.START), cue.end_ms - shortest_ms)
            return max(0, start_ms), cue.end_ms
        if self.part is Part.END:
            return cue.start_ms, max(
                snap(cue.end_ms + delta_ms, Part.END), cue.start_ms + shortest_ms
            )

        shift_ms = snap(cue.start_ms + delta_ms, Part.START) - cue.start_ms
        if snapper and snapper.neighbour(cue.start_ms + delta_ms, Part.START) is None:
            end_ms = snapper.neighbour(cue.end_ms + delta_ms, Part.END)
            shift_ms = shift_ms if end_ms is None else end_ms - cue.end_ms
        shift_ms = max(shift_ms, -min(each.start_ms for each in self.moving or (cue,)))
        return cue.start_ms + shift_ms, cue.end_ms + shift_ms
