"""Pair the sentences of subtitles with those of their translation, however each was cut."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from engine.memory.line import Languages, Line, wording
from engine.subtitles.alignment import align
from engine.subtitles.cue import Cue
from engine.subtitles.markup import escape, plain
from engine.translate import sentences
from engine.translate.pairs.checks import LeftOut, is_near_in_size, size
from engine.translate.pairs.notes import is_note, without_notes
from engine.translate.parts import Kind, take_apart
from engine.translate.sentences import Group, Sentence
from engine.translate.situations import Perceived

# As a share of a passage: how near a sentence's end in the translation must be to the source's.
_SAME_PLACE = 0.1


@dataclass(slots=True)
class _Passage:
    """The least run of whole source sentences whose translation is whole cues."""

    groups: list[Group]
    context: str
    # Positions of source cues, each list with the text of the cues that translate them.
    matches: list[tuple[tuple[int, ...], list[str]]] = field(default_factory=list)

    def features_for(self, source: str) -> bytes:
        """Of a sentence or a group. Several groups in one line may be several speakers."""
        for group in self.groups:
            if source in (group.source, *(sentence.source for sentence in group.sentences)):
                return group.features_for(source)
        return b""


def match(
    sources: Sequence[Cue], targets: Sequence[Cue], languages: Languages, signals: Perceived
) -> tuple[list[Line], Counter[LeftOut]]:
    """Lines whose sources and contexts are what translating `sources` asks the memory for."""
    left_out = Counter[LeftOut]()
    lines = []
    groups = sentences.groups(sources, languages[0], signals)
    for passage in _passages(groups, _matches(sources, targets, left_out)):
        covered = {position for positions, _ in passage.matches for position in positions}
        spoken = {
            group.first + index
            for group in passage.groups
            for index, layout in enumerate(group.layouts)
            if layout.spoken
        }
        if not covered or not spoken <= covered:
            left_out[LeftOut.UNTRANSLATED] += sum(bool(g.source) for g in passage.groups)
            continue
        context = passage.context
        confirmed = _as_confirmed(passage, languages[1])
        cuts = confirmed.cuts(languages[1]) if confirmed else {}
        for source, target, last_said in _pairs(passage, confirmed, languages):
            if source and target:
                features, cut = passage.features_for(source), cuts.get(source, "")
                lines.append(
                    Line(source, target, languages, "", context, features=features, cuts=cut)
                )
            context = last_said
    return lines, left_out


def _matches(
    sources: Sequence[Cue], targets: Sequence[Cue], left_out: Counter[LeftOut]
) -> Iterator[tuple[tuple[int, ...], list[str]]]:
    times = {(cue.start_ms, cue.end_ms) for cue in sources}
    shared = Counter((cue.start_ms, cue.end_ms) for cue in targets)
    kept = []
    for cue in targets:
        # A note may take the times of the line that it explains, and must not take its place.
        only_one = (time := (cue.start_ms, cue.end_ms)) in times and shared[time] == 1
        if is_note(text := plain(cue.source)) and not only_one:
            left_out[LeftOut.NOTE] += 1
        elif text:
            kept.append(cue)
    for group in align(sources, kept):
        if not group.a:
            left_out[LeftOut.NO_SOURCE] += len(group.b)
            continue
        source = "\n".join(plain(sources[position].source) for position in group.a)
        texts = []
        for position in group.b:
            text, notes = without_notes(plain(kept[position].source), source)
            left_out[LeftOut.NOTE] += notes
            texts.append(_without_quoted(text, source))
        if any(texts):
            yield group.a, list(filter(None, texts))


def _without_quoted(text: str, source: str) -> str:
    """Less the source, which a partly bilingual file repeats in full beside the translation."""
    lines, whole = text.split("\n"), wording(source)
    for cut in range(1, len(lines)):
        above, below = "\n".join(lines[:cut]), "\n".join(lines[cut:])
        if whole in (wording(above), wording(below)):
            return above if wording(below) == whole else below
    return text


def _passages(
    groups: Iterator[Group], matches: Iterator[tuple[tuple[int, ...], list[str]]]
) -> Iterator[_Passage]:
    by_first = {min(positions): (positions, texts) for positions, texts in matches}
    passage, reached = _Passage([], ""), 0
    for group in groups:
        passage.groups.append(group)
        for position in group.indices:
            if found := by_first.get(position):
                passage.matches.append(found)
                reached = max(reached, *found[0])
        if reached < group.indices.stop:
            yield passage
            passage = _Passage([], sentences.last_said(group))


def _as_confirmed(passage: _Passage, language: str) -> Group | None:
    """Cue for cue, a passage teaches just what confirming these cues in the editor would."""
    group, texts = passage.groups[0], [text for _, texts in passage.matches for text in texts]
    if len(passage.groups) > 1 or not len(texts) == len(passage.matches) == len(group.cues):
        return None
    cues = (replace(cue, target=escape(text)) for cue, text in zip(group.cues, texts, strict=True))
    group = replace(group, cues=tuple(cues))
    pairs = group.pairs(language)
    is_sound = len(pairs) == len(group.sentences) and all(is_near_in_size(*p) for p in pairs)
    return group if is_sound else None


def _pairs(
    passage: _Passage, confirmed: Group | None, languages: Languages
) -> Iterator[tuple[str, str, str]]:
    """Source, target, and the last sentence of that source."""
    groups, language = passage.groups, languages[1]
    texts = [text for _, texts in passage.matches for text in texts]
    if confirmed:
        yield from ((source, target, source) for source, target in confirmed.pairs(language))
        return
    said = [sentence for group in groups for sentence in _said(group.sentences)]
    translated = _said(Group(0, tuple(Cue(0, 0, escape(t)) for t in texts), language).sentences)
    if not any(take_apart(text).parts != tuple(take_apart(text).spoken) for text in texts):
        # Sounds are often noted for the hard of hearing in one language only.
        said = [sentence for sentence in said if sentence.kind is not Kind.NOTE]
        if len(said) == 1:
            translation = sentences.join((s.source for s in translated), language)
            yield said[0].source, translation or sentences.join(texts, language), said[0].source
            return
    pairs = [(s.source, t.source) for s, t in zip(said, translated, strict=False)]
    if len(said) == len(translated) > 0 and all(is_near_in_size(*pair) for pair in pairs):
        yield from ((source, target, source) for source, target in pairs)
    elif len(groups) == 1:
        yield groups[0].source, sentences.join(texts, language), sentences.last_said(groups[0])
    else:
        yield from _by_place(groups, [s.source for s in translated], languages)


def _by_place(
    groups: list[Group], translated: list[str], languages: Languages
) -> Iterator[tuple[str, str, str]]:
    """Cut between groups where a translated sentence ends at about the same share of the text."""
    ends, their_ends = _shares([group.source for group in groups]), _shares(translated)
    first, their_first = 0, 0
    for stop, end in enumerate(ends, 1):
        their_stop = len(translated)
        if stop < len(groups):
            near = range(their_first, min(their_first + 2 * (stop - first) + 4, their_stop - 1))
            distance, nearest = min(((abs(their_ends[i] - end), i) for i in near), default=(1, 0))
            rival = abs(their_ends[nearest] - ends[stop]) if near else 0
            if distance > min(_SAME_PLACE, rival):
                continue
            their_stop = nearest + 1
        yield (
            sentences.join((group.source for group in groups[first:stop]), languages[0]),
            sentences.join(translated[their_first:their_stop], languages[1]),
            sentences.last_said(groups[stop - 1]),
        )
        first, their_first = stop, their_stop


def _said(found: list[Sentence]) -> list[Sentence]:
    return [sentence for sentence in found if sentence.kind is not Kind.LABEL]


def _shares(texts: list[str]) -> list[float]:
    ends = list(accumulate(map(size, texts)))
    return [end / (ends[-1] or 1) for end in ends]
