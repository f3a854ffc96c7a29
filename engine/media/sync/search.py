"""The frame rate, offset and breaks under which cues fit the speech best."""

import math
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from engine.media.sync.evidence import STRIDE, TICK_MS, Evidence

_RATES = (24000 / 1001, 24, 25, 30000 / 1001, 30)
# What times are multiplied by.
RATIOS = (1.0, *sorted({round(a / b, 9) for a, b in permutations(_RATES, 2)}))
# The offsets that are tried reach this far, and further by what the two lengths differ.
_REACH_MS = 300_000
_MOST_REACH_MS = 1_800_000
# The first cues most often tell the ratios apart, but for those as near as 23.976 and 24.
_TRIAL_CUES, _TELLING_TRIAL = 40, 20.0
_NEAR_RATIOS = 0.0025
_FINALISTS = 4
# Less is a subtitler's hand, not an edit of the video.
_LEAST_BREAK_MS = 600
_SCENE_GAP_MS = 10_000
_FINE = np.arange(-3 * STRIDE, 3 * STRIDE + 1)
_NO_CHANGE = np.zeros(1, int)

# Costs are logarithms of the odds against a fault, before anything is heard.
_OFFSET_COST = 5.5
_FAR_MS, _FAR_COST = 62_000, 2.0
_RATE_COST, _TELEVISION_RATE_COST = 3.0, 5.5
# For a break that puts cues out of order, as when a scene with speech in it was cut.
_DISORDER_COST = 8.0
# A piece with this share of the cues was not picked out by luck, and needs that much less.
_LARGE_PIECE, _PIECE_CREDIT = 0.3, 5.0
_GAP_ALLOWANCE = 3.0


@dataclass(frozen=True, slots=True)
class Piece:
    """The cues from `first` up to the next piece's, and the ticks that they move by."""

    first: int
    offset: int


@dataclass(frozen=True, slots=True)
class Fit:
    ratio: float
    pieces: tuple[Piece, ...]
    # The cues' scores less the costs: above 0, this is likelier than that they fit by chance.
    evidence: float


def best_fit(evidence: Evidence, times_ms: np.ndarray, duration_ms: int) -> Fit:
    """`times_ms` is (cues, 2), in order and with no overlaps."""

    def best(count: int, ratios: list[float]) -> Fit:
        searches = (_Search(evidence, times_ms, count, ratio, duration_ms) for ratio in ratios)
        finalists = sorted(searches, key=lambda search: -search.promise)[:_FINALISTS]
        return max((search.finish() for search in finalists), key=lambda fit: fit.evidence)

    ratios = list(RATIOS)
    if len(times_ms) > 2 * _TRIAL_CUES:
        trial = best(_TRIAL_CUES, ratios)
        if trial.evidence > _TELLING_TRIAL:
            ratios = [ratio for ratio in ratios if abs(ratio / trial.ratio - 1) < _NEAR_RATIOS]
    return best(len(times_ms), ratios)


