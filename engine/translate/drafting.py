"""Draft the cues of one group: from the memory where it knows the sentence, else by the model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from engine.media.analysis.pooling import Signals
from engine.subtitles import markup
from engine.subtitles.cue import Cue
from engine.subtitles.line_breaks import house_style
from engine.subtitles.profiles import Profile
from engine.translate import doubts
from engine.translate.assembly import assemble, emphases, lay_out
from engine.translate.boundaries import lacks_comma
from engine.translate.cuts import divide_as_before
from engine.translate.division import Share, divide
from engine.translate.drafts import Draft
from engine.translate.ellipses import with_ellipsis
from engine.translate.parts import Kind, Layout, Part, is_written_in, take_apart, unwrap
from engine.translate.recollection import Recollection
from engine.translate.rendering import Renderer, Rendering, after
from engine.translate.rounds import Task, gather
from engine.translate.sentences import Group, Sentence, join


@dataclass(slots=True)
class _Sheet:
    """One cue's draft while it is being filled in."""

    cue: Cue
    layout: Layout
    signals: Signals | None
    renderings: dict[Part, Rendering] = field(default_factory=dict)
    recalled: bool = False


@dataclass(frozen=True, slots=True)
class Drafter:
    renderer: Renderer
    memory: Recollection | None
    profile: Profile
    # How the user writes one, if the memory shows a habit.
    ellipsis: str | None = None

    def draft(self, group: Group, context: str, wanted: Collection[int]) -> Task[list[Draft]]:
        """Drafts for the cues whose ids are `wanted`. The others' translations are worked round."""
        kept = {
            index: cue
            for index, cue in enumerate(group.cues)
            if cue.id not in wanted and (cue.target or cue.state.is_users)
        }
        sentences = group.sentences
        sheets = None if kept else self._recall_whole(group, sentences, context)
        if sheets is None:
            sheets = [
                _Sheet(cue, layout, group.signals.get(cue.id))
                for cue, layout in zip(group.cues, group.layouts, strict=True)
            ]
            tasks = []
            for sentence in sentences:
                if any(group.cues[index].id in wanted for index, _ in sentence.parts):
                    features = self._features(group, sentence)
                    tasks.append(self._fill(sentence, context, features, sheets, kept))
                context = context if sentence.kind is Kind.LABEL else sentence.source
            yield from gather(tasks)
        return (yield from gather(self._finish(s) for s in sheets if s.cue.id in wanted))

    def _features(self, group: Group, sentence: Sentence | None = None) -> bytes:
        """Empty where they can change nothing, so that a repeat is still translated only once."""
        return group.features(sentence) if self.memory and self.memory.situated.lines else b""

    def _recall_whole(
        self, group: Group, sentences: list[Sentence], context: str
    ) -> list[_Sheet] | None:
        """The memory also holds whole groups and whole cues, with their dashes and labels."""
        sheets = [
            _Sheet(cue, _as_one_part(cue), group.signals.get(cue.id), recalled=True)
            for cue in group.cues
        ]
        if not self.memory or not all(sheet.layout.parts for sheet in sheets):
            return None
        recall = partial(self.memory.recall, features=self._features(group))
        if found := recall(group.source, context):
            if [sentence.source for sentence in sentences] == [group.source]:
                return None  # It is recalled as a sentence, which treats its markup better.
            shares = [_share(sheet, sheet.layout.parts[0]) for sheet in sheets]
            pieces = divide_as_before(found.text, [share.source for share in shares], found.cuts)
            pieces = pieces or divide(found.text, shares, self.renderer.target)
            renderings = [replace(found, text=piece) for piece in pieces or ()]
        elif len(sheets) > 1 and not any(cue.joins_next for cue in group.cues):
            # Lines without full stops, which we took for one sentence and the user did not.
            sources = [sheet.layout.parts[0].text for sheet in sheets]
            renderings = list(filter(None, map(recall, sources, [context, *sources])))
        else:
            return None
        if len(renderings) < len(sheets):
            return None
        for sheet, rendering in zip(sheets, renderings, strict=True):
            sheet.renderings[sheet.layout.parts[0]] = rendering
        return sheets

    def _recall(self, sentence: Sentence, context: str, features: bytes) -> Task[Rendering | None]:
        """A repeat comes back as it was confirmed, unless a word of it means another thing here."""
        found = self.memory.recall(sentence.source, context, features) if self.memory else None
        if self.memory and found and (rivals := self.memory.rivals(found, features)):
            renderer = replace(self.renderer, features=features)
            fresh = yield from renderer.render(self._text(sentence.texts))
            if self.memory.overrules(fresh, found, rivals):
                return None
        return found

    def _fill(
        self,
        sentence: Sentence,
        context: str,
        features: bytes,
        sheets: list[_Sheet],
        kept: dict[int, Cue],
    ) -> Task[None]:
        """Draft each run of free parts so that it follows on from everything before it."""
        renderer, target = replace(self.renderer, features=features), self.renderer.target
        slots = [(sheets[index], part) for index, part in sentence.parts]
        shares = [_share(sheet, part) for sheet, part in slots]
        for number, (index, _) in enumerate(sentence.parts):
            if index in kept:
                is_first = number == 0 or sentence.parts[number - 1][0] != index
                text = _kept_text(sheets[index], sentence, index, target) if is_first else ""
                shares[number] = replace(shares[number], settled=text)

        remembered = yield from self._recall(sentence, context, features)
        if remembered and (
            same := divide_as_before(remembered.text, sentence.texts, remembered.cuts)
        ):
            pairs = zip(shares, same, strict=True)
            if all(share.settled in (None, piece) for share, piece in pairs):
                for (sheet, part), piece in zip(slots, same, strict=True):
                    sheet.renderings[part], sheet.recalled = replace(remembered, text=piece), True
                return
        while free := [number for number, share in enumerate(shares) if share.settled is None]:
            before = join((share.settled or "" for share in shares[: free[0]]), target)
            ahead = [n for n in range(free[0], len(shares)) if shares[n].settled != ""]
            is_recalled = remembered is not None and _begins(remembered.text, before)
            if remembered and is_recalled:
                rest = after(before, remembered.text) if before else remembered.text
                rendering = replace(remembered, text=rest)
            elif sentence.kind is Kind.LABEL:
                rendering = yield from self._name(sentence.source)
            else:
                later = " ".join(shares[number].settled or "" for number in ahead)
                heard = len(self._text(sentence.texts[: free[0]])) if before else 0
                text = self._text(sentence.texts)
                rendering = yield from renderer.render(text, before, later, heard)
                if self.memory:
                    rendering = self.memory.in_form(sentence.source, rendering, features)

            if len(ahead) == 1 and rendering.text:
                pieces: list[str] | None = [rendering.text]
            else:
                pieces = divide(rendering.text, [shares[number] for number in ahead], target)
            if pieces is None:  # Fewer words than cues, and no cue may stay empty.
                alone = yield from gather(renderer.render(shares[n].source) for n in free)
                for number, own in zip(free, alone, strict=True):
                    sheet, part = slots[number]
                    sheet.renderings[part] = replace(own, doubts=(*own.doubts, doubts.ALONE))
                return
            for number, piece in zip(ahead, pieces, strict=True):
                if shares[number].settled is not None:
                    break
                shares[number] = replace(shares[number], settled=piece)
                sheet, part = slots[number]
                sheet.renderings[part] = replace(rendering, text=sentence.marked(number, piece))
                sheet.recalled |= is_recalled

    def _text(self, texts: list[str]) -> str:
        """The sentence for the model, with the commas that Chinese cue ends stand for."""
        if self.renderer.source.startswith("zh"):
            followers = [*texts[1:], ""]
            texts = [t + "，" * lacks_comma(t, f) for t, f in zip(texts, followers, strict=True)]
        return join(texts, self.renderer.source)

    def _name(self, label: str) -> Task[Rendering]:
        """A speaker's name stays, unless the glossary has it or it is in another script."""
        renderer = self.renderer
        for use in renderer.glossary.find(label):
            if use.end - use.start == len(label) and (name := use.entry.target):
                return Rendering(name.upper() if label.isupper() else name)
        if is_written_in(label, renderer.target):
            return Rendering(label)
        rendering = yield from renderer.render(label)
        name = rendering.text.rstrip(".。!")
        return Rendering(label) if rendering.is_faulty else replace(rendering, text=name)

    def _finish(self, sheet: _Sheet) -> Task[Draft]:
        cue, layout = sheet.cue, sheet.layout
        if not layout.parts:
            return Draft(cue.id, cue.revision, cue.source)
        stretches = emphases(layout)
        hinted = yield from gather(map(self.renderer.render, stretches))
        hints = {stretch: hint.text for stretch, hint in zip(stretches, hinted, strict=True)}
        renderings = [sheet.renderings[part] for part in layout.parts]
        texts = [
            r.text.rstrip(".。")
            if part.kind is Kind.NOTE and not part.text.endswith(".")
            else r.text
            for part, r in zip(layout.parts, renderings, strict=True)
        ]
        if not sheet.recalled:
            texts = [with_ellipsis(text, self.ellipsis) for text in texts]
        text = assemble(layout, texts, hints, self.renderer.target)
        if not sheet.recalled:  # What the user confirmed is in the style that they want.
            text = house_style(text, self.profile)
        return Draft(
            cue.id,
            cue.revision,
            lay_out(text, self.profile),
            tuple(dict.fromkeys(doubt for r in renderings for doubt in r.doubts)),
            tuple(dict.fromkeys(line for r in renderings for line in r.shaped_by)),
        )


