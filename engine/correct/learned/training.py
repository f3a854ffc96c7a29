"""Teach the tagger to find and mend made-up errors."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from engine.correct.learned.lexicon import Lexicon
from engine.correct.learned.reader import Reader
from engine.correct.learned.recipe import Recipe
from engine.correct.learned.slips import Example, SlipMaker
from engine.correct.learned.tagger import Rivals, Tagger
from engine.correct.learned.words import KINDS, Operation
from engine.models.model import batches
from engine.models.text_encoder import load_encoder
from engine.train.loop import Schedule, Step, train

LEARNING_RATE = 1.2e-3
_BATCH_PIECES = 420
_SENTENCES_AT_ONCE = 400
_CHOICE_WEIGHT = 0.5


def train_tagger(
    reader: Reader,
    recipe: Recipe,
    texts: Sequence[str],
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[Step], object],
) -> Tagger:
    torch.manual_seed(0)
    tagger, lexicon = Tagger(load_encoder(reader.folder)), recipe.lexicon

    def batches_from(step: int) -> Iterator[list[Example]]:
        maker, random, order = SlipMaker(recipe, reader, step), Random(step), list(texts)
        while True:
            random.shuffle(order)
            for start in range(0, len(order), _SENTENCES_AT_ONCE):
                chosen = order[start : start + _SENTENCES_AT_ONCE]
                examples = maker.examples([maker.spoken(text) for text in chosen])
                sizes = [sum(map(len, reader.sentence(each.words))) for each in examples]
                plan = list(batches(sizes, _BATCH_PIECES))
                random.shuffle(plan)
                yield from ([examples[index] for index in batch] for batch in plan if batch[1:])

    def loss_of(examples: list[Example]) -> Tensor:
        return _loss(tagger, reader, lexicon, examples)

    train(tagger, batches_from, loss_of, schedule, checkpoint, report)
    return tagger


def labels(examples: Sequence[Example]) -> Tensor:
    """The number of each word's kind."""
    return torch.tensor(
        [
            KINDS.index(example.repairs[at][0]) if at in example.repairs else 0
            for example in examples
            for at in range(len(example.words))
        ]
    )


def _loss(tagger: Tagger, reader: Reader, lexicon: Lexicon, examples: list[Example]) -> Tensor:
    tags = tagger([reader.sentence(example.words) for example in examples])
    loss = functional.cross_entropy(tags.logits.float(), labels(examples), reduction="sum")
    rows, rivals, meant, start = [], [], [], 0
    for example in examples:
        for at, (_, repair) in example.repairs.items():
            priors = lexicon.rivals(example.words, at)
            if repair.operation == Operation.REPLACE and repair.text in priors and len(priors) > 1:
                rows.append(start + at)
                rivals.append(Rivals.of(reader, example.words, at, priors))
                meant.append(rivals[-1].texts.index(repair.text))
        start += len(example.words)
    if rows:
        choices = tagger.choose(tags[torch.tensor(rows)], rivals)
        loss = loss - _CHOICE_WEIGHT * sum(
            c[index] for c, index in zip(choices, meant, strict=True)
        )
    return loss / _BATCH_PIECES
