"""Find the words of a draft that the user has corrected before.

The GRNN's averaged errors tip a close choice, but cannot lift a word that the model would never
write. So the same neighbours also vote on each content word of the finished draft.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from engine.memory.anchors import Place
from engine.memory.content_words import content_stems, content_words_by_token
from engine.memory.pattern_bank import Found
from engine.memory.patterns import LEAST_SURPRISE
from engine.memory.remembered import Remembered
from engine.models.grnn import Grnn
from engine.models.network import Tokens
from engine.models.vocabulary import Pieces

_VOTE = Grnn(sigma=0.26, lambda_=1.0, tau=1.0)
# In squared distance. A pattern is nearer where the model guessed what it has now written, and
# farther for each e-fold of its line's obscurity.
_SAME_GUESS, _OBSCURITY = 0.6, 0.3
# For a line of each obscurity, and between them. From a large file only such words as names are
# carried over like this: the GRNN's push is enough for those that the model half expected.
_OBSCURITIES = 0, 1, 3
_STEADIEST = 0.83, 0.7, 0.6
_LEAST_SURPRISES = LEAST_SURPRISE, 2 * LEAST_SURPRISE, 12
# Words that begin alike may be compounds with one part in common, and not rivals at all.
_LEAST_GUESS_AFTER_SHARED_START = 0.1


@dataclass(frozen=True, slots=True)
class Correction:
    drafted: str
    wanted: str
    # The drafted word's first token, and that of the last word but one before it.
    token: int
    lead_in: int
    # How unlikely the model found the wanted word in the line that taught it, in nats.
    surprise: float
    line: int
    # The two words in their sentences.
    places: tuple[Place, Place]
    # The `steadiness` above which they are not taken to translate the same source word.
    steadiest: float


def find_corrections(
    memory: Remembered, pieces: Pieces, source: str, tokens: Tokens, found: Found, fused: Tensor
) -> list[Correction]:
    """The surest comes first.

    `found` has the neighbours of the draft's tokens, and `fused` how far off their situations are.
    """
    table, obscurity = memory.bank.table, memory.obscurity[found.pairs]
    fused = fused + torch.from_numpy(_OBSCURITY * obscurity).float()
    best_case = _VOTE.pattern_layer(found.products, fused=fused - _SAME_GUESS).numpy()
    voters = (table["word"][found.rows, 1] > 0) & (best_case > -3)
    least = np.interp(obscurity, _OBSCURITIES, _LEAST_SURPRISES)
    surprising = voters & (table["surprise"][found.rows] > least)
    hopeful = (np.exp(best_case) * surprising).sum(1) > 1
    if not hopeful.any():
        return []
    languages = memory.line(0).languages
    surfaces = [pieces.spell([token]) for token in tokens]
    draft, stems = "".join(surfaces), content_stems(source, languages[0])

    def vote(at: int) -> Iterator[tuple[float, str, int]]:
        columns, words, distances = [], [], []
        for column in np.flatnonzero(voters[at]).tolist():
            row, line = found.rows[at, column], memory.line(found.pairs[at, column])
            # A term comes from a word of the source, so the two sources must have one in common.
            if stems & content_stems(line.source, languages[0]):
                columns.append(column)
                words.append("".join(pieces.surfaces(line.target))[slice(*table["word"][row])])
                distances.append(_guess_distance(table[row:], tokens[at:]))
        distance = fused[at, columns] + torch.tensor(distances)
        activations = _VOTE.pattern_layer(found.products[at, columns], fused=distance)
        return zip(_VOTE.summation_layer(activations).tolist(), words, columns, strict=True)

    corrections: list[tuple[float, Correction]] = []
    for span, (start, end) in content_words_by_token(surfaces, languages[1]):
        votes = sorted(vote(span.start), reverse=True) if hopeful[span.start] else []
        shares = defaultdict[str, float](float)
        for share, word, _ in votes:
            shares[_root(word)] += share
        for _, word, column in [v for v in votes if shares[_root(v[1])] > 0.5][:1]:
            pattern = table[found.rows[span.start, column]]
            drafted, surprise = draft[start:end], float(pattern["surprise"])
            if surprising[span.start, column] and _is_new(word, drafted, draft):
                line = memory.line(found.pairs[span.start, column])
                places = (
                    Place(source, draft, start - draft.startswith(" ")),
                    Place(line.source, line.target, int(pattern["word"][0]) - 1),
                )
                steadiest = float(
                    np.interp(obscurity[span.start, column], _OBSCURITIES, _STEADIEST)
                )
                at = span.start, _lead_in(surfaces, span.start)
                correction = Correction(drafted, word, *at, surprise, line.id, places, steadiest)
                corrections.append((shares[_root(word)], correction))
    return [correction for _, correction in sorted(corrections, key=lambda pair: -pair[0])]


def _guess_distance(patterns: np.ndarray, tokens: Tokens) -> float:
    """By how likely the model once found what it has now written, where the two words part."""
    both = zip(patterns["tokens"][:8, 0], tokens, strict=False)
    shared = next((n for n, (theirs, ours) in enumerate(both) if theirs != ours), None)
    if shared is None or patterns["word"][1 : shared + 1, 1].any():
        return -_SAME_GUESS  # It is the same word, and votes to keep it.
    pattern = patterns[shared]
    guess = float(pattern["guessed"][pattern["tokens"][1:] == tokens[shared]].sum())
    if shared > 0 and guess < _LEAST_GUESS_AFTER_SHARED_START:
        return 0.0 if shared == 1 else _SAME_GUESS
    return -_SAME_GUESS * guess**0.5


def _root(word: str) -> str:
    return word.casefold()[: max(4, len(word) - 2)]


def _is_new(word: str, drafted: str, draft: str) -> bool:
    """Not there already, nor the drafted word with another ending."""
    ending = word.casefold().removeprefix(_root(drafted))
    is_inflection = len(ending) < min(len(word), 4) and len(drafted) >= 4
    return _root(word) not in draft.casefold() and not is_inflection


def _lead_in(surfaces: list[str], token: int) -> int:
    """An article or an adjective may have to change with the word, where words have spaces."""
    if not surfaces[token].startswith(" "):
        return token
    starts = [index for index in range(token) if surfaces[index].startswith(" ")]
    return max(token - 5, starts[-2:][0] if starts else 0)
