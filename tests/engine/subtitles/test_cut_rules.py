import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import cli
from engine.subtitles import edits, formats, project
from engine.subtitles.checks import Checker, Rule
from engine.subtitles.cue import Cue
from engine.subtitles.document import Document
from engine.subtitles.profiles import load_profile
from engine.subtitles.speakers import set_speaker
from tests.films import film, shot


def checker(*cuts_ms, profile="netflix", **more):
    return Checker(load_profile(profile, "en"), frame_rate=25, cuts_ms=cuts_ms, **more)


def timed(*times):
    return [Cue(*each, "", "Yes.", id=number) for number, each in enumerate(times, 1)]


def after(cues, edit):
    document = Document(cues)
    document.apply(edit)
    return [(cue.start_ms, cue.end_ms) for cue in document.cues]


@pytest.mark.parametrize(
    ("given_", "right"),
    [
        ((5000, 7000), None),
        ((5200, 7000), (5000, 7000)),
        ((5500, 7000), None),
        ((4700, 7000), (5000, 7000)),
        ((4600, 7000), (4500, 7000)),
        ((4500, 7000), None),
        ((3000, 4920), None),
        ((3000, 4600), (3000, 4920)),
        ((3000, 5000), (3000, 4920)),
        ((3000, 5440), (3000, 4920)),
        ((3000, 5500), None),
    ],
)
def test_times_near_a_cut(given_, right):
    findings = checker(5000).check(timed(given_))
    assert [(f.fixed.start_ms, f.fixed.end_ms) for f in findings] == ([right] if right else [])


def test_cues_that_meet_near_a_cut_move_together():
    cues = timed((3000, 5120), (5200, 7000))
    assert [finding.fixed for finding in checker(5000).check(cues)] == [None, None]
    assert after(cues, checker(5000).fix_all(cues)) == [(3000, 4920), (5000, 7000)]
    assert after(cues, checker(5000).snap_to_cuts(cues, [1])) == [(3000, 5120), (5200, 7000)]


def test_other_profiles_and_the_lock():
    cues = timed((5200, 7000))
    assert checker(5000, profile="bbc").check(cues) == []
    assert after(cues, checker(5000, profile="bbc").snap_to_cuts(cues)) == [(5000, 7000)]
    locked = checker(5000, timing_locked=True)
    assert not locked.check(cues) and not locked.fix_all(cues).put
    assert [finding.rule for finding in locked.report(cues)] == [Rule.IN_NEAR_CUT]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from([0, 80, 300, 900]), st.integers(300, 2500)), max_size=6),
    st.sets(st.integers(0, 300), max_size=8),
)
def test_snapping_brings_no_overlap_and_fixing_no_fault(spacing, frames):
    times, end_ms = [], 0
    for gap_ms, length_ms in spacing:
        times.append((end_ms + gap_ms, end_ms := end_ms + gap_ms + length_ms))
    cues, style = timed(*times), checker(*sorted(40 * frame for frame in frames))

    def faults(times):
        return {(finding.cue_id, finding.rule) for finding in style.check(timed(*times))}

    assert faults(after(cues, style.fix_all(cues))) <= faults(times)
    snapped = after(cues, style.snap_to_cuts(cues))
    assert {rule for _, rule in faults(snapped) - faults(times)} <= {Rule.GAP, Rule.READING_SPEED}
    assert all(start < end for start, end in snapped)


def test_check_with_a_video(tmp_path, capsys):
    video = film(tmp_path / "a.mp4", shot(1, 50) + shot(2, 75), rate=25)
    path, out = tmp_path / "a.en.srt", tmp_path / "b.srt"
    path.write_text("1\n00:00:02,200 --> 00:00:04,000\nHello.\n")
    command = ["check", str(path), "--only", "style", "--json"]
    assert cli.run([*command, "--video", str(video), "--fix", "-o", str(out)]) == 1
    (finding,) = json.loads(capsys.readouterr().out)
    assert "too near the cut at 00:00:02.000" in finding["message"]
    assert formats.read(out).cues[0].start_ms == 2000
    assert cli.run(command) == 0


def test_a_speaker_is_saved_and_survives_a_merge_only_alone(tmp_path):
    document = Document(timed((0, 1000), (1000, 2000), (2000, 3000)))
    document.apply(set_speaker(document.cues[1:2], "  安 娜\n"))
    project.save(project.Project(list(document.cues)), tmp_path / "a.subloom")
    cues = project.load(tmp_path / "a.subloom").cues
    assert [cue.speaker for cue in cues] == ["", "安 娜", ""]
    assert edits.combine(cues).speaker == "安 娜"
    assert edits.combine([replace(cues[0], speaker="Bob"), cues[1]]).speaker == ""
