"""What `translate` and `learn` take from a video."""

from pathlib import Path

from engine.cli import notify
from engine.cli.long_work import share_bar
from engine.jobs.analysis import analyse
from engine.media.analysis.pooling import pool
from engine.memory.cast import load_cast
from engine.memory.series import Series
from engine.subtitles.cue import Cue
from engine.translate.situations import Perceived


def perceive(video: Path, track: int | None, series: Series, cues: list[Cue]) -> Perceived:
    """The cues need distinct ids."""
    with share_bar("Analysing") as show:
        analysis = analyse(video, lambda done, total: show(done / max(total, 1)), notify, track)
    cues = sorted(cues, key=lambda cue: cue.start_ms)
    signals = pool(analysis, cues, load_cast(series))
    return {cue.id: found for cue, found in zip(cues, signals, strict=True)}
