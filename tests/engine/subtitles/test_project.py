import json
import shutil
from dataclasses import fields

import pytest

from engine.errors import UserError
from engine.subtitles import project
from engine.subtitles.cue import Cue, State
from engine.subtitles.formats import SubtitleFile
from engine.subtitles.project import Project

FULL = Cue(
    1000,
    2000,
    "<i>Hello</i>\n\ud83d",
    target="你好",
    state=State.CONFIRMED,
    id=7,
    revision=3,
    attributes=(("ass.style", "Sign"),),
    joins_next=False,
    doubts=("loops",),
    shaped_by=(4, 5),
    redrafted=True,
    teaches=False,
    former_source="",
    note='Ask "them"',
    waived=("gap",),
    speaker="Anna",
)


def test_everything_comes_back(tmp_path):
    path = tmp_path / "film.subloom"
    layout = SubtitleFile([], "ass", "[Script Info]", "[Fonts]", [(3, "Comment: x")], 25.0)
    saved = Project(
        [Cue(0, 0, ""), FULL],
        layout,
        tmp_path / "film.mp4",
        tmp_path / "film.ass",
        "en",
        "zh",
        "ted",
        "Series",
        True,
        {"track": [1, None]},
        path,
    )
    project.save(saved, path)
    assert project.load(path) == saved
    assert set(json.loads(path.read_bytes())["cues"][1]) == {each.name for each in fields(Cue)}


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_the_video_is_found_in_a_folder_that_moved(tmp_path, transfer):
    (tmp_path / "old/video").mkdir(parents=True)
    (tmp_path / "old/video/film.mp4").touch()
    project.save(Project(video=tmp_path / "old/video/film.mp4"), tmp_path / "old/film.subloom")
    transfer(tmp_path / "old", tmp_path / "new")
    assert project.load(tmp_path / "new/film.subloom").video == tmp_path / "new/video/film.mp4"


def test_the_video_is_found_when_only_the_project_moved(tmp_path):
    (tmp_path / "film.mp4").touch()
    (tmp_path / "elsewhere").mkdir()
    project.save(Project(video=tmp_path / "film.mp4"), tmp_path / "film.subloom")
    moved = (tmp_path / "film.subloom").rename(tmp_path / "elsewhere/film.subloom")
    assert project.load(moved).video == tmp_path / "film.mp4"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer subloom"),
        ('"start_ms": 1000', '"start_ms": "soon"', "damaged"),
        ('"confirmed"', '"blessed"', "damaged"),
        ('"ass.style", ', "", "damaged"),
        ("\n]}", "", "damaged"),
        ("subloom-project", "other", "not a subloom project"),
    ],
)
def test_a_bad_project_is_refused(tmp_path, old, new, cause):
    path = tmp_path / "film.subloom"
    project.save(Project([FULL]), path)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UserError, match=cause):
        project.load(path)
