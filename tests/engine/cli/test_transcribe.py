import jiwer
import pytest

from engine import cli
from engine.jobs.transcription import written
from engine.subtitles import formats
from engine.subtitles.spotting import Word
from resources import RESOURCES
from tests.clips import ffmpeg

SAMPLE = RESOURCES / "sample" / "sample.mp4"
SAID = formats.read(SAMPLE.with_name("sample.en.srt")).cues
CHORDS = "-f lavfi -i aevalsrc='0.1*sin(2*PI*t*220*(1+mod(floor(3*t),4)/4))*(1-mod(3*t,1))':d=35"


def words(cues):
    text = " ".join(cue.source for cue in cues).lower()
    return " ".join(jiwer.RemovePunctuation()(text).split())


def test_speech_after_music_becomes_cues_in_style_and_in_time(whisper_tiny, tmp_path, capsys):
    joined = "-filter_complex [0:a][1:a]concat=v=0:a=1"
    video = ffmpeg(CHORDS, "-t 16 -i", SAMPLE, joined, tmp_path / "-my film 中.wav")
    assert cli.run(["transcribe", str(video)]) == 0
    output = tmp_path / "-my film 中.en.srt"
    cues = formats.read(output).cues
    assert jiwer.wer(words(SAID[:5]), words(cues)) < 0.15
    for sentence in (SAID[0], SAID[2], SAID[3]):
        assert min(abs(cue.start_ms - 35_000 - sentence.start_ms) for cue in cues) < 250
    assert cues[0].start_ms > 35_000
    assert cli.run(["check", str(output), "--only", "style"]) == 0

    output.write_text("mine")
    assert cli.run(["transcribe", str(video), "--lang", "en", "--model", "whisper-tiny"]) == 2
    assert "exists already" in capsys.readouterr().err and output.read_text() == "mine"


@pytest.mark.parametrize(
    ("source", "cause"), [(CHORDS, "no speech is heard"), ("-f lavfi -i color=d=1", "has no sound")]
)
def test_nothing_is_invented_and_no_model_is_fetched(tmp_path, home, capsys, source, cause):
    video = ffmpeg(source, tmp_path / "a.mkv")
    assert cli.run(["transcribe", str(video)]) == 2
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [video] and not (home / "data" / "models").exists()


def test_a_translator_is_no_speech_model(t5_folder, tmp_path, capsys):
    command = ["transcribe", str(SAMPLE), "--model", str(t5_folder), "-o", str(tmp_path / "a.srt")]
    assert cli.run(command) == 2
    assert "is a t5 model; this needs Whisper" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("language", "expected"),
    [("zh", "后面的头发，好了吗？15米 OK"), ("zh-Hant", "後面的頭髮，好了嗎？15米 OK")],
)
def test_chinese_gets_one_script_and_wide_marks(language, expected):
    phrases = [["後", "面", "的", "头", "发,", " 好", "了嗎?"], ["15", "米"], ["OK"]]
    heard = [[Word(n, n + 1, text) for n, text in enumerate(phrase)] for phrase in phrases]
    result = list(written(heard, language))
    assert "".join(word.text for word in result) == expected
    assert [word.start_ms for word in result] == [w.start_ms for phrase in heard for w in phrase]