def _as_one_part(cue: Cue) -> Layout:
    layout = take_apart(cue.source)
    start, end = len(layout.plain) - len(layout.plain.lstrip()), len(layout.plain.rstrip())
    part = Part(Kind.SPEECH, unwrap(markup.plain(cue.source), "en"), start, end)
    return replace(layout, parts=(part,) if part.text else ())


def _share(sheet: _Sheet, part: Part) -> Share:
    portion = len(part.text) / sum(len(other.text) for other in sheet.layout.parts)
    share, heard = (
        Share(part.text, (sheet.cue.end_ms - sheet.cue.start_ms) * portion),
        sheet.signals,
    )
    if not heard or not heard.speech_ms:
        return share
    pause_ms = heard.pause_ms if part == sheet.layout.parts[-1] else None
    return replace(share, speech_ms=heard.speech_ms * portion, pause_ms=pause_ms)


def _kept_text(sheet: _Sheet, sentence: Sentence, index: int, language: str) -> str:
    """The part of a cue's translation that belongs to `sentence`; the cue may hold others too."""
    written: Sequence[Part] = take_apart(sheet.cue.target).spoken
    own = [part for cue_index, part in sentence.parts if cue_index == index]
    spoken = sheet.layout.spoken
    if len(own) < len(spoken):
        opens_cue = spoken[0] in own
        if len(written) == 1:  # The translation runs the cue's sentences together.
            pieces = divide(written[0].text, [_share(sheet, part) for part in spoken], language)
            return (pieces or [written[0].text])[0 if opens_cue else -1]
        written = written[:1] if opens_cue else written[-1:]
    return unwrap("\n".join(part.text for part in written), language)


def _begins(text: str, prefix: str) -> bool:
    letters, beginning = ("".join(filter(str.isalnum, each.casefold())) for each in (text, prefix))
    return letters.startswith(beginning)
