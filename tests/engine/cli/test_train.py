import itertools
import json
import random

import pytest
import torch

from engine import cli
from engine.correct import corrector
from engine.correct.correction import Sentence
from engine.correct.learned import stored
from engine.models import shelf

# A language with no recipe of its own.
WHO = ["Min syster", "Vår granne", "Den gamla kaptenen", "En flicka", "Hans bror", "Min vän"]
DOES = ["ser", "köper", "målar", "hittar", "säljer", "tvättar"]
WHAT = ["en båt", "ett hus", "den röda bilen", "en stol", "det lilla bordet", "en lampa"]
WHERE = ["i staden", "på torget", "vid havet", "i skogen", "på ön", "i dag", "i morgon"]
TEXTS = [f"{' '.join(parts)}." for parts in itertools.product(WHO, DOES, WHAT, WHERE)]


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "clean.txt"
    path.write_text("\r\n".join(random.Random(0).sample(TEXTS, len(TEXTS))), "utf-8-sig")
    return str(path)


@pytest.fixture(autouse=True)
def one_thread():
    """On a busy machine, torch's threads spend longer waiting for each other than working."""
    usual = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(usual)


@pytest.fixture
def shallow_encoder(roberta_folder, tmp_path):
    """The real RoBERTa's first two layers, which train in seconds."""
    (folder := tmp_path / "shallow").mkdir()
    config = json.loads((roberta_folder / "config.json").read_text()) | {"num_hidden_layers": 2}
    (folder / "config.json").write_text(json.dumps(config))
    for name in "tokenizer.json", "model.safetensors":
        (folder / name).symlink_to(roberta_folder / name)
    (installed := shelf.folder_of("me/shallow")).parent.mkdir()
    installed.symlink_to(folder)
    return "me/shallow"


def test_a_new_language_is_trained_used_tuned_and_reset(text, shallow_encoder, capsys, monkeypatch):
    # In so small a language every word is common, and would seldom slip.
    monkeypatch.setattr("engine.correct.learned.slips._COMMON", 1)
    monkeypatch.setattr("engine.correct.learned.fitting._PATTERNS", 200)
    monkeypatch.setattr("engine.tune.corrector.GENERATIONS", 6)
    monkeypatch.setattr("engine.tune.corrector._MOST_LINES", 150)
    command = ["train", text, "--arch", "corrector", "--lang", "sv", "--model", shallow_encoder]
    assert cli.run([*command, "--steps", "100", "--false-alarms", "2"]) == 0
    assert "sv" in corrector.known_languages() and corrector.is_ready("sv")
    trained, right = corrector.open_corrector("sv"), TEXTS[::25]
    wrong = [" ".join([*words[:-2], words[-1]]) for words in map(str.split, right)]
    alarms, caught = (sum(map(bool, trained.correct([*map(Sentence, t)]))) for t in (right, wrong))
    assert alarms <= 3 and caught >= 20

    assert cli.run(command) == 2 and "exists already" in capsys.readouterr().err

    label = stored.read_label(corrector.path_of("sv"))
    stored.keep_settings("sv", label, timid := stored.Settings(threshold=10))
    assert cli.run(["tune", "corrector", text, "--lang", "sv", "--false-alarms", "2"]) == 0
    assert "kept the new settings" in capsys.readouterr().out
    assert corrector.open_corrector("sv").settings.threshold < timid.threshold
    assert cli.run(["tune", "corrector", "--lang", "sv", "--reset"]) == 0
    assert corrector.open_corrector("sv").settings == label.settings


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train {} --arch corrector --lang sv", "training needs 1000 different sentences, not 1"),
        ("train {} --arch corrector --lang th", "Thai has no spaces"),
        ("tune corrector {} --lang en", "tuning needs 600 different sentences, not 1"),
        ("tune corrector {} --lang fi", "no grammar corrector for Finnish"),
        ("tune corrector --lang en", "tuning needs 600 different sentences, not 0"),
    ],
)
def test_too_little_text_is_refused_before_any_download(command, cause, tmp_path, capsys):
    (path := tmp_path / "few.txt").write_text("Hello there.\n" * 2000)
    assert cli.run([part.format(path) for part in command.split()]) == 2
    assert cause in capsys.readouterr().err and shelf.installed() == []


def test_settings_of_another_training_or_version_are_not_used():
    label = stored.read_label(corrector.path_of("en"))
    stored.keep_settings("en", stored.Label("", "other", label.settings), stored.Settings())
    assert stored.read_settings("en", label) == label.settings
    stored.own_path("en").with_suffix(".json").write_text(json.dumps({"version": 2}))
    with pytest.raises(cli.UserError, match="newer subloom"):
        stored.read_settings("en", label)
