from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("computed")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, model_cache):
    """No test reads or writes the settings and memories of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SUBLOOM_HOME", str(folder))
    # Shared, so that each model has its slow first use once in a run.
    (folder / "cache").mkdir()
    (folder / "cache" / "models").symlink_to(model_cache, target_is_directory=True)
    return folder


@pytest.fixture(scope="session")
def t5_folder():
    """The real t5-small, kept in the hub's own cache between runs."""
    from huggingface_hub import snapshot_download

    files = ["config.json", "tokenizer_config.json", "spiece.model", "model.safetensors"]
    return Path(snapshot_download("google-t5/t5-small", allow_patterns=files))


@pytest.fixture(scope="session")
def whisper_folder():
    from huggingface_hub import snapshot_download

    files = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]
    return Path(snapshot_download("openai/whisper-tiny", allow_patterns=files))


@pytest.fixture
def whisper_tiny(whisper_folder, home):
    """Installs it in this test's home."""
    from engine.models import shelf

    folder = shelf.folder_of("whisper-tiny")
    folder.parent.mkdir(exist_ok=True)
    folder.symlink_to(whisper_folder, target_is_directory=True)


@pytest.fixture(scope="session")
def marian_folder(tmp_path_factory):
    """English to Chinese."""
    from tests import checkpoints

    return checkpoints.marian(tmp_path_factory.mktemp("models") / "marian")


@pytest.fixture(scope="session")
def m2m_folder(tmp_path_factory):
    from tests import checkpoints

    return checkpoints.m2m(tmp_path_factory.mktemp("models") / "m2m")


@pytest.fixture(scope="session")
def t5_model(t5_folder, tmp_path_factory):
    """The real t5-small in int8, from English into German."""
    from engine.models.model import load_model

    return load_model(t5_folder, "en", "de", tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def roberta_folder():
    from huggingface_hub import snapshot_download

    files = ["config.json", "tokenizer.json", "model.safetensors"]
    return Path(snapshot_download("FacebookAI/roberta-base", allow_patterns=files))


@pytest.fixture(scope="session")
def resnet_folder():
    from huggingface_hub import snapshot_download

    files = ["config.json", "model.safetensors"]
    return Path(snapshot_download("timm/resnet18.a1_in1k", allow_patterns=files))


@pytest.fixture
def scene_network(resnet_folder, home):
    """Installs the real CNN that embeds shots in this test's home."""
    from engine.models import shelf

    folder = shelf.folder_of("timm/resnet18.a1_in1k")
    folder.parent.mkdir(exist_ok=True)
    folder.symlink_to(resnet_folder, target_is_directory=True)


@pytest.fixture
def english_encoder(roberta_folder, home):
    """Installs the real encoder of the English corrector in this test's home."""
    from engine.models import shelf

    folder = shelf.folder_of("FacebookAI/roberta-base")
    folder.parent.mkdir(exist_ok=True)
    folder.symlink_to(roberta_folder, target_is_directory=True)
