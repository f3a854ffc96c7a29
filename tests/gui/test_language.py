import ast
import json
import re
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtWidgets import QDialogButtonBox

import engine
import gui
from engine import languages
from engine.subtitles.checks import Checker, Rule
from engine.subtitles.cue import Cue
from engine.subtitles.profiles import load_profile
from engine.translate import doubts
from gui.language import tr, tr_message, use_language
from resources import RESOURCES

FIELD = re.compile(r"\{\d*\}")


def literals(folder, places):
    """The constant text passed to each named function, at the given place among its arguments."""
    found = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in places:
                for argument in node.args[places[name] :][:1]:
                    assert not isinstance(argument, ast.JoinedStr), f"{path}:{node.lineno}"
                    is_choice = isinstance(argument, ast.IfExp)
                    for option in (argument.body, argument.orelse) if is_choice else (argument,):
                        if isinstance(option, ast.Constant) and option.value:
                            found.add(option.value)
    return found


def interface_text():
    return {
        *literals(Path(gui.__file__).parent, {"tr": 0, "noted": 0, "command": 1}),
        *literals(Path(engine.__file__).parent, {"Edit": 0}),
        *doubts.ALL,
        *languages.NAMES.values(),
    }


def catalogue():
    paths = (RESOURCES / "translations" / "zh_CN").glob("*.json")
    return {text: zh for path in paths for text, zh in json.loads(path.read_bytes()).items()}


@pytest.fixture
def chinese(qapp):
    use_language("zh_CN")
    yield
    use_language("en")


def test_no_string_lacks_its_translation():
    wanted = interface_text()
    assert len(wanted) > 300
    assert sorted(wanted - catalogue().keys()) == []


def test_translations_keep_their_fields():
    for text, translation in catalogue().items():
        count = text.count("{}")
        assert len(FIELD.findall(translation)) == count, text
        if count:
            filled = translation.format(*(f"<{n}>" for n in range(count)))
            assert all(f"<{n}>" in filled for n in range(count)), text


def test_qt_buttons_are_translated(chinese, qtbot):
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    qtbot.addWidget(box)
    assert box.buttons()[0].text().startswith("取消")
    assert tr("Translate") == "翻译"


def test_every_kind_of_finding_is_translated(chinese):
    cues = [
        Cue(0, 100, "It costs 3 euros", "<i>" + "Es kostet 4 Euro " * 4, id=1),
        Cue(50, 9000, "a", "eins\nzwei\ndrei und noch viel mehr", id=2),
        Cue(9010, 9900, "b", "-Ja. -Nein.", id=3),
        Cue(10200, 12000, "", id=4),
        Cue(13000, 13000, "c", id=5),
    ]
    profiles = [load_profile(*each) for each in (("netflix", "zh"), ("ted", "de"), ("bbc", "de"))]
    checker = partial(Checker, source_language="en", cuts_ms=(10_100,))
    findings = [finding for each in profiles for finding in checker(each).check(cues)]
    assert {finding.rule for finding in findings} == set(Rule)
    for finding in findings:
        assert not re.search("[a-z]{3}", tr_message(finding.message)), finding.message


def test_a_message_keeps_the_braces_of_a_file_name(chinese):
    assert tr_message("{a}.srt: cannot be written: Read-only file system").startswith(
        "{a}.srt：无法"
    )
