"""Has the drafts made again when more is known of their sound and picture, or of who speaks."""

from collections.abc import Hashable

from PySide6.QtCore import QObject

from engine.subtitles.cue import State
from engine.subtitles.document import Change
from gui.editor.session import Session
from gui.editor.translation import Translation
from gui.memory.teaching import Teaching

# The key in the project's settings for what was known of the video when it was last drafted with.
_DRAFTED_WITH = "drafted_with"


class Perceiving(QObject):
    def __init__(self, session: Session, translation: Translation, teaching: Teaching) -> None:
        super().__init__(session)
        self._session, self._translation, self._teaching = session, translation, teaching
        # What the present signals were pooled from, and whether anything was translated before.
        self._known = ""
        self._has_translated = False
        # The drafts to make again: all, or some ids. They join the undo step of `_group`.
        self._all_are_stale = False
        self._stale: set[int] = set()
        self._sources: list[str] = []
        self._group: Hashable = None
        session.opened.connect(self._forget)
        session.edited.connect(self._note_speakers)
        session.signals_changed.connect(self._perceive)
        translation.running_changed.connect(self._follow_translation)

    def _forget(self) -> None:
        self._known, self._has_translated = "", False
        self._clear()

    def _clear(self) -> None:
        self._all_are_stale, self._stale, self._sources, self._group = False, set(), [], None

    def _note_speakers(self, change: Change, group: Hashable) -> None:
        if named := {c.id for c in change.put if c.speaker != change.before.get(c.id, c).speaker}:
            self._stale |= named
            self._group = group

    def _perceive(self) -> None:
        session, document = self._session, self._session.document
        former, self._known = self._known, self._what_is_known()
        settings = session.project.settings
        # Opening a project must not change it, so drafts that have had all of this are left alone.
        is_news = self._has_translated or not set(self._known.split("/")) <= set(
            str(settings.get(_DRAFTED_WITH)).split("/")
        )
        if self._known and self._known != former and is_news:
            settings[_DRAFTED_WITH] = self._known
            self._all_are_stale, self._group = True, object()

        def taught(sources: list[str]) -> None:
            if document is session.document and self._group:
                self._sources += sources
                self._redraft()

        self._teaching.perceive(taught)

    def _what_is_known(self) -> str:
        session, signals = self._session, self._session.signals.values()
        kinds = [
            kind
            for kind in ("speech_ms", "motion", "scene")
            if any(getattr(each, kind) is not None for each in signals)
        ]
        video = session.project.video
        return "/".join([video.name, *kinds]) if video and kinds else ""

    def _follow_translation(self) -> None:
        self._has_translated = True
        if self._all_are_stale:
            self._redraft()

    def _redraft(self) -> None:
        """After a running translation, whose later drafts are as stale as its first."""
        session, translation = self._session, self._translation
        if translation.is_running and self._all_are_stale:
            return
        cues, group, sources = session.document.cues, self._group, self._sources
        drafts = {cue.id for cue in cues if cue.state is State.DRAFT}
        stale = drafts if self._all_are_stale else drafts & self._stale
        self._clear()
        if (setup := translation.setup) and drafts and not session.document.is_undone(group):
            near, spare = max(session.row, 0), [session.typing_in]
            ticket = translation.resident.redraft(
                setup, cues, sources, near=near, spare=spare, perceived=stale
            )
            translation.receive(ticket, group, "Translate")
