"""Films with cuts at known frames, spliced from single shots of real clips."""

import random
from functools import cache
from itertools import islice
from pathlib import Path

import av

RATE = 24
# Stretches of frames with no cut in them, model-labelled from contact sheets. Among them are whip
# pans, explosions, gunfire, fades and very dark shots.
SHOTS = {
    "tears-of-steel-battle.webm": "0-52 52-122 122-158 158-221 221-309 309-500 500-715 715-788 "
    "788-872 901-1127 1160-1203 1203-1234 1246-1284 1284-1345 1345-1378 1378-1490 1571-1618 "
    "1618-1650 1650-1689",
    "sintel-trailer.mp4": "50-120 140-215 300-336 336-375 455-510 540-573 573-623 623-660 690-770 "
    "785-845 880-1030",
    "nasa-webb.mp4": "0-140 175-240 240-390",
    "friday.mp4": "0-185",
    "no-audio.mp4": "0-203",
    "silent-audio-track.webm": "0-150",
}


@cache
def _shots(folder: Path) -> list[list[av.VideoFrame]]:
    shots = []
    for name, ranges in SHOTS.items():
        with av.open(str(folder / name)) as container:
            stream = max(container.streams.video, key=lambda each: each.codec_context.width)
            frames = list(container.decode(stream))
        shots += [frames[slice(*map(int, span.split("-")))] for span in ranges.split()]
    return shots


def splice(
    folder: Path,
    path: Path,
    seconds: int,
    seed: int,
    size: tuple[int, int],
    options: dict[str, str],
) -> list[int]:
    """Write a film of shots of 1 to 3 s with libx264's `options`. Returns the cuts' frames."""
    chance, shots = random.Random(seed), _shots(folder)
    frames: list[av.VideoFrame] = []
    cuts, last = [], None
    while len(frames) < seconds * RATE:
        last = chance.choice([shot for shot in shots if shot is not last])
        length = min(len(last), chance.randint(RATE, 3 * RATE))
        start = chance.randint(0, len(last) - length)
        cuts.append(len(frames))
        frames += last[start : start + length]
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", RATE, options)
        stream.cctx.width, stream.cctx.height = size
        for number, frame in enumerate(islice(frames, seconds * RATE)):
            # A copy, or the encoder would be told of the clip's own key frames.
            pixels = frame.to_ndarray(width=size[0], height=size[1], format="yuv420p")
            copy = av.VideoFrame.from_ndarray(pixels, "yuv420p")
            copy.pts = number
            container.mux(stream.encode(copy))
        container.mux(stream.encode())
    return cuts[1:]
