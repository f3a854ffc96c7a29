"""Writes the video: every track that the container can hold, and the subtitles."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine import languages
from engine.atomic import replacing
from engine.errors import UserError
from engine.media.containers import ffmpeg_source, open_container, run_command, times_done
from engine.media.export import lettering
from engine.media.export.targets import MATROSKA, MOV, MP4, WEBM, Target, target_for
from engine.media.export.track import write_track
from engine.media.probe import Media, codec_of
from engine.media.proxy import restamping
from engine.subtitles import markup
from engine.subtitles.formats import SubtitleFile
from engine.subtitles.project import refuse_to_replace

_OUTPUT = "OUTPUT"
_TEXT_SUBTITLES = ("subrip", "ass", "ssa", "webvtt", "mov_text", "text")


@dataclass(frozen=True, slots=True)
class Export:
    subtitles: SubtitleFile
    language: str | None
    media: Media
    output: Path
    burn: bool


@dataclass(frozen=True, slots=True)
class Scratch:
    file: Path
    folder: Path


@contextmanager
def exporting(export: Export) -> Iterator[Scratch]:
    """Yield the place for `write_video`. Its file becomes the output if the block ends well.

    This is apart from the work because a job that is killed cannot clear up after itself.
    """
    media, output = export.media, export.output
    target_for(output)
    refuse_to_replace(media.path, output)
    if export.burn and not media.picture:
        raise UserError(f"{media.path}: has no picture to burn subtitles into")
    if not any(c.end_ms > c.start_ms and markup.plain(c.source) for c in export.subtitles.cues):
        raise UserError(f"{output}: there are no subtitles to put in it")
    with replacing(output) as file, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file.touch()  # A folder that cannot be written to is found before the work.
        yield Scratch(file, Path(folder))


def write_video(export: Export, scratch: Scratch, report: Callable[[float], None]) -> list[str]:
    """Run it as a job. Reports the share that is done, and returns what had to be left out."""
    import ffmpeg

    media, target = export.media, target_for(export.output)
    plan = _Plan(target, ffmpeg_source(fflags="+genpts"))
    if export.burn:
        symbols = lettering.write_script(export.subtitles, export.language, media, scratch.folder)
        plan.dropped += [f"symbols that no font has: {' '.join(symbols)}"] if symbols else []
    # What a container holds now it can hold again, but browsers record WebM against its rules.
    is_same = media.path.suffix.lower() == export.output.suffix.lower() and target is not WEBM
    plan.keep_tracks(media, burn=export.burn, fit=is_same and target.muxer in media.container)
    if not export.burn:
        path, dropped = write_track(export.subtitles, target, scratch.folder)
        plan.dropped += dropped
        plan.add_subtitles(ffmpeg.input(path.name), export.language)
    plan.keep_attachments(media)
    command = ffmpeg.output(*plan.streams, _OUTPUT, progress="pipe:1", **plan.options)
    with run_command(media.path, command, scratch.folder, {_OUTPUT: scratch.file}) as progress:
        for time_ms in times_done(progress):
            report(media.share(time_ms))
    report(1.0)
    with scratch.file.open("rb+") as written:
        os.fsync(written.fileno())  # Here, so that the window need not wait for the disk.
    return list(dict.fromkeys(plan.dropped))


class _Plan:
    """The streams of the output in their order, with ffmpeg's options for each."""

    def __init__(self, target: Target, source: Any) -> None:
        self.target, self.source = target, source
        self.streams: list[Any] = []
        self.options: dict[str, Any] = {"format": target.muxer}
        self.dropped: list[str] = []
        if target in (MP4, MOV):
            self.options["movflags"] = "+faststart"

    def keep_tracks(self, media: Media, *, burn: bool, fit: bool) -> None:
        """With `fit`, any codec is known to fit."""
        from av.stream import Disposition

        with open_container(media.path) as container:
            for stream in container.streams.video:
                codec = codec_of(stream)
                if stream.disposition & Disposition.attached_pic:
                    self._keep_cover(stream.index, codec)
                elif burn or not (fit or codec in self.target.pictures):
                    self._encode_picture(stream.index, media, burn=burn)
                else:
                    self._keep(stream.index, c="copy")
        for track in media.audio_tracks:
            if fit or track.codec in self.target.sounds:
                self._keep(track.stream, c="copy")
            else:
                # Opus refuses some layouts of surround sound under their other names.
                layouts = "aformat=channel_layouts=7.1|5.1|stereo|mono"
                self._keep(track.stream, c=self.target.sound_encoder, filter=layouts)
        for track in media.subtitle_tracks:
            fits = track.codec in self.target.subtitles
            if fits or track.codec in _TEXT_SUBTITLES:
                # Or a player would show these in place of the new ones, or over them.
                codec = "copy" if fits else self.target.subtitle_encoder
                self._keep(track.stream, c=codec, disposition="-default")
            else:
                self.dropped.append(f"the subtitle track {track.label}")

    def add_subtitles(self, track: Any, language: str | None) -> None:
        index = self._add(
            track["0"], c="mov_text" if self.target in (MP4, MOV) else "copy", disposition="default"
        )
        if language:
            code = languages.three_letters(language, bibliographic=self.target is not MP4)
            self.options[f"metadata:s:{index}"] = f"language={code}"

    def keep_attachments(self, media: Media) -> None:
        with open_container(media.path) as container:
            for stream in container.streams.attachments:
                if self.target is MATROSKA:
                    self._keep(stream.index, c="copy")
                else:
                    self.dropped.append("attached fonts and pictures")

    def _keep_cover(self, index: int, codec: str) -> None:
        if self.target is MP4 and codec in ("mjpeg", "png"):
            self._keep(index, c="copy")
        else:
            self.dropped.append("the cover picture")

    def _encode_picture(self, index: int, media: Media, *, burn: bool) -> None:
        filters = [lettering.FILTER] if burn else []
        if media.container == "avi" and media.picture:
            filters.insert(0, restamping(media.picture))
        # What every player shows: even sizes, and 8 bits.
        filters += ["pad=ceil(iw/2)*2:ceil(ih/2)*2", "format=yuv420p"]
        self._keep(
            index,
            filter=",".join(filters),
            fps_mode="passthrough",
            enc_time_base="demux",
            **self.target.picture_encoder,
        )

    def _keep(self, index: int, **options: Any) -> None:
        self._add(self.source[str(index)], **options)

    def _add(self, stream: Any, **options: Any) -> int:
        index = len(self.streams)
        self.streams.append(stream)
        self.options |= {f"{name}:{index}": value for name, value in options.items()}
        return index
