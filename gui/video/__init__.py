"""The editor's long work on a video: transcribing, syncing and exporting."""

from typing import TYPE_CHECKING

from gui.commands.registry import command
from gui.video.exporting import Exporting
from gui.video.syncing import Syncing
from gui.video.task import Task
from gui.video.transcribing import Transcribing

if TYPE_CHECKING:
    from gui.editor.window import EditorWindow


class Video:
    """Makes the parts and adds them to the window."""

    def __init__(self, window: "EditorWindow") -> None:
        session, player, registry = window.session, window.player, window.registry
        self.tasks = [Task(session, registry) for _ in range(3)]
        for task in self.tasks:
            window.status.addPermanentWidget(task)
            task.hide()
        transcription, sync, export = self.tasks
        # An export has all that it needs, and goes on while the next episode is opened.
        session.opened.connect(transcription.stop)
        session.opened.connect(sync.stop)
        registry.add(Transcribing(session, player, transcription, window.settings, window.banners))
        registry.add(Syncing(session, player, sync, window.banners))
        registry.add(Exporting(session, player, export, window.saving, window.findings))
        registry.add(self)

    @property
    def is_busy(self) -> bool:
        return any(task.is_running for task in self.tasks)

    @command("video.stop", "Stop work on the video", enabled=lambda self: self.is_busy)
    def stop(self) -> None:
        for task in self.tasks:
            task.stop()
