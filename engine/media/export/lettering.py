"""Subtitles as the script that libass draws, with a check that some font has every character."""

import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from engine.errors import UserError
from engine.media.containers import open_container
from engine.media.probe import Media
from engine.subtitles import formats, markup
from engine.subtitles.cue import Cue
from engine.subtitles.formats import SubtitleFile, ass

# Filter text has a syntax of its own, so ffmpeg runs in the work folder and sees only these names.
_SCRIPT, _FONTS = "script.ass", "fonts"
FILTER = f"ass={_SCRIPT}:fontsdir={_FONTS}"

# Any font with the characters would be found, but perhaps one with another country's shapes.
_HAN_FONTS = {
    "win32": ("Microsoft YaHei", "Microsoft JhengHei", "Yu Gothic", "Malgun Gothic"),
    "darwin": ("Hiragino Sans GB", "Heiti TC", "Hiragino Sans", "Apple SD Gothic Neo"),
}.get(sys.platform, tuple(f"Noto Sans CJK {region}" for region in ("SC", "TC", "JP", "KR")))
_FONT_OF = dict(zip(("zh", "zh-Hant", "ja", "ko"), _HAN_FONTS, strict=True))
_HEIGHT = 1080
_STYLE = f"{ass.PREFIX}style"
_NO_GLYPH = re.compile(rb"failed to find any fallback with glyph 0x([0-9A-F]+)")


def write_script(file: SubtitleFile, language: str | None, media: Media, folder: Path) -> list[str]:
    """Prepare `folder` for FILTER. Returns the symbols that no font has, which are left out."""
    _unpack_fonts(media, folder / _FONTS)
    if file.format not in ("ass", "ssa"):
        header = _header(_FONT_OF.get(language or "", "Arial"), *_shape(media))
        file = SubtitleFile(file.cues, "ass", header)
    # With a frame rate, times round down to ASS's hundredths and so stay on their frames.
    file = replace(file, frame_rate=media.frame_rate)
    missing = _undrawable(file, folder)
    if letters := "".join(filter(str.isalnum, missing)):
        raise UserError(
            f"{media.path}: no font on this computer can draw {letters[:10]}; install one that "
            "can, such as Noto Sans CJK (fonts-noto-cjk), or add the subtitles as a track"
        )
    left_out = dict.fromkeys(map(ord, missing))
    cues = [replace(cue, source=cue.source.translate(left_out)) for cue in file.cues]
    formats.write(replace(file, cues=cues), folder / _SCRIPT)
    return missing


def _header(font: str, aspect: float, pixel_aspect: float) -> str:
    width = round(_HEIGHT * aspect)
    # A full line fits across an upright picture too. Han fonts come out smaller for their size.
    size = min(_HEIGHT / 16, width / 21) * (1.25 if font in _HAN_FONTS else 1)
    style = {
        "Name": "Default",
        "Fontname": font,
        "Fontsize": round(size),
        "PrimaryColour": "&H00FFFFFF",
        "OutlineColour": "&H00000000",
        "ScaleX": round(100 / pixel_aspect),
        "ScaleY": 100,
        "BorderStyle": 1,
        "Outline": round(size / 20, 1),
        "Alignment": 2,
        "MarginL": width // 30,
        "MarginR": width // 30,
        "MarginV": _HEIGHT // 20,
        # libass's sign that each line's direction comes from its letters, as Arabic needs.
        "Encoding": -1,
    }
    return (
        f"[Script Info]\nScriptType: v4.00+\nPlayResX: {width}\nPlayResY: {_HEIGHT}\n"
        "ScaledBorderAndShadow: yes\nYCbCr Matrix: None\n\n"
        f"[V4+ Styles]\nFormat: {', '.join(style)}\nStyle: {','.join(map(str, style.values()))}\n\n"
        "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
    )


def _shape(media: Media) -> tuple[float, float]:
    """Width over height as the picture is shown, and the same for one of its pixels."""
    assert media.picture
    with open_container(media.path) as container:
        stream = next(s for s in container.streams.video if s.index == media.picture.stream)
        ratio = stream.sample_aspect_ratio
        pixel = ratio.num / ratio.den if ratio else 1.0
        frame = next(container.decode(stream), None)
        if frame is None:
            raise UserError(f"{media.path}: has no picture to burn subtitles into")
        aspect = frame.width / frame.height * pixel
        return (1 / aspect, 1 / pixel) if abs(frame.rotation) == 90 else (aspect, pixel)


def _unpack_fonts(media: Media, folder: Path) -> None:
    """A Matroska file carries the fonts that its styled subtitles name."""
    folder.mkdir()
    with open_container(media.path) as container:
        for stream in container.streams.attachments:
            (folder / str(stream.index)).write_bytes(stream.data)


def _undrawable(file: SubtitleFile, folder: Path) -> list[str]:
    """libass draws a box for a character that it has no font for, and says so only in its log."""
    import imageio_ffmpeg

    # By style, since a script may bring its own font for one of them.
    used = defaultdict[str, set[str]](set)
    for cue in file.cues:
        used[dict(cue.attributes).get(_STYLE, "Default")].update(markup.plain(cue.source))
    cues = [
        Cue(0, 1000, " ".join(filter(str.isprintable, characters)), attributes=((_STYLE, style),))
        for style, characters in used.items()
    ]
    formats.write(replace(file, cues=cues, asides=[]), folder / _SCRIPT)
    command = f"-nostdin -v warning -f lavfi -i color=s=64x64 -vf {FILTER} -frames 1 -f null -"
    log = subprocess.run(
        [imageio_ffmpeg.get_ffmpeg_exe(), *command.split()],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ).stderr
    missing = {chr(int(code, 16)) for code in _NO_GLYPH.findall(log)}
    # Glyph 0 is missed where there is no font at all.
    if "\0" in missing:
        missing = set().union(*used.values())
    return sorted(character for character in missing if not character.isspace())
