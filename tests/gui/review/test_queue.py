from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.correct import dictionary, verdicts
from engine.subtitles.cue import State
from engine.translate import doubts
from engine.translate.glossary import Entry
from gui.editor.translation import MODEL

PAIR = "-Yes. -No."


def listed(review):
    return [(item.cue_id, item.kind) for item in review.queue.items]


def test_one_queue_is_worked_through_by_keys_and_undone(user, window, review, translated, settle):
    translated(
        PAIR,
        "We recieve teh mail.",
        {"target": "Perhaps so.", "doubts": (doubts.UNSURE,)},
        {"target": "No no no no.", "doubts": (doubts.LOOPING,)},
        {"target": "A line.", "source": "Eine Ebene."},
    )
    window.memory.terms.change([Entry("Ebene", "layer")])
    user.wait_until(lambda: window.memory.terms.glossary)
    window.translation.stop()
    settle()
    before = [(cue.target, cue.doubts, cue.state) for cue in user.cues]
    user.press("Ctrl+Shift+R")
    worst = [
        (4, "guard"),
        (5, "term"),
        (2, "spelling"),
        (2, "spelling"),
        (3, "unsure"),
        (1, "style"),
    ]
    assert listed(review) == worst
    assert window.session.row == 3 and not window.table.isVisible()
    review.panel.order.setCurrentIndex(1)
    assert listed(review) == sorted(worst)

    user.press("S")
    card = review.panel.card
    assert "recieve receive" in card.sentence.toPlainText()
    assert [[cell.text() for cell in line] for line in card.context] == [
        ["1", "Ein Satz.", PAIR],
        ["2", "Ein Satz.", "We recieve teh mail."],
        ["3", "Ein Satz.", "Perhaps so."],
    ]
    user.press("A", "Return", "A", "R", "Del", "A")
    assert [cue.target for cue in user.cues[:2]] == ["-Yes.\n-No.", "We receive the mail."]
    settle()
    assert listed(review) == [] and len(user.cues) == 5
    assert [verdict.accepted for verdict in verdicts.stored("en")] == [True, True]

    user.press(*["Ctrl+Z"] * 6)
    settle()
    assert [(cue.target, cue.doubts, cue.state) for cue in user.cues] == before
    assert listed(review) == sorted(worst) and verdicts.stored("en") == []
    user.press("Ctrl+Shift+R")
    assert window.table.hasFocus()


def test_all_of_a_kind_are_one_step_and_an_edit_withdraws(user, review, translated, settle):
    translated("We recieve teh mail.", {"target": "How wierd.", "doubts": (doubts.UNSURE,)})
    user.press("Ctrl+Shift+R", "Shift+A")
    assert [cue.target for cue in user.cues] == ["We receive the mail.", "How weird."]
    assert listed(review) == [(2, "unsure")]
    user.press("Ctrl+Z")
    settle()
    review.panel.order.setCurrentIndex(1)
    user.press("E")
    user.type("g")
    assert review.panel.case is None and not review.proofing.of(user.cues[0])
    user.type("et")
    settle()
    user.press("Return")
    assert (user.cues[0].target, user.cues[0].state) == ("We get teh mail.", State.CONFIRMED)
    user.press("A")
    assert (user.cues[0].target, user.cues[0].state) == ("We get the mail.", State.CONFIRMED)


def test_a_rejection_outlasts_the_project_and_undo_takes_it_back(
    user, window, review, translated, settle
):
    translated("How wierd.", "So wierd.", "A Synfig freind.")
    user.press("Ctrl+Shift+R")
    review.panel.order.setCurrentIndex(1)
    user.press("S", "A", "Ctrl+Z")
    settle()
    assert review.panel.case.proposal.sentence == "So wierd."
    user.press("R")
    assert listed(review) == [(3, "spelling")]
    user.press("D")
    settle()
    assert listed(review) == [] and dictionary.read_words("en") == ["freind"]
    user.press("Ctrl+Z", "Ctrl+Z")
    settle()
    assert len(listed(review)) == 3 and dictionary.read_words("en") == []
    user.press("Ctrl+Y")
    settle()
    window.session.close()
    window.translation.resident.close()
    review.proofing.set_rejections(verdicts.Rejections(()))
    translated("A wierd freind.")
    assert [each.old for each in review.proofing.of(user.cues[0])] == ["freind"]


def test_another_translation_is_one_click_away(user, window, review, settle, t5_folder):
    window.settings.checks_wording = False
    text = "The permanent ice is marked in red, and it is melting faster than we thought."
    user.open((0, 1000, text), settings={MODEL: str(t5_folder)})
    user.press("Ctrl+T")
    user.wait_until(lambda: not window.translation.is_running, seconds=400)
    settle()
    draft, choices = user.cues[0].target, review.panel.card.alternatives
    user.press("Ctrl+Shift+R", "O")
    user.wait_until(choices.count)
    offered = [choices.item(row).text()[4:] for row in range(choices.count())]
    assert len({*offered, " ".join(draft.split())}) == len(offered) + 1 > 2
    spot = choices.visualItemRect(choices.item(1)).center()
    QTest.mouseClick(choices.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert " ".join(user.cues[0].target.split()) == offered[1]
    user.press("Ctrl+Z")
    assert user.cues[0].target == draft
