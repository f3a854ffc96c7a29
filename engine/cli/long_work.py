"""Runs a job for a command, which waits for it."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from tqdm import tqdm

from engine.errors import UserError
from engine.jobs.process import Job, Outcome


def run_job(name: object, work: Callable[..., Any], *arguments: Any, on_report: Any) -> Any:
    """What `work` returns. `name` is the file to name if the job dies."""
    # Being terminated unwinds as Ctrl+C does, so that callers clear their scratch files away.
    former = signal.signal(signal.SIGTERM, signal.default_int_handler)
    job = Job(work, *arguments, on_report=on_report)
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
    look = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(desc=title, total=1, bar_format=look, delay=0.2, miniters=0) as bar:
        yield lambda share: bar.update(share - bar.n)


@contextmanager
def stage_bars() -> Iterator[Callable[[str, float], None]]:
    """Yield a function that takes the title of the present stage and its share done."""
    with ExitStack() as shown:

        @cache
        def bar(title: str) -> Callable[[float], None]:
            shown.close()
            return shown.enter_context(share_bar(title))

        yield lambda title, share: bar(title)(share)
