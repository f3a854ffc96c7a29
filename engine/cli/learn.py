"""`subloom learn`: teach the memory from earlier translations."""

import argparse
from functools import partial
from pathlib import Path

from engine.cli import notify
from engine.cli.video_files import add_audio_track, audio_track
from engine.media.probe import probe
from engine.memory.series import open_memory, open_series
from engine.translate.pairs import read_pairs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="SRC", type=Path, help="subtitles, bilingual subtitles, or a TSV of pairs"
    )
    parser.add_argument(
        "target", metavar="TGT", type=Path, nargs="?", help="the translation of the subtitles"
    )
    parser.add_argument("--from", dest="source_language", metavar="L", required=True)
    parser.add_argument("--to", dest="target_language", metavar="L", required=True)
    parser.add_argument(
        "--video", metavar="V", type=Path, help="learn who speaks each line, and in what scene"
    )
    add_audio_track(parser)
    add_memory_options(parser)


def add_memory_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--memory", metavar="FILE", type=Path, help="a memory file of your own")
    choice.add_argument("--series", metavar="NAME", help="a series (default: the default one)")


def run(options: argparse.Namespace) -> int:
    languages = options.source_language, options.target_language
    perceiving = None
    if video := options.video:
        from engine.cli.perceiving import perceive

        track = audio_track(options, probe(video))
        perceiving = partial(perceive, video, track, open_series(options.series))
    harvest = read_pairs(options.source, options.target, languages, perceiving)
    with open_memory(options.memory, options.series, create=True) as store:
        report = harvest.teach(store)
    for notice in harvest.notices:
        notify(notice)
    print(report)
    return 0
