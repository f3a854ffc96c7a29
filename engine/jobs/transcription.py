"""From a video to its subtitles: the model, the speech, the words and the cues."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from engine import languages
from engine.errors import UserError
from engine.media.probe import Media
from engine.models import whisper
from engine.models.choice import choose_model
from engine.subtitles.cue import Cue
from engine.subtitles.profiles import load_profile
from engine.subtitles.spotting import Word, spot

DOWNLOADING, LISTENING, TRANSCRIBING = "Downloading", "Listening", "Transcribing"
_OPENCC = {"zh": "t2s", "zh-Hant": "s2t"}


@dataclass(frozen=True, slots=True)
class Transcription:
    """None leaves a choice to us."""

    media: Media
    language: str | None = None
    model: str | None = None
    profile: str | None = None
    audio_track: int | None = None
    frame_rate: float | None = None
    endpoint: str | None = None
    # Hears the language before the long work, and may refuse by raising UserError.
    vet: Callable[[str], object] | None = None


@dataclass(frozen=True, slots=True)
class Transcript:
    cues: list[Cue]
    language: str


def transcribe(
    order: Transcription, report: Callable[[str | tuple[str, float]], None]
) -> Transcript:
    """Run it as a job. Reports notices, and the present stage with the share of it that is done."""
    from engine.media.listening import listen
    from engine.media.passages import passages
    from engine.media.recognition import Recogniser

    def stage(name: str, share: float) -> None:
        report((name, share))

    media = order.media
    no_speech = UserError(f"{media.path}: no speech is heard in it, so it gets no subtitles")
    load_profile(order.profile, order.language or "en")  # A faulty one is refused before the work.
    speech = listen(media, order.audio_track, partial(stage, LISTENING))
    if not passages(speech.spans_ms, speech.duration_ms):
        raise no_speech
    folder = choose_model(
        whisper.PURPOSE,
        order.model,
        report,
        lambda done, total: stage(DOWNLOADING, done / total),
        order.endpoint,
    )
    stage(TRANSCRIBING, 0)
    recogniser = Recogniser(whisper.converted(folder, report), media, order.audio_track, speech)
    language = order.language or recogniser.language()
    if not recogniser.knows(language):
        raise UserError(f"{folder}: the model does not know {languages.name(language)}")
    if order.vet:
        order.vet(language)
    heard = list(written(recogniser.phrases(language, partial(stage, TRANSCRIBING)), language))
    cues = spot(heard, load_profile(order.profile, language), speech.duration_ms, order.frame_rate)
    if not cues:
        raise no_speech
    return Transcript(cues, language)


def written(phrases: Iterable[list[Word]], language: str) -> Iterator[Word]:
    """Whisper mixes the two Chinese scripts, and wide punctuation with narrow."""
    from opencc import OpenCC

    from engine.translate.punctuation import for_script

    convert = OpenCC(_OPENCC[language]).convert if language in _OPENCC else str
    before = ""
    for phrase in phrases:
        text = for_script(convert("".join(word.text for word in phrase)).strip(), language)
        # In a script without spaces, nothing else may show that a phrase has ended.
        space = " " if languages.has_spaces(language) or before[-1:].isalnum() else ""
        # Only spaces have come or gone, so each word takes as many other characters as it had.
        characters = iter(re.findall(r"\s*\S", space + text))
        for word in phrase:
            count = None if word is phrase[-1] else len("".join(word.text.split()))
            if piece := "".join(islice(characters, count)):
                yield replace(word, text=piece)
        before = text
