import shutil

import psutil
import pytest
from PySide6.QtWidgets import QLineEdit

from engine.subtitles import timing
from engine.subtitles.checks import Rule
from gui.timeline.blocks import Part
from gui.timeline.dragging import Snapper
from tests.clips import ffmpeg
from tests.films import SAMPLE, SAMPLE_CUTS_MS, SAMPLE_SPEAKERS
from tests.mirror import serving


@pytest.fixture(scope="module")
def episodes(tmp_path_factory):
    """The sample, small, as two different files."""
    folder = tmp_path_factory.mktemp("episodes")
    first = ffmpeg("-i", SAMPLE, "-s 240x136 -preset ultrafast -c:a copy", folder / "one.mp4")
    second = ffmpeg("-i", first, "-vn -af volume=0.5", folder / "two.flac")
    for video in (first, second):
        shutil.copy(SAMPLE.with_suffix(".en.srt"), video.with_suffix(".en.srt"))
    return first, second


@pytest.fixture(autouse=True)
def analyses(scene_network, window, monkeypatch):
    window.settings.analyses_videos = True
    with serving({}, monkeypatch):
        yield


def open_analysed(user, video):
    user.window.session.close()
    user.window.open(video)
    user.window.panels.reveal(user.window.context.panel)
    user.wait_until(lambda: user.window.context.analysing.is_complete)
    return speakers(user)


def speakers(user):
    window = user.window
    user.wait_until(lambda: not window.context.perception.is_busy)
    found = (window.session.signals[cue.id] for cue in user.cues)
    return [each.speaker or each.speaker_number for each in found]


def called(name):
    def answer(dialog):
        dialog.findChild(QLineEdit).setText(name)
        dialog.accept()

    return answer


def test_speakers_are_named_corrected_and_known_again(user, window, episodes):
    assert open_analysed(user, episodes[0]) == SAMPLE_SPEAKERS
    panel = window.context.panel
    user.wait_until(lambda: not panel.thumbnail.image.isNull())
    assert panel.speaker.currentText() == "Speaker 1"
    assert "Objects are left out" in panel.state.text() and not window.banners.messages

    for name in ("Tim", "<b>Tom"):
        user.expect(called(name))
        user.run("speaker.name")
        named = [name if number == 1 else number for number in SAMPLE_SPEAKERS]
        assert speakers(user) == named
    window.session.select(user.cues[3].id)
    panel.speaker.setCurrentIndex(panel.speaker.findText("<b>Tom"))
    panel.speaker.activated.emit(panel.speaker.currentIndex())
    assert speakers(user) == [*named[:3], "<b>Tom", *named[4:]]
    assert panel.origin.text() == "Named by you"
    user.run("edit.undo")
    assert speakers(user) == named and panel.speaker.currentText() == "Speaker 2"

    assert open_analysed(user, episodes[1]) == named
    assert panel.origin.text() == "Known by the voice" and not panel.thumbnail.isVisible()
    user.expect("Forget")
    user.run("speaker.forget")
    assert speakers(user) == SAMPLE_SPEAKERS


def test_cuts_are_drawn_checked_and_snapped_to(user, window, episodes):
    open_analysed(user, episodes[0])
    session, timeline = window.session, window.timeline
    timeline.zoom_to_range(0, 20_000)
    image, area = timeline.grab().toImage(), timeline.area()

    def colour(time_ms, y):
        return image.pixelColor(int(timeline.view.x_of(time_ms)), int(y)).name()

    assert colour(8400, area.top() + 9) != colour(8600, area.top() + 9)
    narrator, again, mara, nobody = (colour(t, area.bottom() + 2) for t in (1200, 6000, 9500, 8600))
    assert narrator == again and len({narrator, mara, nobody}) == 3

    snapper = Snapper(session.document, timeline.frames, 150, 2, (), timeline.cuts_ms)
    assert [snapper.snap(8450, part) for part in (Part.START, Part.END)] == [8400, 8320]
    session.select(user.cues[3].id)
    session.apply(timing.retime(session.current, 8600, 12_240))
    assert Rule.IN_NEAR_CUT in {finding.rule for finding in window.findings.of(session.current)}
    user.run("timing.snap")
    assert session.current.start_ms == SAMPLE_CUTS_MS[0]
    session.close()
    window.player.close_media()
    assert session.analysis is None and not window.findings.checker.cuts_ms


@pytest.mark.parametrize("way", ["stop", "close"])
def test_the_worker_ends_with_a_stop_or_the_window(user, window, episodes, way):
    window.open(episodes[0])
    analysing = window.context.analysing
    user.wait_until(lambda: analysing.is_running)
    worker = psutil.Process(analysing._runner._jobs[0].pid)
    assert analysing.isVisible()
    user.run("video.stop") if way == "stop" else window.close()
    user.wait_until(lambda: not worker.is_running())
    assert window.session.analysis is None and not analysing.isVisible()
    assert window.registry["video.analyse"].isEnabled() == (way == "stop")


def test_a_files_names_need_no_video(user, window, tmp_path):
    path = tmp_path / "a.en.vtt"
    path.write_text("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>Hi\n\n00:03.000 --> 00:04.000\nHo\n")
    window.open(path)
    assert speakers(user) == ["Ann", 0]
    window.session.select(user.cues[1].id)
    user.expect(called("Bob"))
    user.run("speaker.correct")
    assert speakers(user) == ["Ann", "Bob"]
    user.run("speaker.reset")
    assert speakers(user) == ["Ann", 0]
