"""Group cues into sentences. Torch-free, and local: one cue's group costs the same in any file.

Grouping depends only on the cues' sources, times, attributes, speakers and `joins_next`, and on
what is heard and seen between them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from engine import languages
from engine.subtitles import markup
from engine.subtitles.cue import Cue
from engine.translate import punctuation
from engine.translate.boundaries import (
    CERTAIN,
    has_full_stop,
    is_marked,
    structural_odds,
    uses_full_stops,
    wording_odds,
)
from engine.translate.cuts import describe_cuts
from engine.translate.parts import Kind, Layout, Part, take_apart, unwrap
from engine.translate.sentence_ends import Evidence, Words, shipped
from engine.translate.situations import UNPERCEIVED, Perceived, features_of

# Where nothing marks an end for this many cues either way, the likeliest place is taken for one.
_HORIZON = 16
# How many cues either way show whether the file uses full stops.
_NEIGHBOURS = 6
# Past this many words, each further `_WORDS_PER_ODDS` make an end e times as likely.
_USUAL_WORDS = 16
_WORDS_PER_ODDS = 10


@dataclass(frozen=True, slots=True)
class Sentence:
    """Its parts in order, each with the index of its cue in `Group.cues`."""

    parts: tuple[tuple[int, Part], ...]
    source: str

    @property
    def kind(self) -> Kind:
        return self.parts[0][1].kind

    @property
    def texts(self) -> list[str]:
        return [part.text for _, part in self.parts]

    def marked(self, number: int, piece: str) -> str:
        """A part's translation, with the ellipses that `join` took from that part."""
        texts = self.texts
        leads_in = number > 0 and _leads_on(*texts[number - 1 : number + 1])
        if leads_in and (mark := punctuation.LEADING.match(texts[number])):
            piece = mark[0] + piece
        leads_out = number + 1 < len(texts) and _leads_on(*texts[number : number + 2])
        if leads_out and (mark := punctuation.TRAILING.search(texts[number])):
            piece = piece.rstrip(",，") + mark[0]
        return piece


@dataclass(frozen=True, slots=True)
class Group:
    """Neighbouring cues that sentences run through; most often one sentence."""

    first: int
    cues: tuple[Cue, ...]
    language: str
    signals: Perceived = field(default_factory=dict, compare=False, repr=False)

    @property
    def indices(self) -> range:
        return range(self.first, self.first + len(self.cues))

    @property
    def layouts(self) -> list[Layout]:
        return [take_apart(cue.source, self.language) for cue in self.cues]

    @property
    def sentences(self) -> list[Sentence]:
        """Notes and speakers' names are sentences of their own."""
        return _sentences(self.layouts, self.language)

    @property
    def source(self) -> str:
        """All that the cues show, as one line of plain text."""
        return join((markup.plain(cue.source) for cue in self.cues), self.language)

    def features(self, sentence: Sentence | None = None) -> bytes:
        """Who says a sentence, or the whole group, and where. Its longest part stands for it."""
        part = None
        if sentence:
            index, part = max(sentence.parts, key=lambda each: len(each[1].text))
        else:
            index = max(range(len(self.cues)), key=lambda row: len(self.cues[row].source))
        cue = self.cues[index]
        layout = take_apart(cue.source, self.language)
        return features_of(cue, layout, part, self.signals.get(cue.id))

    def features_for(self, source: str) -> bytes:
        """Those of one of the sources of `pairs`."""
        return self.features(next((s for s in self.sentences if s.source == source), None))

    def translation(self, target_language: str) -> str:
        return join((markup.plain(cue.target) for cue in self.cues), target_language)

    def pairs(self, target_language: str) -> list[tuple[str, str]]:
        """What the group teaches: each sentence with its translation, as plain text.

        If the translation is not built like the source, the whole group is one pair. These
        sources are the very texts that the pipeline later asks the memory for.
        """
        if matched := self._matched(target_language):
            return [
                (source.source, target.source)
                for source, target in matched
                if source.kind is not Kind.LABEL or source.source != target.source
            ]
        whole = self.source, self.translation(target_language)
        return [whole] if all(whole) and self.sentences else []

    def cuts(self, target_language: str) -> dict[str, str]:
        """For the sources of `pairs` that span cues, how their translations were divided."""
        if matched := self._matched(target_language):
            return {
                source.source: describe_cuts(source.texts, target.texts, target.source)
                for source, target in matched
                if len(source.parts) == len(target.parts) > 1
            }
        sources = [markup.plain(cue.source) for cue in self.cues]
        targets = [markup.plain(cue.target) for cue in self.cues]
        pieces = [unwrap(target, target_language) for target in targets]
        whole = describe_cuts(sources, pieces, self.translation(target_language))
        return {self.source: whole} if len(sources) > 1 else {}

    def _matched(self, target_language: str) -> list[tuple[Sentence, Sentence]]:
        layouts = [take_apart(cue.target) for cue in self.cues]
        sources, targets = self.sentences, _sentences(layouts, target_language)
        if [_shape(s) for s in sources] != [_shape(t) for t in targets]:
            return []
        return list(zip(sources, targets, strict=True))


