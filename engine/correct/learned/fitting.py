"""After training: the GRNN's patterns and the weights of the evidence, from unseen sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from engine.correct.learned.lexicon import Lexicon
from engine.correct.learned.output import OPERATION_OF, cluster
from engine.correct.learned.reader import Reader
from engine.correct.learned.search import EVIDENCE, Search, by_softmax
from engine.correct.learned.slips import Example
from engine.correct.learned.tagger import KEY_WIDTH, Tagger
from engine.correct.learned.trained import Trained
from engine.correct.learned.training import labels
from engine.correct.learned.words import KINDS, Operation
from engine.train.lora import learned

_PATTERNS = 1536
_AT_ONCE = 256
# Real text has far fewer errors than ours, so a false alarm weighs as much as many repairs.
_FALSE_ALARM_WEIGHT = 8.0
_SHRINKAGE = 40.0


@dataclass(frozen=True, slots=True)
class Sample:
    """The first edits tried in some sentences, a row for each."""

    sentences: int
    owners: Tensor
    kinds: Tensor
    keys: Tensor
    evidence: Tensor
    priors: Tensor
    # Whether the edit mends a made-up error exactly.
    mends: Tensor


def sample(search: Search, examples: Sequence[Example]) -> Sample:
    owners, kinds, evidence, priors, mends = [], [], [], [], []
    keys = [torch.empty(0, KEY_WIDTH)]
    for start in range(0, len(examples), _AT_ONCE):
        some = examples[start : start + _AT_ONCE]
        for owner, trials in enumerate(search.trials(search.read([e.words for e in some])), start):
            for trial in trials:
                owners.append(owner)
                kinds.append(KINDS.index(trial.kind))
                keys.append(trial.key[None].clone())
                evidence.append(trial.evidence)
                priors.append(trial.before.prior)
                mends.append(examples[owner].is_mended_by(trial.edit))
    return Sample(
        len(examples),
        torch.tensor(owners, dtype=torch.long),
        torch.tensor(kinds, dtype=torch.long),
        torch.cat(keys),
        torch.tensor(evidence).view(-1, EVIDENCE),
        torch.tensor(priors),
        torch.tensor(mends, dtype=torch.bool),
    )


def fit(
    reader: Reader,
    state: dict[str, Tensor],
    lexicon: Lexicon,
    faulty: Sequence[Example],
    clean: Sequence[Example],
) -> Trained:
    """`state` is the trained tagger's. It runs in int8 here, as it will for users."""
    tagger = Tagger(reader.encoder).eval()
    tagger.load_state_dict(state, strict=False)
    search = Search(reader, tagger, lexicon, by_softmax)
    keys, chances = [], []
    for start in range(0, len(faulty), _AT_ONCE):
        for reading in search.read([each.words for each in faulty[start : start + _AT_ONCE]]):
            keys.append(reading.tags.keys)
            chances.append(reading.chances)
    # A cluster is too small to count its rare errors, so the softmax layer's guess is added.
    outputs = (functional.one_hot(labels(faulty), len(KINDS)) + torch.cat(chances)) / 2
    all_keys = torch.cat(keys)
    usual_length = all_keys.norm(dim=1).mean()
    tagger.key_scale.div_(usual_length)
    patterns = cluster(all_keys / usual_length, outputs, _PATTERNS)
    weights = weigh(sample(search, faulty[: len(faulty) // 2]), sample(search, clean))
    return Trained(learned(tagger), patterns, weights, lexicon)


def weigh(faulty: Sample, clean: Sample) -> Tensor:
    """A logistic regression for each kind, drawn towards those of its operation and of all."""
    evidence, kinds, mends = (
        torch.cat([getattr(part, name) for part in (faulty, clean)])
        for name in ("evidence", "kinds", "mends")
    )
    importance = torch.ones(len(mends))
    importance[len(faulty.mends) :] = _FALSE_ALARM_WEIGHT
    parts = [torch.zeros(n, EVIDENCE, requires_grad=True) for n in (1, len(Operation), len(KINDS))]
    shared, by_operation, by_kind = parts
    optimiser = torch.optim.LBFGS(parts, max_iter=300, line_search_fn="strong_wolfe")
    # The constant is far smaller than the evidence, so its weight is held less tightly.
    tightness = torch.tensor([_SHRINKAGE] * (EVIDENCE - 1) + [_SHRINKAGE / 200])

    def weights() -> Tensor:
        return shared + by_operation[OPERATION_OF] + by_kind

    def loss() -> Tensor:
        optimiser.zero_grad()
        scores = (weights()[kinds] * evidence).sum(1)
        total = functional.binary_cross_entropy_with_logits(
            scores, mends.float(), importance, reduction="sum"
        )
        total += (tightness * torch.cat([shared / 10, by_operation, by_kind]).square()).sum()
        total.backward()
        return total

    optimiser.step(loss)
    return weights().detach()
