"""The workers' part in checking grammar and spelling."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from engine.jobs.messages import Check, Checked
from engine.subtitles.cue import Cue

if TYPE_CHECKING:
    from engine.correct.proofreader import Proofreader

# An edited cue waits for the present batch.
_GROUPS_A_BATCH = 2


def check(ticket: int, work: Check, language: str, cues: Sequence[Cue]) -> Iterator[Checked]:
    reader = _proofreader(language, work.kinds)
    for batch in reader.batches(cues, work.rows, work.brief, _GROUPS_A_BATCH):
        answers = ((cues[row].id, cues[row].target, tuple(found)) for row, found in batch.items())
        yield Checked(ticket, tuple(answers))


def fetch_encoder(
    language: str, endpoint: str | None, report: Callable[[tuple[int, int]], None]
) -> None:
    """As a job of its own, so that translating and spelling go on meanwhile."""
    from engine.correct.corrector import open_corrector

    open_corrector(language, progress=lambda done, total: report((done, total)), endpoint=endpoint)


@lru_cache(maxsize=1)
def _proofreader(language: str, kinds: tuple[str, ...]) -> "Proofreader":
    from engine.correct.proofreader import open_proofreader

    _proofreader.cache_clear()  # Let the old encoder go before the new one takes its room.
    return open_proofreader(language, kinds)
