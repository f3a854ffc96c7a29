"""Which checks run for the project's language, and fetching the encoder that grammar needs."""

from PySide6.QtCore import QObject, Signal

from engine import languages
from engine.correct import corrector
from engine.correct.proofreader import offered_kinds
from engine.correct.proposal import GRAMMAR, SPELLING
from engine.jobs.proofreading import fetch_encoder
from engine.models import catalogue
from gui.editor.banners import Banners
from gui.editor.session import Session
from gui.jobs import JobRunner
from gui.language import tr, tr_message
from gui.review.proofing import Proofing
from gui.settings import Settings


class ChecksOnOffer(QObject):
    changed = Signal()

    def __init__(
        self, session: Session, proofing: Proofing, banners: Banners, settings: Settings
    ) -> None:
        super().__init__(session)
        self._session, self._proofing = session, proofing
        self._banners, self._settings = banners, settings
        self._language = ""
        self._offered: list[str] = []
        self._lacks_encoder = False
        self._has_told = False
        # The checks that have failed, which stay off until the user tries again.
        self._broken: set[str] = set()
        self._percent = 0
        self._download = JobRunner(self)
        self._download.reported.connect(self._show_progress)
        self._download.finished.connect(self.retry)
        self._download.failed.connect(self._give_up_download)
        proofing.needed.connect(self._tell)
        proofing.failed.connect(self._give_up_check)
        session.opened.connect(self.retry)
        session.settings_changed.connect(self._follow_language)

    @property
    def remark(self) -> str:
        """What is not being checked, and why; empty if all is."""
        name = tr(languages.name(self._language))
        if not self._settings.checks_wording:
            return tr("Grammar and spelling are switched off.")
        if not self._language:
            return tr("Choose the target language to have grammar and spelling checked.")
        if self._download.is_running:
            return f"{tr('Downloading the model…')} {self._percent}%"
        if self._broken:
            return tr("Grammar and spelling have not been checked in full.")
        if self._lacks_encoder:
            model = corrector.encoder_of(self._language)
            if entry := catalogue.find(model):
                model = tr("{} ({} MB, licence: {})").format(
                    entry.name, entry.megabytes, entry.licence
                )
            return tr("Checking the grammar of {} needs the model {}.").format(name, model)
        if not self._offered:
            return tr("There is no grammar or spelling check for {}.").format(name)
        if GRAMMAR not in self._offered:
            return tr("There is no grammar check for {}; only spelling is checked.").format(name)
        return ""

    @property
    def remedy(self) -> str:
        """The title of what `mend` would do; empty if nothing."""
        if not self._settings.checks_wording:
            return tr("Switch on")
        if self._download.is_running:
            return tr("Stop")
        return tr("Try again") if self._broken else tr("Download") if self._lacks_encoder else ""

    def mend(self) -> None:
        if self._download.is_running:
            self._download.cancel()
        elif self._settings.checks_wording and not self._broken:
            self._fetch()
        self._settings.checks_wording = True
        self.retry()

    def retry(self) -> None:
        self._broken.clear()
        self._choose()

    def close(self) -> None:
        self._download.cancel()

    def _follow_language(self) -> None:
        if self._language != self._session.target_language:
            self.retry()

    def _choose(self) -> None:
        language = self._session.target_language
        if language != self._language:
            self._language, self._has_told = language, False
        is_on = bool(language) and self._settings.checks_wording
        self._offered = offered_kinds(language) if is_on else []
        self._lacks_encoder = GRAMMAR in self._offered and (
            self._download.is_running or not corrector.is_ready(language)
        )
        off = self._broken | ({GRAMMAR} if self._lacks_encoder else set())
        kinds = tuple(kind for kind in self._offered if kind not in off)
        self._proofing.configure(language, kinds if is_on else None)
        self.changed.emit()

    def _tell(self) -> None:
        """Once there is something to check. An encoder is offered once, and then in the queue."""
        if self._has_told:
            return
        self._has_told = True
        if not self._lacks_encoder:
            if self.remark:
                self._session.notice.emit(self.remark)
        elif (name := corrector.encoder_of(self._language)) not in self._settings.offered_encoders:
            self._settings.offered_encoders.append(name)
            self._banners.add(self.remark, tr("Download"), self._fetch)

    def _fetch(self) -> None:
        if self._lacks_encoder and not self._download.is_running:
            self._banners.dismiss(self.remark)
            self._percent = 0
            self._download.start(fetch_encoder, self._language, self._settings.mirror or None)
            self.changed.emit()

    def _show_progress(self, progress: tuple[int, int]) -> None:
        if (percent := 100 * progress[0] // max(progress[1], 1)) != self._percent:
            self._percent = percent
            self._session.notice.emit(self.remark)
            self.changed.emit()

    def _give_up_download(self, message: str) -> None:
        self._session.warning.emit(tr("Grammar is not checked: {}").format(tr_message(message)))
        self._choose()

    def _give_up_check(self, message: str) -> None:
        """The corrector is the likelier cause, so spelling gets a try of its own."""
        has_grammar = GRAMMAR in (self._proofing.kinds or ())
        self._broken.add(GRAMMAR if has_grammar else SPELLING)
        warning = tr("Grammar is not checked: {}" if has_grammar else "Spelling is not checked: {}")
        self._session.warning.emit(warning.format(tr_message(message)))
        self._choose()
