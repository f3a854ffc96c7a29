"""Going through the findings."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from engine.errors import UserError
from engine.subtitles import checks, edits, profiles
from engine.subtitles.cue import Cue
from engine.subtitles.formats.clock import timestamp
from engine.subtitles.markup import plain
from engine.text_files import write_rows
from gui.commands.registry import command
from gui.editor.commands.navigation import go_to_next
from gui.editor.findings import Findings
from gui.editor.panels.cue import CuePanel
from gui.editor.panels.tabs import Panels
from gui.editor.saving import Saving
from gui.editor.session import Session, has_cue
from gui.forms import choose_new_file, file_filter
from gui.language import tr, tr_message
from gui.review.judging import Judging


class CheckCommands:
    def __init__(
        self,
        window: QWidget,
        session: Session,
        findings: Findings,
        saving: Saving,
        panels: Panels,
        panel: CuePanel,
        judging: Judging,
    ) -> None:
        self.window, self.session, self.findings = window, session, findings
        self.saving, self.panels, self.panel = saving, panels, panel
        self.judging = judging

    @command("check.next", "Next finding", 1, enabled=has_cue)
    @command("check.previous", "Previous finding", -1, enabled=has_cue)
    def go(self, step: int) -> None:
        def needs_attention(cue: Cue) -> bool:
            return bool(cue.doubts or cue.former_source is not None or self.findings.of(cue))

        if go_to_next(self.session, needs_attention, step):
            self.panels.reveal(self.panel)
        else:
            self.session.notice.emit(tr("No findings are left."))

    @command("check.fix", "Fix the finding", False, enabled=has_cue)
    @command("check.fix_all", "Fix all that is safe to fix", True, enabled=has_cue)
    def fix(self, everywhere: bool) -> None:
        document, chosen = self.session.document, self.panel.chosen
        is_single = not everywhere and len(self.session.selection) == 1
        assert self.session.current
        # Words first, since a longer one may need its lines broken again.
        findings = [chosen] if chosen else self.findings.of(self.session.current)
        if is_single and any(map(self.judging.accept_finding, findings)):
            return
        if chosen and is_single:
            edit = checks.fix(chosen)
        else:
            rows = None if everywhere else [document.row_of(id) for id in self.session.selection]
            edit = self.findings.checker.fix_all(document.cues, rows)
        self.session.apply(edit)
        fixed = tr("Cues fixed: {}").format(len(edit.put))
        self.session.notice.emit(fixed if edit.put else tr("There is no safe fix for this."))

    @command("check.waive", "Waive the finding", enabled=has_cue)
    def waive(self) -> None:
        """The one picked in the panel or else the first, in each selected cue that has it."""
        assert self.session.current
        if finding := self.panel.chosen or next(iter(self.findings.of(self.session.current)), None):
            having = [
                cue
                for cue in self.session.selected
                if any(each.rule == finding.rule for each in self.findings.of(cue))
            ]
            self.session.apply(edits.waive(having, str(finding.rule)))
            self.session.notice.emit(tr("Waived: {}").format(tr_message(finding.message)))

    @command("check.unwaive", "Restore waived findings", enabled=has_cue)
    def unwaive(self) -> None:
        self.session.apply(edits.unwaive(self.session.selected))

    @command(
        "check.report",
        "Export timing report…",
        enabled=lambda self: self.session.document.timing_locked,
    )
    def export_report(self) -> None:
        document = self.session.document
        if not (faults := self.findings.checker.report(document.cues)):
            raise UserError(tr("The source's timing has no faults to report."))
        proposal = self.saving.proposed_path().with_suffix(".timing.csv")
        kind = file_filter(tr("Spreadsheets"), [".csv", ".tsv"])
        if not (path := choose_new_file(self.window, tr("Export timing report…"), proposal, kind)):
            return
        self.saving.refuse_own_files(path)
        rows = [(tr("Cue"), tr("In"), tr("Out"), tr("Source"), tr("Findings"))]
        for fault in faults:
            cue = document.cues[row := document.row_of(fault.cue_id)]
            times = timestamp(cue.start_ms), timestamp(cue.end_ms)
            rows.append((str(row + 1), *times, plain(cue.source), tr_message(fault.message)))
        write_rows(path, rows)
        self.session.notice.emit(tr("Exported {}").format(path))

    @command("check.profiles", "Open the folder of your style profiles")
    def show_profiles(self) -> None:
        folder = profiles.user_folder()
        folder.mkdir(exist_ok=True)
        QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
        self.session.notice.emit(tr("Put your own profiles in {}").format(folder))
