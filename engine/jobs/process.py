"""A long job in a spawned, low-priority process that can be cancelled and never outlives us."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from multiprocessing.connection import Connection
from typing import Any

import psutil

from engine.errors import UserError

_NICENESS = 10


class Outcome(StrEnum):
    FINISHED = "finished"
    REFUSED = "refused"  # The work raised a UserError.
    FAILED = "failed"  # It raised anything else, or its process could not be started.
    CRASHED = "crashed"  # Its process ended without a word.
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Ending:
    """How a job ended: the work's return `value`, or a one-line `message` saying why not."""

    outcome: Outcome
    value: Any = None
    message: str = ""


class Job:
    """Runs `work(*arguments, report)` in a new process, starting at once.

    `work` is a module-level function. Whatever it passes to `report` reaches `on_report`, and
    `on_end` is called once, last. Both are called on a thread of the job's own. A command's job
    has no window that it `gives_way` to.
    """

    def __init__(
        self,
        work: Callable[..., Any],
        *arguments: Any,
        on_report: Callable[[Any], None] = lambda _: None,
        on_end: Callable[[Ending], None] = lambda _: None,
        gives_way: bool = True,
    ) -> None:
        self.ending: Ending | None = None
        self._on_report = on_report
        self._on_end = on_end
        self._cancelled = False
        context = multiprocessing.get_context("spawn")
        self._reader, writer = context.Pipe(duplex=False)
        self._process = context.Process(
            target=_run, args=(work, arguments, writer, gives_way), daemon=True
        )
        self._thread = threading.Thread(target=self._attend, daemon=True)
        try:
            self._process.start()
        except OSError as error:
            self.ending = Ending(Outcome.FAILED, message=f"no process could be started: {error}")
        writer.close()  # The child's copy is now the only one, so its death reads as end of file.
        self.pid = self._process.pid
        self._thread.start()

    def cancel(self) -> None:
        """Kill the job and whatever it started. Does nothing to a job that has ended."""
        self._cancelled = True
        if self.ending is None and self.pid is not None:
            kill_tree(self.pid)

    def wait(self, timeout_s: float | None = None) -> Ending | None:
        """The job's ending, or None if it is still running after `timeout_s`."""
        self._thread.join(timeout_s)
        return self.ending

    def _attend(self) -> None:
        ending = self.ending
        with self._reader, suppress(EOFError, OSError):
            while ending is None:
                message = self._reader.recv()
                if isinstance(message, Ending):
                    ending = message
                elif not self._cancelled:
                    self._on_report(message)
        if self.pid is not None:
            if ending is None:
                _kill_group(self.pid)
            self._process.join()
        if self._cancelled:
            ending = Ending(Outcome.CANCELLED)
        self.ending = ending or Ending(
            Outcome.CRASHED, message=f"the worker stopped with status {self._process.exitcode}"
        )
        self._on_end(self.ending)


def die_with_parent() -> None:
    """Call first in a spawned process: it and its children end when the parent does, or is killed.

    The parent's sentinel works on every system. Linux's own death signal would not do, as it
    fires when the *thread* that started us ends.
    """
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        kill_tree(os.getpid())

    threading.Thread(target=watch, name="parent watch", daemon=True).start()
    # At a normal exit multiprocessing terminates us, which alone would orphan our children.
    signal.signal(signal.SIGTERM, lambda *_: kill_tree(os.getpid()))


def lower_priority() -> None:
    """Let the window have the processor before this process and its children."""
    with suppress(psutil.Error):
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            psutil.Process().nice(_NICENESS)


def kill_tree(pid: int) -> None:
    """Kill a process and all that it started."""
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [*root.children(recursive=True), root]:
            with suppress(psutil.Error):
                process.kill()


def _kill_group(pid: int) -> None:
    """Kill what a dead job left behind. Orphans are in no tree, but they keep their group."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _run(
    work: Callable[..., Any], arguments: tuple[Any, ...], writer: Connection, gives_way: bool
) -> None:
    if sys.platform != "win32":
        os.setpgid(0, 0)
    die_with_parent()
    if gives_way:
        lower_priority()
    try:
        writer.send(Ending(Outcome.FINISHED, work(*arguments, writer.send)))
    except UserError as error:
        writer.send(Ending(Outcome.REFUSED, message=str(error)))
    except Exception as error:
        traceback.print_exc()
        writer.send(Ending(Outcome.FAILED, message=f"{type(error).__name__}: {error}"))
