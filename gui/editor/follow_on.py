"""Once part of a sentence is the user's, has the rest drafted to follow on from it."""

from collections.abc import Hashable

from PySide6.QtCore import QObject, QTimer

from engine.subtitles.cue import State
from engine.subtitles.document import Change
from engine.subtitles.edits import wording
from engine.translate.sentences import group_at
from gui.editor.session import Session
from gui.editor.translation import Translation

_PAUSE_MS = 600
# More than this is a replacement or an import, not somebody working through a sentence.
_MOST_CUES = 20


class FollowOn(QObject):
    def __init__(self, session: Session, translation: Translation) -> None:
        super().__init__(session)
        self._session, self._translation = session, translation
        # By id, whether the cue's words or grouping changed; if not, it was only confirmed.
        self._touched: dict[int, bool] = {}
        self._group: Hashable = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._request)
        session.edited.connect(self._note)
        session.current_changed.connect(self._request)
        session.opened.connect(self._touched.clear)

    def _note(self, change: Change, group: Hashable) -> None:
        for cue in change.put if len(change.put) <= _MOST_CUES else ():
            old = change.before.get(cue.id, cue)
            is_changed = cue.joins_next != old.joins_next or (
                cue.state.is_users and wording(cue.target) != wording(old.target)
            )
            if is_changed or cue.state == State.CONFIRMED != old.state:
                self._touched[cue.id] = is_changed or self._touched.get(cue.id, False)
                self._group = group
                self._pause.start()

    def _request(self) -> None:
        touched = dict(self._touched)
        self._touched.clear()
        document, setup = self._session.document, self._translation.setup
        if not touched or not setup or document.is_undone(self._group):
            return
        # Somebody who translates by hand does not want a model fetched and loaded unasked.
        is_loaded = self._translation.resident.has_translator
        wanted = set()
        for cue in filter(None, map(document.get, touched)):
            row = document.row_of(cue.id)
            # A separation leaves a second sentence, which begins at the next cue.
            last = min(row + (cue.joins_next is False), len(document.cues) - 1)
            for each in {row, last}:
                for other in group_at(
                    document.cues, each, setup.source, self._session.signals
                ).cues:
                    is_stale = other.state == State.DRAFT and touched[cue.id]
                    if is_stale or (other.state == State.UNTRANSLATED and is_loaded):
                        wanted.add(other.id)
        wanted.discard(self._session.typing_in)
        if wanted:
            ticket = self._translation.resident.translate(setup, document.cues, only=wanted)
            self._translation.receive(ticket, self._group, "Translate")
