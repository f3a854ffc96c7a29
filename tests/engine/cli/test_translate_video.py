"""`learn --video` and `translate --video`, on the sample's two voices."""

import pytest

from engine import cli
from engine.cli import transcribe
from engine.jobs.transcription import Transcript
from engine.subtitles import formats
from engine.subtitles.cue import Cue
from engine.translate import loading
from resources import RESOURCES
from tests.clips import ffmpeg
from tests.engine.translate.scripted import Scripted

SAMPLE = RESOURCES / "sample" / "sample.mp4"
TIMES = formats.read(SAMPLE.with_suffix(".en.srt")).cues[:10]
MARA = [3, 4, 7, 8, 9]


@pytest.fixture
def sound(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scripted = Scripted({"Can you help me?": "Können Sie mir helfen?"})
    monkeypatch.setattr(loading, "open_translator", lambda *_, **__: scripted)
    return ffmpeg("-i", SAMPLE, "-vn -t 30", tmp_path / "film.wav")


def write(name, texts):
    cues = [Cue(at.start_ms, at.end_ms, text) for at, text in zip(TIMES, texts, strict=True)]
    formats.write(formats.SubtitleFile(cues), name)


def test_each_voice_keeps_the_form_that_was_learned_for_it(sound, tmp_path, capsys):
    write(tmp_path / "1.en.srt", [f"Do you have room {row}?" for row in range(10)])
    forms = ["Hast du" if row in MARA else "Haben Sie" for row in range(10)]
    write(tmp_path / "1.de.srt", [f"{form} das Zimmer {row}?" for row, form in enumerate(forms)])
    write(tmp_path / "film.en.srt", ["Can you help me?"] * 10)
    learn = ["learn", "1.en.srt", "1.de.srt", "--from", "en", "--to", "de"]

    def familiar(*arguments):
        assert cli.run(["translate", *arguments, "--from", "en", "--to", "de", "-o", "o.srt"]) == 0
        cues = formats.read(tmp_path / "o.srt").cues
        return [row for row, cue in enumerate(cues) if cue.source == "Kannst du mir helfen?"]

    assert cli.run(learn) == 0
    assert familiar("film.en.srt", "--video", sound.name) == []
    capsys.readouterr()
    assert cli.run([*learn, "--video", sound.name]) == 0
    assert capsys.readouterr().err.count("has no picture") == 1
    assert familiar("film.en.srt", "--video", sound.name) == familiar(sound.name) == MARA
    assert familiar("film.en.srt") == []


def test_a_video_with_no_subtitles_is_transcribed(sound, tmp_path, monkeypatch):
    heard = Transcript([Cue(600, 2800, "Can you help me?")], "en")
    monkeypatch.setattr(transcribe, "transcribed", lambda *_: heard)
    assert cli.run(["translate", sound.name, "--to", "de"]) == 0
    [cue] = formats.read(tmp_path / "film.de.srt").cues
    assert (cue.start_ms, cue.source) == (600, "Können Sie mir helfen?")


def test_a_video_that_cannot_serve_is_refused(sound, tmp_path, capsys):
    (tmp_path / "pairs.tsv").write_text("Yes.\tJa.\n")
    for name in "ab":
        write(tmp_path / f"{name}.en.srt", ["Can you help me?"] * 10)
    for command, cause in (
        (f"learn pairs.tsv --from en --to de --video {sound.name}", "has no times"),
        (f"translate a.en.srt b.en.srt --to de --video {sound.name}", "one input"),
        ("translate a.en.srt --to de --video pairs.tsv", "pairs.tsv"),
    ):
        assert cli.run(command.split()) == 2
        assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("*.de.srt"))
