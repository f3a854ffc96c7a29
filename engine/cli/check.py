"""subloom check FILE --lang L"""

import argparse
import json
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from engine import languages
from engine.cli import check_wording, notify
from engine.cli.convert import frame_rate
from engine.errors import UserError
from engine.subtitles import edits, formats, project
from engine.subtitles.checks import Checker, Finding, Rule
from engine.subtitles.cue import Cue
from engine.subtitles.formats.clock import timestamp
from engine.subtitles.markup import plain
from engine.subtitles.pairing import share_out
from engine.subtitles.profiles import load_profile
from engine.subtitles.project import Project

STYLE = "style"
_KINDS = ("grammar", "spelling", STYLE)


@dataclass(frozen=True, slots=True)
class _Entry:
    cue: int
    kind: str
    message: str
    # The cue's text after this one fix, which may change only a time.
    fixed: str | None


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="subtitles in any format, or a project")
    add("--lang", metavar="L", help="their language (default: from a name such as film.de.srt)")
    add("--only", metavar="KINDS", help="some of grammar,spelling,style (default: all)")
    add("--profile", metavar="P", help="netflix (default), netflix-children, bbc, ted or a file")
    add("--source", metavar="FILE", type=Path, help="the original, for numbers and missing cues")
    add("--from", dest="source_lang", metavar="L", help="its language (default: from its name)")
    add("--series", metavar="NAME", help="the series whose glossary to keep to")
    add("--glossary", metavar="FILE", type=Path, help="CSV, TSV or TBX (default: the series' own)")
    add("--lock-timing", action="store_true", help="change no time; report its faults apart")
    add("--fps", type=frame_rate, help="frames a second, for gaps (default: 24)")
    add("--video", metavar="V", type=Path, help="the video, to check times against its cuts")
    add("--encoding", metavar="E", help="the encoding of FILE (default: detected)")
    add("--json", action="store_true", help="print the findings as JSON")
    add("--fix", action="store_true", help="make every fix, and write the result to OUT")
    add("-o", "--output", metavar="OUT", type=Path, help="the file that --fix writes")


def run(arguments: argparse.Namespace) -> int:
    kinds = _kinds(arguments.only)
    _check_usage(arguments)
    path = arguments.file
    if path.suffix.lower() == project.EXTENSION:
        work = project.load(path)
        file, source_language = work.layout, work.source_language or ""
    else:
        file, source_language = _read(path, arguments.encoding, arguments.fps), None
        work = Project([replace(cue, source="", target=cue.source) for cue in file.cues])
    cues = [replace(cue, id=number) for number, cue in enumerate(work.cues, 1)]
    language = _language(arguments.lang or work.target_language, path, "--lang")
    profile = load_profile(arguments.profile or work.profile, language)

    missing: list[Finding] = []
    sources = []
    if arguments.source:
        source_language = _language(arguments.source_lang, arguments.source, "--from")
        sources = _read(arguments.source, None, arguments.fps).cues
        cues, missing = _with_sources(cues, sources, source_language)
    fps = arguments.fps or file.frame_rate
    checker = Checker(profile, source_language, fps, arguments.lock_timing or work.timing_locked)
    if arguments.video and STYLE in kinds:
        checker = _with_cuts(checker, arguments.video, arguments.fps)

    if arguments.fix:
        project.refuse_to_replace(work.source_path, arguments.output)
        if file.problems and _is_same(arguments.output, path):
            raise UserError(f"{path}: {file.problems[0]}; write to another file, to lose nothing")
    named = source_language or (
        arguments.source_lang and languages.normalise(arguments.source_lang)
    )
    series, glossaries = arguments.series or work.series, []
    if source_language or kinds != [STYLE]:
        glossaries = check_wording.glossaries(arguments.glossary, series, named, language)

    wording = check_wording.check(cues, language, kinds, glossaries, source_language or "")
    entries = [_Entry(p.cue_id, p.kind, p.message, p.fixed) for p in wording.proposals]
    checked, report = list(wording.kinds), list[Finding]()
    if STYLE in kinds:
        findings, report = _style(checker, cues, sources if arguments.source else None)
        findings += missing + check_wording.term_findings(
            cues, glossaries if source_language else []
        )
        entries += (
            _Entry(f.cue_id, STYLE, f.message, f.fixed.target if f.fixed else None)
            for f in findings
        )
        checked.append(f"{STYLE} ({profile.title})")
    entries.sort(key=lambda entry: entry.cue)

    if arguments.fix:
        reworded = wording.applied_to(cues)
        fixed = {cue.id: cue for cue in checker.fix_all(reworded).put} if STYLE in kinds else {}
        _write_fixed(file, cues, [fixed.get(cue.id, cue) for cue in reworded], arguments.output)
    _print(entries, cues, path, as_json=arguments.json)
    if report:
        notify(f"Timing faults that came with the source ({len(report)}):")
        for finding in report:
            notify(f"  {_place(path, cues[finding.cue_id - 1])}: {finding.message}")
    notify(f"{path}: checked {', '.join(checked)} in {language}; findings: {len(entries)}")
    if wording.failure:
        notify(f"subloom: {path}: grammar was NOT checked: {wording.failure}")
    return 1 if entries else 2 if wording.failure else 0


