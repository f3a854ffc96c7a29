"""The files that go to the client: subtitles and the query sheet."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from engine.errors import UserError
from engine.memory.series import open_series
from engine.subtitles.export import Content, export, readiness
from engine.subtitles.formats import EXTENSIONS
from engine.subtitles.query_sheet import write_query_sheet
from gui.commands.registry import command
from gui.editor.findings import Findings
from gui.editor.saving import Saving
from gui.editor.session import Session
from gui.forms import Form, choose_new_file, file_filter
from gui.language import tr, tr_message
from gui.widgets import chooser, label

_FORMATS = {
    ".srt": "SubRip",
    ".vtt": "WebVTT",
    ".ass": "Advanced SubStation Alpha",
    ".ssa": "SubStation Alpha",
    ".ttml": "TTML",
    ".sbv": "SubViewer",
    ".sub": "MicroDVD",
}
# The key of the last export's content and extension in the project's settings.
_LAST = "export"


class ExportCommands:
    def __init__(
        self, window: QWidget, session: Session, saving: Saving, findings: Findings
    ) -> None:
        self.window, self.session, self.saving, self.findings = window, session, saving, findings

    @command("file.export", "Export…", icon="export", enabled=lambda s: s.session.document.cues)
    def export(self) -> None:
        session = self.session
        if not (choice := self._ask_what()):
            return
        content, extension = choice
        kind = file_filter(_FORMATS[extension], [extension])
        proposal = self._proposal(content, extension)
        if not (path := choose_new_file(self.window, tr("Export…"), proposal, kind)):
            return
        dropped = export(session.snapshot(), path, content)
        session.project.settings[_LAST] = {"content": content.value, "extension": extension}
        session.notice.emit(tr("Exported {}").format(path))
        warn_of_dropped(session, path, dropped)

    @command("file.queries", "Export query sheet…", enabled=lambda s: s.session.document.cues)
    def export_queries(self) -> None:
        if not any(cue.note.strip() for cue in self.session.document.cues):
            raise UserError(tr("No cue has a note yet. Write your queries in the Cue panel."))
        proposal = self.saving.proposed_path().with_suffix(".queries.csv")
        kind = file_filter(tr("Spreadsheets"), [".csv", ".tsv"])
        if path := choose_new_file(self.window, tr("Export query sheet…"), proposal, kind):
            write_query_sheet(self.session.snapshot(), path)
            self.session.notice.emit(tr("Exported {}").format(path))

    def _ask_what(self) -> tuple[Content, str] | None:
        last = self.session.project.settings.get(_LAST)
        last = last if isinstance(last, dict) else {}
        content = content_chooser(last.get("content"))
        names = ((each, f"{_FORMATS[each]} ({each})") for each in EXTENSIONS if each in _FORMATS)
        extension = chooser(tr("Format"), names, last.get("extension"))
        fields = readiness_fields(self.session, self.findings)
        fields += [(tr("Text"), content), (tr("Format"), extension)]
        if Form(self.window, tr("Export…"), fields).run():
            return Content(content.currentData()), extension.currentData()
        return None

    def _proposal(self, content: Content, extension: str) -> Path:
        source = self.session.source_language or "source"
        target = self.session.target_language or "translation"
        language = {Content.TRANSLATION: target, Content.SOURCE: source}.get(content)
        series = open_series(self.session.project.series)
        path = series.export_path(
            self.saving.namesake(), language or f"{target}-{source}", extension
        )
        is_source = path == self.session.project.source_path
        return path.with_suffix(f".edited{extension}") if is_source else path


def content_chooser(chosen: str | None) -> QComboBox:
    contents = {
        Content.TRANSLATION.value: tr("Translation"),
        Content.SOURCE.value: tr("Source"),
        Content.BILINGUAL.value: tr("Bilingual"),
    }
    return chooser(tr("Text"), contents.items(), chosen)


def readiness_fields(session: Session, findings: Findings) -> list[tuple[str, QWidget]]:
    findings.complete()
    state = readiness(session.document.cues, findings.flagged)
    summary = label(
        tr("Of {} cues, {} are untranslated and {} are flagged.").format(
            state.cues, state.untranslated, state.flagged
        ),
        "warning" if state.untranslated or state.flagged else "good",
    )
    fields: list[tuple[str, QWidget]] = [("", summary)]
    if state.untranslated:
        fields.append(("", label(tr("Untranslated cues are written with their source."), "muted")))
    return fields


def warn_of_dropped(session: Session, path: Path, dropped: list[str]) -> None:
    if dropped:
        lost = ", ".join(map(tr_message, dropped))
        session.warning.emit(tr("{} was written without: {}").format(path.name, lost))
