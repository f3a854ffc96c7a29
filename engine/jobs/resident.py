"""The window's side of the resident translation worker. Imports neither Qt nor torch."""

import itertools
import multiprocessing
import queue
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from engine.jobs.messages import (
    Cancel,
    Check,
    Downloading,
    Drafted,
    Ended,
    Event,
    Notice,
    Order,
    Redraft,
    Rephrase,
    Translate,
    Work,
)
from engine.jobs.process import Ending, Job, Outcome
from engine.jobs.resident_worker import serve
from engine.subtitles.cue import Cue
from engine.translate.drafts import Draft, Setup
from engine.translate.situations import Perceived

__all__ = ["Downloading", "Draft", "Drafted", "Ended", "Event", "Notice", "Resident", "Setup"]

IDLE_S = 600.0

_Letter = tuple[int, Setup, Work, list[Cue], Perceived] | Cancel | None


class Resident:
    """Starts the worker when there is work, again after a crash, and ends it when it is idle.

    No method waits for the worker. A request returns a ticket, which its events name. `deliver`
    is called for one event at a time, on any thread, and must not block: emit a queued signal.
    Cues need distinct ids.
    """

    def __init__(self, deliver: Callable[[Event], None], idle_s: float = IDLE_S) -> None:
        self._deliver = deliver
        self._idle_s = idle_s
        self._lock = threading.RLock()
        self._tickets = itertools.count(1)
        self._open: set[int] = set()
        self._listeners: dict[int, Callable[[Event], None]] = {}
        # Whether the present worker has been asked for anything that loads a translator.
        self.has_translator = False
        # What is heard and seen during the cues of the requests to come. Replace it to change it.
        self.signals: Perceived = {}
        self._downloading: int | None = None
        self._job: Job | None = None
        self._outbox: queue.SimpleQueue[_Letter] = queue.SimpleQueue()
        self._idle_timer: threading.Timer | None = None

    @property
    def pid(self) -> int | None:
        """None while there is no worker."""
        job = self._job
        return job.pid if job else None

    def translate(
        self,
        setup: Setup,
        cues: Iterable[Cue],
        *,
        start: int = 0,
        only: Iterable[int] | None = None,
    ) -> int:
        """Draft every cue that is not the user's own, from index `start` on and then the rest.

        `only` holds the ids of a selection, which goes ahead of other work if it is small. Pass all
        the cues even then. The user's cues, and drafts outside the selection, are followed on from.
        """
        return self._order(setup, cues, Translate(start, None if only is None else frozenset(only)))

    def redraft(
        self,
        setup: Setup,
        cues: Iterable[Cue],
        sources: Sequence[str],
        *,
        near: int = 0,
        spare: Iterable[int] = (),
        perceived: Iterable[int] = (),
    ) -> int:
        """Learn or forget what the store now says, and redraft what these source sentences bear on.

        Drafts after index `near` come first, and the cues with ids in `spare` are left alone.
        Those in `perceived` have new `signals`. Only drafts that changed are delivered.
        """
        work = Redraft(tuple(sources), near, frozenset(spare), frozenset(perceived))
        return self._order(setup, cues, work)

    def warm_up(self, setup: Setup) -> int:
        """Load the translator ahead of need. This downloads its model if that is missing."""
        return self._order(setup, (), Redraft((), 0, frozenset()))

    def ask(
        self,
        setup: Setup,
        cues: Iterable[Cue],
        work: Check | Rephrase,
        deliver: Callable[[Event], None],
    ) -> int:
        """Work that changes no cue. Its events go to a `deliver` of its own."""
        with self._lock:
            ticket = self._order(setup, cues, work)
            self._listeners[ticket] = deliver
            return ticket

    def cancel(self, ticket: int) -> None:
        """Ends the ticket at once. The worker stops after its present batch."""
        with self._lock:
            if ticket not in self._open:
                return
            if self._open - self._listeners.keys() == {ticket} == {self._downloading}:
                self._stop()  # A download has no batches to stop between.
                for waiting in sorted(self._open - {ticket}):
                    self._end(Ended(waiting, Outcome.CANCELLED))
            else:
                self._outbox.put(Cancel(ticket))
            self._end(Ended(ticket, Outcome.CANCELLED))

    def close(self) -> None:
        """Cancel everything and end the worker. A later request starts another."""
        with self._lock:
            job = self._job
            self._stop()
            for ticket in sorted(self._open):
                self._end(Ended(ticket, Outcome.CANCELLED))
        if job:
            job.wait(5)

    def _order(self, setup: Setup, cues: Iterable[Cue], work: Work) -> int:
        with self._lock:
            if self._idle_timer:
                self._idle_timer.cancel()
            if self._job is None:
                self._start()
            ticket = next(self._tickets)
            self._open.add(ticket)
            self.has_translator |= not isinstance(work, Check)
            self._outbox.put((ticket, setup, work, list(cues), self.signals))
            return ticket

    def _start(self) -> None:
        reader, writer = multiprocessing.Pipe(duplex=False)
        # The outbox also tells this worker's events from those of one that was stopped.
        outbox = self._outbox = queue.SimpleQueue()
        with reader:
            self._job = Job(
                serve,
                reader,
                on_report=lambda event: self._heard(outbox, event),
                on_end=lambda ending: self._died(outbox, ending),
            )
        threading.Thread(target=_post, args=(outbox, writer), daemon=True).start()

    def _stop(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if self._job:
            self._job.cancel()
        self._outbox.put(None)
        self._job, self._outbox = None, queue.SimpleQueue()
        self.has_translator = False

    def _heard(self, outbox: object, event: Event) -> None:
        with self._lock:
            if outbox is not self._outbox or event.ticket not in self._open:
                return
            self._downloading = event.ticket if isinstance(event, Downloading) else None
            if isinstance(event, Ended):
                self._end(event)
            else:
                self._listeners.get(event.ticket, self._deliver)(event)

    def _died(self, outbox: object, ending: Ending) -> None:
        with self._lock:
            if outbox is self._outbox:
                self._stop()
                for ticket in sorted(self._open):
                    self._end(Ended(ticket, ending.outcome, ending.message))

    def _end(self, ended: Ended) -> None:
        self._open.discard(ended.ticket)
        if self._job and not self._open:
            self._idle_timer = threading.Timer(self._idle_s, self._unload)
            self._idle_timer.daemon = True
            self._idle_timer.start()
        self._listeners.pop(ended.ticket, self._deliver)(ended)

    def _unload(self) -> None:
        """Ending the process is the only way to give all of torch's memory back."""
        with self._lock:
            if not self._open:
                self._stop()


def _post(outbox: "queue.SimpleQueue[_Letter]", writer: Connection) -> None:
    """On a thread of its own, since a busy worker reads its pipe only between batches."""
    sent: dict[int, Cue] = {}
    sent_signals = None
    with writer, suppress(OSError):  # The job reports the worker's death.
        while (letter := outbox.get()) is not None:
            if isinstance(letter, Cancel):
                writer.send(letter)
                continue
            ticket, setup, work, cues, signals = letter
            changed = [cue for cue in cues if sent.get(cue.id) is not cue]
            sent = {cue.id: cue for cue in cues}
            news, sent_signals = None if signals is sent_signals else signals, signals
            writer.send(Order(ticket, setup, work, list(sent), changed, news))
