"""Subtitles for a video that has none."""

from functools import partial
from typing import TYPE_CHECKING

from engine.subtitles.cue import Cue
from engine.subtitles.track import Edit
from gui.commands.registry import command
from gui.editor.banners import Banners
from gui.editor.job_bar import language_choices, model_title
from gui.editor.opening import NO_SUBTITLES
from gui.editor.session import Session
from gui.forms import Form
from gui.language import tr
from gui.player import Player
from gui.settings import Settings
from gui.video.task import Task
from gui.widgets import chooser

if TYPE_CHECKING:
    from engine.jobs.transcription import Transcript


class Transcribing:
    def __init__(
        self, session: Session, player: Player, task: Task, settings: Settings, banners: Banners
    ) -> None:
        self.session, self.player, self.task = session, player, task
        self._settings, self._banners = settings, banners

    def _is_possible(self) -> bool:
        media = self.player.media
        return bool(media and media.audio_tracks) and not self.task.is_running

    @command("video.transcribe", "Transcribe…", enabled=_is_possible)
    def transcribe(self) -> None:
        from engine.jobs.transcription import Transcription, transcribe

        session, media = self.session, self.player.media
        if not media or not (choice := self._ask()):
            return
        order = Transcription(
            media,
            *choice,
            session.project.profile,
            self.player.audio_track,
            media.frame_rate,
            self._settings.mirror or None,
        )
        self._banners.dismiss(tr(NO_SUBTITLES))
        take = partial(self._take, list(session.document.cues))
        self.task.start(tr("Listening"), take, transcribe, order)

    def _ask(self) -> tuple[str | None, str] | None:
        """The language and the model."""
        from engine.models import catalogue, shelf, whisper
        from engine.models.choice import usual_model
        from engine.models.layout import RECOGNISERS

        spoken = [("", tr("Detect")), *language_choices()]
        language = chooser(tr("Spoken language"), spoken, self.session.source_language)
        models = {e.repository: model_title(e) for e in catalogue.for_purpose(whisper.PURPOSE)}
        for each in shelf.installed():
            if each.is_one_of(RECOGNISERS):
                models.setdefault(each.name, each.name)
        model = chooser(tr("Model"), models.items(), usual_model(whisper.PURPOSE).repository)
        intro = tr("Speech is recognised on this computer. A larger model is slower and better.")
        if self.session.document.cues:
            intro += "\n\n" + tr("The new cues replace the present ones and their translations.")
        fields = [(tr("Spoken language"), language), (tr("Model"), model)]
        if Form(self.player.window(), tr("Transcribe…"), fields, intro).run():
            return language.currentData() or None, model.currentData()
        return None

    def _take(self, former: list[Cue], transcript: "Transcript") -> None:
        session, language = self.session, transcript.language
        if session.document.timing_locked:
            message = tr("The transcript is ready, but timing is locked.")
            self._banners.add(
                message, tr("Unlock and use it"), lambda: self._unlock(former, transcript)
            )
            return
        # What the user has added or changed meanwhile stays.
        stale = (cue.id for cue in former if session.document.get(cue.id) == cue)
        session.apply(Edit("Transcribe", tuple(transcript.cues), tuple(stale)))
        target = session.target_language if session.target_language != language else ""
        session.configure(source_language=language, target_language=target or None)
        session.notice.emit(tr("Transcribed {} cues.").format(len(transcript.cues)))

    def _unlock(self, former: list[Cue], transcript: "Transcript") -> None:
        self.session.configure(timing_locked=False)
        self._take(former, transcript)
