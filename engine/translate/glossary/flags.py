"""The glossary held against a document: cues that lack a term, and those an entry affects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.subtitles.cue import Cue, State
from engine.subtitles.markup import plain
from engine.translate import sentences
from engine.translate.glossary import Entry, Fault, Glossary
from engine.translate.parts import unwrap
from engine.translate.situations import UNPERCEIVED, Perceived

TERM_WAIVER = "term:"


@dataclass(frozen=True, slots=True)
class Affected:
    """A confirmed cue with the term in it, and whether its sentence keeps to the entry."""

    cue: Cue
    agrees: bool


def waiver(entry: Entry) -> str:
    """What `Cue.waived` holds once the user has dismissed this term's finding, and no other's."""
    return TERM_WAIVER + entry.key[0]


def term_faults(
    cues: Sequence[Cue], row: int, glossary: Glossary, signals: Perceived = UNPERCEIVED
) -> list[Fault]:
    """What to flag on one cue. Quick enough to call while painting.

    The whole sentence is judged, since word order often carries a term into the next cue. The
    flag goes on the cue in which the term begins.
    """
    faults = _judge(cues, row, glossary, signals)
    return [fault for fault in faults if waiver(fault.entry) not in cues[row].waived]


def affected_cues(
    cues: Sequence[Cue],
    glossary: Glossary,
    entries: Iterable[Entry],
    signals: Perceived = UNPERCEIVED,
) -> Iterator[Affected]:
    """`glossary` holds the `entries`, and perhaps longer terms that take precedence."""
    entries = list(entries)
    keys = {entry.key for entry in entries}
    for row in _rows_using(cues, glossary, entries, State.CONFIRMED):
        faults = _judge(cues, row, glossary, signals)
        yield Affected(cues[row], not any(fault.entry.key in keys for fault in faults))


def affected_drafts(
    cues: Sequence[Cue],
    glossary: Glossary,
    entries: Iterable[Entry],
    signals: Perceived = UNPERCEIVED,
) -> list[int]:
    """The ids of the drafts in each sentence that has one of the terms."""
    rows = _rows_using(cues, glossary, list(entries), State.DRAFT)
    groups = sentences.groups_at(cues, rows, glossary.languages[0], signals)
    return [cue.id for _, group in groups for cue in group.cues if cue.state == State.DRAFT]


def _rows_using(
    cues: Sequence[Cue], glossary: Glossary, entries: list[Entry], state: State
) -> Iterator[int]:
    keys, sought = {entry.key for entry in entries}, Glossary(entries, glossary.languages)
    for row, cue in enumerate(cues):
        is_likely = cue.state == state and sought.may_begin_in(plain(cue.source))
        if is_likely and any(entry.key in keys for entry in terms_in(cues, row, glossary)):
            yield row


def terms_in(cues: Sequence[Cue], row: int, glossary: Glossary) -> list[Entry]:
    """The entries whose terms begin in this cue, though they may end in the next."""
    if not glossary or not glossary.may_begin_in(plain(cues[row].source)):
        return []
    language = glossary.languages[0]
    before, own, after = (
        unwrap(plain(cues[near].source), language) if 0 <= near < len(cues) else ""
        for near in (row - 1, row, row + 1)
    )
    head, whole = (
        unwrap(f"{before}\n{own}", language),
        unwrap(f"{before}\n{own}\n{after}", language),
    )
    uses = glossary.find(whole)
    return list({use.entry: 0 for use in uses if len(head) - len(own) <= use.start < len(head)})


def _judge(cues: Sequence[Cue], row: int, glossary: Glossary, signals: Perceived) -> list[Fault]:
    if not cues[row].target or not (entries := terms_in(cues, row, glossary)):
        return []
    source_language, target_language = glossary.languages
    group = sentences.group_at(cues, row, source_language, signals)
    if not all(cue.target for cue in group.cues):
        return []
    faults = glossary.faults(group.source, group.translation(target_language))
    return [fault for fault in faults if fault.entry in entries]
