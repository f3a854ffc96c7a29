"""subloom translate IN... --to L"""

import argparse
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from tqdm import tqdm

from engine import languages
from engine.cli import notify
from engine.cli.progress import download_bar
from engine.cli.translate_files import Errand, plan, read
from engine.cli.video_files import add_audio_track, audio_track
from engine.errors import UserError
from engine.media.probe import probe
from engine.memory.series import open_series
from engine.subtitles import formats
from engine.subtitles.cue import Cue
from engine.translate.detection import detect_language
from engine.translate.drafts import Setup
from engine.translate.glossary.flags import term_faults
from engine.translate.pipeline import Pipeline
from engine.translate.workbench import Workbench

_DOUBTS_LISTED = 10
# A model may be loaded several times for a folder in several languages.
_notify_once = cache(notify)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", metavar="IN", type=Path, nargs="*", help="subtitles, a video or a folder")
    add("--to", dest="target", metavar="L", required=True, help="the language to translate into")
    add("--from", dest="source", metavar="L", help="the language of IN (default: detected)")
    add(
        "-o",
        "--output",
        metavar="OUT",
        help="a file, or a folder for several (default: NAME.L.srt beside each input)",
    )
    add("--video", metavar="V", type=Path, help="use its sound and picture; with no IN, as IN")
    add_audio_track(parser)
    add("--speech-model", metavar="M", help="transcribes a video that has no subtitles")
    add("--model", metavar="M", help="a catalogue or hub name, or a folder")
    memory = parser.add_mutually_exclusive_group()
    memory.add_argument("--memory", metavar="FILE", type=Path, help="(default: the series' own)")
    memory.add_argument("--no-memory", action="store_true", help="translate without any memory")
    add("--series", metavar="NAME", help="use its memory, glossary, profile and file naming")
    add("--glossary", metavar="FILE", type=Path, help="CSV, TSV or TBX (default: the series' own)")
    add("--each-cue", action="store_true", help="translate every cue alone, with no joining")
    add("--profile", metavar="P", help="the style that lines are broken for (default: netflix)")
    add("--speed", choices=("fast", "balanced", "best"), default="balanced")
    add("--encoding", metavar="E", help="the encoding of IN (default: detected)")


def run(arguments: argparse.Namespace) -> int:
    setup = Setup(
        languages.normalise(arguments.source) if arguments.source else "",
        languages.normalise(arguments.target),
        model=arguments.model,
        speed=arguments.speed,
        profile=arguments.profile,
        series=arguments.series,
        memory=arguments.memory,
        use_memory=not arguments.no_memory,
        glossary=arguments.glossary,
        each_cue=arguments.each_cue,
    )
    if arguments.video and not arguments.video.is_file():
        raise UserError(f"{arguments.video}: there is no such video")
    if not arguments.inputs and not arguments.video:
        raise UserError("translate: name subtitles, a video or a folder (see --help)")
    series = open_series(setup.series)
    inputs = arguments.inputs or [arguments.video]
    errands, failed = plan(inputs, arguments.output, setup, series, arguments.target)
    if arguments.video and len(errands) > 1:
        raise UserError(f"{arguments.video}: --video goes with one input, not {len(errands)}")

    workbench = Workbench()
    refusals: dict[str, UserError] = {}
    for errand in errands:
        try:
            _translate(errand, setup, workbench, refusals, arguments)
        except UserError as error:
            notify(f"subloom: {error}")
            failed += 1
    return 2 if failed else 0


def _translate(
    errand: Errand,
    setup: Setup,
    workbench: Workbench,
    refusals: dict[str, UserError],
    arguments: argparse.Namespace,
) -> None:
    errand = replace(errand, video=arguments.video or errand.video)
    path, video = errand.source, errand.video
    errand.check_output()
    track = audio_track(arguments, probe(video)) if video else None
    file = read(path, setup, arguments.encoding)
    if file is None:
        from engine.cli.transcribe import transcribed

        notify(f"{path}: has no subtitles as text, beside it or inside it, so it is transcribed")
        heard = transcribed(probe(path), setup.source or None, arguments.speech_model, track)
        file, setup = formats.SubtitleFile(heard.cues), replace(setup, source=heard.language)
    if not file.cues:
        raise UserError(f"{path}: has no cues")
    source = setup.source or detect_language(file.cues, path)
    if source is None:
        raise UserError(f"{path}: has no words to tell its language by; name it with --from")
    if source == setup.target:
        if errand.is_optional:
            return notify(f"{path}: skipped, as it is in {languages.name(source)} already")
        raise UserError(f"{path}: is in {languages.name(source)} already")
    if source not in refusals:  # A model that could not be had is not waited for again.
        try:
            pipeline = _open(workbench, replace(setup, source=source))
        except UserError as error:
            refusals[source] = error
    if source in refusals:
        raise UserError(f"{path}: {refusals[source]}")

    for problem in file.problems:
        notify(f"{path}: {problem}")
    title = f"{path.name} ({languages.name(source)})"
    cues = [replace(cue, id=row) for row, cue in enumerate(file.cues)]
    if video:
        from engine.cli.perceiving import perceive

        signals = perceive(video, track, open_series(setup.series), cues)
        pipeline = replace(pipeline, signals=signals)
    cues = _drafted(pipeline, cues, title)
    errand.check_output()
    translated = [replace(cue, source=cue.target) for cue in cues]
    header = re.sub(r"(?m)^Language: .*", f"Language: {setup.target}", file.header, count=1)
    dropped = formats.write(replace(file, header=header, cues=translated), errand.output)
    if dropped:
        notify(f"{errand.output}: dropped {'; '.join(dropped)}")
    notify(f"{errand.output}: {len(cues):,} cues written{_doubted(cues, pipeline)}")


def _open(workbench: Workbench, setup: Setup) -> Pipeline:
    with download_bar(desc="Downloading") as progress:
        return workbench.pipeline(setup, _notify_once, progress)


def _drafted(pipeline: Pipeline, cues: list[Cue], title: str) -> list[Cue]:
    with tqdm(desc=title, total=len(cues), unit=" cues") as bar:
        drafted = pipeline.translate(
            cues, progress=lambda share: bar.update(int(share * len(cues)) - bar.n)
        )
        bar.update(len(cues) - bar.n)
    return drafted


def _doubted(cues: list[Cue], pipeline: Pipeline) -> str:
    numbers = defaultdict[str, list[str]](list)
    for row, cue in enumerate(cues):
        faults = term_faults(cues, row, pipeline.glossary, pipeline.signals)
        for doubt in (*cue.doubts, *(fault.message for fault in faults)):
            numbers[doubt].append(str(row + 1))
    lines = []
    for doubt, found in numbers.items():
        more = f" and {len(found) - _DOUBTS_LISTED} more" if len(found) > _DOUBTS_LISTED else ""
        lines.append(f"\n  {doubt}: cue {', '.join(found[:_DOUBTS_LISTED])}{more}")
    return f"; review these:{''.join(lines)}" if lines else ""
