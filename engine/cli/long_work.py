"""Runs a job for a command, which waits for it."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from engine.errors import UserError

_QUICK_S = 0.3


def run_job(name: object, work: Callable[..., Any], *arguments: Any, on_report: Any) -> Any:
    """What `work` returns. `name` is the file to name if the job dies."""
    from engine.jobs.process import Job, Outcome

    # Being terminated unwinds as Ctrl+C does, so that callers clear their scratch files away.
    former = signal.signal(signal.SIGTERM, signal.default_int_handler)
    job = Job(work, *arguments, on_report=on_report, gives_way=False)
    try:
        ending = job.wait()
    finally:
        job.cancel()
        signal.signal(signal.SIGTERM, former)
    assert ending
    if ending.outcome is Outcome.FINISHED:
        return ending.value
    is_ours = ending.outcome is Outcome.REFUSED
    raise UserError(ending.message if is_ours else f"{name}: {ending.message}")


@contextmanager
def share_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share done. Quick work gets no bar."""
    due = time.monotonic() + _QUICK_S
    with ExitStack() as shown:

        @cache
        def bar() -> Any:
            from tqdm import tqdm

            look = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            return shown.enter_context(tqdm(desc=title, total=1, bar_format=look, miniters=0))

        def progress(share: float) -> None:
            if time.monotonic() > due:
                bar().update(share - bar().n)

        yield progress


@contextmanager
def stage_bars() -> Iterator[Callable[[str, float], None]]:
    """Yield a function that takes the title of the present stage and its share done."""
    with ExitStack() as shown:

        @cache
        def bar(title: str) -> Callable[[float], None]:
            shown.close()
            return shown.enter_context(share_bar(title))

        yield lambda title, share: bar(title)(share)
