"""The dialog for the user's preferences."""

import os

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from engine.models import catalogue, shelf
from engine.models.layout import TRANSLATORS
from gui.forms import Form
from gui.language import LANGUAGES, tr
from gui.settings import Settings
from gui.widgets import chooser, label


def edit_settings(parent: QWidget, settings: Settings) -> bool:
    """Returns whether the user accepted, in which case `settings` has been changed."""
    system = ("", tr("Follow the system"))
    language = chooser(tr("Language"), [system, *LANGUAGES.items()], settings.language)
    themes = [system, ("light", tr("Light")), ("dark", tr("Dark"))]
    theme = chooser(tr("Theme"), themes, settings.theme)
    speeds = [
        ("fast", tr("Fast")),
        ("balanced", tr("Balanced")),
        ("best", tr("Slow, for the best quality")),
    ]
    speed = chooser(tr("Speed"), speeds, settings.speed)
    general = (each.repository for each in catalogue.entries() if len(each.targets) > 1)
    here = (each.name for each in shelf.installed() if each.is_one_of(TRANSLATORS))
    names = sorted({*general, *here, settings.model} - {""})
    models = [("", tr("Automatic")), *((name, name) for name in names)]
    model = chooser(tr("Preferred model"), models, settings.model)
    analyses = QCheckBox(tr("Analyse a video's sound and picture when it opens"))
    analyses.setChecked(settings.analyses_videos)
    usual = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    mirror = QLineEdit(settings.mirror, placeholderText=usual)
    address = QRegularExpression(r"\s*(https?://\S+)?\s*")
    mirror.setValidator(QRegularExpressionValidator(address, mirror))
    remark = tr(
        "The mirror (HF_ENDPOINT) is used only to download models; your text never leaves "
        "this computer. A new language shows from the next start."
    )
    fields = [
        (tr("Language"), language),
        (tr("Theme"), theme),
        (tr("Preferred model"), model),
        (tr("Speed"), speed),
        ("", analyses),
        (tr("Model mirror"), mirror),
        ("", label(remark, "muted", wrap=True)),
    ]
    if not Form(parent, tr("Settings…"), fields).run():
        return False
    settings.language, settings.theme = language.currentData(), theme.currentData()
    settings.speed, settings.mirror = speed.currentData(), mirror.text().strip().rstrip("/")
    settings.model = model.currentData()
    settings.analyses_videos = analyses.isChecked()
    return True
