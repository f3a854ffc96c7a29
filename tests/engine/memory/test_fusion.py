"""Sound and picture in the GRNN's distance, with the real t5-small."""

import math

import numpy as np
import pytest
import torch

from engine.memory.fusion import DEFAULT_WEIGHTS
from engine.memory.learner import Learner
from engine.memory.line import Line
from engine.memory.situation import Situation, Situations, unpack
from engine.memory.steering import fused_distances, handicaps
from engine.memory.store import Store
from engine.translate.neural import SPEEDS, NeuralTranslator
from engine.translate.translator import Request

PAIR = "en", "de"
CAVE, FIELD, TOWN = (Situation.measured(scene=scene).pack() for scene in np.eye(3))
LINES = {
    "The bat is very old.": ("Die Fledermaus ist sehr alt.", "Der Schläger ist sehr alt."),
    "I cannot see the bat.": ("Ich sehe die Fledermaus nicht.", "Ich sehe den Schläger nicht."),
}


@pytest.fixture
def translate(t5_model, tmp_path):
    with Store(tmp_path / "memory") as store:
        translator = NeuralTranslator(t5_model, SPEEDS["balanced"])
        translator.memory = Learner(store, PAIR, t5_model)

        def translate(lines, *situations):
            store.delete(store.line_ids(*PAIR))
            store.add(lines)
            requests = [Request("We found the bat.", features=each) for each in situations]
            return [found[0].text for found in translator.translate(requests)]

        yield translate


def taught(sense, features):
    return [Line(source, both[sense], PAIR, features=features) for source, both in LINES.items()]


def test_the_scene_chooses_between_two_senses(translate):
    in_cave, in_field = translate(taught(0, CAVE) + taught(1, FIELD), CAVE, FIELD)
    assert "Fledermaus" in in_cave and "Schläger" in in_field


@pytest.mark.parametrize("features", [b"", CAVE])
def test_a_line_from_elsewhere_is_not_silenced(translate, features):
    others = [Line("The weather is fine.", "Das Wetter ist prima.", PAIR, features=TOWN)]
    without, with_scene = translate(taught(0, features) + others, b"", TOWN)
    assert without == with_scene and "Fledermaus" in without


def test_a_neighbour_yields_only_to_a_near_rival_that_says_otherwise():
    def fused(products, tokens):
        rivalry = handicaps(torch.tensor(products), torch.tensor(tokens))
        return fused_distances(torch.tensor([0.0, 1.5]), rivalry).tolist()

    assert fused([0.9, 0.7], [5, 6]) == [1.5, 0]
    assert fused([0.9, 0.7], [5, 5]) == fused([0.9, 0.1], [5, 6]) == [0, 0]
    assert fused([0.9, -math.inf], [5, 6])[0] == 0


def test_every_signal_counts_and_one_that_a_side_lacks_does_not():
    signals = {
        "speaker": [1, 0],
        "voice": [1, 0],
        "scene": [0, 1],
        "motion": 0.1,
        "objects": ["cat"],
    }
    others = {"speaker": [0, 1], "voice": [-1, 0], "scene": [1, 0], "motion": 0, "objects": ["car"]}
    stored = Situations.of(
        [unpack(Situation.measured(**each).pack()) for each in (signals, others, {})]
    )
    for column, signal in enumerate(signals):
        [closeness] = stored.closeness(
            Situations.of([Situation.measured(**{signal: signals[signal]})])
        )
        assert closeness[:2, column] == pytest.approx([1, 0], abs=0.02)
        assert np.isnan(np.delete(closeness, column, 1)).all()
        assert DEFAULT_WEIGHTS.nearness(closeness)[2] == 0


def test_features_of_another_version_or_network_are_unknown():
    later = CAVE.replace(b'"version": 1', b'"version": 2')
    stored = Situations.of([unpack(later), Situation.measured(scene=[1, 0])])
    assert np.isnan(stored.closeness(Situations.of([unpack(CAVE)]))).all()
