import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
import psutil
import pytest

import main
from engine import cli
from engine.media.embedded import read_embedded
from engine.media.probe import probe
from engine.subtitles.markup import plain
from tests.clips import beep, ffmpeg

NAME = "-a 'b' \"中\":c,[d]%d;e"
TEXT = "Ein <x> bleibt {so} C:\\Neu, 5 % & mehr"


def subtitles(path, *cues):
    blocks = (f"1\n00:00:0{a} --> 00:00:0{b}\n{text}\n\n" for a, b, text in cues)
    path.write_text("".join(blocks), "utf-8")
    return path


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Black, with two audio tracks and French subtitles."""
    folder = tmp_path_factory.mktemp(NAME)
    french = subtitles(folder / "old.srt", ("0,000", "1,000", "Ancien"))
    inputs = "-f lavfi -i color=black:s=320x180:r=10:d=3", beep(0, 1), "-i", french
    tracks = "-map 0 -map 1 -map 1 -map 2 -c:a aac -metadata:s:s language=fre"
    return ffmpeg(*inputs, tracks, folder / f"{NAME}.mkv")


def export(file, video, how, output):
    return cli.run(["export", str(file), "--video", str(video), how, "-o", str(output)])


def track(path, index):
    media = probe(path)
    cues = read_embedded(media, media.subtitle_tracks[index]).cues
    return [(cue.start_ms, cue.end_ms, plain(cue.source)) for cue in cues]


def packets(path):
    with av.open(f"file:{path}") as container:
        return [bytes(packet) for packet in container.demux(video=0) if packet.size]


def ink(path):
    """For each frame, where it is bright."""
    with av.open(f"file:{path}") as container:
        return [frame.to_ndarray(format="gray") > 128 for frame in container.decode(video=0)]


@pytest.mark.parametrize(
    ("extension", "codec", "tag"),
    [
        (".mp4", "mov_text", "deu"),
        (".mov", "mov_text", "ger"),
        (".mkv", "subrip", "ger"),
        (".webm", "webvtt", "ger"),
    ],
)
def test_a_track_is_added_and_the_others_stay(video, tmp_path, extension, codec, tag):
    file = subtitles(tmp_path / f"{NAME}.de.srt", ("1,123", "2,507", TEXT))
    output = tmp_path / f"{NAME}{extension}"
    assert export(file, video, "--mux", output) == 0
    media = probe(output)
    old, new = media.subtitle_tracks
    assert (new.codec, new.language, new.is_default, old.is_default) == (codec, tag, True, False)
    assert len(media.audio_tracks) == 2
    assert track(output, 0)[0][2] == "Ancien"
    ((start_ms, end_ms, text),) = track(output, 1)
    assert (start_ms, end_ms, text) == (pytest.approx(1123, abs=30), start_ms + 1384, TEXT)
    assert extension == ".webm" or packets(output) == packets(video)
    assert sorted(tmp_path.iterdir()) == sorted([file, output])


def test_cues_that_overlap_are_both_shown_in_mp4(video, tmp_path):
    file = subtitles(tmp_path / "a.en.srt", ("0,500", "2,000", "One"), ("1,000", "1,500", "Two"))
    assert export(file, video, "--mux", tmp_path / "a.mp4") == 0
    shown = [(500, 1000, "One"), (1000, 1500, "One\nTwo"), (1500, 2000, "One")]
    assert track(tmp_path / "a.mp4", 1) == shown


def test_burnt_chinese_is_drawn_on_its_frames_and_not_as_boxes(video, tmp_path):
    file = subtitles(
        tmp_path / f"{NAME}.zh.srt", ("0,500", "1,000", "一一"), ("2,000", "2,500", "赢赢")
    )
    output = tmp_path / f"{NAME}.mp4"
    assert export(file, video, "--burn", output) == 0
    frames = ink(output)
    assert [n for n, frame in enumerate(frames) if frame.any()] == [*range(5, 10), *range(20, 25)]
    # One stroke, against seventeen. Boxes would be alike.
    heights = [np.ptp(np.flatnonzero(frames[n].any(axis=1))) for n in (5, 20)]
    assert heights[0] < 3 and heights[1] > 7
    assert len(probe(output).audio_tracks) == 2


def test_without_a_font_nothing_is_burnt(video, tmp_path, monkeypatch, capsys):
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    file = subtitles(tmp_path / "a.zh.srt", ("0,500", "1,000", "你好"))
    assert export(file, video, "--burn", tmp_path / "a.mp4") == 2
    assert "no font on this computer can draw 你好" in capsys.readouterr().err
    assert not list(tmp_path.glob("*.mp4")) + list(tmp_path.glob(".*"))


def test_an_upright_video_of_odd_size_holds_a_full_line(tmp_path):
    lying = ffmpeg(
        "-f lavfi -i color=black:s=482x270:r=2:d=1,format=yuv444p,scale=481:271", tmp_path / "a.mp4"
    )
    upright = ffmpeg("-display_rotation 90 -i", lying, "-c copy", tmp_path / "b.mp4")
    file = subtitles(tmp_path / "a.zh.srt", ("0,000", "1,000", "国" * 16))
    assert export(file, upright, "--burn", tmp_path / "c.mp4") == 0
    frame = ink(tmp_path / "c.mp4")[0]
    columns, rows = np.flatnonzero(frame.any(axis=0)), np.flatnonzero(frame.any(axis=1))
    assert frame.shape == (482, 272)
    assert 5 < columns[0] < 60 and 212 < columns[-1] < 267 and np.ptp(rows) < 20


def test_styles_and_attached_fonts_stay_in_matroska(video, tmp_path):
    (font := tmp_path / "a.ttf").write_bytes(b"not really a font")
    attach = "-map 0 -c copy -metadata:s:t mimetype=font/ttf -attach"
    source = ffmpeg("-i", video, attach, font, tmp_path / "a.mkv")
    file = subtitles(tmp_path / "a.en.srt", ("0,500", "1,000", "{\\an8}Sign"))
    assert cli.run(["convert", str(file), str(script := tmp_path / "a.en.ass")]) == 0
    for how in ("--burn", "--mux"):
        assert export(script, source, how, tmp_path / "b.mkv") == 0
        with av.open(tmp_path / "b.mkv") as container:
            assert [each.data for each in container.streams.attachments] == [font.read_bytes()]
    media = probe(tmp_path / "b.mkv")
    assert read_embedded(media, media.subtitle_tracks[1]).cues[0].source == "{\\an8}Sign"


def test_bad_outputs_are_refused_and_nothing_changes(video, tmp_path, capsys):
    file = subtitles(tmp_path / "a.en.srt", ("0,500", "1,000", "Hello"))
    (tmp_path / "link.mkv").symlink_to(video)
    before = video.read_bytes()
    causes = {
        video: "is an input",
        "link.mkv": "is an input",
        "a.avi": "must end in",
        "no/a.mp4": "folder",
    }
    for name, cause in causes.items():
        assert export(file, video, "--mux", tmp_path / name) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
    assert video.read_bytes() == before and len(list(tmp_path.iterdir())) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="there, nothing hears of being terminated")
def test_a_terminated_export_leaves_the_old_file_and_no_process(tmp_path):
    short = ffmpeg("-f lavfi -i testsrc=s=640x360:d=1", tmp_path / "short.mp4")
    long = ffmpeg("-stream_loop 600 -i", short, "-c copy", tmp_path / "long.mp4")
    file = subtitles(tmp_path / "a.en.srt", ("0,500", "1,000", "Hello"))
    (output := tmp_path / "old.webm").write_text("old")
    before = set(tmp_path.iterdir())
    command = [sys.executable, Path(main.__file__), "export", file, "--video", long, "--burn"]
    with subprocess.Popen(
        [*command, "-o", output, "--lang", "en"], stderr=subprocess.PIPE
    ) as process:
        assert b"Exporting" in process.stderr.read(20)
        children = psutil.Process(process.pid).children(recursive=True)
        (encoder,) = (child for child in children if "ffmpeg" in child.name())
        process.send_signal(signal.SIGTERM)
        process.communicate()
    with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
        encoder.wait(2)
    assert not encoder.is_running() or encoder.status() == psutil.STATUS_ZOMBIE
    assert set(tmp_path.iterdir()) == before and output.read_text() == "old"
