"""What `sync` does to cues. No numpy here: the window applies it."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.subtitles.cue import Cue
from engine.subtitles.formats.clock import timestamp


@dataclass(frozen=True, slots=True)
class Retiming:
    """A time is multiplied by `ratio`, and then moved by the offset of its stretch."""

    ratio: float = 1.0
    offsets_ms: tuple[int, ...] = (0,)
    # Where each stretch but the first begins, in the cues' present times.
    breaks_ms: tuple[int, ...] = ()
    is_sure: bool = True

    @property
    def changes_nothing(self) -> bool:
        return self.ratio == 1 and not any(self.offsets_ms)

    def apply(self, cues: Iterable[Cue]) -> list[Cue]:
        """A cue that would lie before the start of the video is kept there, for a millisecond."""
        moved = []
        for cue in cues:
            start_ms, end_ms = self.times_ms(cue.start_ms, cue.end_ms)
            least_ms = 1 if cue.end_ms > cue.start_ms else 0
            moved.append(replace(cue, start_ms=max(start_ms, 0), end_ms=max(end_ms, least_ms)))
        return moved

    def times_ms(self, start_ms: float, end_ms: float) -> tuple[int, int]:
        offset_ms = self.offsets_ms[bisect_right(self.breaks_ms, start_ms)]
        return round(start_ms * self.ratio) + offset_ms, round(end_ms * self.ratio) + offset_ms

    def describe(self, cues: Iterable[Cue]) -> list[str]:
        """What is done to these cues, a sentence for each thing."""
        if not self.is_sure:
            return ["The cues cover the speech, which has too few pauses to tell more. They stay."]
        if self.changes_nothing:
            return ["The subtitles are in time already."]
        said = []
        if self.ratio != 1:
            said.append(f"Times are stretched by {self.ratio - 1:+.2%}, for another frame rate.")
        said.append(f"Cues are moved by {self.offsets_ms[0] / 1000:+.2f} s.")
        for index, break_ms in enumerate(self.breaks_ms):
            before, after = self.offsets_ms[index : index + 2]
            at = timestamp(max(0, round(break_ms * self.ratio) + after))
            said.append(f"At a break before {at}, by {(after - before) / 1000:+.2f} s more.")
        times = [self.times_ms(cue.start_ms, cue.end_ms) for cue in cues]
        if early := sum(end_ms <= 0 for _, end_ms in times):
            said.append(f"Cues from before the video begins are kept at its start: {early}.")
        if any(later < earlier for (earlier, _), (later, _) in pairwise(times)):
            said.append("Cues of a scene that the video lacks now overlap others at a break.")
        return said
