import psutil
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMenu, QPlainTextEdit

from engine.correct import verdicts
from engine.correct.correction import REASONS
from engine.correct.proposal import MISSPELT
from gui.language import tr, use_language


def underlined(box):
    return [mark.cursor.selectedText() for mark in box.extraSelections()]


def menu_at(box, offset):
    box.select_span(offset, offset)
    point = box.cursorRect().center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, box.mapToGlobal(point))
    QApplication.sendEvent(box.viewport(), event)
    menu = next(each for each in box.findChildren(QMenu) if each.isVisible())
    return menu, {action.text(): action for action in menu.actions()}


def test_grammar_is_underlined_as_it_is_typed_and_teaches(user, window, settle, english_encoder):
    box = window.cue_editor.target
    user.open("Sie hat", "zwei Kinder.", source_language="de", target_language="en")
    user.type("🙂 She <i>have</i> two\nfreinds.")
    settle()
    assert underlined(box) == ["have", "freinds"]
    assert window.findings.is_flagged(user.cues[0])
    user.press("Shift+F9")
    assert underlined(box) == ["freinds"]
    settle()
    assert [verdict.accepted for verdict in verdicts.all_verdicts("en")] == [False]
    user.press("Ctrl+Z")
    settle()
    user.press("F9")
    assert box.text == "🙂 She <i>has</i> two\nfreinds."
    settle()
    assert [verdict.accepted for verdict in verdicts.all_verdicts("en")] == [True]
    assert not window.translation.resident.has_translator


def test_the_encoder_is_offered_once_and_spelling_needs_none(user, window, review, settle):
    box = window.cue_editor.target
    user.open("Seltsam.", source_language="de", target_language="en")
    user.type("A wierd freind.")
    settle()
    [offer] = window.banners.messages
    assert "roberta-base (500 MB, licence: MIT)" in offer
    menu, actions = menu_at(box, 4)
    actions["Misspelt word: “wierd” → “weird”"].trigger()
    menu.close()
    menu, actions = menu_at(box, 10)
    actions["Add to dictionary"].trigger()
    menu.close()
    settle()
    assert (box.text, underlined(box)) == ("A weird freind.", [])

    def empty(dialog):
        field = dialog.findChild(QPlainTextEdit)
        assert field.toPlainText() == "freind"
        field.clear()
        dialog.findChild(QDialogButtonBox).accepted.emit()

    user.expect(empty)
    user.run("queue.dictionary")
    settle()
    assert underlined(box) == ["freind"]
    window.session.close()
    user.open("Seltsam.", source_language="de", target_language="en")
    user.type("Odd.")
    settle()
    user.press("Ctrl+Shift+R")
    assert window.banners.messages == [] and review.panel.remark.text() == offer


def test_an_unknown_language_is_named_and_starts_no_worker(user, window, settle):
    user.open("Hello.", target_language="ja")
    user.type("こんにちわ")
    settle()
    assert window.status.currentMessage() == "There is no grammar or spelling check for Japanese."
    assert window.translation.resident.pid is None


def test_a_crashed_check_says_so_and_can_be_tried_again(user, window, review, settle):
    user.open("Certainly.", target_language="fr")
    user.type("Cetrainement.")
    user.wait_until(lambda: window.translation.resident.pid)
    psutil.Process(window.translation.resident.pid).kill()
    settle()
    [warning] = window.banners.messages
    assert warning.startswith("Spelling is not checked")
    user.press("Ctrl+Shift+R")
    review.panel.remedy.click()
    settle()
    assert review.panel.case.proposal.new == "Certainement"


def test_every_reason_is_translated(window):
    use_language("zh_CN")
    assert [reason for reason in (*REASONS.values(), MISSPELT) if tr(reason) == reason] == []
