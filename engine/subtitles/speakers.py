"""Who speaks a cue, by the user's word or the file's."""

import re
from collections.abc import Iterable
from dataclasses import replace

from engine.subtitles.cue import Cue
from engine.subtitles.track import Edit

LONGEST_NAME = 60
# Some files write the name as a class: <v.anna>.
_VOICE = re.compile(r"<v(?:\.([^\s<>]*+))?(?:[ \t]([^<>\n]*+))?>")


def stated_speaker(cue: Cue) -> str:
    """The name that the user gave, or else the cue's one WebVTT voice or ASS name, or ""."""
    if cue.speaker:
        return cue.speaker
    voices = {tidy_name(name or kind) for kind, name in _VOICE.findall(cue.source)} - {""}
    if voices:
        return voices.pop() if len(voices) == 1 else ""
    return tidy_name(dict(cue.attributes).get("ass.name", ""))


def tidy_name(name: str) -> str:
    return " ".join(name.split())[:LONGEST_NAME]


def set_speaker(cues: Iterable[Cue], name: str) -> Edit:
    """An empty name leaves the speaker to the file and the sound again."""
    return Edit("Set speaker", tuple(replace(cue, speaker=tidy_name(name)) for cue in cues))
