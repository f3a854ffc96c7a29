from dataclasses import replace

import pytest

from engine import cli
from engine.subtitles import formats
from resources import RESOURCES
from tests.clips import beep, ffmpeg

SAMPLE = RESOURCES / "sample" / "sample.mp4"
RIGHT = formats.read(SAMPLE.with_name("sample.en.srt")).cues


def sync(folder, move, video=SAMPLE, output="out.srt"):
    cues = [
        replace(c, start_ms=round(move(c.start_ms)), end_ms=round(move(c.end_ms))) for c in RIGHT
    ]
    formats.write(formats.SubtitleFile(cues), folder / "in.srt")
    return cli.run(
        ["sync", str(folder / "in.srt"), "--video", str(video), "-o", str(folder / output)]
    )


@pytest.mark.parametrize(
    "move",
    [lambda t: t + 60_000, lambda t: t * 23.976 / 25 + 700, lambda t: t + 25_000 * (t > 22_500)],
)
def test_cues_land_within_100_ms(tmp_path, move):
    assert sync(tmp_path, move) == 0
    for cue, right in zip(formats.read(tmp_path / "out.srt").cues, RIGHT, strict=True):
        assert cue.source == right.source
        assert (cue.start_ms, cue.end_ms) == pytest.approx((right.start_ms, right.end_ms), abs=100)


def test_cues_in_time_are_written_as_they_were(tmp_path, capsys):
    assert sync(tmp_path, lambda t: t) == 0
    assert (tmp_path / "out.srt").read_bytes() == (tmp_path / "in.srt").read_bytes()
    assert "in time already" in capsys.readouterr().err


def test_what_cannot_be_synced_is_left_alone(tmp_path, capsys):
    tone = ffmpeg(beep(1, 2), tmp_path / "tone.wav")
    for arguments, cause in (
        ((lambda t: t**1.5 / 150,), "another video"),
        ((lambda t: t, tone), "no speech"),
        ((lambda t: t + 900, SAMPLE, "in.srt"), "is an input"),
    ):
        assert sync(tmp_path, *arguments) == 2
        assert cause in capsys.readouterr().err.splitlines()[-1]
        assert not (tmp_path / "out.srt").exists()
