"""subloom transcribe VIDEO"""

import argparse
import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from engine import languages
from engine.cli import notify
from engine.cli.long_work import run_job, stage_bars
from engine.cli.video_files import add_audio_track, audio_track, check_output, write_cues
from engine.errors import UserError
from engine.jobs.transcription import Transcript, Transcription, transcribe
from engine.media.probe import Media, probe
from engine.subtitles import formats
from engine.subtitles.checks import Checker
from engine.subtitles.profiles import load_profile


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("video", metavar="VIDEO", type=Path, help="or a sound file")
    add("--lang", metavar="L", help="the language that is spoken (default: detected)")
    add("--model", metavar="M", help="a Whisper model's name or folder (default: whisper-small)")
    add("-o", "--output", metavar="OUT", type=Path, help="(default: NAME.L.srt beside VIDEO)")
    add("--profile", metavar="P", help="the style that cues are cut for (default: netflix)")
    add_audio_track(parser)


def run(arguments: argparse.Namespace) -> int:
    video, output = arguments.video, arguments.output
    if output:
        formats.format_for(output)
        check_output(output, video)
    media = probe(video)
    order = Transcription(
        media,
        languages.normalise(arguments.lang) if arguments.lang else None,
        arguments.model,
        arguments.profile,
        audio_track(arguments, media),
        vet=None if output else partial(_beside, video),
    )
    transcript = _run(order)
    output = output or _beside(video, transcript.language)
    write_cues(formats.SubtitleFile(transcript.cues), output, media)
    checker = Checker(load_profile(arguments.profile, transcript.language))
    findings = checker.check([replace(c, source="", target=c.source) for c in transcript.cues])
    left = f"; style findings, which `subloom check` lists: {len(findings)}" if findings else ""
    language = languages.name(transcript.language)
    notify(f"{output}: {len(transcript.cues):,} cues written, in {language}{left}")
    return 0


def transcribed(
    media: Media, language: str | None, model: str | None, audio_track: int | None = None
) -> Transcript:
    """For a command that finds a video without subtitles."""
    return _run(Transcription(media, language, model, audio_track=audio_track))


def _run(order: Transcription) -> Transcript:
    def show(report: str | tuple[str, float]) -> None:
        if isinstance(report, str):
            with tqdm.external_write_mode(sys.stderr):
                notify(report)
        else:
            progress(*report)

    with stage_bars() as progress:
        return run_job(order.media.path, transcribe, order, on_report=show)


def _beside(video: Path, language: str) -> Path:
    output = video.with_name(f"{video.stem}.{language}.srt")
    if os.path.lexists(output):
        raise UserError(f"{output}: exists already; name it with -o to replace it")
    check_output(output)
    return output
