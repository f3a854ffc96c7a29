"""Words as the encoder's pieces, and how well the pretrained encoder thinks a word fits a gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

import torch
from tokenizers import Tokenizer

from engine.correct.learned.words import Edit, Operation, Words
from engine.errors import UserError
from engine.models.model import in_batches
from engine.models.text_encoder import load_encoder

Pieces = tuple[int, ...]
# Of an address or a held-down key, the start says enough.
_MOST_PIECES = 6
# Each has a score for every piece of the vocabulary, which takes memory.
_GAPS_AT_ONCE = 16


@dataclass(frozen=True, slots=True)
class Gap:
    """A place in a sentence, and what might stand there."""

    before: Pieces
    options: tuple[Pieces, ...]
    after: Pieces


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder, self.encoder = folder, load_encoder(folder, int8=True)
        try:
            self._tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # The library raises nothing narrower.
            raise UserError(f"{folder / 'tokenizer.json'}: is damaged: {error}") from error
        self._open, self._close = self._tokeniser.encode("").ids
        masks = map(self._tokeniser.token_to_id, ["[MASK]", "<mask>"])
        self._mask = next(filter(None, masks))
        self._after = lru_cache(50_000)(self._pieces_after)

    def pieces(self, words: Words, at: int, text: str | None = None) -> Pieces:
        """The pieces of a word, or of another `text` in its place."""
        text = text or words[at].text
        # Tokenisers spell a word differently at the start, after a space and after neither.
        lead = "" if at == 0 else "x " if words[at].spaced else "x-" if text[0].isalnum() else "x"
        return self._after(lead, text)

    def sentence(self, words: Words) -> list[Pieces]:
        """Each word's pieces, between the marks that open and close a sentence."""
        return [(self._open,), *(self.pieces(words, i) for i in range(len(words))), (self._close,)]

    def gap(self, words: Words, at: int, texts: Sequence[str], context: int) -> Gap:
        """A word's place, with `texts` as its options and `context` words on each side."""
        opening, *whole, closing = self.sentence(words)
        before = tuple(chain(opening, *whole[max(at - context, 0) : at]))
        after = tuple(chain(*whole[at + 1 : at + 1 + context], closing))
        options = [self.pieces(words, at, text) for text in texts]
        # The pieces that all options start with are left in view.
        while len(options) > 1 and min(map(len, options)) > 1 and len({o[0] for o in options}) == 1:
            before, options = before + options[0][:1], [option[1:] for option in options]
        return Gap(before, tuple(options), after)

    def gap_before(self, words: Words, at: int, texts: Sequence[str], context: int) -> Gap:
        return self.gap(Edit(at, Operation.INSERT, texts[0]).applied_to(words), at, texts, context)

    def fits(self, gaps: Sequence[Gap]) -> list[list[float]]:
        """The log-probability of each option, its pieces being shown one after another."""
        wanted: dict[tuple[Pieces, int], list[tuple[int, int, int]]] = {}
        for number, gap in enumerate(gaps):
            for index, option in enumerate(gap.options):
                for shown, piece in enumerate(option):
                    hidden = (self._mask,) * (len(option) - shown)
                    seen = gap.before + option[:shown] + hidden + gap.after
                    question = seen, len(gap.before) + shown
                    wanted.setdefault(question, []).append((number, index, piece))

        @torch.no_grad()
        def answer(questions: list[tuple[Pieces, int]]) -> list[list[float]]:
            _, states = self.encoder([seen for seen, _ in questions])
            lengths = torch.tensor([len(seen) for seen, _ in questions])
            rows = lengths.cumsum(0) - lengths + torch.tensor([at for _, at in questions])
            scores = (
                row
                for guesses in self.encoder.guesses(states[rows]).split(_GAPS_AT_ONCE)
                for row in (self.encoder.output(guesses) + self.encoder.output_bias).log_softmax(-1)
            )
            return [
                row[[piece for _, _, piece in wanted[question]]].tolist()
                for row, question in zip(scores, questions, strict=True)
            ]

        totals = [[0.0] * len(gap.options) for gap in gaps]
        answers = in_batches(list(wanted), [len(seen) for seen, _ in wanted], answer)
        for places, scores in zip(wanted.values(), answers, strict=True):
            for (number, index, _), score in zip(places, scores, strict=True):
                totals[number][index] += score
        return totals

    def _pieces_after(self, lead: str, text: str) -> Pieces:
        encoded = self._tokeniser.encode(lead + text[:60], add_special_tokens=False)
        ends = (end for _, end in encoded.offsets)
        own = [piece for piece, end in zip(encoded.ids, ends, strict=True) if end > len(lead)]
        # A character that the tokeniser drops is still a word, and needs a row.
        return tuple(own[:_MOST_PIECES]) or self._pieces_after(lead, "-")
