"""The whole analysis, with the real CNN and a YOLO that is trained here."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from engine import cli
from engine.errors import UserError
from engine.jobs.analysis import analyse
from engine.media.analysis import picture, sound
from engine.models import shelf, vision
from tests.clips import beep, ffmpeg
from tests.films import SAMPLE, SAMPLE_CUTS_MS, film, shot, trained_detector, with_object
from tests.mirror import serving

pytestmark = pytest.mark.usefixtures("scene_network")


@pytest.fixture(autouse=True)
def mirror(monkeypatch, resnet_folder):
    with serving({}, monkeypatch) as server:
        yield server


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    return trained_detector(tmp_path_factory.mktemp("yolo") / "toys")


@pytest.fixture
def toys(tmp_path):
    ball, box = ([with_object(p, name) for p in shot(1, 24)] for name in ("ball", "box"))
    return film(tmp_path / "toys.mp4", ball + shot(2, 24) + box + shot(3, 24) + ball)


def test_the_sample_is_analysed_once(mirror, monkeypatch):
    notices, steps = [], []
    analysis = analyse(SAMPLE, lambda *step: steps.append(step), notices.append)
    assert analysis.shots.cuts_ms.tolist() == SAMPLE_CUTS_MS
    assert analysis.sound.speech[0, 0] == pytest.approx(640, abs=150)
    assert analysis.scenes.shape == (5, 512) and analysis.objects is None
    assert steps == sorted(steps) and steps[-1][0] > 0.98 * steps[-1][1]
    assert len(notices) == 1 and "Objects are left out" in notices[0]
    monkeypatch.delattr(picture, "watch")
    monkeypatch.delattr(sound, "Listener")
    again = analyse(SAMPLE, notify=notices.append)
    assert np.array_equal(again.sound.frames, analysis.sound.frames)
    assert np.array_equal(again.scenes, analysis.scenes)
    assert notices[1:] == notices[:1] and len(mirror.requests) == 1


def test_objects_are_added_once_their_model_downloads(mirror, detector, toys, tmp_path, home):
    assert analyse(toys).objects is None
    mirror.repositories["Ultralytics/YOLO11"] = tmp_path
    shutil.copy(detector / "best.pt", tmp_path / "yolo11n.pt")
    for refusal in (home / "cache").glob("refused-*"):
        os.utime(refusal, (0, 0))
    analysis = analyse(toys)
    assert analysis.objects == (("ball",), (), ("box",), (), ("ball",))
    alike = analysis.scenes @ analysis.scenes[0]
    assert alike[4] > 0.99 > alike[1:4].max()


def test_a_detector_of_the_users_own(detector, toys):
    assert cli.run(["models", "import", str(detector)]) == 0
    assert analyse(toys).objects[0] == ("ball",)


def test_a_checkpoint_cannot_run_code(tmp_path, toys):
    import torch

    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save({"model": Trap()}, tmp_path / "best.pt")
    shelf.import_folder(tmp_path, "YOLO11")
    notices = []
    analysis = analyse(toys, notify=notices.append)
    assert analysis.objects is None and analysis.scenes is not None
    assert "could not be exported" in notices[0] and not (tmp_path / "sprung").exists()


def test_the_export_is_timms_embedding(resnet_folder):
    import timm
    import torch

    from engine.media.inference import open_network

    reference = timm.create_model(f"local-dir:{resnet_folder}", pretrained=True, num_classes=0)
    pixels = torch.rand(1, 3, 128, 160, generator=torch.Generator().manual_seed(0))
    mean, spread = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    expected = reference.eval()((pixels - mean) / spread).detach().numpy()
    network = open_network(vision.ready_network(vision.SCENES, print))
    assert network.run(None, {"pixels": pixels.numpy()})[0] == pytest.approx(expected, abs=1e-3)


def test_a_missing_track_gives_one_notice(toys, tmp_path):
    notices = []
    assert analyse(toys, notify=notices.append).sound is None
    assert ["has no sound" in notice for notice in notices] == [False, True]
    notices.clear()
    analysis = analyse(ffmpeg(beep(1, 2), tmp_path / "a.flac"), notify=notices.append)
    assert analysis.shots is None and not len(analysis.sound.speech)
    assert len(notices) == 1 and "has no picture" in notices[0]
    with pytest.raises(UserError, match="not a video"):
        analyse(SAMPLE.with_suffix(".en.srt"))


def test_an_interrupted_or_damaged_analysis_is_made_again(toys, home):
    def interrupt(done_ms, _):
        if done_ms > 1500:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        analyse(toys, interrupt)
    assert analyse(toys).shots.cuts_ms.tolist() == [1000, 2000, 3000, 4000]
    for entry in (home / "cache" / "media").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert len(analyse(toys).scenes) == 5


def test_it_imports_no_torch_and_leaves_qt_alone(toys):
    script = (
        "import os, sys, pathlib; from engine.jobs.analysis import analyse\n"
        "assert analyse(pathlib.Path(sys.argv[1])).scenes is not None\n"
        "assert 'torch' not in sys.modules and 'cv2' in sys.modules\n"
        "assert not any('cv2' in v for k, v in os.environ.items() if k.startswith('QT_'))"
    )
    subprocess.run([sys.executable, "-c", script, toys], check=True)
