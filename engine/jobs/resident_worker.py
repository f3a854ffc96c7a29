"""The resident worker's loop: one batch of the most urgent order, then a look for new ones."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from engine.errors import UserError
from engine.jobs import proofreading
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
)
from engine.jobs.process import Outcome
from engine.subtitles.cue import Cue
from engine.translate.situations import Perceived

if TYPE_CHECKING:
    from engine.translate.workbench import Workbench

# In sentences. A small order waits for the present batch, so these stay short of the fastest size.
_BATCHES = (8, 32, 64)
_SMALL_SELECTION = 50


def serve(orders: Connection, report: Callable[[Event], None]) -> None:
    from engine.translate.workbench import Workbench  # The window imports this module too.

    workbench = Workbench(hurried=True)
    known: dict[int, Cue] = {}
    signals: Perceived = {}
    tasks: dict[int, tuple[tuple[int, int], Iterator[Event]]] = {}
    while True:
        while not tasks and not orders.poll() and not _has_caught_up(workbench):
            pass
        while not tasks or orders.poll():
            try:
                message = orders.recv()
            except EOFError:
                return
            if isinstance(message, Cancel):
                tasks.pop(message.ticket, None)
                continue
            known.update((cue.id, cue) for cue in message.changed)
            known = {id: known[id] for id in message.ids}
            signals = signals if message.signals is None else message.signals
            steps = _steps(message, list(known.values()), signals, workbench, report)
            tasks[message.ticket] = _urgency(message), steps
        ticket = min(tasks, key=lambda ticket: tasks[ticket][0])
        event = _advance(ticket, tasks[ticket][1])
        if isinstance(event, Ended):
            del tasks[ticket]
        report(event)


def _urgency(order: Order) -> tuple[int, int]:
    if isinstance(order.work, Check):
        return -1 if order.work.is_urgent else 3, order.ticket
    if isinstance(order.work, Rephrase):
        return 0, order.ticket
    if isinstance(order.work, Redraft):
        return 1, -order.ticket  # The latest confirmation is the nearest to where the user works.
    is_small = order.work.only is not None and len(order.work.only) <= _SMALL_SELECTION
    return 0 if is_small else 2, order.ticket


def _has_caught_up(workbench: "Workbench") -> bool:
    try:
        return workbench.catch_up()
    except UserError:
        return True  # The next order meets the same fault, and has a ticket to report it on.


def _advance(ticket: int, steps: Iterator[Event]) -> Event:
    try:
        return next(steps, Ended(ticket, Outcome.FINISHED))
    except UserError as error:
        return Ended(ticket, Outcome.REFUSED, str(error))
    except Exception as error:  # One order's fault must not end the others.
        traceback.print_exc()
        return Ended(ticket, Outcome.FAILED, f"{type(error).__name__}: {error}")


def _steps(
    order: Order,
    cues: list[Cue],
    signals: Perceived,
    workbench: "Workbench",
    report: Callable[[Event], None],
) -> Iterator[Event]:
    from engine.translate.alternatives import alternatives
    from engine.translate.redrafting import redraft

    ticket, work = order.ticket, order.work
    if isinstance(work, Check):
        yield from proofreading.check(ticket, work, order.setup.target, cues)
        return
    pipeline = workbench.pipeline(
        order.setup,
        notify=lambda message: report(Notice(ticket, message)),
        progress=lambda done, total: report(Downloading(ticket, done, total)),
    )
    pipeline = replace(pipeline, signals=signals)
    if isinstance(work, Rephrase):
        yield from (Drafted(ticket, each, 0, 0) for each in alternatives(pipeline, cues, work.row))
        return
    if isinstance(work, Redraft):
        pipeline.translator.catch_up()
        batches = redraft(
            pipeline, cues, work.sources, near=work.near, spare=work.spare, perceived=work.perceived
        )
    else:
        batches = pipeline.drafts(cues, start=work.start, only=work.only, batches=_BATCHES)
    for batch in batches:
        yield Drafted(ticket, batch.drafts, batch.done, batch.total)
