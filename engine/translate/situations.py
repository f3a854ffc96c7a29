"""From what is heard and seen during cues to the situation of a sentence."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from engine.media.analysis.pooling import Signals
from engine.memory.situation import Situation
from engine.subtitles.cue import Cue
from engine.subtitles.speakers import stated_speaker
from engine.translate.parts import Kind, Layout, Part

# By cue id. A cue that it lacks is known only by its text and times.
Perceived = Mapping[int, Signals]
UNPERCEIVED: Perceived = MappingProxyType({})


def features_of(cue: Cue, layout: Layout, part: Part | None, signals: Signals | None) -> bytes:
    """Those of one part of a cue or, with None, of all of it, as `Line.features`."""
    voices = [(at, tag) for at, tag in layout.tags if tag.startswith(("<v ", "<v."))]
    is_shared = len({tag for _, tag in voices}) > 1 or any(p.opens_turn for p in layout.spoken[1:])
    if is_shared:  # Its sound is a mixture, and only the text can say whose a part is.
        tags = [tag for at, tag in voices if part and at <= part.start]
        name = stated_speaker(replace(cue, source="".join(tags[-1:]), speaker="", attributes=()))
        name = name or _label(layout, part)
    else:
        name = stated_speaker(cue) or _label(layout, part or next(iter(layout.spoken), None))
    if signals is None:
        return Situation.measured(name).pack()
    heard = (None, None) if is_shared else (signals.speaker_voice, signals.voice)
    name = name or ("" if is_shared or signals.is_stated else signals.speaker)
    return Situation.measured(name, *heard, signals.scene, signals.motion, signals.objects).pack()


def _label(layout: Layout, part: Part | None) -> str:
    """The name, such as "ANNA:", with which this part's turn begins."""
    name, is_fresh = "", False
    for each in layout.parts if part else ():
        if each.kind is Kind.LABEL:
            name, is_fresh = each.text, True
        elif each.kind is not Kind.NOTE:
            name, is_fresh = name if is_fresh or not each.opens_turn else "", False
        if each == part:
            return name
    return ""
