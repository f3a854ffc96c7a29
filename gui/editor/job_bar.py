"""The bar across the top: the main tools, the job's languages, profile and model, and Translate."""

from contextlib import suppress

from PySide6.QtWidgets import QComboBox, QLabel, QWidget

from engine import languages
from engine.errors import UserError
from engine.models import catalogue, shelf
from engine.subtitles import profiles
from gui.commands.registry import Registry
from gui.editor.session import Session
from gui.editor.translation import MODEL, Translation
from gui.icons import icon
from gui.language import tr
from gui.settings import Settings
from gui.widgets import STRETCH, chooser, fill, label, row, tool_button

_FIRST = ("zh", "zh-Hant", "en")


def language_choices() -> list[tuple[str, str]]:
    names = {code: tr(name) for code, name in languages.NAMES.items()}
    return [
        (code, names[code])
        for code in dict.fromkeys((*_FIRST, *sorted(names, key=names.__getitem__)))
    ]


class JobBar(QWidget):
    def __init__(
        self, session: Session, translation: Translation, registry: Registry, settings: Settings
    ) -> None:
        super().__init__()
        self._session, self._translation = session, translation
        self._registry, self._settings = registry, settings
        names = language_choices()
        self.source = chooser(tr("Source language"), [("", tr("From…")), *names])
        self.target = chooser(tr("Target language"), [("", tr("Into…")), *names])
        self.profile, self.model = chooser(tr("Style profile")), chooser(tr("Model"))
        for box, width in (
            (self.source, 13),
            (self.target, 13),
            (self.profile, 12),
            (self.model, 11),
        ):
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMinimumContentsLength(width)
            box.setMinimumWidth(90)
            box.activated.connect(lambda: registry.attempt(self._choose))
        # Filled by `menus`, once the commands exist.
        self.tools = row(spacing=1)
        self.extras = row()
        self._row = row(
            self.tools,
            STRETCH,
            self.extras,
            *(self.source, QLabel(pixmap=icon("arrow", "muted").pixmap(16, 16)), self.target),
            *(label(f" {tr('Style')}", "muted"), self.profile),
            *(label(f" {tr('Model')}", "muted"), self.model),
        )
        self.setLayout(self._row)
        session.settings_changed.connect(self._show)

    def add_buttons(self) -> None:
        registry = self._registry
        registry["translate.all"].setIcon(icon("translate", "on_button"))
        registry["translate.all"].setIconVisibleInMenu(False)
        self._translate = tool_button(registry["translate.all"], "primary")
        self._stop = tool_button(registry["translate.stop"], "plain")
        self._row.addSpacing(6)
        for each in (self._translate, self._stop, tool_button(registry["file.export"], "plain")):
            self._row.addWidget(each)
        self._translation.running_changed.connect(self._show_running)
        self._show_running()

    def _show_running(self) -> None:
        self._translate.setVisible(not self._translation.is_running)
        self._stop.setVisible(self._translation.is_running)

    def _choose(self) -> None:
        session = self._session
        pair = self.source.currentData(), self.target.currentData()
        settings = {key: value for key, value in session.project.settings.items() if key != MODEL}
        # A model is for one pair of languages.
        if self.model.currentData() and pair == (session.source_language, session.target_language):
            settings[MODEL] = self.model.currentData()
        try:
            session.configure(
                source_language=pair[0] or None,
                target_language=pair[1] or None,
                profile=self.profile.currentData(),
                settings=settings,
            )
        finally:
            self._show()

    def _show(self) -> None:
        session = self._session
        for box, code in (
            (self.source, session.source_language),
            (self.target, session.target_language),
        ):
            box.setCurrentIndex(max(0, box.findData(code)))
        self._settings.target_language = session.target_language or self._settings.target_language
        if not session.is_open:
            return
        titles = {name: name for name in (*profiles.profile_names(), session.profile.name)}
        for name in titles:
            with suppress(UserError):  # Choosing a faulty profile says what is wrong with it.
                titles[name] = tr(profiles.load_profile(name, session.profile.language).title)
        fill(self.profile, titles.items(), session.profile.name)
        chosen = session.project.settings.get(MODEL)
        models = {"": tr("Automatic")} | _models(session.source_language, session.target_language)
        fill(self.model, ({chosen: chosen} | models if chosen else models).items(), chosen)
        for box in (self.source, self.target, self.profile, self.model):
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)


def _models(source: str, target: str) -> dict[str, str]:
    if not source or not target or source == target:
        return {}
    here = {model.name for model in shelf.installed() if model.translates(source, target)}
    offered = {each.repository: model_title(each) for each in catalogue.for_pair(source, target)}
    return {name: name for name in sorted(here)} | offered


def model_title(entry: catalogue.Entry) -> str:
    if shelf.is_installed(entry.repository):
        return entry.name
    return tr("{} (download, {} MB)").format(entry.name, entry.megabytes)
