"""Proposals in the translation's box: an underline each, with a tip and a menu."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from engine.correct.proposal import SPELLING, Proposal
from gui.editor.session import Session
from gui.editor.text_box import TextBox, Underline
from gui.language import tr
from gui.review.decisions import LOOKS
from gui.review.judging import Judging
from gui.review.proofing import Proofing, reason_of
from gui.review.queue import Kind
from gui.widgets import menu_text


class Underlines(QObject):
    def __init__(
        self, session: Session, box: TextBox, proofing: Proofing, judging: Judging
    ) -> None:
        super().__init__(session)
        self._session, self._box, self._proofing, self._judging = session, box, proofing, judging
        self._shown: list[Proposal] = []
        for signal in (session.opened, session.changed, session.current_changed, proofing.changed):
            signal.connect(self._show)
        box.underline_menu.connect(self._fill)

    def _show(self) -> None:
        cue = self._session.current
        self._shown = self._proofing.of(cue) if cue else []
        self._box.underline(
            Underline(p.splice.start, p.splice.end, LOOKS[Kind(p.kind)][2], reason_of(p))
            for p in self._shown
        )

    def _fill(self, menu: QMenu, index: int) -> None:
        proposal, judging, first = self._shown[index], self._judging, menu.actions()[0]
        choices = {
            reason_of(proposal): lambda: judging.accept([proposal]),
            tr("Reject"): lambda: judging.reject(proposal),
        }
        if proposal.kind == SPELLING:
            choices[tr("Add to dictionary")] = lambda: judging.add_word(proposal)
        for title, choose in choices.items():
            action = QAction(menu_text(title), menu)
            action.triggered.connect(choose)
            menu.insertAction(first, action)
        menu.insertSeparator(first)
        menu.setDefaultAction(menu.actions()[0])
