"""Drafts follow the analysis and the speakers, with the real model and the sample's two voices."""

import pytest

from engine.jobs.analysis import analyse
from engine.subtitles import formats
from engine.subtitles.cue import State
from engine.subtitles.speakers import set_speaker
from gui.editor.opening import SAMPLE
from gui.editor.translation import MODEL

ASKED = "Can you help me?"
MARA, NARRATOR = [3, 4, 7, 8, 9], [0, 1, 2, 5, 6]


@pytest.fixture
def drafted(user, remembered, t5_folder):
    """Every cue asks the same, but Mara's first, which is confirmed with "du"."""
    times = [(c.start_ms, c.end_ms) for c in formats.read(SAMPLE.with_suffix(".en.srt")).cues[:10]]
    texts = ["Are you hungry?" if row == MARA[0] else ASKED for row in range(10)]
    cues = ((*span, text) for span, text in zip(times, texts, strict=True))
    user.open(*cues, source_language="en", settings={MODEL: str(t5_folder)})
    user.window.session.configure(video=SAMPLE)
    user.press("Ctrl+T")
    user.wait_until(lambda: not user.window.translation.is_running)
    user.window.session.select(user.cues[MARA[0]].id)
    remembered.confirm("Hast du Hunger?")
    remembered.settle()
    user.window.session.select(user.cues[MARA[0]].id)
    return user


def familiar(user):
    return [row for row, cue in enumerate(user.cues) if "du" in cue.target.split()]


def test_drafts_improve_when_the_analysis_lands_and_when_a_speaker_is_corrected(drafted):
    user, session = drafted, drafted.window.session
    session.select(user.cues[MARA[-1]].id)
    user.press("Ctrl+3", "Ctrl+A")
    user.type("Helfen Sie mir?")
    before = [cue.target for cue in user.cues]
    assert familiar(user) == MARA[:1]

    session.analysis = analyse(SAMPLE, picture=False)
    session.analysed.emit()
    user.wait_until(lambda: familiar(user) == MARA[:-1])
    assert user.cues[MARA[1]].target == "Kannst du mir helfen?"
    assert (user.cues[MARA[-1]].target, user.cues[MARA[-1]].state) == (before[9], State.EDITED)
    user.press("Ctrl+Z")
    assert [cue.target for cue in user.cues] == before
    user.press("Ctrl+Y")

    session.apply(set_speaker([user.cues[row] for row in (MARA[0], NARRATOR[0])], "Mara"))
    user.wait_until(lambda: NARRATOR[0] in familiar(user))
    user.press("Ctrl+Z")
    assert NARRATOR[0] not in familiar(user) and not user.cues[NARRATOR[0]].speaker
