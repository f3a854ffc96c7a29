"""The document's cues as table rows, through a filter."""

from bisect import bisect_left
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer

from engine.subtitles.cue import Cue
from engine.subtitles.document import Change
from engine.translate.sentences import group_at
from gui.editor.findings import Findings
from gui.editor.session import Session
from gui.editor.table.marks import STATES, marks_of
from gui.forms import format_time
from gui.language import noted, tr
from gui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Filter = Callable[[Cue], object]
_Role = Qt.ItemDataRole
_TEXT_ROLES = (_Role.DisplayRole, _Role.AccessibleTextRole)
_ROOT = QModelIndex()
_PAUSE_MS = 250


class Column(IntEnum):
    NUMBER = 0
    TIME = 1
    SOURCE = 2
    TRANSLATION = 3
    SPEED = 4
    STATE = 5


_HEADINGS = (
    "#",
    noted("In / out"),
    noted("Source"),
    noted("Translation"),
    noted("CPS"),
    noted("State"),
)


class CueModel(QAbstractTableModel):
    def __init__(self, session: Session, findings: Findings) -> None:
        super().__init__(session)
        self.session, self.findings = session, findings
        self._filter: Filter | None = None
        self._ids: list[int] = []
        # The ids that pass the filter. The current cue keeps its row even if it does not.
        self._passing: set[int] = set()
        self._sentences: dict[int, range] = {}
        # An edit may alter its neighbours' findings, which a keystroke need not wait for.
        self._repaint_soon = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._repaint_soon.timeout.connect(self._repaint)
        session.opened.connect(self._refilter)
        session.changed.connect(self._follow)
        session.settings_changed.connect(self._sentences.clear)
        session.signals_changed.connect(self._sentences.clear)
        session.signals_changed.connect(self._repaint_soon.start)
        session.selection_changed.connect(self._follow_current)
        findings.changed.connect(self._repaint)
        findings.completed.connect(self.recheck_filter)

    def set_filter(self, test: Filter | None) -> None:
        self._filter = test
        self._refilter()

    def recheck_filter(self) -> None:
        if self._filter and self._passing != self._sift():
            self._refilter()

    def cue(self, row: int) -> Cue:
        cue = self.session.document.get(self._ids[row])
        assert cue
        return cue

    def ids(self, first: int, last: int) -> list[int]:
        return self._ids[first : last + 1]

    def row_of(self, cue_id: int) -> int | None:
        """None if the filter hides the cue."""
        document = self.session.document
        row = document.row_of(cue_id)
        if self._filter:
            row = bisect_left(self._ids, row, key=document.row_of)
        return row if self._ids[row : row + 1] == [cue_id] else None

    def sentence(self, row: int) -> range:
        """The document's rows that form one sentence with this row of the document."""
        if row not in self._sentences:
            session = self.session
            group = group_at(session.document.cues, row, session.source_language, session.signals)
            rows = group.indices
            self._sentences.update(dict.fromkeys(rows, rows))
        return self._sentences[row]

    def speed(self, cue: Cue) -> float:
        profile = self.session.profile if cue.target else self.session.source_profile
        return profile.speed(cue.target or cue.source, cue.end_ms - cue.start_ms)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._ids)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and 0 <= section < len(_HEADINGS):
            if role in _TEXT_ROLES:
                return tr(_HEADINGS[section])
            if role == _Role.ToolTipRole and section == Column.SPEED:
                return tr("Reading speed, in characters a second")
        return None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (*_TEXT_ROLES, _Role.ToolTipRole):
            return None
        # The document changes first, and a screen reader may ask before the rows have followed.
        cue = self.session.document.get(self._ids[index.row()])
        text = self._text(cue, index.column()) if cue else ""
        return tooltip(text) if role == _Role.ToolTipRole else text

    def _text(self, cue: Cue, column: int) -> str:
        match column:
            case Column.NUMBER:
                return str(self.session.document.row_of(cue.id) + 1)
            case Column.TIME:
                return f"{format_time(cue.start_ms)}\n{format_time(cue.end_ms)}"
            case Column.SOURCE:
                return cue.source
            case Column.TRANSLATION:
                return cue.target
            case Column.SPEED:
                return f"{self.speed(cue):.1f}"
        marks = marks_of(cue, self.findings.faults(cue))
        return "\n".join([tr(STATES[cue.state].text), *(mark.text for mark in marks)])

    def _follow(self, change: Change) -> None:
        is_moved = bool(change.inserted or change.removed)
        is_regrouped = is_moved or any(
            _grouping(cue) != _grouping(change.before[cue.id]) for cue in change.put
        )
        if is_regrouped:
            self._sentences.clear()
        if self._filter:
            passed = self._passing.intersection(change.before)
            passing = {cue.id for cue in change.put if self._filter(cue)}
            self._passing -= passed
            self._passing |= passing
            is_moved |= bool((passed ^ passing) - {self.session.current_id})
        if is_moved:
            self._rebuild()
        elif is_regrouped or len(change.put) != 1:
            self._repaint()
        else:
            if (row := self.row_of(change.put[0].id)) is not None:
                self.dataChanged.emit(self.index(row, 0), self.index(row, Column.STATE))
            self._repaint_soon.start()

    def _follow_current(self) -> None:
        if self._filter and self._shown() != set(self._ids):
            self._rebuild()

    def _shown(self) -> set[int]:
        return (
            self._passing | {self.session.current_id} if self.session.current else {*self._passing}
        )

    def _sift(self) -> set[int]:
        test = self._filter
        return {cue.id for cue in self.session.document.cues if test(cue)} if test else set()

    def _refilter(self) -> None:
        self._passing = self._sift()
        self._sentences.clear()
        self._rebuild()

    def _rebuild(self) -> None:
        # A reset is one pass over the ids, however many rows have moved.
        self.beginResetModel()
        self._ids = [cue.id for cue in self.session.document.cues]
        if self._filter:
            self._ids = list(filter(self._shown().__contains__, self._ids))
        self.endResetModel()

    def _repaint(self) -> None:
        if self._ids:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self._ids) - 1, Column.STATE))


def _grouping(cue: Cue) -> tuple[object, ...]:
    return cue.source, cue.start_ms, cue.end_ms, cue.joins_next
