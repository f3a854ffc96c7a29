"""The series' glossary for the open project: flags cues by it, and follows up its changes."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal

from engine.memory.line import Languages
from engine.memory.series import open_series
from engine.subtitles.checks import Finding
from engine.subtitles.cue import Cue
from engine.translate.glossary import Entry, Glossary, flags
from engine.translate.glossary.files import change_series_glossary, series_glossary
from gui.editor.findings import Findings
from gui.editor.session import Session
from gui.editor.translation import Translation
from gui.memory.store_thread import StoreThread

_NONE = Glossary((), ("", ""))


class Terms(QObject):
    changed = Signal()
    # After a change: the entries that were put, and the `Affected` cues that have their terms.
    affected = Signal(list, list)

    def __init__(
        self, session: Session, translation: Translation, findings: Findings, thread: StoreThread
    ) -> None:
        super().__init__(session)
        self.session, self._translation, self._thread = session, translation, thread
        self.glossary = _NONE
        self._place: tuple[str | None, Languages | None] = None, None
        # Another window or a spreadsheet may write the file.
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._reload)
        findings.add_check(self._check)
        self.changed.connect(findings.reset)
        session.opened.connect(self._load)
        session.settings_changed.connect(self._follow_settings)

    def change(self, put: Sequence[Entry], remove: Sequence[Entry] = ()) -> None:
        self.put_from(lambda _: put, remove)

    def put_from(
        self, read: Callable[[Languages], Sequence[Entry]], remove: Sequence[Entry] = ()
    ) -> None:
        """`read` gives the new entries, off the window's thread."""
        session, place = self.session, self._place
        series, languages = place
        if not languages:
            return
        document, cues = session.document, list(session.document.cues)

        def write() -> tuple[list[Entry], Glossary]:
            put = list(read(languages))
            return put, change_series_glossary(open_series(series), languages, put, list(remove))

        def written(result: tuple[list[Entry], Glossary]) -> None:
            put, glossary = result
            if place == self._place and document is session.document:
                self._take(glossary)
                self._thread.run(lambda: survey(put, glossary), follow_up)

        def survey(put: list[Entry], glossary: Glossary) -> tuple[list, list, list[int]]:
            both = glossary.with_entries(remove) if remove else glossary
            drafts = flags.affected_drafts(cues, both, [*put, *remove], session.signals)
            return put, list(flags.affected_cues(cues, glossary, put, session.signals)), drafts

        def follow_up(result: tuple[list, list, list[int]]) -> None:
            put, confirmed, drafts = result
            if document is session.document:
                if put or not remove:
                    self.affected.emit(put, confirmed)
                self._redraft(drafts)

        self._thread.run(write, written)

    def _redraft(self, ids: list[int]) -> None:
        if ids and (setup := self._translation.setup):
            ticket = self._translation.resident.translate(
                setup, self.session.document.cues, start=max(self.session.row, 0), only=ids
            )
            self._translation.receive(ticket, object(), "Translate")

    def _follow_settings(self) -> None:
        if self._place != (self.session.project.series, self.session.languages):
            self._load()

    def _reload(self, path: str) -> None:
        # Replacing a file ends the watch on it, and the new one may not be readable yet.
        if Path(path).exists() and path not in self._watcher.files():
            self._watcher.addPath(path)
        self._load()

    def _load(self) -> None:
        place = series, languages = self.session.project.series, self.session.languages
        if place != self._place:
            self._place = place
            self._take(_NONE)

        def read() -> Glossary:
            return series_glossary(open_series(series), languages) if languages else _NONE

        self._thread.run(read, self._take, topic=self)

    def _take(self, glossary: Glossary) -> None:
        if files := self._watcher.files():
            self._watcher.removePaths(files)
        if glossary is not _NONE and (path := self._path(glossary.languages)).exists():
            self._watcher.addPath(str(path))
        former, self.glossary = self.glossary, glossary
        if former.entries != glossary.entries:
            self.changed.emit()

    def _path(self, languages: Languages) -> Path:
        return open_series(self.session.project.series).glossary_path(languages)

    def _check(self, cues: Sequence[Cue], row: int) -> list[Finding]:
        return [
            Finding(flags.waiver(fault.entry), cues[row].id, fault.message)
            for fault in flags.term_faults(cues, row, self.glossary, self.session.signals)
        ]
