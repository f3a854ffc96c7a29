from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from engine import cli
from engine.memory.fusion import Weights
from engine.memory.learner import Learner
from engine.memory.line import Line
from engine.memory.situation import Situation
from engine.memory.steering import DEFAULTS, Settings
from engine.memory.store import Store
from engine.models.search import Beams
from engine.tune import memory as tuning

PAIR = ("en", "de")
VERBS = {"see": "erspähen", "buy": "erstehen", "paint": "bepinseln", "need": "benötigen"}
THINGS = {"car": "Karre", "door": "Pforte", "lamp": "Funzel", "bag": "Tüte", "clock": "Zwiebel"}
DAYS = {"today": "heute", "tomorrow": "morgen", "now": "nun"}
LINES = [
    Line(
        f"We {verb} the {thing} {day}.", f"Wir {VERBS[verb]} {DAYS[day]} die {THINGS[thing]}!", PAIR
    )
    for verb, thing, day in product(VERBS, THINGS, DAYS)
]


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "memory") as opened:
        opened.add(LINES)
        yield opened


def test_no_line_can_find_itself():
    shouted = [Line(line.source.upper().rstrip("."), line.target, PAIR) for line in LINES]
    parts = tuning.split(LINES + shouted + LINES, seed=3)
    a, b, c = ({line.source.lower().rstrip(".") for line in part} for part in parts)
    assert (len(a), len(b), len(c), len(a | b | c)) == (36, 12, 12, 60)


@torch.inference_mode()
def test_the_loss_is_the_likelihood_that_the_search_would_see(store, t5_model):
    store.delete(store.line_ids(*PAIR)[20:])
    learner, line, vocabulary = Learner(store, PAIR, t5_model), LINES[-1], t5_model.vocabulary
    learner.follow()
    written = vocabulary.target.encode(line.target)
    logits, states = t5_model.network.force([vocabulary.read(line.source)], [[0, *written]])
    rows = torch.zeros(len(logits), dtype=torch.long).numpy()
    learner.guide([line.source], [b""]).shift(Beams(rows, rows[:, None]), logits, states)
    expected = torch.nn.functional.cross_entropy(logits, torch.tensor([*written, 1]))
    trial = tuning.make_trial(learner, tuning.remember(learner, LINES[:20]), [line])
    assert trial.loss(tuning.Tuning(DEFAULTS)) == pytest.approx(float(expected), abs=0.01)


def test_only_better_settings_are_kept(store, t5_model, monkeypatch):
    learner = Learner(store, PAIR, t5_model)
    outcome = tuning.tune_memory(learner)
    assert (
        outcome.is_better
        and Learner(store, PAIR, t5_model).settings == outcome.found.settings != DEFAULTS
    )
    monkeypatch.setattr(tuning, "evolve", lambda *_: tuning.Tuning(Settings(0.1, 1, 0, 0)))
    assert not tuning.tune_memory(learner).is_better
    assert Learner(store, PAIR, t5_model).settings == outcome.found.settings


def test_the_command(store, t5_folder, capsys):
    command = ["tune", "memory", "--memory", str(store.path), "--model", str(t5_folder)]
    assert cli.run(command) == 0
    assert "kept the new settings" in capsys.readouterr().out
    assert cli.run([*command, "--reset"]) == 0
    assert f"sigma {DEFAULTS.sigma}" in capsys.readouterr().out
    assert cli.run([*command, "--to", "fr"]) == 2
    store.delete(store.line_ids(*PAIR)[20:])
    assert cli.run(command) == 2
    assert "needs 50 different lines" in capsys.readouterr().err


def test_a_signal_that_tells_gets_weight_and_one_that_does_not_gets_none(store, t5_model):
    store.delete(store.line_ids(*PAIR))
    store.keep_weights(PAIR, Weights(speaker=0, voice=0.7, scene=3, motion=0, objects=0))
    scenes = np.eye(4)[np.random.default_rng(0).integers(4, size=len(LINES))]
    for number, (line, scene) in enumerate(zip(LINES, scenes, strict=True)):
        name, word = [("Anna", "Wir"), ("Ben", "Alle")][number % 2]
        features = Situation.measured(name, scene=scene).pack()
        store.add([replace(line, target=line.target.replace("Wir", word), features=features)])
    outcome = tuning.tune_memory(Learner(store, PAIR, t5_model))
    weights = store.weights(PAIR)
    assert outcome.signals == ("speaker", "scene") and weights == outcome.found.weights
    assert weights.speaker > 1 and weights.scene < weights.speaker / 4 and weights.voice == 0.7
