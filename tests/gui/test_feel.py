"""Keys, input methods, settings, and text that must stay text."""

import re

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget

from engine.subtitles.cue import State
from gui.application import make_window
from gui.commands.keymaps import PRESETS, load_keys
from gui.editor.table.model import Column
from gui.settings import Settings


def test_no_shortcut_takes_a_key_from_an_input_method(user, window):
    user.open("One.", "Two.")
    user.type("很")
    user.compose("hao")
    triggered = []
    for id, action in window.registry.actions.items():
        action.triggered.connect(lambda _=False, id=id: triggered.append(id))
    user.press("Esc", "Alt+Down", "Ctrl+.", "F8", "Ctrl+Z", "Ctrl+Return")
    assert triggered == []
    user.compose("", "好")
    user.press("Return")
    assert (user.cues[0].target, user.cues[0].state) == ("很好", State.CONFIRMED)


def test_an_input_method_can_begin_in_the_table(user):
    user.open("One.")
    user.press("Ctrl+1")
    user.compose("hao")
    user.compose("", "好")
    assert user.cues[0].target == "好"


@pytest.mark.parametrize("preset", PRESETS)
def test_every_key_of_a_preset_reaches_its_command(user, window, preset):
    keys, registry = load_keys(preset, {}), window.registry
    assert [id for id in load_keys("subloom", {}) if not keys[id]] == []
    user.open("One.")
    registry.bind(keys)
    registry.refresh = lambda: None
    heard, deaf = [], set()
    for id, action in registry.actions.items():
        action.triggered.disconnect()
        action.triggered.connect(lambda _=False, id=id: heard.append(id))
        action.setEnabled(True)
    for place in (window.table, window.cue_editor.target):
        for id, key in ((id, key) for id, held in keys.items() for key in held):
            if place is window.table or re.search(r"Ctrl\+|Alt\+|F\d", key):
                place.setFocus()
                heard.clear()
                user.press(key)
                deaf.update([key] * (heard != [id]))
    assert deaf == set()


def test_bare_keys_of_a_preset_are_letters_in_a_text_box(user, window):
    window.registry.bind(load_keys("aegisub", {}))
    user.open("One.", "Two.")
    user.type("xr g")
    user.press("Ctrl+1", "X")
    assert (user.cues[0].target, window.session.row) == ("xr g", 1)


def test_a_key_can_be_changed(user, window):
    def rebind(dialog):
        user.type("next cue")
        user.press("Return", "F4")
        user.wait_until(lambda: dialog.own)
        dialog.accept()

    user.open("One.", "Two.")
    user.expect(rebind)
    user.press("F1", "Alt+Down")
    assert window.session.row == 0
    user.press("F4")
    assert window.session.row == 1
    assert Settings.load().keys == {"go.next": ["F4"]}


def test_escape_leads_back_to_the_translation(user, window):
    user.open("One.")
    for key in ("Ctrl+4", "Ctrl+5", "Ctrl+6", "Ctrl+F", "F6"):
        user.press(key)
        assert not window.cue_editor.target.hasFocus()
        user.press("Esc")
        assert window.cue_editor.target.hasFocus(), key


def test_settings_choose_the_model_speed_and_mirror(user, window):
    def choose(dialog):
        boxes = {box.accessibleName(): box for box in dialog.findChildren(QComboBox)}
        boxes["Preferred model"].setCurrentText("google-t5/t5-small")
        boxes["Speed"].setCurrentText("Fast")
        dialog.findChild(QLineEdit).setText("https://mirror.invalid/ ")
        dialog.accept()

    user.open("One.")
    user.expect(choose)
    user.run("view.settings")
    setup = window.translation.setup
    assert (setup.model, setup.speed) == ("google-t5/t5-small", "fast")
    assert setup.endpoint == Settings.load().mirror == "https://mirror.invalid"
    window.session.configure(target_language="zh")
    assert window.translation.setup.model is None


def test_the_palette_runs_a_command(user, window):
    user.open("One.")
    user.expect(lambda dialog: (user.type("lock tim"), user.press("Return")))
    user.press("Ctrl+K")
    assert window.session.document.timing_locked


def test_every_command_has_a_menu_item_or_a_key(window):
    listed = {action for menu in window.menus.values() for action in menu.actions()}
    unlisted = [id for id, action in window.registry.actions.items() if action not in listed]
    assert [id for id in unlisted if not window.registry.key(id)] == []


def test_all_that_takes_the_focus_has_a_name(user, window):
    user.open("One.")
    user.press("Ctrl+F")
    nameless = [
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible()
        and widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        and not (widget.focusProxy() or widget.accessibleName() or widget.property("text"))
    ]
    assert nameless == []


def test_text_that_looks_like_markup_stays_text(user, window):
    text = "<h1>a &amp; b</h1><img src=x>"
    window.open(user.write("[*] & co.en.srt", "One.", "Two."))
    user.type(text)
    user.press("Ctrl+4")
    user.type(text)
    user.press("Alt+Down", "Alt+Up")
    window.session.warning.emit(text)
    assert window.cue_editor.target.text == window.cue_panel.note.text == text
    assert window.windowHandle().title().startswith("[*] & co.en.srt")
    shown = [label for label in window.findChildren(QLabel) if "<h1>" in label.text()]
    assert {label.textFormat() for label in shown} == {Qt.TextFormat.PlainText}
    tip = QTextDocument()
    tip.setHtml(window.table.cues.index(0, Column.TRANSLATION).data(Qt.ItemDataRole.ToolTipRole))
    assert tip.toPlainText() == text


def test_arabic_is_typed_from_the_right(user, window):
    user.open("One.", target_language="ar")
    box = window.cue_editor.target
    user.type("<i>مرحبا")
    user.press("Home")
    assert box.cursorRect().x() > box.width() / 2


def test_the_layout_and_theme_are_remembered(user, window, qapp):
    user.open("One.")
    user.run("view.dark")
    assert window.minimumSizeHint().boundedTo(QSize(1200, 640)) == window.minimumSizeHint()
    window.showNormal()
    window.resize(1200, 700)
    user.wait_until(lambda: window.windowHandle().width() == 1200)
    assert window.close()
    again = make_window(qapp)
    assert (again.height(), again.settings.theme) == (700, "dark")
    assert qapp.palette().window().color().lightness() < 60
    again.close()
    again.deleteLater()
