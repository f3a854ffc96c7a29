"""subloom export FILE --video V (--mux | --burn) -o OUT"""

import argparse
from pathlib import Path

from engine import languages
from engine.cli import notify
from engine.cli.long_work import run_job, share_bar
from engine.cli.video_files import check_output, notify_dropped, read_cues
from engine.media.export.targets import EXTENSIONS
from engine.media.export.video import Export, exporting, write_video
from engine.media.probe import probe
from engine.subtitles import project
from engine.subtitles.export import Content, delivered
from engine.translate.detection import detect_language


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="subtitles, or a project for its translation")
    add("--video", metavar="V", type=Path, required=True)
    how = parser.add_mutually_exclusive_group(required=True)
    how.add_argument("--mux", action="store_true", help="add a track, which viewers can turn off")
    how.add_argument("--burn", action="store_true", help="draw the subtitles into the picture")
    ends = f"ends in {', '.join(EXTENSIONS)}"
    add("-o", "--output", metavar="OUT", type=Path, required=True, help=ends)
    add("--lang", metavar="L", help="the language of FILE (default: detected)")
    add("--encoding", metavar="E", help="the encoding of FILE (default: detected)")


def run(arguments: argparse.Namespace) -> int:
    path, output = arguments.file, arguments.output
    language = arguments.lang and languages.normalise(arguments.lang)
    check_output(output, path, arguments.video)
    media = probe(arguments.video)
    if path.suffix.lower() == project.EXTENSION:
        work = project.load(path)
        file, language = delivered(work, Content.TRANSLATION), language or work.target_language
    else:
        file = read_cues(path, arguments.encoding, media)
    language = language or detect_language(file.cues, path)
    export = Export(file, language, media, output, arguments.burn)
    with exporting(export) as scratch, share_bar("Exporting") as progress:
        dropped = run_job(media.path, write_video, export, scratch, on_report=progress)
    notify_dropped(output, dropped)
    notify(f"{output}: written, with {len(file.cues):,} cues")
    return 0
