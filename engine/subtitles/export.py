"""The file that is delivered: the translation, the source or both, in any format."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from engine.subtitles import formats, markup
from engine.subtitles.cue import Cue, State
from engine.subtitles.project import Project, refuse_to_replace

# Overrides that act on the whole cue, and so belong in it only once.
_PLACING = re.compile(r"\\(?:an?\d+|(?:pos|move|org|fade?)\([^()]*+\))")


class Content(StrEnum):
    TRANSLATION = "translation"
    SOURCE = "source"
    # The translation above the source.
    BILINGUAL = "bilingual"


@dataclass(frozen=True, slots=True)
class Readiness:
    """What to tell the user before exporting."""

    cues: int
    untranslated: int
    flagged: int


def readiness(cues: Iterable[Cue], with_findings: Collection[int] = ()) -> Readiness:
    """Flagged cues have a doubted draft, a changed source, or an id in `with_findings`."""
    total = untranslated = flagged = 0
    for cue in cues:
        total += 1
        if not is_translated(cue) and markup.plain(cue.source):
            untranslated += 1
        elif cue.doubts or cue.former_source is not None or cue.id in with_findings:
            flagged += 1
    return Readiness(total, untranslated, flagged)


def is_translated(cue: Cue) -> bool:
    """A user may mean a cue to be empty, such as a sound that needs no translating."""
    return bool(markup.plain(cue.target)) or cue.state == State.CONFIRMED


def export(project: Project, path: Path, content: Content = Content.TRANSLATION) -> list[str]:
    """Write every cue at its times; an untranslated one shows its source.

    Returns what the format could not hold. The project's own files are never replaced.
    """
    for original in (project.source_path, project.video, project.path):
        refuse_to_replace(original, path)
    return formats.write(delivered(project, content), path)


def delivered(project: Project, content: Content) -> formats.SubtitleFile:
    cues = [replace(cue, source=_text(cue, content)) for cue in project.cues]
    return replace(project.layout, cues=cues)


def _text(cue: Cue, content: Content) -> str:
    if content == Content.SOURCE or not is_translated(cue):
        return cue.source
    if content == Content.TRANSLATION or markup.plain(cue.source) in ("", markup.plain(cue.target)):
        return cue.target
    if not markup.plain(cue.target):
        return cue.source
    below = markup.split(cue.source)
    if _PLACING.search(cue.target):
        below[1::2] = ["" if (t := _PLACING.sub("", tag)) == "{}" else t for tag in below[1::2]]
    return f"{cue.target}\n{''.join(below)}"