class _Search:
    """For the first `count` cues, under one ratio."""

    def __init__(
        self, evidence: Evidence, times_ms: np.ndarray, count: int, ratio: float, duration_ms: int
    ) -> None:
        self.evidence, self.ratio = evidence, ratio
        self.times_ms, self.duration_ms = times_ms[:count] * ratio, duration_ms
        self.spare_ms = duration_ms - times_ms[-1, 1] * ratio
        # The odds against one break among all the places and sizes that it might have.
        self.break_cost = math.log(count * min(duration_ms, _REACH_MS) / 100 + 1)
        is_television = abs(ratio - 1) > 0.1
        self.rate_cost = 0 if ratio == 1 else _TELEVISION_RATE_COST if is_television else _RATE_COST
        self.rough, total = self._coarse()
        self.promise = total - self.rate_cost

    def finish(self) -> Fit:
        pieces = self._refined(self.rough)
        while len(pieces) > 1 and len(fewer := self._without_false_breaks(pieces)) < len(pieces):
            pieces = self._refined(fewer)
        cost = _OFFSET_COST + self.rate_cost + self.break_cost * (len(pieces) - 1)
        cost += _FAR_COST * (abs(pieces[0].offset) * TICK_MS > _FAR_MS)
        cost += float(self._disorder_costs(pieces).sum())
        return Fit(self.ratio, tuple(pieces), float(self._scores(pieces).sum()) - cost)

    def _coarse(self) -> tuple[list[Piece], float]:
        """Viterbi's search, whose states are the offsets. Gives the best path and its score."""
        low_ms = max(min(self.spare_ms, 0) - _REACH_MS, -_MOST_REACH_MS, -self.times_ms[-1, 1])
        high_ms = min(max(self.spare_ms, 0) + _REACH_MS, _MOST_REACH_MS, self.duration_ms)
        first, count = int(low_ms // TICK_MS), int((high_ms - low_ms) // TICK_MS // STRIDE) + 1
        totals = np.zeros(count, np.float32)
        # The cue at which the best path to each offset came to it.
        since = np.zeros(count, np.int32)
        leaders = []
        for cue, scores in enumerate(self.evidence.coarse_scores(self.times_ms, first, count)):
            totals += scores
            leader = int(totals.argmax())
            leaders.append(Piece(int(since[leader]), first + leader * STRIDE))
            # Cheaper than in the end, since the gap at a break is still scored as it was.
            floor = totals[leader] - (self.break_cost - _GAP_ALLOWANCE)
            np.putmask(since, totals < floor, cue + 1)
            np.maximum(totals, floor, out=totals)
        pieces = [leaders[-1]]
        while pieces[-1].first:
            pieces.append(leaders[pieces[-1].first - 1])
        return pieces[::-1], float(totals.max())

    def _refined(self, pieces: list[Piece]) -> list[Piece]:
        """Each break where it fits best and keeps the cues in order, and each offset to a tick."""
        pieces = list(pieces)
        for index, end in enumerate(self._ends(pieces)[1:], 1):
            before, after = pieces[index - 1], pieces[index]
            both = np.array([before.offset, after.offset])
            scores = self.evidence.scores(self.times_ms[before.first : end], both)
            firsts = np.arange(before.first + 1, end)
            gains = np.cumsum(scores[:-1, 0] - scores[:-1, 1])
            gains -= _DISORDER_COST * self._disorders(firsts, np.diff(both))
            # An advert is put where there is a pause.
            gains += np.log(np.minimum(self._gaps_ms(firsts), _SCENE_GAP_MS) + _LEAST_BREAK_MS)
            pieces[index] = replace(after, first=int(firsts[gains.argmax()]))
        totals = np.add.reduceat(self._scores(pieces, _FINE), [piece.first for piece in pieces])
        return [
            replace(piece, offset=piece.offset + int(_FINE[best]))
            for piece, best in zip(pieces, totals.argmax(axis=1), strict=True)
        ]

    def _without_false_breaks(self, pieces: list[Piece]) -> list[Piece]:
        """Cues whose speech was not heard would go anywhere, so each piece must stand by itself."""
        firsts, ends = np.array([piece.first for piece in pieces]), np.array(self._ends(pieces))
        totals = np.add.reduceat(self._scores(pieces)[:, 0], firsts)
        disorder = np.pad(self._disorder_costs(pieces), 1)
        totals -= np.maximum(disorder[:-1], disorder[1:])
        is_large = ends - firsts > _LARGE_PIECE * len(self.times_ms)
        is_false = totals < self.break_cost - _PIECE_CREDIT * is_large
        # Nor may it lie on the speech of a stronger one.
        moves_ms = np.array([piece.offset for piece in pieces]) * TICK_MS
        from_ms, to_ms = self.times_ms[firsts, 0] + moves_ms, self.times_ms[ends - 1, 1] + moves_ms
        middle_ms = (from_ms + to_ms)[:, None] / 2
        lies_on = (from_ms < middle_ms) & (middle_ms < to_ms)  # (pieces, pieces)
        is_false |= (lies_on & (totals > totals[:, None])).any(axis=1)
        for left in np.flatnonzero(np.abs(np.diff(moves_ms)) < _LEAST_BREAK_MS):
            is_false[left + (totals[left + 1] < totals[left])] = True
        # No two neighbours go at once: with one gone, the other may stand.
        going: set[int] = set()
        for index in np.argsort(totals).tolist():
            if is_false[index] and not going & {index - 1, index + 1}:
                going.add(index)
        # The next piece takes over the cues, until `_refined` shares them out.
        return [
            replace(piece, first=pieces[index - (index - 1 in going)].first)
            for index, piece in enumerate(pieces)
            if index not in going
        ]

    def _disorder_costs(self, pieces: list[Piece]) -> np.ndarray:
        firsts = np.array([piece.first for piece in pieces[1:]], int)
        return _DISORDER_COST * self._disorders(firsts, np.diff([p.offset for p in pieces]))

    def _disorders(self, firsts: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """Whether a break would put each of these cues before the end of the one before it."""
        return self._gaps_ms(firsts) + steps * TICK_MS < -_LEAST_BREAK_MS

    def _gaps_ms(self, firsts: np.ndarray) -> np.ndarray:
        return self.times_ms[firsts, 0] - self.times_ms[firsts - 1, 1]

    def _scores(self, pieces: list[Piece], changes: np.ndarray = _NO_CHANGE) -> np.ndarray:
        """(cues, changes). The cues are moved first, as a break opens or closes a gap."""
        counts = np.diff(self._ends(pieces), prepend=0)
        offsets = np.repeat([piece.offset for piece in pieces], counts)
        return self.evidence.scores(self.times_ms + offsets[:, None] * TICK_MS, changes)

    def _ends(self, pieces: list[Piece]) -> list[int]:
        return [*(piece.first for piece in pieces[1:]), len(self.times_ms)]
