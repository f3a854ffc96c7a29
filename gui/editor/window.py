"""The editor's window: it makes the parts and introduces them to one another.

To add a feature, give `panels.add` its tab and `registry.add` its commands in `_add_commands`, list
the commands in `menus`, and give them keys in resources/keymaps.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from engine.errors import UserError
from gui import theme
from gui.commands.key_guard import KeyGuard, allow_bare_shortcuts
from gui.commands.keymaps import load_keys
from gui.commands.registry import Registry
from gui.context import Context
from gui.editor import layout, menus
from gui.editor.banners import Banners
from gui.editor.commands.checking import CheckCommands
from gui.editor.commands.cues import CueCommands
from gui.editor.commands.exports import ExportCommands
from gui.editor.commands.files import FileCommands
from gui.editor.commands.navigation import NavigationCommands
from gui.editor.commands.playback import PlaybackCommands
from gui.editor.commands.revising import RevisionCommands
from gui.editor.commands.times import TimeCommands
from gui.editor.commands.translating import TranslateCommands
from gui.editor.commands.view import ViewCommands
from gui.editor.cue_editor import CueEditor
from gui.editor.find_bar import FindBar
from gui.editor.findings import Findings
from gui.editor.follow_on import FollowOn
from gui.editor.job_bar import JobBar
from gui.editor.language_detection import LanguageDetection
from gui.editor.media_link import MediaLink
from gui.editor.opening import Opener
from gui.editor.panels.cue import CuePanel
from gui.editor.panels.problems import ProblemsPanel
from gui.editor.panels.review import ReviewPanel
from gui.editor.panels.tabs import Panels
from gui.editor.recovery import offer_recovery
from gui.editor.saving import Saving
from gui.editor.session import Session
from gui.editor.status_bar import StatusBar
from gui.editor.table.filter_bar import FilterBar
from gui.editor.table.model import CueModel
from gui.editor.table.view import CueTable
from gui.editor.translation import Translation
from gui.editor.welcome import Welcome
from gui.language import tr, tr_message
from gui.memory import Memory
from gui.player import Overlay, Player
from gui.review import Review
from gui.settings import Settings
from gui.timeline import Timeline
from gui.video import Video
from gui.widgets import column, framed, tell


class EditorWindow(QMainWindow):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.settings = settings
        self.registry = registry = Registry(self)
        self.session = session = Session(self)
        self.findings = Findings(session)
        self.translation = Translation(session, settings)
        self.player, self.timeline, self.banners = Player(self), Timeline(self), Banners()
        self.table = CueTable(CueModel(session, self.findings))
        self.filter_bar = FilterBar(self.table)
        self.cue_editor = CueEditor(session, registry)
        self.find_bar = FindBar(session, self.cue_editor)
        self.job_bar = JobBar(session, self.translation, registry, settings)
        self.panels = Panels()
        self.saving = Saving(self, session, settings)
        self.opener = Opener(session, self.player, self.saving, self.banners, registry, settings)
        self.status = StatusBar(self.translation, registry)
        self.media_link = MediaLink(session, self.player, self.timeline, self.table, registry)
        self.detection = LanguageDetection(session)
        self.follow_on = FollowOn(session, self.translation)
        self.key_guard = KeyGuard(self)
        self._add_commands()
        self._arrange()
        self._connect()
        registry.bind(load_keys(settings.keymap, settings.keys))
        layout.restore(self, settings)
        with suppress(ValueError):
            self.player.set_overlay(Overlay(settings.overlay))
        self._show_project()

    def start(self, paths: Sequence[Path]) -> None:
        """Offer any work that a crash left behind, and otherwise open the files."""
        self.registry.attempt(offer_recovery, self, self.opener)
        if paths and not self.session.is_open:
            self.open(*paths)
        elif paths and not self.saving.is_own(paths[0]):
            message = tr("{} has not been opened, as your recovered work comes first.")
            self.banners.add(
                message.format(paths[0].name), tr("Open it"), lambda: self.open(*paths)
            )

    def open(self, *paths: Path) -> None:
        self.registry.attempt(self.opener.open, paths)

    def follow_system_theme(self) -> None:
        theme.use_theme(self.settings.theme)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape leads back to the translation from any chooser, field or panel."""
        if event.key() == Qt.Key.Key_Escape and self.session.is_open:
            self.cue_editor.target.setFocus()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # A question asked here would freeze the program that the files were dragged from.
        QTimer.singleShot(0, self, lambda: self.open(*paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saving.may_close():
            event.ignore()
            return
        layout.remember(self, self.settings)
        self.settings.overlay = self.player.overlay.value
        with suppress(UserError):  # A full disk must not keep the window open.
            self.settings.save()
        self.review.close()
        self.context.close()
        self.video.stop()
        self.memory.close()
        self.translation.close()
        self.player.close_media()
        self.timeline.close_media()
        self.session.close()

    def _add_commands(self) -> None:
        session, player, registry = self.session, self.player, self.registry
        self.cue_panel = CuePanel(session, self.findings, registry)
        self.review_panel = ReviewPanel(session, self.panels, registry)
        self.problems_panel = ProblemsPanel(session, self.panels, self.banners)
        self.panels.add(self.cue_panel, tr("Cue"))
        self.panels.add(self.review_panel, tr("Reviewer's changes"), shown=False)
        self.panels.add(self.problems_panel, tr("File problems"), shown=False)
        places = {
            "table": self.table,
            "source": self.cue_editor.source,
            "translation": self.cue_editor.target,
            "note": self.cue_panel.note,
            "times": self.cue_editor.start,
            "filter": self.filter_bar.chooser,
            "languages": self.job_bar.source,
        }
        for commands in (
            FileCommands(self, session, player, self.opener, self.saving),
            ExportCommands(self, session, self.saving, self.findings),
            RevisionCommands(self, session, self.opener, self.saving, self.review_panel),
            TranslateCommands(self, session, self.translation, player),
            CueCommands(session, self.cue_editor, self.table, player),
            TimeCommands(self, session, player),
            PlaybackCommands(session, player, self.timeline),
            NavigationCommands(session, self.table, player, self.panels, places),
            ViewCommands(self, registry, self.settings, self.banners),
            self.find_bar,
            self.review_panel,
        ):
            registry.add(commands)
        self.video = Video(self)
        self.memory = Memory(self)
        self.context = Context(self)
        self.review = Review(self)
        parts = self.findings, self.saving, self.panels, self.cue_panel, self.review.judging
        registry.add(CheckCommands(self, session, *parts))

    def _arrange(self) -> None:
        self.menus = menus.build_menus(self.menuBar(), self.registry)
        recent = menus.RecentMenu(self.menus["File"], self.settings, self.open)
        self.menus["File"].insertMenu(self.registry["file.sample"], recent)
        menus.add_tools(self.cue_editor.tools, self.registry, menus.CUE_TOOLS)
        menus.add_tools(self.job_bar.tools, self.registry, menus.TOOLBAR)
        for widget in (self.table, self.timeline):
            menus.add_context_menu(widget, self.registry, menus.CUE_MENU)
        self.job_bar.add_buttons()
        cues = self.filter_bar, self.find_bar, self.table, self.review.panel
        table = framed(column(*cues, margin=2, spacing=0))
        timeline = framed(column(self.timeline, margin=2))
        parts = layout.arrange(self.player, self.panels, table, self.cue_editor, timeline)
        self._workspace = QWidget()
        self._workspace.setLayout(column(self.job_bar, parts))
        self.welcome = Welcome(self.registry)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._workspace)
        page = column(self.banners, self._pages)
        page.setContentsMargins(8, 2, 8, 0)
        page.setStretch(1, 1)
        self.setCentralWidget(framed(page, ""))
        self.setStatusBar(self.status)
        self.setTabOrder(self.table, self.cue_editor.source)
        self.setTabOrder(self.cue_editor.source, self.cue_editor.target)
        allow_bare_shortcuts(self.player, self.timeline)

    def _connect(self) -> None:
        session = self.session
        self.registry.failed.connect(lambda message: tell(self, tr_message(message)))
        self.registry.held_back.connect(self.status.notify)
        session.notice.connect(self.status.notify)
        session.warning.connect(self._warn)
        session.opened.connect(self._show_project)
        for signal in (session.changed, session.settings_changed, session.selection_changed):
            signal.connect(self._show_state)
        self.translation.running_changed.connect(self.registry.refresh)
        self.player.media_changed.connect(self._follow_frame_rate)
        self.opener.problems_found.connect(self.problems_panel.show_problems)
        self.welcome.file_chosen.connect(self.open)
        self.table.typed.connect(self.cue_editor.continue_typing)
        self.table.clicked.connect(self.media_link.go_to_cue)
        self.table.doubleClicked.connect(self.cue_editor.edit_column)

    def _warn(self, message: str) -> None:
        self.banners.add(tr_message(message))

    def _follow_frame_rate(self) -> None:
        self.findings.set_frame_rate(self.player.frames.rate)

    def _show_project(self) -> None:
        is_open = self.session.is_open
        self.banners.clear()
        self.status.setVisible(is_open)
        self.welcome.show_recent(self.settings.recent)
        self._pages.setCurrentWidget(self._workspace if is_open else self.welcome)
        (self.cue_editor.target if is_open else self.welcome).setFocus()
        self._show_state()

    def _show_state(self) -> None:
        # Qt would read "[*]" in a file's name as the place for the mark of unsaved work.
        name = (self.session.project.title or tr("Untitled")).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] — subloom" if self.session.is_open else "subloom[*]")
        self.setWindowModified(self.session.document.modified)
        self.registry.refresh()