def _with_cuts(checker: Checker, video: Path, fps: float | None) -> Checker:
    from engine.cli.long_work import share_bar
    from engine.jobs.analysis import find_cuts
    from engine.media.probe import probe

    media, cuts_ms = probe(video), checker.cuts_ms
    if checker.profile.cut_reach_ms:
        with share_bar("Finding cuts") as show:
            cuts_ms = find_cuts(
                media, lambda done_ms: show(done_ms / max(done_ms, media.duration_ms, 1))
            )
    else:
        notify(f"The profile {checker.profile.title} has no rule for cuts.")
    return replace(checker, cuts_ms=cuts_ms, frame_rate=fps or media.frame_rate)


def _style(
    checker: Checker, cues: list[Cue], sources: list[Cue] | None
) -> tuple[list[Finding], list[Finding]]:
    """The translation's faults, and those of timing that came with the source."""
    findings, report = checker.check(cues), checker.report(cues)
    if sources is None:
        return findings, report
    # A fault at times that the source does not have is the translation's own.
    times = {(cue.start_ms, cue.end_ms) for cue in sources}
    own = {cue.id for cue in cues if (cue.start_ms, cue.end_ms) not in times}
    findings += [finding for finding in report if finding.cue_id in own]
    return findings, [finding for finding in report if finding.cue_id not in own]


def _kinds(only: str | None) -> list[str]:
    asked = _KINDS if only is None else [kind.strip().lower() for kind in only.split(",")]
    for kind in asked:
        if kind not in _KINDS:
            raise UserError(f"--only: unknown kind {kind!r}; the kinds are {', '.join(_KINDS)}")
    return [kind for kind in _KINDS if kind in asked]


def _check_usage(arguments: argparse.Namespace) -> None:
    if arguments.fix != bool(arguments.output):
        raise UserError("--fix and -o OUT go together: --fix writes the mended subtitles to OUT")
    if arguments.output:
        formats.format_for(arguments.output)
        if arguments.source and _is_same(arguments.output, arguments.source):
            raise UserError(f"{arguments.output}: is the source; write to another file")


def _is_same(output: Path, path: Path) -> bool:
    return output.exists() and output.samefile(path)


def _language(code: str | None, path: Path, option: str) -> str:
    language = languages.normalise(code) if code else languages.from_file_name(path)
    if language is None:
        raise UserError(f"{path}: its name does not say its language; give {option}")
    return language


def _read(path: Path, encoding: str | None, fps: float | None) -> formats.SubtitleFile:
    file = formats.read(path, encoding, fps)
    for problem in file.problems:
        notify(f"{path}: {problem}")
    return file


def _with_sources(
    cues: list[Cue], sources: list[Cue], language: str
) -> tuple[list[Cue], list[Finding]]:
    """The cues with their source text, and a finding for each source cue that was left out."""
    sources = [cue for cue in sources if plain(cue.source)]
    parts, unmatched = share_out(cues, sources, language)
    paired = [
        replace(cue, source=edits.stack(part.text for part in own))
        for cue, own in zip(cues, parts, strict=True)
    ]
    if unmatched and not cues:
        raise UserError("the translation has no cues to compare with the source")
    missing, row = [], 0
    for source in map(sources.__getitem__, unmatched):
        while row + 1 < len(cues) and cues[row + 1].start_ms <= source.start_ms:
            row += 1
        message = f"Not translated: the source's cue at {timestamp(source.start_ms)} is missing"
        missing.append(Finding(Rule.UNTRANSLATED, cues[row].id, message))
    return paired, missing


def _write_fixed(
    file: formats.SubtitleFile, cues: list[Cue], mended: list[Cue], output: Path
) -> None:
    written = [replace(cue, source=cue.target or cue.source, target="") for cue in mended]
    if dropped := formats.write(replace(file, cues=written), output):
        notify(f"{output}: dropped {'; '.join(dropped)}")
    changed = [(old, new) for old, new in zip(cues, mended, strict=True) if old != new]
    retimed = sum(old.end_ms != new.end_ms for old, new in changed)
    started = sum(old.start_ms != new.start_ms for old, new in changed)
    also = f"; in-times moved to cuts: {started}" if started else ""
    notify(f"{output}: cues fixed: {len(changed)}; out-times moved: {retimed}{also}")


def _print(entries: list[_Entry], cues: list[Cue], path: Path, *, as_json: bool) -> None:
    if not as_json:
        text = "".join(
            f"{_place(path, cues[e.cue - 1])}: {e.message}{' (fixable)' * (e.fixed is not None)}\n"
            for e in entries
        )
        # A console that cannot show a Chinese number must not end the run.
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "replace").decode(encoding), end="")
        return
    shown = (replace(e, fixed=None) if e.fixed == cues[e.cue - 1].target else e for e in entries)
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    print(json.dumps(list(map(asdict, shown)), ensure_ascii=not is_unicode, indent=2))


def _place(path: Path, cue: Cue) -> str:
    return f"{path}: cue {cue.id} at {timestamp(cue.start_ms)}"
