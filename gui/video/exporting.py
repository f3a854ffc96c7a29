"""A copy of the video with the subtitles in it."""

from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.media.probe import Media
from engine.subtitles.export import Content, delivered
from gui.commands.registry import command
from gui.editor.commands.exports import content_chooser, readiness_fields, warn_of_dropped
from gui.editor.findings import Findings
from gui.editor.saving import Saving
from gui.editor.session import Session
from gui.forms import Form, choose_new_file, file_filter
from gui.language import tr
from gui.player import Player
from gui.video.task import Task
from gui.widgets import chooser


class _Unfinished(Exception):
    """Thrown into an export's context, which then leaves no file."""


class Exporting:
    def __init__(
        self, session: Session, player: Player, task: Task, saving: Saving, findings: Findings
    ) -> None:
        self.session, self.player, self.task = session, player, task
        self._saving, self._findings = saving, findings
        self._scratch = ExitStack()
        task.ended.connect(self._clear_away)

    def _is_possible(self) -> bool:
        return bool(self.player.media and self.session.document.cues) and not self.task.is_running

    @command("video.export", "Export video…", enabled=_is_possible)
    def export(self) -> None:
        from engine.media.export.video import Export, exporting, write_video

        session, media = self.session, self.player.media
        if not media or not (choice := self._ask(media)):
            return
        content, burn, extension = choice
        language = session.source_language if content == Content.SOURCE else session.target_language
        proposal = self._saving.folder() / f"{media.path.stem}.{language or 'subtitled'}{extension}"
        kind = file_filter(extension[1:].upper(), [extension])
        if not (path := choose_new_file(self.player.window(), tr("Export video…"), proposal, kind)):
            return
        self._saving.refuse_own_files(path)
        export = Export(delivered(session.snapshot(), content), language or None, media, path, burn)
        scratch = self._scratch.enter_context(exporting(export))
        self.task.start(tr("Exporting"), partial(self._take, path), write_video, export, scratch)

    def _ask(self, media: Media) -> tuple[Content, bool, str] | None:
        from engine.media.export.targets import EXTENSIONS

        is_translated = any(cue.target for cue in self.session.document.cues)
        content = content_chooser(None if is_translated else Content.SOURCE.value)
        ways = [(False, tr("As a track that viewers can turn off"))]
        ways += [(True, tr("Burnt into the picture"))] if media.picture else []
        way = chooser(tr("Subtitles"), ways)
        kinds = ((each, each[1:].upper()) for each in EXTENSIONS)
        extension = chooser(tr("Format"), kinds, media.path.suffix.lower())
        fields: list[tuple[str, QWidget]] = [
            *(readiness_fields(self.session, self._findings) if is_translated else ()),
            (tr("Text"), content),
            (tr("Subtitles"), way),
            (tr("Format"), extension),
        ]
        if Form(self.player.window(), tr("Export video…"), fields).run():
            return Content(content.currentData()), way.currentData(), extension.currentData()
        return None

    def _take(self, path: Path, dropped: list[str]) -> None:
        self._scratch.close()
        # In a banner, as the user may have been away for an hour.
        self.session.warning.emit(tr("Exported {}").format(path))
        warn_of_dropped(self.session, path, dropped)

    def _clear_away(self) -> None:
        with suppress(_Unfinished), self._scratch:
            raise _Unfinished
