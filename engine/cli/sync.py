"""subloom sync FILE --video V -o OUT"""

import argparse
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from engine.cli import notify
from engine.cli.long_work import share_bar
from engine.cli.video_files import add_audio_track, audio_track, check_output, read_cues, write_cues
from engine.errors import UserError
from engine.media.probe import probe
from engine.media.sync.verdict import find_retiming
from engine.subtitles import formats


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="subtitles in any format")
    add("--video", metavar="V", type=Path, required=True, help="or a sound file")
    add("-o", "--output", metavar="OUT", type=Path, required=True)
    add("--encoding", metavar="E", help="the encoding of FILE (default: detected)")
    add_audio_track(parser)


def run(arguments: argparse.Namespace) -> int:
    path, output = arguments.file, arguments.output
    formats.format_for(output)
    check_output(output, path, arguments.video)
    media = probe(arguments.video)
    file = read_cues(path, arguments.encoding, media)
    track = audio_track(arguments, media)
    try:
        with share_bar("Listening") as progress:
            retiming = find_retiming(file.cues, media, track, progress)
    except UserError as error:
        raise UserError(f"{path}: nothing was changed: {error}") from error
    cues = sorted(retiming.apply(file.cues), key=attrgetter("start_ms"))
    write_cues(replace(file, cues=cues), output, media)
    for sentence in retiming.describe(file.cues):
        notify(f"{output}: {sentence}")
    return 0
