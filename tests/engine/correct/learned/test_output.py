import numpy as np
import torch

from engine.correct.learned.output import Patterns, cluster, odds
from engine.correct.learned.words import KINDS, Operation


def test_chances_are_a_kernel_average_of_the_counts():
    torch.manual_seed(0)
    patterns = Patterns(torch.randn(30, 8) / 3, torch.rand(30, len(KINDS)) * 5)
    keys = torch.randn(6, 8) / 3
    distances = ((keys.numpy()[:, None] - 0.9 * patterns.keys.numpy()) ** 2).sum(2)
    votes = np.exp(-distances / (2 * 0.4**2)) @ patterns.counts.numpy()
    votes[:, 0] += np.exp(-1.5 / (2 * 0.4**2))
    expected = votes / votes.sum(1, keepdims=True)
    assert np.allclose(patterns.chances(keys, 0.4, 0.9), expected, atol=1e-5)


def test_clusters_tell_their_words_apart_and_a_strange_word_is_kept():
    torch.manual_seed(0)
    keys = torch.cat([torch.randn(300, 4) / 20, torch.randn(40, 4) / 20 + 0.5])
    kinds = torch.tensor([0] * 300 + [KINDS.index("doubled")] * 40)
    patterns = cluster(keys, torch.eye(len(KINDS))[kinds], 50)
    assert patterns.counts.sum(0).tolist() == kinds.bincount(minlength=len(KINDS)).tolist()
    asked = torch.tensor([[0.0], [0.5], [3.0]]).expand(3, 4)
    deleting = odds(patterns.chances(asked, 0.1, 1))[:, Operation.DELETE]
    assert (deleting > 0).tolist() == [False, True, False]
