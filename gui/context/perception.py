"""Keeps the session's signals, and the timeline's lanes, in step with the analysis and the cues."""

from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer

from engine.errors import UserError
from engine.media import cache
from engine.memory.series import open_series
from engine.subtitles.cue import Cue
from engine.subtitles.document import Change, Document
from engine.subtitles.speakers import stated_speaker
from gui.editor.session import Session
from gui.language import tr
from gui.memory.store_thread import StoreThread
from gui.player import Player
from gui.timeline import Timeline

if TYPE_CHECKING:
    from engine.media.analysis.pooling import Signals
    from engine.media.analysis.result import Analysis
    from engine.memory.cast import Cast
    from gui.timeline.lanes import Lanes

_PAUSE_MS = 300


class _Pooled(NamedTuple):
    signals: "Mapping[int, Signals]"
    titles: Mapping[int, str]
    lanes: "Lanes | None" = None
    # Why the series' voices could not be used.
    complaint: str = ""


class _SeriesVoices:
    """For the pooling thread."""

    def __init__(self, series: str | None) -> None:
        self.series = series

    @cached_property
    def cast(self) -> "Cast":
        """Read once for a document, or a name that was undone would come back by its voice."""
        from engine.memory.cast import load_cast

        return load_cast(open_series(self.series))

    def store(self, episode: Path, cast: "Cast") -> None:
        from engine.memory.cast import store_cast

        store_cast(open_series(self.series), cache.entry(episode, "voices").stem, cast)

    def forget(self) -> None:
        from engine.memory.cast import forget_cast

        forget_cast(open_series(self.series))


class Perception(QObject):
    def __init__(
        self, session: Session, player: Player, timeline: Timeline, thread: StoreThread
    ) -> None:
        super().__init__(session)
        self._session, self._player, self._timeline = session, player, timeline
        self._thread = thread
        # What each speaker is called, by their number.
        self.titles: Mapping[int, str] = {}
        self._voices = _SeriesVoices(None)
        # Whether the user has changed a speaker, so that the series is to remember the voices.
        self._has_named = False
        self._complaint = ""
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self.pool)
        session.opened.connect(self._begin)
        session.analysed.connect(self.pool)
        session.changed.connect(self._follow)
        session.settings_changed.connect(self._follow_series)

    @property
    def is_busy(self) -> bool:
        return self._pause.isActive() or self._thread.is_busy

    def pool(self) -> None:
        self._pause.stop()
        session, media = self._session, self._player.media
        episode = media.path if media and self._has_named else None
        task = partial(_pool, session.analysis, list(session.document.cues), self._voices, episode)
        # With no topic it is never cancelled, which would lose the voices that it stores.
        self._thread.run(task, partial(self._take, session.document), None if episode else "pool")

    def forget_voices(self) -> None:
        self._has_named, self._voices = False, _SeriesVoices(self._voices.series)
        self._thread.run(self._voices.forget, lambda _: self.pool())

    def _begin(self) -> None:
        self._has_named, self.titles = False, {}
        self._voices = _SeriesVoices(self._session.project.series)
        self._timeline.set_lanes(None)
        self._pause.start(0 if self._session.analysis else _PAUSE_MS)

    def _follow_series(self) -> None:
        if self._voices.series != self._session.project.series:
            self._voices = _SeriesVoices(self._session.project.series)
            self._pause.start(_PAUSE_MS)

    def _follow(self, change: Change) -> None:
        pairs = [(change.before.get(cue.id), cue) for cue in change.put]
        if any(old and old.speaker != cue.speaker for old, cue in pairs):
            self._has_named = True
            self.pool()
        elif change.removed_ids or any(not old or _basis(old) != _basis(cue) for old, cue in pairs):
            self._pause.start(_PAUSE_MS)

    def _take(self, document: Document, pooled: _Pooled) -> None:
        session = self._session
        if document is not session.document:
            return
        if pooled.complaint not in ("", self._complaint):
            session.warning.emit(pooled.complaint)
        self._complaint, self.titles = pooled.complaint, pooled.titles
        if pooled.lanes or session.signals or self._timeline.lanes:
            self._timeline.set_lanes(pooled.lanes)
            session.signals = pooled.signals
            session.signals_changed.emit()


def _basis(cue: Cue) -> tuple[int, int, str]:
    return cue.start_ms, cue.end_ms, stated_speaker(cue)


def _pool(
    analysis: "Analysis | None",
    cues: list[Cue],
    voices: _SeriesVoices,
    episode: Path | None,
) -> _Pooled:
    """With an `episode`, the series is given the voices of its named speakers."""
    if analysis is None and not any(map(stated_speaker, cues)):
        return _Pooled({}, {})
    from engine.media.analysis.pooling import pool
    from engine.media.analysis.result import Analysis
    from gui.timeline.lanes import Lanes

    analysis, found, complaint = analysis or Analysis(), None, ""
    if analysis.sound:
        try:
            found = pool(analysis, cues, voices.cast)
            if episode:
                # Not a file's own names, which are as often "Man" or "Sign" as anybody's.
                names = {*voices.cast, *(cue.speaker for cue in cues if cue.speaker)}
                named = (heard for heard in found if heard.speaker in names)
                cast = {x.speaker: x.speaker_voice for x in named if x.speaker_voice is not None}
                voices.store(episode, cast)
        except UserError as error:
            complaint = str(error)
    found = found or pool(analysis, cues)
    signals = {cue.id: heard for cue, heard in zip(cues, found, strict=True)}
    titles = {
        heard.speaker_number: heard.speaker or tr("Speaker {}").format(heard.speaker_number)
        for heard in found
        if heard.speaker_number
    }
    return _Pooled(signals, titles, Lanes(analysis, cues, signals, titles), complaint)
