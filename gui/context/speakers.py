"""Naming a speaker, and correcting who speaks a cue."""

from PySide6.QtWidgets import QCompleter, QWidget

from engine.subtitles.cue import Cue
from engine.subtitles.speakers import LONGEST_NAME, set_speaker
from gui.commands.registry import command
from gui.context.perception import Perception
from gui.editor.session import Session, has_cue, has_document
from gui.forms import Form
from gui.language import tr
from gui.memory.fields import required_field
from gui.widgets import ask


def _has_stated(commands: "SpeakerCommands") -> bool:
    current = commands.session.current
    return bool(current and current.speaker)


class SpeakerCommands:
    def __init__(self, window: QWidget, session: Session, perception: Perception) -> None:
        self._window, self.session, self.perception = window, session, perception

    def number_of(self, cue: Cue | None) -> int:
        found = self.session.signals.get(cue.id) if cue else None
        return found.speaker_number if found else 0

    @command("speaker.name", "Name this speaker…", enabled=has_cue)
    def name(self) -> None:
        number = self.number_of(self.session.current)
        self._name(self._cues_of(number) or self.session.selected, self._name_of(number))

    @command("speaker.correct", "Give the selected cues another speaker…", enabled=has_cue)
    def correct(self) -> None:
        self._name(self.session.selected, "")

    @command("speaker.reset", "Leave the speaker to the sound", enabled=_has_stated)
    def reset(self) -> None:
        self.session.apply(set_speaker(self.session.selected, ""))

    @command("speaker.forget", "Forget the series' voices…", enabled=has_document)
    def forget(self) -> None:
        detail = tr("Other episodes will no longer be given their names. Named cues keep theirs.")
        if ask(self._window, tr("Forget the series' voices?"), detail, tr("Forget")) == 0:
            self.perception.forget_voices()

    def assign(self, number: int) -> None:
        """Give the selected cues to a speaker, who must have a name for that."""
        if name := self._name_of(number):
            self.session.apply(set_speaker(self.session.selected, name))
        else:
            cues = {cue.id: cue for cue in (*self._cues_of(number), *self.session.selected)}
            self._name(list(cues.values()), "")

    def _cues_of(self, number: int) -> list[Cue]:
        return [cue for cue in self.session.document.cues if number == self.number_of(cue) != 0]

    def _name_of(self, number: int) -> str:
        heard = (x for x in self.session.signals.values() if x.speaker_number == number)
        return next((found.speaker for found in heard), "")

    def _name(self, cues: list[Cue], name: str) -> None:
        field = required_field(name)
        field.setMaxLength(LONGEST_NAME)
        field.selectAll()
        names = {found.speaker for found in self.session.signals.values()} - {""}
        field.setCompleter(QCompleter(sorted(names), field))
        intro = tr("Cues that get this name: {}. Speakers of one name become one.")
        form = Form(self._window, tr("Speaker"), [(tr("Name"), field)], intro.format(len(cues)))
        if form.run():
            # Drafts may have arrived while the dialog was open.
            fresh = filter(None, (self.session.document.get(cue.id) for cue in cues))
            self.session.apply(set_speaker(fresh, field.text()))
