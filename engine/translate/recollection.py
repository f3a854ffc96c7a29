"""What the memory says of a sentence apart from the search: repeats, and its speaker's forms."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from engine.memory.content_words import content_stems
from engine.memory.fusion import CLEARLY_NEARER, Situated, vote
from engine.memory.line import Languages, Line
from engine.memory.situation import SCENE, SIGNALS, SPEAKER, Vector
from engine.memory.store import Store
from engine.translate.forms import Distinction, distinctions
from engine.translate.rendering import Rendering

# The share of the vote that a form needs.
_DECISIVE = 0.7
# So many lines must have a word before it replaces one that was confirmed in another situation.
_WITNESSES = 2


def voters(closeness: Vector, distinction: Distinction) -> Vector:
    """How far each line has a say: the speaker's own do, or with no speakers the scene's."""
    speaker, scene = (closeness[..., SIGNALS.index(signal)] for signal in (SPEAKER, SCENE))
    say = np.where(np.isnan(speaker) & distinction.is_address, scene, speaker)
    return np.where(say > 0.5, say, 0)


def form_of(line: Line, distinction: Distinction) -> int | None:
    """None if it shows neither, or both."""
    misfits = distinction.misfits(line.source, line.target)
    return misfits.index(False) if sum(misfits) == 1 else None


@dataclass(frozen=True, slots=True)
class Recollection:
    store: Store
    languages: Languages
    situated: Situated

    def recall(self, source: str, context: str, features: bytes) -> Rendering | None:
        """As it was confirmed, but in this speaker's forms if it was confirmed for another."""
        found = self.store.recall(source, context, self.languages, features)
        if not found:
            return None
        line = found[0].line
        rendering = Rendering(line.target, shaped_by=(line.id,), cuts=line.cuts)
        nearer = self._nearer_than(line, self.situated.closeness(features)) if features else []
        return self.in_form(source, rendering, features, nearer) if nearer else rendering

    def in_form(
        self, source: str, rendering: Rendering, features: bytes, among: list[Line] | None = None
    ) -> Rendering:
        """With the forms that were confirmed in this situation; if need be, `among` some lines."""
        for distinction in distinctions(*self.languages) if features else ():
            misfits = distinction.misfits(source, rendering.text)
            for form, line in self._habit(distinction, features) if any(misfits) else ():
                if misfits[form] and (among is None or line in among):
                    text = distinction.respell(source, rendering.text, form)
                    shaped_by = tuple(dict.fromkeys((*rendering.shaped_by, line.id)))
                    rendering = replace(rendering, text=text, shaped_by=shaped_by)
        return rendering

    def shows_forms(self, sources: Collection[str]) -> bool:
        """Whether a line with one of these sources has a vote on some form."""
        lines, wanted = self.situated.lines, set(sources)
        found = (showing(self.situated, each)[0] for each in distinctions(*self.languages))
        return any(lines[row].source in wanted for rows in found for row in rows)

    def rivals(self, recalled: Rendering, features: bytes) -> list[Line]:
        """Lines from a nearer situation that may render a word of a recalled sentence otherwise."""
        lines = self.store.get(recalled.shaped_by[:1]) if features else []
        if not lines:
            return []
        nearer = self._nearer_than(lines[0], self.situated.telling(lines[0].source, features))
        stems, words = self._stems(lines[0].source, 0), self._stems(recalled.text, 1)
        return [
            line
            for line in nearer
            if stems & self._stems(line.source, 0) and not words <= self._stems(line.target, 1)
        ]

    def overrules(self, fresh: Rendering, recalled: Rendering, rivals: list[Line]) -> bool:
        """Whether a new translation differs by one word, in which the rivals are on its side."""
        ours, theirs = self._stems(fresh.text, 1), self._stems(recalled.text, 1)
        new, gone = ours - theirs, theirs - ours
        if fresh.is_faulty or not len(new) == len(gone) == 1:
            return False
        written = [self._stems(line.target, 1) for line in rivals]
        return sum(new <= w for w in written) >= _WITNESSES and not any(gone <= w for w in written)

    def _nearer_than(self, line: Line, closeness: Vector) -> list[Line]:
        """None are nearer than a line whose situation is unknown: it holds everywhere."""
        # The same words may have been confirmed here too, in a line that is not the latest.
        nearness, lines = self.situated.weights.nearness(closeness), self.situated.lines
        same = [x.source == line.source and x.target == line.target for x in lines]
        bar = nearness[same].max() + 2 * CLEARLY_NEARER if any(same) else np.inf
        return [lines[row] for row in np.flatnonzero(nearness > bar).tolist()]

    def _habit(self, distinction: Distinction, features: bytes) -> Iterator[tuple[int, Line]]:
        """A GRNN over the lines that show a form: its clear winner, and the nearest line for it."""
        rows, forms = showing(self.situated, distinction)
        closeness = self.situated.closeness(features)[rows]
        if (say := voters(closeness, distinction)).any():
            votes = vote(self.situated.weights.nearness(closeness), say)
            shares = np.bincount(forms, votes)
            if shares[form := int(shares.argmax())] > _DECISIVE:
                yield form, self.situated.lines[rows[np.argmax(votes * (forms == form))]]

    def _stems(self, text: str, side: int) -> frozenset[str]:
        return content_stems(text, self.languages[side])


@lru_cache(maxsize=4)
def showing(situated: Situated, distinction: Distinction) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the lines that show a form, and their forms."""
    forms = (form_of(line, distinction) for line in situated.lines)
    found = [(row, form) for row, form in enumerate(forms) if form is not None]
    rows, numbers = np.array(found, np.int64).reshape(-1, 2).T
    return rows, numbers
