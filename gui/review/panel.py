"""The review queue as the user works through it. It takes the place of the table of cues."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QPushButton, QStackedWidget, QWidget

from gui.commands.registry import command
from gui.editor.session import has_document
from gui.language import noted, tr
from gui.review.card import Card
from gui.review.decisions import FLAGS, LOOKS, Case, Decisions
from gui.review.item_list import ItemList, ItemModel
from gui.review.queue import Item, Kind
from gui.widgets import STRETCH, button, chooser, close_button, column, framed, label, row

if TYPE_CHECKING:
    from gui.editor.window import EditorWindow
    from gui.review import Review

_BUTTONS = {
    "queue.accept": noted("Accept"),
    "queue.reject": noted("Reject"),
    "queue.edit": noted("Edit"),
    "queue.skip": noted("Skip"),
    "queue.add_word": noted("Add to dictionary"),
}
# For these a look at other translations is the usual remedy, so they are fetched unasked.
_REPHRASED = (Kind.GUARD, Kind.UNSURE, Kind.TERM, Kind.CHANGED)


def _has_case(panel: "QueuePanel") -> bool:
    return panel.case is not None


def _has_typo(panel: "QueuePanel") -> bool:
    return panel.case is not None and panel.case.item.kind is Kind.SPELLING


class QueuePanel(QWidget):
    opened = Signal()
    closed = Signal()

    def __init__(self, window: "EditorWindow", review: "Review", decisions: Decisions) -> None:
        super().__init__()
        self.session, self._queue, self._decisions = window.session, review.queue, decisions
        self._judging, self._proofing, self._offer = review.judging, review.proofing, review.offer
        self._rephrasing, self._box = review.rephrasing, window.cue_editor.target
        self._player, self._registry = window.player, window.registry
        self._settings = window.settings
        session, queue, rephrasing = self.session, self._queue, self._rephrasing
        # What is shown; None while the queue is closed or empty.
        self.case: Case | None = None
        self._item: Item | None = None
        # The user's place while its cue is being edited, or checked again after an undo.
        self._anchor: Item | None = None
        self._done: list[Item] = []
        self._is_open = False
        self._model = ItemModel(queue, decisions.case)
        self.list, self.card = ItemList(self._model, session), Card(session, rephrasing)
        self._lay_out()
        self.hide()
        self.list.selectionModel().currentRowChanged.connect(self._pick)
        self.list.commanded.connect(lambda id: self._registry[id].trigger())
        self.list.numbered.connect(self._use_alternative)
        self.card.alternative_chosen.connect(self._use_alternative)
        self.card.alternatives_asked.connect(self.rephrase)
        queue.changed.connect(self._show)
        rephrasing.changed.connect(self._show)
        session.changed.connect(self._show_if_affected)
        session.current_changed.connect(self._follow_cue)
        session.opened.connect(self.leave)
        self._proofing.progressed.connect(self._show_status)
        self._offer.changed.connect(self._show_status)

    @property
    def _has_focus(self) -> bool:
        return self.list.hasFocus() or self._empty.hasFocus()

    @command("queue.open", "Review", icon="review", enabled=has_document)
    def open(self) -> None:
        """From within the queue, the same key leads back to the cues."""
        if self._has_focus:
            self.leave()
            return
        if not self._is_open:
            self._is_open, self._item = True, None
            self.opened.emit()
            self.show()
        self._go_on()

    def leave(self) -> None:
        if self._is_open:
            self._is_open, self._anchor, self.case = False, None, None
            self._done.clear()
            self._rephrasing.forget()
            self.hide()
            self.closed.emit()
            self._registry.refresh()

    def resume(self) -> None:
        """After the edit of an item's cue has been confirmed."""
        if self._anchor:
            self._go_on()

    def go_back(self) -> None:
        """After an undo, to the item that it brings back."""
        if self._is_open and self._done and self._done[-1].cue_id == self.session.current_id:
            self._anchor = self._done.pop()
            self._queue.refresh()
            self._show()

    @command("queue.accept", "Accept the item", True, enabled=_has_case)
    @command("queue.reject", "Reject the item", False, enabled=_has_case)
    def decide(self, accepts: bool) -> None:
        assert self.case
        if accepts and not self.case.can_be_accepted:
            self.session.notice.emit(tr("There is no safe fix for this."))
            return
        (self._decisions.accept if accepts else self._decisions.reject)(self.case)
        self._go_on(is_done=True)

    @command("queue.edit", "Edit the item's cue", enabled=_has_case)
    def edit(self) -> None:
        assert self.case
        proposal, box = self.case.proposal, self._box
        self.session.select(self.case.cue.id)
        self._anchor = self._item
        box.setFocus()
        if proposal:
            box.select_span(proposal.splice.start, proposal.splice.end)

    @command("queue.skip", "Skip the item", enabled=_has_case)
    def skip(self) -> None:
        assert self._item
        items = self._queue.items
        self._item, self._anchor = items[(self._queue.index(self._item) + 1) % len(items)], None
        self._go_on()

    @command("queue.add_word", "Add the item's word to the dictionary", enabled=_has_typo)
    def add_word(self) -> None:
        assert self.case and self.case.proposal
        self._judging.add_word(self.case.proposal)
        self._go_on(is_done=True)

    @command("queue.accept_all", "Accept all items of this kind", enabled=_has_case)
    def accept_all(self) -> None:
        assert self.case
        kind, before = self.case.item.kind, self._queue.counts.total()
        self._decisions.accept_all(kind, self._queue.of_kind(kind))
        self._go_on()
        if self._queue.counts.total() == before:
            self.session.notice.emit(tr("There is no safe fix for this."))

    @command("queue.rephrase", "Show other translations", enabled=_has_case)
    def rephrase(self) -> None:
        assert self.case
        self._rephrasing.ask(self.case.cue)

    def _lay_out(self) -> None:
        kinds = [("", ""), *((kind.value, "") for kind in Kind)]
        self.kinds = chooser(tr("Kind"), kinds)
        self.kinds.setMinimumContentsLength(18)
        orders = ((False, tr("Worst first")), (True, tr("Film order")))
        self.order = chooser(tr("Order"), orders, self._settings.reviews_in_film_order)
        self._plays = QCheckBox(tr("Play each clip"))
        self._plays.setChecked(self._settings.plays_clips)
        self._plays.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._plays.toggled.connect(lambda on: setattr(self._settings, "plays_clips", on))
        for box in (self.kinds, self.order):
            box.currentIndexChanged.connect(self._arrange)
        self._queue.arrange(None, self._settings.reviews_in_film_order)
        self.progress = label(kind="muted")
        back = close_button(tr("Back to the cues"), self.leave)
        back.setToolTip(tr("Back to the cues"))
        self.remark, self.remedy = label(wrap=True), button("", self._offer.mend)
        self.remedy.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        notice = row(self.remark, self.remedy)
        notice.setContentsMargins(10, 3, 4, 3)
        notice.setStretch(0, 1)
        self._notice = framed(notice, "banner")
        self.buttons = {id: self._button(id) for id in (*_BUTTONS, "queue.accept_all")}
        self.buttons["queue.accept"].setProperty("kind", "primary")
        *single, together = self.buttons.values()
        body = row(
            column(self.list, together), column(self.card, row(*single, STRETCH)), spacing=10
        )
        body.setStretch(0, 1)
        body.setStretch(1, 2)
        self._empty = label(kind="muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(framed(body, ""))
        heading = label(f" {tr('Review')} ", "heading")
        top = row(heading, self.kinds, self.order, self._plays, STRETCH, self.progress, back)
        self.setLayout(column(top, self._notice, self._pages, margin=6))

    def _button(self, id: str) -> QPushButton:
        made = button("", lambda: self._registry[id].trigger())
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return made

    def _arrange(self) -> None:
        kind = self.kinds.currentData()
        self._settings.reviews_in_film_order = self.order.currentData()
        self._queue.arrange(Kind(kind) if kind else None, self.order.currentData())
        self._item = self._anchor = None
        self._go_on()

    def _pick(self, index: QModelIndex) -> None:
        if 0 <= index.row() < len(self._queue.items):
            self._item, self._anchor = self._queue.items[index.row()], None
            self._show_case()
            self._visit()

    def _follow_cue(self) -> None:
        items = self._queue.of_cue(self.session.current_id) if self._is_open else ()
        if items and not self._anchor and (self._item and self._item.cue_id) != items[0].cue_id:
            self._item = items[0]
            self._show()

    def _use_alternative(self, number: int) -> None:
        if self.case and number < self.card.alternatives.count():
            self._rephrasing.use(number)
            self._go_on()

    def _go_on(self, *, is_done: bool = False) -> None:
        """After an item that `is_done` comes the next in order, whichever cue has that."""
        queue, done = self._queue, self._item
        queue.refresh()
        if is_done and done:
            self._done.append(done)
            self._anchor = None
            self._item = queue.items[queue.index(done) % len(queue.items)] if queue.items else None
        self._show()
        self._anchor = None
        self._take_focus()
        self._visit()

    def _take_focus(self) -> None:
        (self.list if self._item else self._empty).setFocus()

    def _visit(self) -> None:
        """Only the user's own moves select a cue and play it; a check that lands does neither."""
        if not (case := self.case):
            return
        self.session.select(case.cue.id)
        if self._settings.plays_clips and self._player.media:
            self._player.play_range(case.cue.start_ms, case.cue.end_ms)
        if self._rephrasing.cue != case.cue:
            self._rephrasing.forget()
            if case.item.kind in _REPHRASED and self._rephrasing.is_cheap:
                self._rephrasing.ask(case.cue)

    def _show_if_affected(self) -> None:
        """No key may act on an item whose cue has changed since it was shown."""
        if self.case and self.session.document.get(self.case.cue.id) is not self.case.cue:
            self._show_case()

    def _show(self) -> None:
        if not self._is_open:
            return
        queue, former = self._queue, self._anchor or self._item
        index = queue.index(former) if former else 0
        if former and (heir := self._heir(former)):
            index = queue.index(heir)
        self._item = queue.items[index % len(queue.items)] if queue.items else None
        top = self.list.verticalScrollBar().value()
        with QSignalBlocker(self.list.selectionModel()):
            self._model.follow()
            self.list.updateGeometries()
            self.list.verticalScrollBar().setValue(top)
            if self._item:
                self.list.setCurrentIndex(current := self._model.index(queue.index(self._item)))
                if self._item != former or not self.list.underMouse():
                    self.list.scrollTo(current)
        self.kinds.setItemText(0, f"{tr('Everything')} ({queue.counts.total()})")
        for place, kind in enumerate(Kind, 1):
            self.kinds.setItemText(place, f"{tr(LOOKS[kind][0])} ({queue.counts[kind]})")
        had_focus = self._has_focus
        self._pages.setCurrentIndex(bool(self._item))
        if had_focus:
            self._take_focus()
        self._show_case()
        self._show_status()

    def _heir(self, former: Item) -> Item | None:
        """The item as it is now. A new check of its sentence gives a proposal another rule."""
        alike = [item for item in self._queue.of_cue(former.cue_id) if item.kind is former.kind]
        same = [item for item in alike if item.rule == former.rule]
        return former if former in same else next(iter(same or alike), None)

    def _show_case(self) -> None:
        self.case = case = self._decisions.case(self._item) if self._item else None
        self.card.setEnabled(case is not None)
        self._registry.refresh()
        for id, each in self.buttons.items():
            each.setEnabled(self._registry[id].isEnabled())
        if not case:
            return
        kind = case.item.kind
        self.card.show_case(case)
        for id, title in _BUTTONS.items():
            title = tr("Keep") if id == "queue.accept" and kind in FLAGS else tr(title)
            self.buttons[id].setText(
                f"{title} ({key})" if (key := self._registry.key(id)) else title
            )
        together = tr("Accept all: {} ({})").format(tr(LOOKS[kind][0]), self._queue.counts[kind])
        self.buttons["queue.accept_all"].setText(together)
        self.buttons["queue.accept_all"].setEnabled(kind is not Kind.TERM)
        self.buttons["queue.accept"].setEnabled(case.can_be_accepted)
        self.buttons["queue.reject"].setVisible(kind not in FLAGS)
        self.buttons["queue.add_word"].setVisible(kind is Kind.SPELLING)

    def _show_status(self) -> None:
        if not self._is_open:
            return
        is_busy, remark, remedy = self._proofing.is_busy, self._offer.remark, self._offer.remedy
        self.progress.setText(tr("Checking…") if is_busy else "")
        self._empty.setText(tr("Checking…" if is_busy else "Nothing needs review."))
        self.remark.setText(remark)
        self.remedy.setText(remedy)
        self.remedy.setVisible(bool(remedy))
        self._notice.setVisible(bool(remark))
