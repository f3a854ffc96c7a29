"""For the current cue: the confirmed lines that repeat it or are close to it, and its terms."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.subtitles.markup import escape, plain
from engine.translate import sentences
from engine.translate.glossary.flags import terms_in
from engine.translate.suggestions import Suggestion, suggest, use
from gui.commands.registry import command
from gui.editor.cue_editor import CueEditor
from gui.editor.panels.tabs import Panels
from gui.editor.session import Session, has_cue
from gui.language import tr
from gui.memory.store_thread import StoreThread
from gui.memory.suggestion_list import SuggestionList
from gui.memory.teaching import Teaching
from gui.memory.terms import Terms
from gui.widgets import ElidedLabel, column, label, tooltip

# Long enough for the cue itself to be painted first, and for a held key to move on.
_PAUSE_MS = 40


class MatchesPanel(QWidget):
    def __init__(
        self,
        session: Session,
        teaching: Teaching,
        terms: Terms,
        thread: StoreThread,
        editor: CueEditor,
        panels: Panels,
    ) -> None:
        super().__init__()
        self.session, self._terms, self._thread = session, terms, thread
        self._editor, self._panels = editor, panels
        # The cue whose suggestions are shown, and all else that they were made from.
        self._shown_id = 0
        self._basis: object = None
        self._has_come_forward = False
        self.list = SuggestionList()
        self.terms = ElidedLabel("")
        self._empty = label(kind="muted", wrap=True)
        self._empty.setContentsMargins(6, 4, 6, 4)
        self.terms.setContentsMargins(6, 0, 6, 0)
        self.setLayout(column(self._empty, self.list, self.terms, margin=4, spacing=4))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._look)
        self.list.activated.connect(lambda index: self.use_number(index.row() + 1))
        for signal in (
            session.changed,
            session.current_changed,
            terms.changed,
            session.signals_changed,
        ):
            signal.connect(self._look_soon)
        teaching.changed.connect(self._look_anew)
        self._show(0, [])

    @property
    def suggestions(self) -> list[Suggestion]:
        """Empty while the list is still that of the cue before."""
        return self.list.suggestions if self._shown_id == self.session.current_id else []

    @command("memory.matches", "Go to the matches", enabled=has_cue)
    def go(self) -> None:
        self._panels.reveal(self.list)
        if self.suggestions:
            self.list.setCurrentRow(max(self.list.currentRow(), 0))
            self.list.setFocus()

    @command("memory.use_1", "Use match 1", 1, enabled=has_cue)
    @command("memory.use_2", "Use match 2", 2, enabled=has_cue)
    @command("memory.use_3", "Use match 3", 3, enabled=has_cue)
    @command("memory.use_4", "Use match 4", 4, enabled=has_cue)
    @command("memory.use_5", "Use match 5", 5, enabled=has_cue)
    @command("memory.use_6", "Use match 6", 6, enabled=has_cue)
    @command("memory.use_7", "Use match 7", 7, enabled=has_cue)
    @command("memory.use_8", "Use match 8", 8, enabled=has_cue)
    @command("memory.use_9", "Use match 9", 9, enabled=has_cue)
    def use_number(self, number: int) -> None:
        session = self.session
        if number > len(self.suggestions):
            session.notice.emit(tr("This cue has no match {}.").format(number))
            return
        suggestion = self.suggestions[number - 1]
        group = sentences.group_at(
            session.document.cues, session.row, session.source_language, session.signals
        )
        text = suggestion.match.line.target
        self.list.setCurrentRow(number - 1)
        self._editor.target.setFocus()
        if edit := use(group, suggestion.source, text, session.profile, session.target_language):
            session.apply(edit)
        else:
            self._editor.target.insertPlainText(escape(text))

    @command("memory.next_match", "Use the next match", enabled=has_cue)
    def use_next(self) -> None:
        """Goes round them all, beginning after the one that the cue has."""
        assert self.session.current
        targets = [each.match.line.target for each in self.suggestions]
        own, row = " ".join(plain(self.session.current.target).split()), self.list.currentRow()
        row = targets.index(own) if row < 0 and own in targets else row
        self.use_number((row + 1) % max(len(targets), 1) + 1)

    def _look_soon(self) -> None:
        self._pause.start()

    def _look_anew(self) -> None:
        self._basis = None
        self._pause.start()

    def _look(self) -> None:
        session, languages = self.session, self.session.languages
        cue, cues = session.current, session.document.cues
        self._show_terms()
        if not cue or not languages:
            self._basis = None
            self._thread.run(list, lambda nothing: self._show(0, nothing), topic=self)
            return
        group = sentences.group_at(cues, session.row, languages[0], session.signals)
        context = sentences.context(cues, group)
        basis = cue.id, cue.shaped_by, group.source, context, group.features()
        if basis != self._basis:
            self._basis = basis
            self._thread.use(
                lambda store: suggest(store, group, cue, context, languages[1]),
                lambda found: self._show(cue.id, found),
                topic=self,
            )

    def _show_terms(self) -> None:
        session = self.session
        entries = (
            terms_in(session.document.cues, session.row, self._terms.glossary)
            if session.current
            else []
        )
        pairs = [f"{e.source} → {' / '.join(e.renderings)}" for e in entries if e.renderings]
        self.terms.setText(tr("Glossary: {}").format("  ·  ".join(pairs)))
        self.terms.setToolTip(tooltip("\n".join(pairs)))
        self.terms.setVisible(bool(pairs))

    def _show(self, cue_id: int, found: list[Suggestion]) -> None:
        if (cue_id, found) != (self._shown_id, self.list.suggestions):
            self._shown_id = cue_id
            self.list.show_suggestions(found)
        self._empty.setText(
            tr("No confirmed line is like this one yet. Each cue that you confirm is remembered.")
            if cue_id
            else tr("Choose the languages to see confirmed lines here.")
        )
        self._empty.setVisible(not found)
        tabs, title = self._panels.tabs, tr("Matches")
        tabs.setTabText(tabs.indexOf(self), f"{title} ({len(found)})" if found else title)
        # Once, so that the user learns of the panel; and not from under their hands.
        is_in_use = self._panels.isAncestorOf(self.window().focusWidget()) or tabs.currentIndex()
        if found and not self._has_come_forward and not is_in_use:
            self._has_come_forward = True
            self._panels.reveal(self.list)
