"""A memory as the search sees it: its patterns, and how far each sentence should trust them."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.memory.content_words import content_stems
from engine.memory.fusion import Situated
from engine.memory.line import Line
from engine.memory.pattern_bank import PatternBank
from engine.memory.situation import SIGNALS
from engine.models.network import Indices

# Sizes in lines: the least that counts, and that of the memory for which settings are stated.
_FEW_LINES, _USUAL_LINES = 50, 200
# The powers of a memory's size by which distances grow, in any sentence and in an unfamiliar one.
_CROWDING, _STRANGENESS = 0.17, 0.6
# Past this size a memory is a mixture of subjects, and no word is frequent in all of it.
_ONE_SUBJECT = 2500
# A word is familiar if more than one line in this many has it.
_FAMILIAR_ONE_IN = 300


def count_stems(lines: Iterable[Line]) -> Counter[str]:
    return Counter(stem for line in lines for stem in content_stems(line.source, line.languages[0]))


@dataclass(frozen=True)
class Remembered:
    bank: PatternBank
    # By its name in the bank, each pair's latest line.
    lines: Mapping[int, Line]
    # The `count_stems` of those lines.
    stems: Counter[str]
    situated: Situated

    def line(self, pair: int) -> Line:
        return self.lines[int(self.bank.names[pair])]

    def crowding(self, source: str) -> float:
        """By how much to stretch this sentence's squared distances.

        The more lines there are, the nearer the nearest lie by mere chance, and most of all for a
        sentence on a subject that the memory is not about.
        """
        size = min(len(self.lines), _ONE_SUBJECT)
        stems = content_stems(source, self.line(0).languages[0])
        familiar = sum(self.stems[stem] * _FAMILIAR_ONE_IN > size for stem in stems)
        strangeness = 0.5 - (familiar + 0.5) / (len(stems) + 1)
        whole, subject = ((n + _FEW_LINES) / _USUAL_LINES for n in (len(self.lines), size))
        return math.pow(whole, _CROWDING) * math.pow(max(1, subject), _STRANGENESS * strangeness)

    def nearness(self, sources: Sequence[str], features: Sequence[bytes]) -> Tensor:
        """(sentences, 1 + situated pairs), for `columns`. A pair is as near as its nearest line."""
        by_pair = (self.closeness(*each).numpy() for each in zip(sources, features, strict=True))
        return torch.from_numpy(np.stack(list(map(self.situated.weights.nearness, by_pair))))

    def closeness(self, source: str, features: bytes) -> Tensor:
        """(1 + situated pairs, signals): that of each pair's nearest line, with 0 for a lack."""
        found = np.zeros((1 + len(self.situated.lines), len(SIGNALS)), np.float32)
        telling = self.situated.telling(source, features)
        order = np.argsort(self.situated.weights.nearness(telling))  # The last one written stays.
        found[self._situated_pairs[0][order]] = telling[order]
        return torch.from_numpy(np.nan_to_num(found))

    def columns(self, pairs: Indices) -> Indices:
        """Where `nearness` has each of these pairs. The first column is for those with none."""
        return self._situated_pairs[1][pairs]

    @cached_property
    def _situated_pairs(self) -> tuple[Indices, Indices]:
        """The column of each situated line, and of each of the bank's pairs."""
        keys = [(line.source, line.target) for line in self.situated.lines]
        columns = {key: column for column, key in enumerate(keys, 1)}
        lines = (self.lines[name] for name in self.bank.names.tolist())
        by_pair = [columns.get((line.source, line.target), 0) for line in lines]
        return np.array([columns[key] for key in keys], np.int64), np.array(by_pair)

    @cached_property
    def obscurity(self) -> NDArray[np.float64]:
        """For each of the bank's pairs, how little its words count as deliberate corrections.

        It is 0 for a line just confirmed. A file of earlier work is full of free renderings, so
        its lines count for less the more of them there are, and any line fades slowly with age.
        """
        lines = [self.lines[name] for name in self.bank.names.tolist()]
        sizes = Counter(line.origin for line in lines)
        company = np.array([0 if line.is_typed else sizes[line.origin] for line in lines])
        ages = np.argsort(np.argsort([-line.id for line in lines]))
        return np.log1p((company + ages / 10) / _FEW_LINES)

    def errors(self, rows: Indices) -> tuple[Tensor, Tensor]:
        """The patterns' outputs, as tokens and values: the user's token less the guesses."""
        guessed = torch.from_numpy(self.bank.table["guessed"][rows].astype(np.float32))
        tokens = torch.from_numpy(self.bank.table["tokens"][rows].astype(np.int64))
        return tokens, torch.nn.functional.pad(-guessed, (1, 0), value=1.0)
