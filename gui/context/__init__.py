"""The editor's side of sound and picture: the analysis, the speakers and the context panel."""

from typing import TYPE_CHECKING

from gui.context.analysing import Analysing
from gui.context.panel import ContextPanel
from gui.context.perception import Perception
from gui.context.snapping import SnapCommands
from gui.context.speakers import SpeakerCommands
from gui.language import tr
from gui.memory.store_thread import StoreThread

if TYPE_CHECKING:
    from gui.editor.window import EditorWindow


class Context:
    """Makes the parts and adds them to the window."""

    def __init__(self, window: "EditorWindow") -> None:
        session, player, registry = window.session, window.player, window.registry
        # Apart, so that no thumbnail keeps a correction waiting.
        self._threads = pooling, decoding = StoreThread(session), StoreThread(session)
        self.analysing = Analysing(session, player, registry, window.settings)
        window.status.addPermanentWidget(self.analysing)
        self.analysing.hide()
        window.video.tasks.append(self.analysing)
        self.perception = Perception(session, player, window.timeline, pooling)
        speakers = SpeakerCommands(window, session, self.perception)
        self.panel = ContextPanel(session, player, registry, speakers, self.analysing, decoding)
        window.panels.add(self.panel, tr("Context"))
        snapping = SnapCommands(session, window.findings, window.timeline)
        for commands in (self.analysing, speakers, snapping):
            registry.add(commands)
        for signal in (session.analysed, session.signals_changed):
            signal.connect(registry.refresh)

    def close(self) -> None:
        """Waits until the voices that were named have been stored."""
        self.analysing.abandon()
        for thread in self._threads:
            thread.close()
