"""The adapted encoder and the two layers above it, which give each word a key and a rival."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain

import torch
from torch import Tensor, nn

from engine.correct.learned.reader import Pieces, Reader
from engine.correct.learned.words import KINDS, Words, rewrite
from engine.models.text_encoder import TextEncoder
from engine.train.lora import adapt

KEY_WIDTH = 128
_RANK = 8
_REWRITES, _REWRITE_WIDTH = 2048, 16
_ADAPTED = ("own.project", "own.output", "feed.widen", "feed.output")


@dataclass(frozen=True, slots=True)
class Tags:
    """A row for each word."""

    keys: Tensor  # (words, KEY_WIDTH)
    # The softmax layer's, which train the keys.
    logits: Tensor  # (words, kinds)
    # The encoder's states of the word's first and last piece.
    edges: Tensor  # (words, 2, width)
    rewrites: Tensor  # (words, _REWRITE_WIDTH)

    def __getitem__(self, rows: int | slice | Tensor) -> "Tags":
        return Tags(self.keys[rows], self.logits[rows], self.edges[rows], self.rewrites[rows])

    @classmethod
    def stack(cls, rows: Sequence["Tags"]) -> "Tags":
        return cls(*(torch.stack([getattr(row, f.name) for row in rows]) for f in fields(cls)))


@dataclass(frozen=True, slots=True)
class Rivals:
    """What one word may be a slip for."""

    texts: list[str]
    edges: list[tuple[int, int]]
    rewrites: list[int]
    priors: list[float]

    @classmethod
    def of(cls, reader: Reader, words: Words, at: int, priors: dict[str, float]) -> "Rivals":
        pieces = [reader.pieces(words, at, text) for text in priors]
        edges = [(each[0], each[-1]) for each in pieces]
        # Among hundreds of like-sounding characters, no one rewrite is met often enough to learn.
        rewrites = [_rewrite(words[at].text, text) if p == 0 else 0 for text, p in priors.items()]
        return cls(list(priors), edges, rewrites, list(priors.values()))


class Tagger(nn.Module):
    def __init__(self, encoder: TextEncoder) -> None:
        super().__init__()
        self.encoder, width, depth = encoder.twin(), encoder.shape.width, len(encoder.layers)
        # The lowest layers stay as they are, which spares training a third of its way back.
        names = [f"layers.{n}.{part}" for n in range(depth // 3, depth) for part in _ADAPTED]
        adapt(self.encoder, names, _RANK)
        # A few of the encoder's dimensions are huge, and unscaled they make training collapse.
        self.standardise = nn.BatchNorm1d(2 * width, affine=False, momentum=0.02)
        self.hidden = nn.Sequential(
            nn.Linear(2 * width, KEY_WIDTH), nn.ReLU(), nn.Linear(KEY_WIDTH, KEY_WIDTH), nn.ReLU()
        )
        self.key_scale = nn.Buffer(torch.ones(()))
        self.softmax = nn.Linear(KEY_WIDTH, len(KINDS))
        self.wish = nn.Linear(2 * width, _REWRITE_WIDTH)
        self.rewrites = nn.Embedding(_REWRITES, _REWRITE_WIDTH, padding_idx=0)
        nn.init.zeros_(self.rewrites.weight)

    def forward(self, sentences: Sequence[Sequence[Pieces]]) -> Tags:
        """Tag the words of `Reader.sentence`s, laid end to end."""
        middle, top = self.encoder([tuple(chain(*sentence)) for sentence in sentences])
        sizes = torch.tensor([len(word) for sentence in sentences for word in sentence])
        is_word = torch.tensor([0 < i < len(s) - 1 for s in sentences for i in range(len(s))])
        last = sizes.cumsum(0) - 1
        edges = torch.stack([last - sizes + 1, last], dim=1)[is_word]
        states = self.standardise(torch.cat([middle, top], dim=1)[edges].mean(1))
        keys = self.hidden(states)
        return Tags(keys * self.key_scale, self.softmax(keys), top[edges], self.wish(states))

    def choose(self, tags: Tags, rivals: Sequence[Rivals]) -> list[Tensor]:
        """For each row of `tags`, the log-probability that each of its rivals was meant."""
        scores = []
        for guess, wish, each in zip(
            self.encoder.guesses(tags.edges.flatten(0, 1)).unflatten(0, (-1, 2)).float(),
            tags.rewrites.float(),
            rivals,
            strict=True,
        ):
            edges = torch.tensor(each.edges)
            fit = (self.encoder.embedding[edges] * guess).sum(-1) + self.encoder.output_bias[edges]
            wished = (self.rewrites(torch.tensor(each.rewrites)) * wish).sum(-1)
            scores.append((fit.mean(1) + wished + torch.tensor(each.priors)).log_softmax(0))
        return scores


def _rewrite(wrong: str, right: str) -> int:
    return 1 + zlib.crc32(rewrite(wrong, right).encode()) % (_REWRITES - 1)