def group_at(
    cues: Sequence[Cue], index: int, language: str = "", signals: Perceived = UNPERCEIVED
) -> Group:
    """The group that holds `cues[index]`. `language` is that of the sources."""
    return next(groups(cues, language, signals, start=index))


def groups(
    cues: Sequence[Cue],
    language: str = "",
    signals: Perceived = UNPERCEIVED,
    *,
    start: int = 0,
    each_cue: bool = False,
) -> Iterator[Group]:
    """Every group in order, beginning with the one that holds `cues[start]`. It is lazy."""
    if each_cue:
        yield from (Group(row, (cues[row],), language, signals) for row in range(start, len(cues)))
        return
    gaps, first = _Gaps(cues, language, signals), start
    while 0 < first < len(cues) and not gaps.is_end(first - 1):
        first -= 1
    while first < len(cues):
        last = first
        while not gaps.is_end(last):
            last += 1
        for begin, stop in gaps.shorten(first, last + 1):
            if stop > start:
                yield Group(begin, tuple(cues[i] for i in range(begin, stop)), language, signals)
        first = last + 1


def groups_at(
    cues: Sequence[Cue],
    rows: Iterable[int],
    language: str,
    signals: Perceived = UNPERCEIVED,
    each_cue: bool = False,
) -> Iterator[tuple[Group | None, Group]]:
    """The group of each of these ascending rows, once, after the group that comes before it."""
    group = None
    following: Iterator[Group] = iter(())
    for row in rows:
        if group and row < group.indices.stop:
            continue
        before = group if group and row == group.indices.stop else None
        if before is None:
            following = groups(cues, language, signals, start=row, each_cue=each_cue)
        group = next(following)
        if before is None and group.first:
            before = next(groups(cues, language, signals, start=group.first - 1, each_cue=each_cue))
        yield before, group


def open_gaps(
    cues: Sequence[Cue], language: str, signals: Perceived
) -> Iterator[tuple[int, Words, Evidence]]:
    """The gaps that are left to the learned model, with what it is given."""
    gaps = _Gaps(cues, language, signals)
    for gap in range(len(cues) - 1):
        if isinstance(found := gaps.weigh(gap), tuple):
            yield gap, *found


def context(cues: Sequence[Cue], group: Group) -> str:
    """The sentence before the group, by which the memory picks among several renderings."""
    if not group.first:
        return ""
    return last_said(group_at(cues, group.first - 1, group.language, group.signals))


def last_said(group: Group) -> str:
    said = [sentence for sentence in group.sentences if sentence.kind is not Kind.LABEL]
    return said[-1].source if said else ""


def join(texts: Iterable[str], language: str) -> str:
    """One line from a sentence's pieces, less the ellipses that only led from one to the next."""
    pieces = [text for text in texts if text]
    for index, (before, after) in enumerate(pairwise(pieces.copy())):
        if _leads_on(before, after):
            pieces[index] = punctuation.TRAILING.sub("", pieces[index])
            pieces[index + 1] = punctuation.LEADING.sub("", after)
    return unwrap("\n".join(pieces), language)


def word_count(text: str, language: str) -> float:
    return len(text.split()) if languages.has_spaces(language) else len(text) / 1.5


def _leads_on(before: str, after: str) -> bool:
    return bool(punctuation.LEADING.match(after)) or (after[0].islower() and before[-1] in ".…")


def _sentences(layouts: Sequence[Layout], language: str) -> list[Sentence]:
    runs: list[list[tuple[int, Part]]] = []
    spoken: list[tuple[int, Part]] = []
    for index, layout in enumerate(layouts):
        for part in layout.parts:
            if part.kind in (Kind.NOTE, Kind.LABEL):
                runs.append([(index, part)])
            elif spoken and (spoken[-1][0] != index or _runs_on(spoken[-1][1], part, layout)):
                spoken.append((index, part))
            else:
                runs.append(spoken := [(index, part)])
    return [Sentence(tuple(run), join((p.text for _, p in run), language)) for run in runs]


