"""What the window and the resident worker say to each other."""

from dataclasses import dataclass

from engine.correct.brief import Brief
from engine.correct.proposal import Proposal
from engine.jobs.process import Outcome
from engine.subtitles.cue import Cue
from engine.translate.drafts import Draft, Setup
from engine.translate.situations import Perceived


@dataclass(frozen=True, slots=True)
class Drafted:
    """`done` and `total` count the request's cues."""

    ticket: int
    drafts: tuple[Draft, ...]
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Checked:
    """For each cue its id, the translation that was checked, and the proposals for it."""

    ticket: int
    answers: tuple[tuple[int, str, tuple[Proposal, ...]], ...]


@dataclass(frozen=True, slots=True)
class Notice:
    ticket: int
    message: str


@dataclass(frozen=True, slots=True)
class Downloading:
    ticket: int
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Ended:
    """Every ticket gets exactly one, last. `message` says why it was refused or failed."""

    ticket: int
    outcome: Outcome
    message: str = ""


Event = Drafted | Checked | Notice | Downloading | Ended


@dataclass(frozen=True, slots=True)
class Translate:
    start: int
    only: frozenset[int] | None


@dataclass(frozen=True, slots=True)
class Redraft:
    sources: tuple[str, ...]
    near: int
    spare: frozenset[int]
    perceived: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Rephrase:
    """Other translations of one cue's sentence. Each comes as a `Drafted` of its own."""

    row: int


@dataclass(frozen=True, slots=True)
class Check:
    """The grammar and spelling of the sentences in these ascending rows."""

    rows: tuple[int, ...]
    kinds: tuple[str, ...]
    brief: Brief
    # The user waits for it, so it goes ahead of everything. Any other check comes last.
    is_urgent: bool


Work = Translate | Redraft | Rephrase | Check


@dataclass(frozen=True, slots=True)
class Order:
    """The cues travel as their ids, in order, and those of them that the worker has not seen."""

    ticket: int
    setup: Setup
    work: Work
    ids: list[int]
    changed: list[Cue]
    # None if they are those of the order before.
    signals: Perceived | None = None


@dataclass(frozen=True, slots=True)
class Cancel:
    ticket: int
