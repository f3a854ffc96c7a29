"""The confirmed lines that bear on one cue, and putting one of them in place of its translation."""

from dataclasses import dataclass

from engine.memory.line import Line, wording
from engine.memory.store import Match, Store
from engine.subtitles import edits
from engine.subtitles.cue import Cue
from engine.subtitles.markup import escape, plain
from engine.subtitles.profiles import Profile
from engine.subtitles.track import Edit
from engine.translate.assembly import assemble, lay_out
from engine.translate.division import Share, divide
from engine.translate.parts import Kind, take_apart
from engine.translate.sentences import Group, Sentence

_CLOSEST = 5


@dataclass(frozen=True, slots=True)
class Suggestion:
    match: Match
    # The text that it was found for: one of the group's sentences, or the whole group.
    source: str
    # How often this very rendering was confirmed for a repeat; 0 for a line that is only close.
    count: int
    shaped_draft: bool
    # Whether `source` is all that the group says.
    is_whole: bool


def suggest(store: Store, group: Group, cue: Cue, context: str, target: str) -> list[Suggestion]:
    """Every rendering of the cue's sentences, the likeliest first, and then the closest lines."""
    languages, index = (group.language, target), group.cues.index(cue)
    shapers = {_content(line): line for line in store.get(cue.shaped_by)}
    sources = {group.source: context}
    for sentence in group.sentences:
        if sentence.kind is not Kind.LABEL:
            if any(owner == index for owner, _ in sentence.parts):
                sources[sentence.source] = context
            context = sentence.source
    found: dict[tuple[str, str], Suggestion] = {}

    def offer(match: Match, source: str, count: int = 0) -> None:
        key = _content(match.line)
        found.setdefault(key, Suggestion(match, source, count, key in shapers, len(sources) == 1))

    for source, before in sources.items():
        for rendering in store.recall(source, before, languages, group.features_for(source)):
            offer(Match.between(source, rendering.line), source, rendering.count)
    close = [(m, source) for source in sources for m in store.closest(source, languages, _CLOSEST)]
    close += [(Match.between(s, line), s) for s in sources for line in shapers.values()]
    for match, source in sorted(close, key=lambda each: -each[0].similarity):
        offer(match, source)
    return list(found.values())


def use(group: Group, source: str, text: str, profile: Profile, language: str) -> Edit | None:
    """Make `text` the translation of `source`, over its cues and inside their markup.

    None if it has too few words for the cues, or if its place in a cue's translation is unclear.
    """
    sentence = next((each for each in group.sentences if each.source == source), None)
    if sentence:
        targets = _in_sentence(group, sentence, text, language)
    else:
        shares = [Share(plain(cue.source), cue.end_ms - cue.start_ms) for cue in group.cues]
        targets = dict(enumerate(map(escape, divide(text, shares, language) or ())))
    put = (
        edits.with_text(group.cues[i], "target", lay_out(t, profile)) for i, t in targets.items()
    )
    return Edit("Use a confirmed line", tuple(put)) if targets else None


def _in_sentence(group: Group, sentence: Sentence, text: str, language: str) -> dict[int, str]:
    layouts = group.layouts
    shares = [
        Share(part.text, (cue.end_ms - cue.start_ms) / len(layouts[index].parts))
        for index, part in sentence.parts
        for cue in (group.cues[index],)
    ]
    pieces = dict(zip(sentence.parts, divide(text, shares, language) or (), strict=False))
    targets = {}
    for index in {index for index, _ in pieces}:
        parts = layouts[index].parts
        # The cue's other sentences keep their translations or, having none, their sources.
        present = take_apart(group.cues[index].target).parts or parts
        if all((index, part) in pieces for part in parts):
            present = parts
        if len(present) != len(parts):
            return {}
        texts = [pieces.get((index, p), own.text) for p, own in zip(parts, present, strict=True)]
        targets[index] = assemble(layouts[index], texts, {}, language)
    return targets


def _content(line: Line) -> tuple[str, str]:
    return wording(line.source), line.target
