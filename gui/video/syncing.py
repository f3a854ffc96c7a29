"""Putting the open cues in time with the video's speech."""

from functools import partial

from engine.media.sync.retiming import Retiming
from engine.subtitles.track import Edit
from gui.commands.registry import command
from gui.editor.banners import Banners
from gui.editor.session import Session
from gui.language import tr, tr_message
from gui.player import Player
from gui.video.task import Task


class Syncing:
    def __init__(self, session: Session, player: Player, task: Task, banners: Banners) -> None:
        self.session, self.player, self.task, self._banners = session, player, task, banners

    def _is_possible(self) -> bool:
        media, document = self.player.media, self.session.document
        is_free = not (document.timing_locked or self.task.is_running)
        return bool(media and media.audio_tracks and document.cues) and is_free

    @command("video.sync", "Sync to the speech", enabled=_is_possible)
    def sync(self) -> None:
        from engine.media.sync.verdict import find_retiming

        cues, player = list(self.session.document.cues), self.player
        take = partial(self._take, self._basis())
        self.task.start(
            tr("Listening"), take, find_retiming, cues, player.media, player.audio_track
        )

    def _basis(self) -> object:
        times = [(cue.start_ms, cue.end_ms) for cue in self.session.document.cues]
        return times, self.player.media

    def _take(self, basis: object, retiming: Retiming) -> None:
        if basis != self._basis():  # The answer is for times or a video that have since changed.
            if self._is_possible():
                self.sync()
            return
        cues = list(self.session.document.cues)
        self.session.apply(Edit("Sync to the speech", tuple(retiming.apply(cues))))
        self._banners.add(" ".join(map(tr_message, retiming.describe(cues))))
