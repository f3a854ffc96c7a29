"""Turns the files that the user chose or dropped into the open project."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine import languages
from engine.errors import UserError
from engine.media.embedded import best_track, read_embedded
from engine.media.probe import Media, Track, probe
from engine.media.sidecars import MEDIA_EXTENSIONS, find_subtitles, find_video
from engine.subtitles import formats, project
from engine.subtitles.formats import SubtitleFile
from engine.subtitles.journal import Abandoned
from engine.subtitles.pairing import attach_translation
from engine.subtitles.project import Project
from gui.commands.registry import Registry
from gui.editor.banners import Banners
from gui.editor.saving import Saving
from gui.editor.session import Session
from gui.jobs import JobRunner
from gui.language import current_language, noted, tr, tr_message
from gui.player import Player
from gui.settings import Settings
from gui.widgets import ask
from resources import RESOURCES

SAMPLE = RESOURCES / "sample" / "sample.mp4"
NO_SUBTITLES = noted("This video has no subtitles as text. They can be made from its speech.")


class Opener(QObject):
    # The file's name, and what was damaged in it.
    problems_found = Signal(str, list)

    def __init__(
        self,
        session: Session,
        player: Player,
        saving: Saving,
        banners: Banners,
        registry: Registry,
        settings: Settings,
    ) -> None:
        super().__init__(session)
        self._session, self._player, self._saving = session, player, saving
        self._banners, self._registry, self._settings = banners, registry, settings
        self._track: Track | None = None
        self._extraction = JobRunner(self)
        self._extraction.finished.connect(self._take_extracted)
        self._extraction.failed.connect(session.warning)
        session.opened.connect(self._extraction.cancel)

    def open(self, paths: Sequence[Path]) -> None:
        """A project, or any of: a video, its subtitles, and an existing translation of them.

        Everything is read before the open project is given up, so a bad file costs nothing.
        """
        projects = [path for path in paths if path.suffix.lower() == project.EXTENSION]
        videos = [path for path in paths if path.suffix.lower() in MEDIA_EXTENSIONS]
        texts = [path for path in paths if path not in (*projects, *videos)]
        if len(videos) > 1 or len(texts) > 2 or (projects and len(paths) > 1):
            raise UserError(
                tr("Open one project, or one video with its subtitles and their translation.")
            )
        media = probe(videos[0]) if videos else None
        if projects:
            opened = self._start(project.load(projects[0]))
        elif len(paths) == 1 and texts and self._is_translation(texts[0]):
            self._offer_as_translation(texts[0])
            return
        elif texts:
            second = self.read(texts[1]) if texts[1:] else None
            opened = self.open_subtitles(texts[0], media)
            if opened and second:
                self.add_translation(texts[1], second)
        else:
            opened = media is not None and self._open_video(media)
        if opened:
            self._saving.remember((projects or texts or videos)[0])
            if not projects:
                self._offer_project()

    def read(
        self, path: Path, encoding: str | None = None, media: Media | None = None
    ) -> SubtitleFile:
        return formats.read(path, encoding, _frame_rate(media or self._player.media))

    def open_subtitles(
        self, path: Path, media: Media | None = None, encoding: str | None = None
    ) -> bool:
        if not media and self._player.media and not self._session.document.cues:
            media = self._player.media
        complaint = ""
        if not media and (video := find_video(path)):
            try:
                media = probe(video)
            except UserError as error:
                complaint = str(error)
        file = formats.read(path, encoding, _frame_rate(media))
        new = Project.from_subtitles(file, path)
        if not self._start(self._completed(new, media, languages.from_file_name(path))):
            return False
        self.report(path.name, file)
        if complaint:
            self._banners.add(complaint)
        return True

    def open_track(self, media: Media, track: Track) -> bool:
        if not self._start(self._completed(Project(), media, None)):
            return False
        self._track = track
        self._session.notice.emit(tr("Reading the subtitles inside the video…"))
        self._extraction.start(read_embedded, media, track)
        return True

    def attach(self, video: Path) -> None:
        """Show this video with the cues that are open."""
        media = self._player.open(video)
        self._session.configure(video=media.path)
        layout = self._session.project.layout
        layout.frame_rate = layout.frame_rate or _frame_rate(media)

    def add_translation(self, path: Path, file: SubtitleFile) -> None:
        session = self._session
        language = languages.from_file_name(path) or session.target_language
        session.apply(attach_translation(session.document.cues, file.cues, language))
        if language and language != session.source_language:
            session.configure(target_language=language)
        self.report(path.name, file)

    def recover(self, journal: Abandoned) -> None:
        self._start(journal.recover(), journal)

    def report(self, name: str, file: SubtitleFile) -> None:
        if file.problems:
            self.problems_found.emit(name, file.problems)

    def _is_translation(self, path: Path) -> bool:
        """Whether it is named as the open source is, but for another language."""
        source = self._session.project.source_path
        if not source or any(cue.state.is_users for cue in self._session.document.cues):
            return False
        name, language = languages.split_file_name(path)[0], languages.from_file_name(path)
        is_other = language not in (None, self._session.source_language)
        return is_other and name == languages.split_file_name(source)[0]

    def _offer_as_translation(self, path: Path) -> None:
        question = tr("Open {} as the translation of these subtitles?").format(path.name)
        answers = tr("As the translation"), tr("As a new source")
        answer = ask(self._player.window(), question, "", *answers)
        if answer == 0:
            self.add_translation(path, self.read(path))
        elif answer == 1 and self.open_subtitles(path):
            self._saving.remember(path)

    def _open_video(self, media: Media) -> bool:
        session, beside = self._session, find_subtitles(media.path)
        source = session.project.source_path
        is_wanted = not beside or (source and source.resolve() in map(Path.resolve, beside))
        if session.document.cues and not self._player.media and is_wanted:
            self.attach(media.path)
            return True
        track = best_track(media)
        if beside:
            opened = self._open_beside(beside[0], media)
        elif track:
            opened = self.open_track(media, track)
        else:
            opened = self._start(self._completed(Project(), media, None))
        if opened and media.audio_tracks and not beside and (not track or track.is_pictures):
            transcribe = self._registry["video.transcribe"].trigger
            self._banners.add(tr(NO_SUBTITLES), tr("Transcribe…"), transcribe)
        if opened and len(beside) + len(media.subtitle_tracks) > 1:
            chosen = beside[0].name if beside else track.label if track else ""
            message = tr("This video has several sets of subtitles. Opened: {}").format(chosen)
            self._banners.add(message, tr("Choose…"), self._registry["file.subtitles"].trigger)
        return opened

    def _open_beside(self, path: Path, media: Media) -> bool:
        try:
            return self.open_subtitles(path, media)
        except UserError as error:  # The user asked for the video, and should get it.
            if opened := self._start(self._completed(Project(), media, None)):
                self._banners.add(tr_message(str(error)))
            return opened

    def _completed(self, new: Project, media: Media | None, language: str | None) -> Project:
        new.video, new.source_language = media.path if media else None, language
        new.layout.frame_rate = new.layout.frame_rate or _frame_rate(media)
        if self._settings.target_language != language:
            new.target_language = self._settings.target_language or None
        if not new.target_language and new.video and new.video.resolve() == SAMPLE.resolve():
            # So that the sample can be translated at once.
            new.target_language = "zh" if current_language() == "zh_CN" else "de"
        return new

    def _start(self, new: Project, recovered: Abandoned | None = None) -> bool:
        if not self._saving.may_close():
            return False
        self._session.open(new, recovered)
        self._player.close_media()
        if new.layout.frame_rate:
            self._player.set_frame_rate(new.layout.frame_rate)
        if new.video:
            try:
                self._player.open(new.video)
            except UserError as error:
                locate = self._registry["file.video"].trigger
                self._banners.add(tr_message(str(error)), tr("Find the video…"), locate)
        self._session.settings_changed.emit()
        if cue := self._session.current:
            self._player.seek(cue.start_ms)
        return True

    def _take_extracted(self, file: SubtitleFile) -> None:
        media, track = self._player.media, self._track
        if media and track and self._saving.may_close():
            language = languages.recognise(track.language)
            self._session.open(self._completed(Project.from_subtitles(file), media, language))
            self.report(media.path.name, file)

    def _offer_project(self) -> None:
        saved = self._saving.proposed_path()
        if saved.is_file() and saved != self._session.project.path:
            message = tr("You have saved work on this file in {}.").format(saved.name)
            self._banners.add(
                message, tr("Open it"), lambda: self._registry.attempt(self.open, [saved])
            )


def _frame_rate(media: Media | None) -> float | None:
    return media.frame_rate if media else None
