"""Subtitles as the file from which ffmpeg makes a container's track."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from engine.media.export.targets import MATROSKA, WEBM, Target
from engine.subtitles import formats, markup
from engine.subtitles.cue import Cue
from engine.subtitles.formats import SubtitleFile

# What ffmpeg's reader of SRT, which most players use too, would swallow as a tag or an escape.
_MISREAD = re.compile(r"<(?=[ /]*\w*(?: [^<>]*)?>)|\\(?=[Nnh])|\{(?=\\)", re.ASCII)


def write_track(file: SubtitleFile, target: Target, folder: Path) -> tuple[Path, list[str]]:
    """The file, and the kinds of thing that the track cannot hold."""
    if target is WEBM:
        return (path := folder / "track.vtt"), formats.write(file, path)
    if target is MATROSKA and file.format in ("ass", "ssa"):
        return (path := folder / "track.ass"), formats.write(file, path)
    path = folder / "track.srt"
    dropped = formats.write(file, path)
    cues = [
        replace(cue, source=_literal(cue.source))
        for cue in formats.read(path, "utf-8").cues
        if cue.end_ms > cue.start_ms and markup.plain(cue.source)
    ]
    formats.write(SubtitleFile(cues if target is MATROSKA else _one_at_a_time(cues)), path)
    return path, dropped


def _literal(text: str) -> str:
    pieces = markup.split(text)
    pieces[::2] = (_MISREAD.sub(rf"\g<0>{markup.JOINER}", piece) for piece in pieces[::2])
    return "".join(pieces)


def _one_at_a_time(cues: list[Cue]) -> list[Cue]:
    """An MP4 track would cut a cue short where the next begins, so overlaps share a cue."""
    starting = defaultdict[int, list[Cue]](list)
    for cue in cues:
        starting[cue.start_ms].append(cue)
    shown: list[Cue] = []
    flat = []
    for start_ms, end_ms in pairwise(sorted({*starting, *(cue.end_ms for cue in cues)})):
        shown = [cue for cue in shown if cue.end_ms > start_ms] + starting[start_ms]
        if shown:
            flat.append(Cue(start_ms, end_ms, "\n".join(cue.source for cue in shown)))
    return flat
