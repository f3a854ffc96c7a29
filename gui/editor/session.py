"""The open project and the user's place in it. Every view follows these signals."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from engine.errors import UserError
from engine.subtitles import project as project_file
from engine.subtitles.cue import Cue
from engine.subtitles.document import Change, Document, Edit
from engine.subtitles.journal import Abandoned, Journal
from engine.subtitles.profiles import Profile, load_profile
from engine.subtitles.project import Project

if TYPE_CHECKING:
    from engine.media.analysis.pooling import Signals
    from engine.media.analysis.result import Analysis

_CURRENT = "current_cue"


class Session(QObject):
    # Another document has taken the place of the last; after `close`, an empty one.
    opened = Signal()
    # Carries the `Change`. The selection is put right just afterwards.
    changed = Signal(object)
    # After `changed`, for the user's own edits alone: the `Change` and its undo step's group.
    edited = Signal(object, object)
    selection_changed = Signal()
    # The id of the cue that was current until now, or 0.
    current_changed = Signal(int)
    # The languages, profile, model, lock, video or file name.
    settings_changed = Signal()
    # `analysis`, or `signals`, is another. `gui.context` sets both.
    analysed = Signal()
    signals_changed = Signal()
    # For the status bar, and for a banner that stays until it is dismissed.
    notice = Signal(str)
    warning = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project()
        self.document = Document()
        self.profile = self.source_profile = Profile("", "")
        self.selection: tuple[int, ...] = ()
        self.current_id = 0
        # The cue that the user has begun to work in, which no worker's result may change.
        self.typing_in = 0
        self.analysis: Analysis | None = None
        # What is heard and seen in each cue, by id. It is replaced, and never changed.
        self.signals: Mapping[int, Signals] = {}
        self._current_row = 0
        # By the undo step of an import, the version of the source on its other side.
        self._other_sources: dict[Hashable, Project] = {}
        self._journal: Journal | None = None

    @property
    def is_open(self) -> bool:
        return self._journal is not None

    @property
    def current(self) -> Cue | None:
        return self.document.get(self.current_id)

    @property
    def row(self) -> int:
        """The current cue's row in the document, or -1."""
        return self.document.row_of(self.current_id) if self.current else -1

    @property
    def selected(self) -> list[Cue]:
        return [cue for cue in map(self.document.get, self.selection) if cue]

    @property
    def source_language(self) -> str:
        return self.project.source_language or ""

    @property
    def target_language(self) -> str:
        return self.project.target_language or ""

    @property
    def languages(self) -> tuple[str, str] | None:
        """None until two different ones are chosen."""
        pair = self.source_language, self.target_language
        return pair if all(pair) and pair[0] != pair[1] else None

    def neighbour(self, step: int) -> Cue | None:
        row, cues = self.row + step, self.document.cues
        return cues[row] if self.current and 0 <= row < len(cues) else None

    def row_at(self, time_ms: int) -> int:
        """The row of the cue on screen at that time, or else of the next, or else the last."""
        if shown := self.document.at(time_ms):
            return self.document.row_of(shown[-1].id)
        return min(self.document.row_from(time_ms), len(self.document.cues) - 1)

    def open(self, project: Project, recovered: Abandoned | None = None) -> None:
        document = project.document()
        journal = Journal(document, project, recovered=recovered, on_error=self.warning.emit)
        self._switch(project, document, journal)
        remembered = project.settings.get(_CURRENT)
        if isinstance(remembered, int) and document.get(remembered):
            self.select(remembered)
        elif document.cues:
            self.select(document.cues[0].id)

    def close(self) -> None:
        """Unsaved work is given up: ask first."""
        self._switch(Project(), Document(), None)

    def snapshot(self) -> Project:
        return self.project.capture(self.document)

    def save(self, path: Path) -> None:
        self.project.settings[_CURRENT] = self.current_id
        project_file.save(self.snapshot(), path)
        self.project.path = path.absolute()
        self.document.mark_saved()
        if self._journal:
            self._journal.saved(self.project)
        self.settings_changed.emit()

    def configure(self, **fields: Any) -> None:
        """Change fields of the project, such as `target_language` or `timing_locked`."""
        project = replace(self.project, **fields)
        if project == self.project:
            return
        self.profile, self.source_profile = _profiles(project)
        self.project = project
        self.document.timing_locked = project.timing_locked
        if project.path:
            self.document.mark_modified()
        if self._journal:
            self._journal.update(project)
        self.settings_changed.emit()

    def take_source(self, edit: Edit, revised: Project) -> None:
        """The client's new version: its cues, and the headers and styles to export with."""
        revised.layout.frame_rate = revised.layout.frame_rate or self.project.layout.frame_rate
        self.apply(edit, group := object())
        self._swap_source(group, revised)

    def revert(self, *, redo: bool = False) -> Change | None:
        """Undo or redo. The source's headers and styles come and go with its cues."""
        document = self.document
        were_undone = {group: document.is_undone(group) for group in self._other_sources}
        change = document.redo() if redo else document.undo()
        for group, was_undone in were_undone.items():
            if document.is_undone(group) != was_undone:
                self._swap_source(group, self._other_sources[group])
        return change

    def apply(self, edit: Edit, group: Hashable = None) -> Change | None:
        """Make one of the user's edits. If it adds a cue, that becomes the current one."""
        group = group or edit.run or object()
        change = self.document.apply(edit, group)
        if change:
            added = [cue for cue in change.put if cue.id not in change.before]
            if len(added) == 1:
                self.select(added[0].id)
            self.edited.emit(change, group)
        return change

    def select(self, current_id: int, selection: Iterable[int] = ()) -> None:
        """`selection` is in the document's order, and defaults to the current cue alone."""
        selection = tuple(selection) or ((current_id,) if current_id else ())
        if (current_id, selection) == (self.current_id, self.selection):
            return
        former, self.current_id, self.selection = self.current_id, current_id, selection
        self._current_row = self.row
        self.selection_changed.emit()
        if former != current_id:
            self.typing_in = 0
            self.document.end_run()
            self.current_changed.emit(former)

    def _swap_source(self, group: Hashable, other: Project) -> None:
        self._other_sources[group] = self.project
        self.configure(layout=other.layout, source_path=other.source_path)

    def _switch(self, project: Project, document: Document, journal: Journal | None) -> None:
        if self._journal:
            self._journal.close()
        self.project, self.document, self._journal = replace(project, cues=[]), document, journal
        self.current_id, self.typing_in, self.selection = 0, 0, ()
        self._other_sources.clear()
        self.signals = {}
        complaint = ""
        try:
            self.profile, self.source_profile = _profiles(project)
        except UserError as error:  # A colleague's profile must not keep the project shut.
            complaint = str(error)
            self.profile, self.source_profile = _profiles(replace(project, profile=None))
            self.project.profile = None
        document.listen(self._follow)
        self.opened.emit()
        self.settings_changed.emit()
        if complaint:
            self.warning.emit(complaint)

    def _follow(self, change: Change) -> None:
        self.changed.emit(change)
        cues = self.document.cues
        kept = self.selection
        if change.removed_ids:
            kept = tuple(cue.id for cue in self.selected)
        if self.current:
            self.select(self.current_id, kept)
        elif kept or cues:
            nearest = cues[max(0, min(self._current_row, len(cues) - 1))]
            self.select(kept[0] if kept else nearest.id, kept)
        else:
            self.select(0)
        self._current_row = self.row


def _profiles(project: Project) -> tuple[Profile, Profile]:
    source = project.source_language or ""
    target = project.target_language or source
    return load_profile(project.profile, target), load_profile(project.profile, source)


def has_cue(commands: Any) -> bool:
    """The `enabled` of commands that act on the current cue of their owner's `session`."""
    return bool(commands.session.current_id)


def has_document(commands: Any) -> bool:
    """The `enabled` of commands that need their owner's `session` to be open."""
    return commands.session.is_open
