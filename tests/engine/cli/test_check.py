import json
import subprocess
import sys

import pytest

from engine import cli
from engine.errors import UserError
from engine.subtitles import project
from engine.subtitles.cue import Cue
from resources import RESOURCES

LONG = "Ich habe leider nicht gewusst, dass du heute kommst."
BROKEN = LONG.replace(", ", ",\n")


def write(path, *cues):
    blocks = (
        f"{i}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n"
        for i, (start, end, text) in enumerate(cues, 1)
    )
    path.write_text("\n".join(blocks), "utf-8")
    return str(path)


def test_a_clean_file_passes_and_says_what_was_checked(tmp_path, capsys):
    assert (
        cli.run(
            [
                "check",
                write(tmp_path / "a.de.srt", (1, 3, "Hallo")),
                "--json",
                "--only",
                "spelling,style",
            ]
        )
        == 0
    )
    out, err = capsys.readouterr()
    assert json.loads(out) == []
    assert "checked spelling, style" in err


def test_findings_as_json_and_a_fixed_file(tmp_path, capsys):
    path, fixed = write(tmp_path / "a.srt", (1, 9, "Hallo"), (10, 14, LONG)), tmp_path / "b.srt"
    options = ["--lang", "de", "--only", "style", "--json", "--fix", "-o", str(fixed)]
    assert cli.run(["check", path, *options]) == 1
    found = json.loads(capsys.readouterr().out)
    assert [(f["cue"], f["kind"], f["fixed"]) for f in found] == [
        (1, "style", None),
        (2, "style", BROKEN),
    ]
    assert BROKEN in fixed.read_text("utf-8")
    assert LONG in (tmp_path / "a.srt").read_text("utf-8")


def test_the_source_shows_numbers_missing_cues_and_whose_timing_is_at_fault(tmp_path, capsys):
    source = write(tmp_path / "a.en.srt", (1, 9, "3 million"), (10, 12, "Hi"), (20, 22, "Bye"))
    path = write(tmp_path / "a.zh.srt", (1, 9, "三万"), (20, 29, "再见"))
    assert cli.run(["check", path, "--source", source, "--lock-timing", "--only", "style"]) == 1
    out, err = capsys.readouterr()
    assert "3 million" in out and "00:00:10.000 is missing" in out
    assert "9000 ms" in out and "8000 ms" not in out
    assert "8000 ms" in err


def test_a_project_is_checked_with_its_own_settings_and_waivers(tmp_path, capsys):
    cues = [
        Cue(0, 9000, "3 cats", "Vier Katzen", waived=("numbers",)),
        Cue(10_000, 12_000, "3 dogs", "Fünf Hunde"),
    ]
    work = project.Project(cues, source_language="en", target_language="de", timing_locked=True)
    project.save(work, tmp_path / "a.subloom")
    assert cli.run(["check", str(tmp_path / "a.subloom"), "--json", "--only", "style"]) == 1
    out, err = capsys.readouterr()
    assert [finding["cue"] for finding in json.loads(out)] == [2]
    assert "9000 ms" in err


def test_grammar_spelling_and_style_are_all_mended(tmp_path, capsys, english_encoder):
    wrong = "<i>She have two childs and we recieve nothing.</i>"
    path, fixed = write(tmp_path / "a.en.srt", (1, 5, wrong)), tmp_path / "b.en.srt"
    assert cli.run(["check", path, "--json", "--fix", "-o", str(fixed)]) == 1
    found = {f["fixed"]: f["kind"] for f in json.loads(capsys.readouterr().out)}
    assert found[wrong.replace("have", "has")] == "grammar"
    assert found[wrong.replace("recieve", "receive")] == "spelling"
    assert "<i>She has two children\nand we receive nothing.</i>" in fixed.read_text("utf-8")


def test_a_language_without_a_corrector_is_named_and_the_rest_is_checked(tmp_path, capsys):
    assert cli.run(["check", write(tmp_path / "a.fr.srt", (1, 3, "Cetrainement."))]) == 1
    out, err = capsys.readouterr()
    assert "Certainement" in out and "no grammar check for French" in err


def test_a_file_is_not_called_clean_when_the_encoder_cannot_be_had(tmp_path, capsys, monkeypatch):
    def refuse(*_, **__):
        raise UserError("the hub cannot be reached")

    monkeypatch.setattr("engine.correct.corrector.open_corrector", refuse)
    assert cli.run(["check", write(tmp_path / "a.en.srt", (1, 3, "Hello."))]) == 2
    assert "grammar was NOT checked: the hub cannot be reached" in capsys.readouterr().err


def test_a_glossary_spares_its_terms_and_asks_for_them(tmp_path, capsys):
    (terms := tmp_path / "terms.csv").write_text("src,tgt\nsonderbar,wierd\nEbene,layer\n")
    source = write(tmp_path / "a.de.srt", (1, 4, "Die Ebene ist sonderbar."))
    path = write(tmp_path / "a.en.srt", (1, 4, "The level is wierd."))
    options = ["--source", source, "--glossary", str(terms), "--only", "spelling,style"]
    assert cli.run(["check", path, *options]) == 1
    (line,) = capsys.readouterr().out.splitlines()
    assert "asks for “layer”" in line


def test_the_dictionary_command_changes_what_is_found(tmp_path, capsys):
    check = ["check", write(tmp_path / "a.en.srt", (1, 3, "How wierd.")), "--only", "spelling"]
    assert cli.run(["dictionary", "add", "wierd", "Synfig", "--lang", "en"]) == 0
    assert cli.run(["dictionary", "list", "--lang", "en-GB"]) == 0
    assert capsys.readouterr().out == "Synfig\nwierd\n"
    assert cli.run(check) == 0
    assert cli.run(["dictionary", "remove", "wierd", "--lang", "en"]) == 0
    assert cli.run(check) == 1
    assert cli.run(["dictionary", "remove", "wierd", "--lang", "en"]) == 2


def test_a_cue_that_is_too_long_to_read_is_named(tmp_path, capsys):
    path = write(tmp_path / "a.en.srt", (1, 3, "We recieve it. " * 1000), (4, 6, "How wierd."))
    assert cli.run(["check", path, "--only", "spelling", "--json"]) == 1
    out, err = capsys.readouterr()
    assert [finding["cue"] for finding in json.loads(out)] == [2]
    assert "cue 1 has over 5,000 characters" in err


def test_style_alone_loads_nothing_heavy(tmp_path):
    path = write(tmp_path / "a.en.srt", (1, 3, "Hello."))
    code = (
        f"import sys; from engine import cli; cli.run(['check', {path!r}, '--only', 'style'])\n"
        "assert not {'torch', 'numpy', 'hunspell'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=RESOURCES.parent)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--lang", "fr", "--only", "grammar"], "no grammar check for French"),
        (["--lang", "ja", "--only", "grammar,spelling"], "no grammar or spelling check"),
        (["--lang", "de", "--glossary", "terms.csv"], "give --from"),
        (["--lang", "de", "--only", "stile"], "unknown kind"),
        (["--lang", "de", "--fix"], "-o OUT"),
        (["--lang", "de", "--profile", "nope"], "no such style profile"),
        ([], "give --lang"),
    ],
)
def test_bad_usage_is_one_line(tmp_path, capsys, options, cause):
    assert cli.run(["check", write(tmp_path / "a.srt", (1, 3, "Hallo")), *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
