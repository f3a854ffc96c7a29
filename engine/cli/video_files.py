"""The files and options that `transcribe`, `sync` and `export` share."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from engine.cli import notify
from engine.errors import UserError
from engine.media.probe import Media
from engine.subtitles import formats


def add_audio_track(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--audio-track", metavar="N", type=int, help="counted from 1 (default: the file's own)"
    )


def audio_track(arguments: argparse.Namespace, media: Media) -> int | None:
    number, count = arguments.audio_track, len(media.audio_tracks)
    if number is not None and not 1 <= number <= count:
        raise UserError(f"{media.path}: has no audio track {number}; it has {count}")
    return None if number is None else number - 1


def check_output(output: Path, *inputs: Path) -> None:
    """Before the long work, not after it."""
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise UserError(f"{output}: is an input; write to another file")
    if output.is_dir():
        raise UserError(f"{output}: is a folder")
    if not output.parent.is_dir():
        raise UserError(f"{output}: its folder does not exist")
    if not os.access(output.parent, os.W_OK):
        raise UserError(f"{output}: its folder cannot be written to")


def read_cues(path: Path, encoding: str | None, media: Media) -> formats.SubtitleFile:
    file = formats.read(path, encoding, media.frame_rate)
    if not file.cues:
        raise UserError(f"{path}: has no cues")
    for problem in file.problems:
        notify(f"{path}: {problem}")
    return file


def write_cues(file: formats.SubtitleFile, output: Path, media: Media) -> None:
    if formats.format_for(output) == "microdvd":
        file = replace(file, frame_rate=file.frame_rate or media.frame_rate)
    notify_dropped(output, formats.write(file, output))


def notify_dropped(output: Path, dropped: list[str]) -> None:
    if dropped:
        notify(f"{output}: dropped {'; '.join(dropped)}")
