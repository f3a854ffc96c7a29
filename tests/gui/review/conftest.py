from dataclasses import replace

import pytest

from engine.subtitles.cue import State
from engine.subtitles.document import Edit


@pytest.fixture
def review(user, window):
    window.settings.checks_wording = True
    return window.review


@pytest.fixture
def settle(user, window, review):
    def wait():
        user.wait_until(lambda: not review.is_busy)
        window.findings.complete()
        review.queue.refresh()

    return wait


@pytest.fixture
def translated(user, window, settle):
    """Opens German cues with these English drafts. A draft is its text, or a cue's fields."""

    def open_drafts(*drafts):
        user.open(*["Ein Satz."] * len(drafts), source_language="de", target_language="en")
        fields = ({"target": each} if isinstance(each, str) else each for each in drafts)
        cues = zip(user.cues, fields, strict=True)
        put = tuple(replace(cue, state=State.DRAFT, **own) for cue, own in cues)
        window.session.document.apply(Edit("Translate", put))
        settle()

    return open_drafts
