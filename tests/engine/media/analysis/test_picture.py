import av
import numpy as np
import pytest

from engine.media.analysis import decoding
from engine.media.analysis.picture import watch
from engine.media.probe import probe
from tests.clips import beep, ffmpeg, numbered
from tests.films import SIZE, film, shot

LENGTHS = 29, 30, 31, 32, 25
CUTS_MS = [1208, 2458, 3750, 5083]


def spliced():
    return [picture for seed, count in enumerate(LENGTHS) for picture in shot(seed, count)]


def cuts_of(path):
    return watch(probe(path)).cuts_ms.tolist()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        # The cuts fall on every place in a run of B-frames, and on no key frame.
        ("a.mp4", {"x264-params": "scenecut=0:bframes=3:b-adapt=0"}),
        ("a.mkv", {}),
        ("a.ts", {"x264-params": "scenecut=0:bframes=3:b-adapt=0"}),
        ("a.avi", {"codec": "mpeg4", "bf": "2"}),
        ("a.webm", {"codec": "libvpx", "deadline": "realtime"}),
    ],
)
def test_cuts_are_found_on_their_frames(tmp_path, name, options):
    assert cuts_of(film(tmp_path / name, spliced(), **options)) == pytest.approx(CUTS_MS, abs=1)


def test_a_cut_among_skipped_frames_is_found_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_SURPRISE", 1e9)
    path = film(tmp_path / "a.mp4", spliced(), **{"x264-params": "scenecut=0:b-adapt=0"})
    assert len(list(decoding.rough_frames(probe(path)))) < 0.6 * sum(LENGTHS)
    assert cuts_of(path) == CUTS_MS


def test_other_pixel_formats_and_a_late_picture(tmp_path):
    plain = film(tmp_path / "a.mp4", spliced())
    options = "-pix_fmt yuv444p10le -preset ultrafast -fps_mode passthrough -output_ts_offset 7"
    late = ffmpeg(beep(0, 1), "-itsoffset 2 -i", plain, options, "-c:a flac", tmp_path / "b.mkv")
    assert cuts_of(late) == pytest.approx([2000 + cut for cut in CUTS_MS], abs=1)


def test_slides_at_a_variable_rate(tmp_path):
    slides = [shot(seed, 1)[0] for seed in (1, 2, 3)]
    pictures = [slide for slide in slides for _ in range(5)]
    ticks = [start + n for start in (0, 240, 264) for n in range(5)]
    looked = []
    shots = watch(probe(film(tmp_path / "a.mkv", pictures, ticks, bf="0")), looked.append)
    assert shots.cuts_ms.tolist() == [10_000, 11_000]
    assert shots.looks_ms.tolist() == [0, 10_000, 11_000]
    for frame, slide in zip(looked, slides, strict=True):
        assert np.abs(decoding.upright(frame, *SIZE).astype(int) - slide).mean() < 6
    assert shots.motion[4:36].max() == 0


def test_flashes_fades_and_fast_pans_are_not_cuts(tmp_path):
    flashing = shot(1, 48)
    flashing[10] = np.full_like(flashing[10], 255)
    flashing[30:] = [(picture * 0.55).astype(np.uint8) for picture in flashing[30:]]
    fading = [(p * abs(1 - n / 12)).astype(np.uint8) for n, p in enumerate(shot(2, 24))]
    on_threes = [picture for picture in shot(4, 16, 6) for _ in range(3)]
    for number, pictures in enumerate((flashing, fading, shot(3, 48, 14), on_threes)):
        assert cuts_of(film(tmp_path / f"{number}.mp4", pictures)) == [], number


@pytest.mark.parametrize("pan_px", [0, 1, 2])
def test_motion_is_in_widths_a_second(tmp_path, pan_px):
    motion = watch(probe(film(tmp_path / "a.mp4", shot(1, 72, pan_px)))).motion
    assert np.median(motion) == pytest.approx(24 * pan_px / SIZE[0], rel=0.3, abs=0.005)


def test_a_file_that_was_cut_off_gives_what_it_has(tmp_path):
    path = film(tmp_path / "a.mkv", spliced())
    with av.open(path) as container:
        end = next(packet.pos for packet in container.demux() if packet.pts > 3000)
    path.write_bytes(path.read_bytes()[: end + 9])
    assert cuts_of(path) == pytest.approx(CUTS_MS[:2], abs=1)


def test_a_turned_video_is_seen_upright(tmp_path):
    plain = film(tmp_path / "a.mp4", shot(1, 3))
    turned = ffmpeg("-display_rotation 90 -i", plain, "-c copy", tmp_path / "b.mp4")
    shown = ffmpeg("-i", turned, "-crf 5", tmp_path / "c.mp4")
    ours, theirs = (
        decoding.upright(next(decoding.frames_from(probe(path), 0))[1], 200, 160).astype(int)
        for path in (turned, shown)
    )
    assert ours.shape == (160, 96, 3) and np.abs(ours - theirs).mean() < 3


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_the_frame_at_a_time_is_the_one_on_screen(tmp_path, name):
    media = probe(numbered(tmp_path / name, rate=25))
    for time_ms, number in ((0, 0), (1000, 25), (1039, 25), (2290, 57), (9000, 71)):
        _, frame = next(decoding.frames_from(media, time_ms))
        bars = frame.to_ndarray(format="gray")[45, 8::16] > 128
        assert sum(1 << bit for bit in np.flatnonzero(bars)) == number
