"""Analyses the video that the player has, in the background, and hands the session the result."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer, Signal

from engine.media.probe import Media
from gui.commands.registry import Registry, command
from gui.editor.session import Session
from gui.language import noted
from gui.player import Player
from gui.settings import Settings
from gui.video.task import Task

if TYPE_CHECKING:
    from engine.media.analysis.result import Analysis

# The cues, the first frame and the waveform come first.
_START_AFTER_MS = 700


class Analysing(Task):
    # It has begun or ended, or `notices` has grown.
    state_changed = Signal()

    def __init__(
        self, session: Session, player: Player, registry: Registry, settings: Settings
    ) -> None:
        super().__init__(session, registry)
        self._player, self._settings = player, settings
        self._subject: tuple[Media, int] | None = None
        # Why signals are left out.
        self.notices: list[str] = []
        self.is_complete = False
        self._soon = QTimer(self, singleShot=True, interval=_START_AFTER_MS)
        self._soon.timeout.connect(self.analyse)
        self.ended.connect(self.state_changed)
        player.media_changed.connect(self._follow_player)

    @property
    def may_start(self) -> bool:
        return bool(self._subject) and not self.is_running

    @command("video.analyse", "Analyse sound and picture", enabled=lambda self: self.may_start)
    def analyse(self) -> None:
        assert self._subject
        media, audio_track = self._subject
        self._soon.stop()
        self.notices, self.is_complete = [], False
        mirror = self._settings.mirror or None
        self.start(noted("Analysing"), self._complete, _analyse, media, audio_track, mirror)
        self._registry.refresh()
        self.state_changed.emit()

    def abandon(self) -> None:
        """Stop without a word."""
        self._soon.stop()
        self._runner.cancel()
        self.notices, self.is_complete = [], False
        self._end()

    def _follow_player(self) -> None:
        media = self._player.media
        subject = (media, self._player.audio_track) if media else None
        if subject != self._subject:
            self._subject = subject
            self.abandon()
            self._announce(None)
            if subject and self._settings.analyses_videos:
                self._soon.start()

    def _show(self, report: Any) -> None:
        if not isinstance(report, float | str):
            # Of a video that is analysed again, more is known already.
            if self._session.analysis is None:
                self._announce(report)
            return
        super()._show(report)
        if isinstance(report, str) and "left out" in report:
            self.notices.append(report)
            self.state_changed.emit()

    def _complete(self, analysis: "Analysis") -> None:
        self.is_complete = True
        self._announce(analysis)

    def _announce(self, analysis: "Analysis | None") -> None:
        if analysis is not self._session.analysis:
            self._session.analysis = analysis
            self._session.analysed.emit()


def _analyse(*arguments: Any) -> "Analysis":
    from engine.jobs.analysis import analysis_job

    return analysis_job(*arguments)
