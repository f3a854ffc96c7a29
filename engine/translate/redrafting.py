"""After the memory has changed, translate again the drafts that the change bears on."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from engine.memory.content_words import content_stems
from engine.memory.line import wording
from engine.subtitles import markup
from engine.subtitles.cue import Cue, State
from engine.translate.parts import take_apart
from engine.translate.pipeline import Batch, Pipeline
from engine.translate.rendering import Rendering

# A confirmation comes every few seconds, so of the cues that merely share words with it only the
# likeliest are drafted again. Those with a word that it renders in a new way are not counted.
MOST_CUES = 100
_BATCHES = (8, 32)
# A word in more cues than both of these says little about what a sentence is about.
_COMMON_SHARE = 0.06
_COMMON_COUNT = 12
# The Dice coefficient from which a word of the drafts is taken for a source word's rendering.
_RENDERS = 0.4
_LONGEST_TERM = 5


def redraft(
    pipeline: Pipeline,
    cues: Sequence[Cue],
    sources: Sequence[str],
    *,
    near: int = 0,
    spare: Collection[int] = (),
    perceived: Collection[int] = (),
) -> Iterator[Batch]:
    """The drafts that come out differently now that `sources` were learned or forgotten.

    `perceived` has the ids of cues of whose speaker, sound or picture more is known now.
    """
    rows = sorted({*_affected(pipeline, cues, sources, near), *_open_to(pipeline, cues, perceived)})
    found = pipeline.groups_at(cues, rows)
    old = {
        cue.id: cue
        for _, group in found
        for cue in group.cues
        if cue.state is State.DRAFT and cue.id not in spare
    }
    for batch in pipeline.drafts(cues, start=near, only=old, batches=_BATCHES):
        changed = (draft for draft in batch.drafts if draft.text != old[draft.id].target)
        yield replace(batch, drafts=tuple(replace(draft, redrafted=True) for draft in changed))


def _open_to(pipeline: Pipeline, cues: Sequence[Cue], ids: Collection[int]) -> Iterator[int]:
    """Sound and picture bear on a whole sentence in one cue only through the memory."""
    is_situated = (memory := pipeline.recollection()) and memory.situated.lines
    for row, cue in enumerate(cues) if ids else ():
        if cue.id in ids:
            ends = (
                take_apart(c.source, pipeline.source).spoken[-1:]
                for c in cues[max(0, row - 1) : row + 1]
            )
            if not all(part.closed for end in ends for part in end):
                # A neighbour may have been part of its sentence until now.
                yield from range(max(0, row - 1), min(row + 2, len(cues)))
            elif is_situated:
                yield row


def _affected(
    pipeline: Pipeline, cues: Sequence[Cue], sources: Sequence[str], near: int
) -> set[int]:
    drafts = [row for row, cue in enumerate(cues) if cue.state is State.DRAFT]
    everything = frozenset[str]().union(*(_stems(source, pipeline.source) for source in sources))
    rows_with = defaultdict[str, list[int]](list)
    for row in drafts if everything else ():
        for word in _stems(cues[row].source, pipeline.source) & everything:
            rows_with[word].append(row)

    bearing = defaultdict[int, float](float)
    for found in rows_with.values():
        if len(found) <= max(_COMMON_COUNT, _COMMON_SHARE * len(cues)):
            for row in found:
                bearing[row] += math.log(1 + len(cues) / len(found))
    # Ahead of the translator's place is where a redraft is of most use.
    likeliest = sorted(bearing, key=lambda row: (-bearing[row], (row - near) % len(cues)))
    rows = set(likeliest[:MOST_CUES])
    for word in _rendered_anew(pipeline, cues, sources, rows_with):
        rows.update(rows_with[word])
    if sources:
        rows.update(_repeats(pipeline, cues, drafts, sources, everything))
        rows.update(_out_of_form(pipeline, cues, drafts, sources))
    if pipeline.memory and drafts:
        cited = {line for row in drafts for line in cues[row].shaped_by}
        gone = cited - {line.id for line in pipeline.memory.get(cited)}
        rows.update(row for row in drafts if gone.intersection(cues[row].shaped_by))
    return rows


def _rendered_anew(
    pipeline: Pipeline, cues: Sequence[Cue], sources: Sequence[str], rows_with: dict[str, list[int]]
) -> Iterator[str]:
    """The source words whose usual rendering in the drafts the user has not taken."""
    target = pipeline.target
    written = Counter(w for c in cues if c.state is State.DRAFT for w in _stems(c.target, target))
    usual = {}
    for word, rows in rows_with.items():
        beside = Counter(other for row in rows for other in _stems(cues[row].target, target))
        dice = {other: 2 * n / (len(rows) + written[other]) for other, n in beside.items()}
        if len(rows) > 2 and dice and (best := max(dice.values())) >= _RENDERS:
            usual[word] = {other for other in dice if dice[other] == best}
    for source in sources:
        stems = _stems(source, pipeline.source)
        if found := pipeline.memory and pipeline.memory.recall(
            source, "", (pipeline.source, target)
        ):
            latest = _stems(max(found, key=lambda each: each.line.id).target, target)
            yield from (word for word in stems & usual.keys() if not usual[word] <= latest)
        elif len(source.split()) <= _LONGEST_TERM:  # A short line that was forgotten.
            yield from sorted(stems & rows_with.keys(), key=lambda word: len(rows_with[word]))[:1]


def _repeats(
    pipeline: Pipeline,
    cues: Sequence[Cue],
    drafts: list[int],
    sources: Sequence[str],
    stems: frozenset[str],
) -> Iterator[int]:
    """The rows of each group that the memory now has, or had. `stems` spare most grouping."""
    language, taught = pipeline.source, set(map(wording, sources))
    likely = (
        row
        for row in drafts
        if any(part <= stems for part in _stems_by_part(cues[row].source, language))
    )
    for _, group in pipeline.groups_at(cues, likely):
        said = (group.source, *(sentence.source for sentence in group.sentences))
        if taught.intersection(map(wording, said)):
            yield from group.indices


def _out_of_form(
    pipeline: Pipeline, cues: Sequence[Cue], drafts: list[int], sources: Sequence[str]
) -> Iterator[int]:
    """The rows whose du, Sie or gender is not their speaker's, now that these sources show one."""
    memory = pipeline.recollection()
    if memory and memory.shows_forms(sources):
        for _, group in pipeline.groups_at(cues, drafts):
            for source, target in group.pairs(pipeline.target):
                draft = Rendering(target)
                if memory.in_form(source, draft, group.features_for(source)) != draft:
                    yield from group.indices


@lru_cache(maxsize=65536)
def _stems_by_part(text: str, language: str) -> list[frozenset[str]]:
    return [content_stems(part.text, language) for part in take_apart(text, language).parts]


@lru_cache(maxsize=65536)
def _stems(text: str, language: str) -> frozenset[str]:
    return content_stems(markup.plain(text), language)
