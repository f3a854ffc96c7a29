import itertools

import pytest
import torch
from torch import nn

from engine.train.loop import Schedule, train
from engine.train.lora import adapt, learned


def student():
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(16, 12)).requires_grad_(False)
    adapt(network, ["0"], rank=2)
    return network


def run(network, checkpoint, schedule, report=lambda _: None):
    """Learn a change of rank 1 to the frozen layer. Returns the losses."""
    teacher, losses = student()[0].base, []
    change = torch.linspace(-1, 1, 16)[:, None] @ torch.linspace(0, 1, 12)[None]

    def batches_from(step):
        seeds = (torch.Generator().manual_seed(seed) for seed in itertools.count(step))
        return (torch.randn(32, 16, generator=seed) for seed in seeds)

    def loss_of(rows):
        return (network(rows).float() - teacher(rows) - rows @ change).square().mean()

    train(
        network,
        batches_from,
        loss_of,
        schedule,
        checkpoint,
        lambda s: (losses.append(s.loss), report(s)),
    )
    return losses


def test_an_adapter_starts_as_its_layer_and_learns_without_touching_it(tmp_path):
    network, rows = student(), torch.randn(5, 16)
    assert torch.equal(network(rows), network[0].base(rows))
    weight = network[0].base.weight.clone()
    losses = run(network, tmp_path / "c.pt", Schedule(0.05, steps=150, warm_up_steps=5))
    assert len(losses) == 150 and losses[-1] < losses[0] / 200
    assert torch.allclose(network[0].base.weight.float(), weight, atol=2e-3)
    assert sorted(learned(network)) == ["0.down", "0.up"]


def test_a_stopped_run_goes_on_to_the_same_result(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.train.loop._CHECKPOINT_SECONDS", 0)
    schedule, whole, resumed = Schedule(0.05, steps=20, warm_up_steps=5), student(), student()
    run(whole, tmp_path / "whole.pt", schedule)

    def stop(step):
        if step.number == 8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(student(), tmp_path / "cut.pt", schedule, stop)
    assert len(run(resumed, tmp_path / "cut.pt", schedule)) == 12
    assert torch.equal(resumed[0].up, whole[0].up)


def test_the_rate_rises_holds_and_falls_with_whichever_limit_is_nearer():
    schedule = Schedule(1.0, steps=1000, minutes=10, warm_up_steps=10)
    assert [schedule.rate(steps, 0) for steps in (0, 9, 500, 750)] == [0.1, 1, 1, 0.5]
    assert schedule.rate(100, 450) == 0.5
    assert schedule.share_done(100, 601) == 1
