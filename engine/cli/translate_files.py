"""Which files `subloom translate` reads, and where each translation goes."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import languages
from engine.cli import notify
from engine.cli.video_files import check_output
from engine.errors import UserError
from engine.media.sidecars import MEDIA_EXTENSIONS, find_subtitles
from engine.memory.series import Series
from engine.subtitles import formats
from engine.translate.drafts import Setup

_SAME_AGE_S = 1.0


@dataclass(frozen=True, slots=True)
class Errand:
    source: Path
    output: Path
    # Only a file that the user named with -o may be replaced.
    may_replace: bool = False
    # One of several, so that there is nothing wrong with its needing no translation.
    is_optional: bool = False
    # The video that was named in place of its subtitles.
    video: Path | None = None

    def check_output(self) -> None:
        if not self.source.exists():
            raise UserError(f"{self.source}: there is no such file")
        if self.output.exists() and self.output.samefile(self.source):
            raise UserError(
                f"{self.source}: its translation would replace it; name another with -o"
            )
        if os.path.lexists(self.output) and not self.may_replace:
            raise UserError(f"{self.output}: exists already; name it with -o to replace it")
        check_output(self.output, *filter(None, [self.video]))


def plan(
    inputs: Sequence[Path], output: str | None, setup: Setup, series: Series, label: str
) -> tuple[list[Errand], int]:
    """The errands, and how many inputs were refused. `label` is the language as typed."""
    if not re.fullmatch(r"[a-z]{2,3}(?:[-_][A-Za-z\d]{2,4})?", label):
        label = setup.target  # It was a name, such as "German".
    is_batch = len(inputs) > 1 or inputs[0].is_dir()
    folder = None
    if output is not None:
        named = Path(output)
        if not (is_batch or named.is_dir() or output.endswith(("/", os.sep))):
            formats.format_for(named)
            source = _subtitles_of(inputs[0], setup)
            return [Errand(source, named, may_replace=True, video=_video(inputs[0]))], 0
        if named.is_file() or (not named.exists() and named.suffix.lower() in formats.EXTENSIONS):
            raise UserError(f"{named}: with several inputs, -o names a folder")
        named.mkdir(parents=True, exist_ok=True)
        folder = named

    sources: dict[Path, bool] = {}  # With whether a folder's listing found it.
    videos: dict[Path, Path | None] = {}
    refused = 0
    for path in inputs:
        try:
            if path.is_dir():
                sources = {**dict.fromkeys(_listing(path), True), **sources}
            else:
                source = _subtitles_of(path, setup)
                sources[source], videos[source] = False, videos.get(source) or _video(path)
        except UserError as error:
            notify(f"subloom: {error}")
            refused += 1

    errands: dict[Path, Errand] = {}
    # Under a series' own naming, an earlier run's output need not have its language in its name.
    outputs = {series.export_path(source, label) for source in sources}
    for source in sorted(sources, key=lambda path: _originality(path, setup)):
        language = languages.from_file_name(source)
        place = series.export_path(source, label)
        place = folder / place.name if folder else place
        rival = errands.get(place.absolute())
        if rival and _is_companion(source, rival.source):
            place, rival = place.with_name(f"{source.stem}.{label}.srt"), None
        if is_batch and (language == setup.target or source in outputs):
            notify(f"{source}: skipped, as it is in {languages.name(setup.target)} already")
        elif sources[source] and setup.source and language not in (None, setup.source):
            notify(f"{source}: skipped, as it is not in {languages.name(setup.source)}")
        elif rival and (sources[source] or language != languages.from_file_name(rival.source)):
            notify(f"{source}: skipped, as {place.name} is made from {rival.source.name}")
        elif rival:
            notify(f"subloom: {source}: {place} is made from {rival.source}; name another with -o")
            refused += 1
        elif sources[source] and place.exists():
            notify(f"{source}: skipped, as {place.name} exists already")
        else:
            errands[place.absolute()] = Errand(source, place, False, is_batch, videos.get(source))
    return sorted(errands.values(), key=lambda errand: errand.source), refused


def read(path: Path, setup: Setup, encoding: str | None) -> formats.SubtitleFile | None:
    """None for a video with no subtitles that can be read as text."""
    if not _video(path):
        return formats.read(path, encoding)
    from engine.media.embedded import best_track, read_embedded
    from engine.media.probe import probe

    media = probe(path)
    spoken = {track: languages.recognise(track.language or "") for track in media.subtitle_tracks}
    track = best_track(media)
    if track is None or track.is_pictures:
        return None
    if spoken[track] == setup.target or (setup.source and spoken[track] != setup.source):
        texts = [other for other in spoken if not other.is_pictures and not other.is_forced]
        fitting = (t for t in texts if _fits(spoken[t], setup))
        track = next(fitting, track)
    return read_embedded(media, track)


def _video(path: Path) -> Path | None:
    return path if path.suffix.lower() in MEDIA_EXTENSIONS else None


def _subtitles_of(path: Path, setup: Setup) -> Path:
    """The subtitles beside a video; the video itself if they must come from inside it."""
    if not _video(path) or not path.is_file():
        return path
    beside = find_subtitles(path)
    return next((file for file in beside if _fits(languages.from_file_name(file), setup)), path)


def _fits(language: str | None, setup: Setup) -> bool:
    return language != setup.target and (not setup.source or language in (None, setup.source))


def _listing(folder: Path) -> list[Path]:
    files = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() in formats.EXTENSIONS and path.name[0] != "." and path.is_file()
    ]
    if not files:
        raise UserError(f"{folder}: has no subtitle files")
    return files


def _originality(path: Path, setup: Setup) -> tuple[bool, bool, float, Path]:
    """Of a film's several files, the one to translate comes first: a translation is the younger."""
    title, language = languages.split_file_name(path)
    is_variant = "." in path.stem[len(title) + 1 :]  # Such as film.en.forced.srt.
    is_likely = language in (None, setup.source)
    made = path.stat().st_mtime if path.exists() else 0.0
    # Files that were copied together are of one age, and English has the most models.
    return is_variant, not is_likely, made - _SAME_AGE_S * (language == "en"), path


def _is_companion(source: Path, rival: Path) -> bool:
    """Such as film.en.forced.srt beside film.en.srt, which needs a translation of its own."""
    same_language = languages.from_file_name(source) == languages.from_file_name(rival)
    return same_language and source.stem != rival.stem
