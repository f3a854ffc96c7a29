"""Cues in, drafts out, a batch at a time."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, repeat, takewhile

from engine.memory.store import Store
from engine.subtitles.cue import Cue
from engine.subtitles.profiles import Profile
from engine.translate import ellipses, sentences
from engine.translate.casing import Casing
from engine.translate.drafting import Drafter
from engine.translate.drafts import Draft
from engine.translate.glossary import Glossary
from engine.translate.recollection import Recollection
from engine.translate.rendering import Renderer
from engine.translate.rolling import Roll, is_rolling
from engine.translate.rounds import gather, run
from engine.translate.situations import Perceived
from engine.translate.translator import Candidate, Request, Translator

Progress = Callable[[float], object]


@dataclass(frozen=True, slots=True)
class Batch:
    """`done` and `total` count the cues that were asked for."""

    drafts: tuple[Draft, ...]
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Pipeline:
    translator: Translator
    source: str
    target: str
    profile: Profile
    glossary: Glossary
    memory: Store | None = None
    each_cue: bool = False
    # What is heard and seen during the cues that it is given.
    signals: Perceived = field(default_factory=dict)

    def recollection(self) -> Recollection | None:
        """The memory as it is now."""
        pair = self.source, self.target
        return Recollection(self.memory, pair, self.memory.situated(pair)) if self.memory else None

    def drafts(
        self,
        cues: Sequence[Cue],
        *,
        start: int = 0,
        only: Collection[int] | None = None,
        batches: Sequence[int] = (2048,),
        progress: Progress = lambda _: None,
    ) -> Iterator[Batch]:
        """Draft the cues, or those with ids in `only`, from index `start` on and then the rest.

        Edited and confirmed cues get no draft. `batches` gives the number of groups in each batch;
        its last size repeats. `progress` hears the share that is done, also within a batch.
        Cues need distinct ids.
        """
        wanted = {c.id for c in cues if not c.state.is_users and (only is None or c.id in only)}
        total, done = len(wanted), 0
        if self.each_cue or not is_rolling(cues):
            found = self._drafts(cues, start, wanted, batches, progress)
        else:
            roll = Roll(cues)
            # A line's translation must stay on one line, to be found again in the next cue.
            unbroken = replace(self, profile=replace(self.profile, line_length=0))
            start = len({c.id for c in cues[:start]}.intersection(c.id for c in roll.lines))
            lines = unbroken._drafts(roll.lines, start, roll.lines_of(wanted), batches, progress)
            found = (tuple(roll.show(drafts, wanted)) for drafts in chain(lines, [()]))
        for drafts in filter(None, found):
            done += len(drafts)
            yield Batch(drafts, done, total)

    def translate(self, cues: Sequence[Cue], progress: Progress = lambda _: None) -> list[Cue]:
        """The cues with their drafts written in."""
        batches = self.drafts(cues, progress=progress)
        drafts = {draft.id: draft for batch in batches for draft in batch.drafts}
        return [drafts[cue.id].written_into(cue) if cue.id in drafts else cue for cue in cues]

    def _drafts(
        self,
        cues: Sequence[Cue],
        start: int,
        ids: set[int],
        batches: Sequence[int],
        progress: Progress,
    ) -> Iterator[tuple[Draft, ...]]:
        rows = [row for row, cue in enumerate(cues) if cue.id in ids and not cue.state.is_users]
        wanted = {cues[row].id for row in rows}
        drafter, groups = self._drafter(cues), self._groups(cues, rows, start)
        known: dict[Request, list[Candidate]] = {}
        generation, done, size = 0, 0, 0

        def report(share: float) -> None:
            progress((done + share * size) / len(rows))

        for count in chain(batches, repeat(batches[-1])):
            if not (batch := list(islice(groups, count))):
                return
            if self.memory and generation != (generation := self.memory.generation()):
                known.clear()
                drafter = replace(drafter, memory=self.recollection())
            size = sum(cue.id in wanted for group, _ in batch for cue in group.cues)
            task = gather(drafter.draft(group, context, wanted) for group, context in batch)
            yield tuple(chain.from_iterable(run(task, self.translator, known, report)))
            done += size

    def _drafter(self, cues: Sequence[Cue]) -> Drafter:
        casing = Casing((cue.source for cue in cues), self.source, self.translator.usual_case)
        renderer = Renderer(self.translator, self.source, self.target, self.glossary, casing)
        pair = self.source, self.target
        latest = self.memory.search(languages=pair, limit=ellipses.LINES) if self.memory else []
        return Drafter(renderer, self.recollection(), self.profile, ellipses.usual_ellipsis(latest))

    def groups_at(
        self, cues: Sequence[Cue], rows: Iterable[int]
    ) -> Iterator[tuple[sentences.Group | None, sentences.Group]]:
        return sentences.groups_at(cues, rows, self.source, self.signals, self.each_cue)

    def _groups(
        self, cues: Sequence[Cue], rows: list[int], start: int
    ) -> Iterator[tuple[sentences.Group, str]]:
        """The group of each row, once, with the sentence before it."""
        if 0 < start < len(cues) and not self.each_cue:
            start = sentences.group_at(cues, start, self.source, self.signals).first
        earlier = list(takewhile(lambda row: row < start, rows))
        for stretch in (rows[len(earlier) :], earlier):
            for before, group in self.groups_at(cues, stretch):
                yield group, sentences.last_said(before) if before and self.memory else ""
