"""What is seen and who is heard during the current cue."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea

from gui.commands.registry import Registry
from gui.context.analysing import Analysing
from gui.context.speakers import SpeakerCommands
from gui.context.thumbnail import Thumbnail
from gui.editor.session import Session
from gui.language import tr, tr_message
from gui.memory.store_thread import StoreThread
from gui.player import Player
from gui.widgets import STRETCH, button, chooser, column, fill, framed, label, row

_SOMEBODY_ELSE, _AUTOMATIC = -1, -2


class ContextPanel(QScrollArea):
    def __init__(
        self,
        session: Session,
        player: Player,
        registry: Registry,
        speakers: SpeakerCommands,
        analysing: Analysing,
        thread: StoreThread,
    ) -> None:
        super().__init__()
        self._session, self._player = session, player
        self._speakers, self._analysing = speakers, analysing
        self._choices: tuple[list[tuple[int, str]], int] | None = None
        self.thumbnail = Thumbnail(thread)
        self.speaker = chooser(tr("Speaker"))
        self.speaker.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.speaker.setMinimumContentsLength(6)
        self.speaker.activated.connect(lambda: registry.attempt(self._choose))
        self._name = button(tr("Name…"), lambda: registry["speaker.name"].trigger())
        self.origin, self.objects = label(kind="muted", wrap=True), label(wrap=True)
        self.state = label(kind="muted", wrap=True)
        self._analyse = button(tr("Analyse"), lambda: registry["video.analyse"].trigger())
        who = row(self.speaker, self._name)
        who.setStretch(0, 1)
        facts = column(who, self.origin, self.objects, STRETCH, spacing=4)
        top = row(column(self.thumbnail, STRETCH), facts, spacing=10)
        state = row(self.state, self._analyse)
        state.setStretch(0, 1)
        self.setWidget(content := framed(column(top, state, STRETCH, margin=6), ""))
        for surface in (content, self.viewport()):
            surface.setAutoFillBackground(False)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for signal in (
            session.opened,
            session.changed,
            session.selection_changed,
            session.signals_changed,
            analysing.state_changed,
        ):
            signal.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _choose(self) -> None:
        chosen, self._choices = self.speaker.currentData(), None
        if chosen == _SOMEBODY_ELSE:
            self._speakers.correct()
        elif chosen == _AUTOMATIC:
            self._speakers.reset()
        elif any(self._speakers.number_of(cue) != chosen != 0 for cue in self._session.selected):
            self._speakers.assign(chosen)
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        cue, analysing = self._session.current, self._analysing
        found = self._session.signals.get(self._session.current_id)
        middle_ms = (cue.start_ms + cue.end_ms) // 2 if cue else None
        self.thumbnail.show_frame(self._player.media, middle_ms)
        number = self._speakers.number_of(cue)
        choices = [] if number else [(0, tr("Unknown speaker"))]
        choices += [
            *self._speakers.perception.titles.items(),
            (_SOMEBODY_ELSE, tr("Somebody else…")),
        ]
        if cue and cue.speaker:
            choices.append((_AUTOMATIC, tr("Leave the speaker to the sound")))
        if (choices, number) != self._choices:  # Or each batch of drafts would shut the open list.
            self._choices = choices, number
            fill(self.speaker, choices, number)
        for control in (self.speaker, self._name):
            control.setEnabled(bool(cue))
        origin = tr("Named by you") if cue and cue.speaker else ""
        if found and number and not origin:
            origin = tr("Named in the file") if found.is_stated else tr("Known by the voice")
        self.origin.setText(origin)
        seen = ", ".join(map(tr, found.objects)) if found else ""
        is_detected = self._session.analysis and self._session.analysis.objects is not None
        self.objects.setText(
            tr("Objects: {}").format(seen or tr("none seen")) if is_detected else ""
        )
        self.state.setText("\n".join(self._state()))
        lacks = bool(analysing.notices) or not analysing.is_complete
        self._analyse.setVisible(analysing.may_start and lacks)

    def _state(self) -> list[str]:
        analysing = self._analysing
        if not self._player.media:
            return [tr("Open the video to see its picture and hear who speaks.")]
        if analysing.is_running:
            return [tr("The video is being analysed.")]
        if not analysing.is_complete:
            return [tr("The video has not been analysed.")]
        return [tr_message(notice) for notice in analysing.notices]
