"""One item in full: the change in its sentence, why, its neighbours, and other translations."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QListWidget, QScrollArea

from engine.subtitles.cue import Cue
from engine.subtitles.edits import wording
from engine.subtitles.markup import plain
from gui.diff_view import DiffView
from gui.editor.session import Session
from gui.forms import format_time
from gui.icons import icon
from gui.language import tr
from gui.review.decisions import LOOKS, Case, sentence_of
from gui.review.queue import Kind
from gui.review.rephrasing import Rephrasing
from gui.widgets import STRETCH, ElidedLabel, button, column, framed, label, named, row

_LONGEST = 600


class Card(QScrollArea):
    # Counted from 0.
    alternative_chosen = Signal(int)
    alternatives_asked = Signal()

    def __init__(self, session: Session, rephrasing: Rephrasing) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session, self._rephrasing = session, rephrasing
        self._icon, self._kind, self._place = QLabel(), label(kind="heading"), label(kind="muted")
        self.reason = label(wrap=True)
        self.sentence = DiffView(tr("Proposed change"))
        self.sentence.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.sentence.setProperty("kind", "quote")
        self.sentence.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        font = self.sentence.font()
        font.setPointSizeF(font.pointSizeF() * 1.25)
        self.sentence.setFont(font)
        self.sentence.document().documentLayout().documentSizeChanged.connect(
            lambda size: self.sentence.setFixedHeight(round(size.height()) + 14)
        )
        # The cue before, the item's and the one after: number, source and translation.
        self.context = [
            [label(kind="muted"), ElidedLabel(), ElidedLabel()],
            [label(kind="heading"), label(wrap=True), label(wrap=True)],
            [label(kind="muted"), ElidedLabel(), ElidedLabel()],
        ]
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(3)
        for place, title in enumerate((tr("Source"), tr("Translation")), 1):
            grid.addWidget(label(title, "caption"), 0, place)
            grid.setColumnStretch(place, 1)
        for line, cells in enumerate(self.context, 1):
            for place, cell in enumerate(cells):
                cell.setAlignment(Qt.AlignmentFlag.AlignTop)
                grid.addWidget(cell, line, place)
        for cell in self.context[1][1:]:
            policy = cell.sizePolicy()
            policy.setHorizontalPolicy(policy.Policy.Ignored)
            cell.setSizePolicy(policy)
        self.ask = button(tr("Show other translations"), self.alternatives_asked.emit)
        self._caption = label(kind="caption")
        self.alternatives = named(QListWidget(), tr("Other translations"))
        self.alternatives.setWordWrap(True)
        self.alternatives.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.alternatives.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.alternatives.setSizeAdjustPolicy(QListWidget.SizeAdjustPolicy.AdjustToContents)
        self.alternatives.setProperty("kind", "choices")
        self.alternatives.setCursor(Qt.CursorShape.PointingHandCursor)
        self.alternatives.clicked.connect(lambda index: self.alternative_chosen.emit(index.row()))
        for each in (self.ask, self.alternatives):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page = column(
            row(self._icon, self._kind, STRETCH, self._place),
            self.reason,
            self.sentence,
            grid,
            column(self._caption, self.alternatives, row(self.ask, STRETCH), spacing=2),
            STRETCH,
            spacing=8,
        )
        page.setContentsMargins(4, 4, 6, 0)
        self.setWidget(framed(page, "page"))

    def show_case(self, case: Case) -> None:
        cue, document = case.cue, self._session.document
        title, name, role = LOOKS[case.item.kind]
        number = document.row_of(cue.id) + 1
        self._icon.setPixmap(icon(name, role).pixmap(18, 18))
        self._kind.setText(tr(title))
        self._place.setText(f"{tr('Cue {}').format(number)}  ·  {format_time(cue.start_ms)[:-4]}")
        self.reason.setText(_reason(case))
        self.sentence.show_difference(*(text[:_LONGEST] for text in _change(self._session, case)))
        for near, cells in enumerate(self.context, number - 1):
            other = document.cues[near - 1] if 1 <= near <= len(document.cues) else None
            texts = (str(near), wording(other.source), wording(other.target)) if other else [""] * 3
            for cell, text in zip(cells, texts, strict=True):
                cell.setText(text[:_LONGEST])
        self.show_alternatives(cue)

    def show_alternatives(self, cue: Cue) -> None:
        rephrasing = self._rephrasing
        is_asked = rephrasing.cue == cue
        found = rephrasing.found if is_asked and not rephrasing.is_running else []
        texts = (wording("\n".join(draft.text for draft in drafts)) for drafts in found)
        self.alternatives.clear()
        self.alternatives.addItems([f"{key}   {text}" for key, text in enumerate(texts, 1)])
        self.alternatives.setVisible(bool(found))
        if rephrasing.is_running:
            self._caption.setText(tr("Looking for other translations…"))
        else:
            self._caption.setText(tr("Other translations" if found else "No other translation"))
        self._caption.setVisible(is_asked)
        self.ask.setVisible(not is_asked and rephrasing.is_possible and bool(cue.source))


def _reason(case: Case) -> str:
    fixed = case.finding.fixed if case.finding else None
    if fixed and fixed.end_ms != case.cue.end_ms:
        return f"{case.reason}\n{tr('New out-time: {}').format(format_time(fixed.end_ms))}"
    return case.reason


def _change(session: Session, case: Case) -> tuple[str, str]:
    """What is there, and what would be."""
    cue = case.cue
    if proposal := case.proposal:
        return proposal.sentence, proposal.correction.applied_to(proposal.sentence)
    if case.item.kind is Kind.CHANGED:
        return wording(cue.former_source or ""), wording(cue.source)
    if case.item.kind is not Kind.STYLE:
        sentence = wording("\n".join(each.target for each in sentence_of(session, cue)))
        return sentence, sentence
    old, new = cue.target, ((case.finding and case.finding.fixed) or cue).target
    if plain(old) != plain(new) or old == new:  # Otherwise the markup is what changes.
        old, new = plain(old), plain(new)
    return old.replace("\n", " ↵ "), new.replace("\n", " ↵ ")
