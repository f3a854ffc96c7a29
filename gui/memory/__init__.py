"""The editor's side of the memory, the glossary and series."""

from typing import TYPE_CHECKING

from gui.language import tr
from gui.memory.earlier_work import EarlierWork
from gui.memory.glossary_commands import GlossaryCommands
from gui.memory.matches import MatchesPanel
from gui.memory.perceiving import Perceiving
from gui.memory.series import SeriesCommands
from gui.memory.store_thread import StoreThread
from gui.memory.teaching import Teaching
from gui.memory.terms import Terms

if TYPE_CHECKING:
    from gui.editor.window import EditorWindow


class Memory:
    """Makes the parts and adds them to the window."""

    def __init__(self, window: "EditorWindow") -> None:
        session, registry = window.session, window.registry
        # Apart, so that no search keeps a confirmation waiting.
        self._writer, self._reader = StoreThread(session), StoreThread(session)
        # First, so that a project has its series before the others look for it.
        self.series = SeriesCommands(window, session, window.opener, registry)
        self.teaching = Teaching(session, window.translation, self._writer)
        self.perceiving = Perceiving(session, window.translation, self.teaching)
        self.terms = Terms(session, window.translation, window.findings, self._reader)
        self.matches = MatchesPanel(
            session, self.teaching, self.terms, self._reader, window.cue_editor, window.panels
        )
        self.earlier_work = EarlierWork(
            window, self.teaching, self._reader, window.cue_editor, window.saving, registry
        )
        self.glossary = GlossaryCommands(window, self.terms, self._reader)
        window.panels.add(self.matches, tr("Matches"))
        window.job_bar.extras.addWidget(self.series.chooser)
        for commands in (self.matches, self.earlier_work, self.glossary, self.series):
            registry.add(commands)

    @property
    def is_busy(self) -> bool:
        return self.teaching.is_busy or self._reader.is_busy

    def close(self) -> None:
        """Waits until all that was confirmed has been stored."""
        self.earlier_work.close()
        self.glossary.close()
        self._writer.close()
        self._reader.close()