def _runs_on(before: Part, after: Part, layout: Layout) -> bool:
    """Whether only a note, in mid-sentence, lies between two parts of one cue."""
    interrupted = any(before.end <= part.start < after.start for part in layout.parts)
    is_speech = before.kind is after.kind is Kind.SPEECH
    return interrupted and is_speech and not before.closed and not after.opens_turn


@lru_cache(maxsize=4096)
def _has_stop(source: str, language: str) -> bool:
    return any(map(has_full_stop, take_apart(source, language).spoken))


def _shape(sentence: Sentence) -> tuple[Kind, list[int]]:
    return sentence.kind, sorted({index for index, _ in sentence.parts})


class _Gaps:
    """Gap `i` lies between cue `i` and the next."""

    def __init__(self, cues: Sequence[Cue], language: str, signals: Perceived) -> None:
        self._cues, self._language, self._signals = cues, language, signals
        self._odds: dict[int, float] = {}

    def is_end(self, gap: int) -> bool:
        odds = self.odds(gap)
        if odds > 0 or odds == -CERTAIN:
            return odds > 0
        around = (gap + side * step for step in range(1, _HORIZON + 1) for side in (1, -1))
        return all(self._rank(other) < self._rank(gap) for other in around)

    def shorten(self, first: int, stop: int) -> Iterator[tuple[int, int]]:
        """Cut a run of cues at its likeliest gaps until its sentences are of a usual length."""
        pending = [(first, stop)]
        while pending:
            first, stop = pending.pop()
            odds, gap = max(self._cuts(first, stop), default=(0.0, 0))
            if odds > 0:
                pending += [(gap + 1, stop), (first, gap + 1)]
            else:
                yield first, stop

    def odds(self, gap: int) -> float:
        if gap not in self._odds:
            found = self.weigh(gap)
            self._odds[gap] = shipped().odds(*found) if isinstance(found, tuple) else found
        return self._odds[gap]

    def _cuts(self, first: int, stop: int) -> Iterator[tuple[float, int]]:
        if stop - first < 2:
            return
        for sentence in _sentences([self._layout(i) for i in range(first, stop)], self._language):
            sizes = [word_count(part.text, self._language) for _, part in sentence.parts]
            total, left = sum(sizes), 0.0
            for size, ((index, _), (after, _)) in zip(
                sizes, pairwise(sentence.parts), strict=False
            ):
                left += size
                if after != index:
                    # Twice the shorter side, so that a cut in the middle is worth the most.
                    words = (total + 2 * min(left, total - left)) / 2
                    excess = (words - _USUAL_WORDS) / _WORDS_PER_ODDS
                    yield self.odds(first + index) + excess, first + index

    def _rank(self, gap: int) -> tuple[float, int]:
        # Ties are broken by something that does not rise or fall along the file.
        inside = 0 <= gap < len(self._cues)
        return self.odds(gap), self._cues[gap].end_ms * 2654435761 % 2**32 if inside else 0

    def _layout(self, index: int) -> Layout:
        return take_apart(self._cues[index].source, self._language)

    def _pause_ms(self, gap: int) -> int:
        """As it was heard, or else as the cues are timed."""
        first, heard = self._cues[gap], self._signals.get(self._cues[gap].id)
        if heard and heard.pause_ms is not None:
            return heard.pause_ms
        return self._cues[gap + 1].start_ms - first.end_ms

    def weigh(self, gap: int) -> float | tuple[Words, Evidence]:
        """The log-odds of an end by the rules, or what the learned model needs to give them."""
        if not 0 <= gap < len(self._cues) - 1:
            return CERTAIN
        first, second = self._cues[gap], self._cues[gap + 1]
        before, after = self._layout(gap), self._layout(gap + 1)
        odds = structural_odds(first, second, before, after)
        if odds is not None:
            return odds
        nearby = range(max(0, gap - _NEIGHBOURS), min(len(self._cues), gap + _NEIGHBOURS + 2))
        parts = [part for i in nearby for part in self._layout(i).spoken]
        last, following = before.spoken[-1].text, after.spoken[0].text
        around = range(max(0, gap - _HORIZON), min(len(self._cues), gap + _HORIZON + 2))
        if is_marked(last, following, self._language) or any(
            _has_stop(self._cues[i].source, self._language) for i in around
        ):
            pause_ms, stops = second.start_ms - first.end_ms, uses_full_stops(parts)
            return wording_odds(last, following, pause_ms, self._language, stops)
        words = Words.among(last, following, self._language, [part.text for part in parts])
        heard = self._signals.get(first.id), self._signals.get(second.id)
        pauses_ms = list(map(self._pause_ms, nearby[:-1]))
        return words, Evidence.between(self._pause_ms(gap), pauses_ms, *heard)
