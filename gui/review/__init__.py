"""The editor's side of grammar, spelling and the review queue."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPlainTextEdit

from engine import languages
from engine.correct import dictionary
from engine.correct.brief import Brief
from gui.commands.registry import command
from gui.forms import Form
from gui.language import tr
from gui.review.checks_on_offer import ChecksOnOffer
from gui.review.decisions import Decisions
from gui.review.judging import Judging
from gui.review.panel import QueuePanel
from gui.review.proofing import Proofing
from gui.review.queue import Queue
from gui.review.rephrasing import Rephrasing
from gui.review.underlines import Underlines
from gui.widgets import tool_button

if TYPE_CHECKING:
    from gui.editor.window import EditorWindow


class Review:
    """Makes the parts and adds them to the window, which gives `panel` its place."""

    def __init__(self, window: "EditorWindow") -> None:
        self._window = window
        session, registry, findings = window.session, window.registry, window.findings
        self.proofing = proofing = Proofing(session, window.translation.resident, findings)
        self.judging = judging = Judging(session, proofing)
        self.offer = ChecksOnOffer(session, proofing, window.banners, window.settings)
        self.queue = Queue(session, findings, proofing)
        self.rephrasing = Rephrasing(session, window.translation)
        self.underlines = Underlines(session, window.cue_editor.target, proofing, judging)
        decisions = Decisions(session, findings, proofing, judging)
        self.panel = QueuePanel(window, self, decisions)
        registry.add(self)
        registry.add(self.panel)
        self.button = tool_button(registry["queue.open"], "plain")
        window.filter_bar.tools.addSpacing(6)
        window.filter_bar.tools.addWidget(self.button)
        self.queue.changed.connect(self._count)
        self.panel.opened.connect(lambda: self._show_cues(False))
        self.panel.closed.connect(lambda: self._show_cues(True))
        window.memory.terms.changed.connect(self._brief)
        session.settings_changed.connect(self._brief)
        registry["cue.confirm"].triggered.connect(self.panel.resume)
        registry["edit.undo"].triggered.connect(self.panel.go_back)
        for id in ("go.table", "go.filter"):
            registry[id].triggered.connect(self.panel.leave)

    @property
    def is_busy(self) -> bool:
        return self.proofing.is_busy or self.judging.store_thread.is_busy

    def close(self) -> None:
        """Waits until every verdict has been stored."""
        self.offer.close()
        self.proofing.close()
        self.judging.store_thread.close()

    @command(
        "queue.wording",
        "Check grammar and spelling",
        checked=lambda self: self._window.settings.checks_wording,
    )
    def switch(self) -> None:
        self._window.settings.checks_wording ^= True
        self.offer.retry()

    @command(
        "queue.dictionary",
        "Your dictionary…",
        enabled=lambda self: self._window.session.target_language,
    )
    def edit_dictionary(self) -> None:
        language = self._window.session.target_language
        words = dictionary.read_words(language)
        field = QPlainTextEdit(tabChangesFocus=True)
        field.setPlainText("\n".join(words))
        field.setAccessibleName(tr("Your dictionary…").rstrip("…"))
        intro = tr("{}: words and names that the checks leave alone, one on each line.")
        intro = intro.format(tr(languages.name(language)))
        if Form(self._window, tr("Your dictionary…"), [("", field)], intro).run():
            typed = set(field.toPlainText().splitlines())
            self.judging.change_words(sorted(typed - set(words)), sorted(set(words) - typed))

    def _brief(self) -> None:
        terms = Brief.of(self._window.memory.terms.glossary).terms
        self.proofing.set_brief(Brief(terms, self._window.session.source_language))

    def _count(self) -> None:
        count = self.queue.counts.total()
        title = f"{tr('Review')} ({count})" if count else tr("Review")
        self._window.registry["queue.open"].setIconText(title)

    def _show_cues(self, are_shown: bool) -> None:
        window = self._window
        window.filter_bar.setVisible(are_shown)
        window.table.setVisible(are_shown)
        if are_shown:
            window.table.show_current()
            if not window.filter_bar.isAncestorOf(window.focusWidget()):
                window.table.setFocus()
