"""Gives the cuts to the style check and the timeline, and snaps cues to them."""

from gui.commands.registry import command
from gui.editor.findings import Findings
from gui.editor.session import Session, has_cue
from gui.language import tr
from gui.timeline import Timeline


def _may_snap(commands: "SnapCommands") -> bool:
    return has_cue(commands) and bool(commands.findings.checker.cuts_ms)


class SnapCommands:
    def __init__(self, session: Session, findings: Findings, timeline: Timeline) -> None:
        self.session, self.findings, self._timeline = session, findings, timeline
        session.analysed.connect(self._take_cuts)

    @command("timing.snap", "Snap to cuts", False, enabled=_may_snap)
    @command("timing.snap_all", "Snap all cues to cuts", True, enabled=_may_snap)
    def snap(self, is_all: bool) -> None:
        session, document = self.session, self.session.document
        rows = None if is_all else [document.row_of(cue_id) for cue_id in session.selection]
        edit = self.findings.checker.snap_to_cuts(document.cues, rows)
        session.apply(edit)
        session.notice.emit(tr("Cues snapped to cuts: {}").format(len(edit.put)))

    def _take_cuts(self) -> None:
        shots = self.session.analysis and self.session.analysis.shots
        cuts_ms = tuple(shots.cuts_ms.tolist()) if shots else ()
        self._timeline.cuts_ms = cuts_ms
        self.findings.set_cuts(cuts_ms)
