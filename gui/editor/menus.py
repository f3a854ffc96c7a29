"""Where each command appears. A command that is in no menu is still in the palette."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QMenu, QMenuBar, QWidget

from gui.commands.registry import SEPARATOR, Registry
from gui.language import noted, tr
from gui.settings import Settings
from gui.widgets import menu_text, tool_button

MENUS = {
    noted("&File"): """
        file.open file.sample file.recover - file.video file.subtitles file.encoding -
        review.translation review.source review.import - file.save file.save_as -
        file.export file.queries check.report - file.close file.quit""",
    noted("&Edit"): """
        edit.undo edit.redo - find.find find.next find.previous find.replace find.replace_all -
        review.accept review.reject review.accept_all review.reject_all review.restore -
        view.settings""",
    noted("&Cue"): """
        cue.confirm cue.confirm_free cue.unconfirm cue.clear -
        cue.insert_after cue.insert_before cue.insert_here cue.delete -
        cue.split cue.split_at_playhead cue.merge - cue.italic cue.rebreak -
        sentence.join sentence.separate sentence.word_to_previous sentence.word_to_next""",
    noted("T&iming"): """
        timing.set_in timing.set_out - timing.in_earlier timing.in_later timing.out_earlier
        timing.out_later timing.earlier timing.later - timing.snap timing.snap_all -
        timing.shift timing.stretch timing.frame_rate - timing.lock""",
    noted("&Translate"): """
        translate.all translate.selection translate.stop - go.languages translate.model_folder""",
    noted("&Review"): """
        queue.open - queue.accept queue.reject queue.edit queue.skip queue.accept_all
        queue.rephrase queue.add_word -
        check.next check.previous check.fix check.fix_all check.waive check.unwaive -
        queue.wording queue.dictionary check.profiles""",
    noted("&Memory"): """
        memory.matches memory.use_1 memory.next_match -
        memory.open memory.learn memory.import memory.export -
        glossary.open glossary.add glossary.keep glossary.propose glossary.affected
        glossary.import glossary.export -
        series.choose series.new series.settings series.next_episode""",
    noted("Vi&deo"): """
        video.analyse video.transcribe video.sync video.export - video.stop -
        speaker.name speaker.correct speaker.reset speaker.forget""",
    noted("&Playback"): """
        play.toggle play.cue play.loop - play.back play.forward play.back_short play.forward_short
        play.frame_back play.frame_forward - play.slower play.faster play.track -
        play.show_translation play.show_source play.show_both""",
    noted("&Go"): """
        go.previous go.next go.next_unconfirmed go.playhead go.to -
        go.table go.source go.translation go.note go.times go.filter go.panel""",
    noted("&View"): """
        view.palette - timeline.zoom_in timeline.zoom_out timeline.cue timeline.fit
        timeline.snap timeline.follow - view.light view.dark view.dismiss""",
    noted("&Help"): "view.keys view.about",
}
TOOLBAR = "file.open file.save - edit.undo edit.redo - find.find timing.lock view.palette"
CUE_TOOLS = """
    play.cue timing.set_in timing.set_out - cue.insert_after cue.split cue.merge cue.delete -
    cue.italic cue.rebreak - go.previous go.next - cue.confirm"""
CUE_MENU = """
    play.cue translate.selection - cue.confirm cue.unconfirm cue.clear -
    cue.insert_before cue.insert_after cue.split cue.merge cue.delete -
    sentence.join sentence.separate - speaker.name speaker.correct timing.snap -
    check.fix check.waive"""


def build_menus(bar: QMenuBar, registry: Registry) -> dict[str, QMenu]:
    """The menus by their English names, such as "File"."""
    return {
        title.replace("&", ""): registry.fill(bar.addMenu(tr(title)), ids.split())
        for title, ids in MENUS.items()
    }


def add_tools(layout: QBoxLayout, registry: Registry, ids: str) -> None:
    for id in ids.split():
        if id == SEPARATOR:
            layout.addSpacing(8)
        else:
            layout.addWidget(tool_button(registry[id]))


def add_context_menu(widget: QWidget, registry: Registry, ids: str) -> None:
    menu = registry.fill(QMenu(widget), ids.split())
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(lambda point: menu.popup(widget.mapToGlobal(point)))


class RecentMenu(QMenu):
    def __init__(self, parent: QMenu, settings: Settings, open: Callable[[Path], None]) -> None:
        super().__init__(tr("Recent files"), parent)
        self._settings = settings
        self.aboutToShow.connect(self._list)
        self.triggered.connect(lambda action: open(Path(action.data())))

    def _list(self) -> None:
        self.clear()
        for name in self._settings.recent:
            self.addAction(menu_text(name)).setData(name)
        if not self._settings.recent:
            self.addAction(tr("None yet")).setEnabled(False)
