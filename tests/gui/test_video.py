import psutil
import pytest
from PySide6.QtWidgets import QComboBox, QPushButton

from engine.media.embedded import read_embedded
from engine.media.probe import probe
from engine.subtitles import formats, timing
from resources import RESOURCES
from tests.clips import ffmpeg

SAMPLE = RESOURCES / "sample" / "sample.mp4"


def choosing(**choices):
    def answer(dialog):
        for box in dialog.findChildren(QComboBox):
            if (name := box.accessibleName()) in choices:
                box.setCurrentIndex(box.findData(choices[name]))
        dialog.accept()

    return answer


def finish(user):
    user.wait_until(lambda: not user.window.video.is_busy, 300)


def test_a_video_without_subtitles_is_offered_them(user, whisper_tiny):
    window = user.window
    window.open(ffmpeg("-t 8.5 -i", SAMPLE, "-c copy", user.folder / "film.mp4"))
    user.expect("OK")
    next(b for b in window.banners.findChildren(QPushButton) if b.text() == "Transcribe…").click()
    assert window.video.tasks[0].isVisible()
    finish(user)
    assert "small island" in user.cues[0].source and "keeper" in user.cues[-1].source
    assert window.session.source_language == "en"
    user.run("edit.undo")
    assert user.cues == []


def test_sync_is_one_undo_step_and_heeds_a_change_meanwhile(user):
    window, right = user.window, formats.read(SAMPLE.with_name("sample.en.srt")).cues
    window.open(SAMPLE)
    window.session.apply(timing.shift(user.cues, 3000))
    user.run("video.sync")
    window.session.apply(timing.shift(user.cues, 4000))
    finish(user)
    assert [c.start_ms for c in user.cues] == pytest.approx([c.start_ms for c in right], abs=100)
    assert "Cues are moved by -" in window.banners.messages[-1]
    user.run("edit.undo")
    assert user.cues[0].start_ms == right[0].start_ms + 7000


def test_the_translation_is_exported_as_a_track(user):
    window = user.window
    window.open(SAMPLE)
    window.cue_editor.target.setFocus()
    user.type("Mara lebt hier")
    user.expect(choosing(Format=".mkv"), user.folder / "out.mkv")
    user.run("video.export")
    finish(user)
    media = probe(user.folder / "out.mkv")
    (track,) = media.subtitle_tracks
    assert (track.language, read_embedded(media, track).cues[0].source) == ("ger", "Mara lebt hier")


def test_a_stopped_export_leaves_nothing(user):
    video = ffmpeg("-stream_loop 9 -i", SAMPLE, "-c copy", user.folder / "film.mp4")
    user.window.open(video, user.write("film.en.srt", "Hello"))
    (folder := user.folder / "out").mkdir()

    def is_encoding():
        commands = (each.info["cmdline"] or () for each in psutil.process_iter(["cmdline"]))
        return any(str(folder) in word for command in commands for word in command)

    user.expect(choosing(Subtitles=True, Format=".webm"), folder / "out.webm")
    user.run("video.export")
    user.wait_until(is_encoding)
    user.run("video.stop")
    user.wait_until(lambda: not is_encoding(), 5)
    assert not list(folder.iterdir()) and not user.window.video.tasks[2].isVisible()
