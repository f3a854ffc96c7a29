"""Other translations of a cue's sentence: the candidates that the beam passed over."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import regex

from engine.subtitles.cue import Cue, State
from engine.subtitles.edits import wording
from engine.translate.drafts import Draft
from engine.translate.pipeline import Pipeline
from engine.translate.sentences import group_at
from engine.translate.translator import Candidate, Request, Translator

MOST = 4
_WORD = regex.compile(r"\p{Han}{2}|\p{L}{3,}")


def alternatives(pipeline: Pipeline, cues: Sequence[Cue], row: int) -> list[tuple[Draft, ...]]:
    """Each is a draft for every cue of the sentence that the user has not made their own."""
    group = group_at(cues, row, pipeline.source, pipeline.signals)
    own = [replace(c, state=State.DRAFT) if c.id == cues[row].id else c for c in group.cues]
    # Alone, the group would be weighed anew without its neighbours.
    own = [replace(cue, joins_next=True) for cue in own]
    runners_up = _RunnersUp(pipeline.translator)
    second_best = replace(pipeline, translator=runners_up)
    seen, found = {wording("\n".join(c.target for c in own if not c.state.is_users))}, []
    for rank in range(2 * MOST):
        runners_up.rank = rank
        drafts = tuple(draft for batch in second_best.drafts(own) for draft in batch.drafts)
        text = wording("\n".join(draft.text for draft in drafts))
        if text not in seen:
            seen.add(text)
            found.append(drafts)
    if pipeline.memory and not found:  # The memory had the very sentence, and no beam was run.
        return alternatives(replace(pipeline, memory=None), cues, row)
    return found[:MOST]


class _RunnersUp:
    """A translator whose best candidate is another's at `rank`."""

    def __init__(self, translator: Translator) -> None:
        self.rank = 0
        self._translator = translator
        self._known: dict[Request, list[Candidate]] = {}

    def catch_up(self) -> bool:
        return self._translator.catch_up()

    def usual_case(self, word: str) -> str:
        return self._translator.usual_case(word)

    def unknown_characters(self, text: str) -> set[str]:
        return self._translator.unknown_characters(text)

    def translate(
        self, requests: Sequence[Request], progress: Callable[[int], None] = lambda _: None
    ) -> list[list[Candidate]]:
        for request in requests:
            if request not in self._known:
                self._known[request] = self._candidates(replace(request, careful=True))
        return [self._known[each][self.rank :] or self._known[each] for each in requests]

    def _candidates(self, request: Request) -> list[Candidate]:
        """A beam that holds few translations is searched again, each time without one word."""
        [found] = self._translator.translate([request])
        if 0 < len(found) <= MOST:
            words = sorted(dict.fromkeys(_WORD.findall(found[0].text)), key=len, reverse=True)
            needed = " ".join([request.prefix, *(w for term in request.required for w in term)])
            free = [word for word in words if word not in needed][:MOST]
            others = [replace(request, forbidden=(*request.forbidden, word)) for word in free]
            best = [each[0] for each in self._translator.translate(others) if each]
            found = [*found, *sorted(best, key=lambda candidate: -candidate.confidence)]
        return found
