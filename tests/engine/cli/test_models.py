"""`subloom models`, against a mirror on this computer."""

import pytest

from engine import cli
from engine.errors import UserError
from engine.models import shelf
from engine.models.choice import choose_models
from engine.models.download import download
from tests.mirror import WEIGHTS, serving

NAME = "Helsinki-NLP/opus-mt-en-zh"


@pytest.fixture
def mirror(marian_folder, monkeypatch):
    with serving({NAME: marian_folder}, monkeypatch) as server:
        yield server


def models(*arguments):
    return cli.run(["models", *map(str, arguments)])


def choose(target, notices):
    return choose_models("en", target, None, notices.append, lambda *_: None)


def test_get_list_and_remove(mirror, marian_folder, capsys):
    assert models("get", "opus-mt-en-zh") == 0
    assert (shelf.folder_of(NAME) / WEIGHTS).read_bytes() == (marian_folder / WEIGHTS).read_bytes()
    assert not any(token for _, _, token in mirror.requests)
    assert models("list", "--from", "en", "--to", "zh-CN") == 0
    first = capsys.readouterr().out.splitlines()[1]
    assert first.startswith(NAME) and first.endswith("installed")
    assert models("remove", "opus-mt-en-zh") == 0
    assert shelf.installed() == []
    assert models("remove", "opus-mt-en-zh") == 2


def test_progress_rises_to_the_total(mirror):
    heard = []
    download(NAME, lambda *both: heard.append(both))
    assert heard == sorted(heard) and heard[-1][0] == heard[-1][1] > 0


def test_no_network_once_the_model_is_there(mirror):
    folders = choose("zh", [])
    mirror.requests.clear()
    assert choose("zh", []) == folders and mirror.requests == []


@pytest.mark.parametrize("spoil", [lambda b: b[: len(b) // 2], lambda b: b[::-1]])
def test_a_broken_download_installs_nothing_and_the_next_mends_it(mirror, spoil, capsys):
    mirror.spoil = spoil
    assert models("get", NAME) == 2
    assert WEIGHTS in capsys.readouterr().err and shelf.installed() == []
    mirror.spoil = bytes
    mirror.requests.clear()
    assert models("get", NAME) == 0
    assert [path.rpartition("/")[2] for how, path, _ in mirror.requests if how == "GET"] == [
        WEIGHTS
    ]


def test_the_next_model_is_used_with_a_notice_that_names_both(mirror, marian_folder):
    mirror.repositories["google-t5/t5-small"] = marian_folder
    notices = []
    assert choose("de", notices) == [shelf.folder_of("t5-small")]
    assert "t5-small" in notices[-1] and "opus-mt-en-de" in notices[-1]


def test_with_no_model_and_no_network_it_says_what_to_do(mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(UserError, match=r"opus-mt-en-zh.*no answer.*HF_ENDPOINT.*models import"):
        choose("zh", [])


def test_an_imported_folder_stands_for_the_catalogues_model(mirror, marian_folder, tmp_path):
    assert models("import", tmp_path) == 2
    assert models("import", marian_folder, "--name", "../outside") == 2
    assert models("import", marian_folder, "--name", "opus-mt-en-zh") == 0
    assert choose("zh", []) == [shelf.folder_of(NAME)] and mirror.requests == []
