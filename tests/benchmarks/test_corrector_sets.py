from itertools import pairwise
from pathlib import Path

import pytest

from benchmarks.corrector_scores import edits
from benchmarks.corrector_sets import LANGUAGES, Split, sample


@pytest.mark.parametrize("language", LANGUAGES)
def test_everyday_lines_have_one_error_and_lie_in_one_split(language: str, tmp_path: Path) -> None:
    examples = [x for name in ("dev", "test") for x in Split(tmp_path, name).everyday(language)]
    assert len({example.references for example in examples}) == len(examples) >= 160
    for example in examples:
        found = sorted(edits(example.text, *example.references))
        assert found, example
        # "To cook" for "cooking" is one error, in two edits that touch.
        assert all(before[1] == after[0] for before, after in pairwise(found)), example


def test_a_talk_tuned_on_in_one_language_is_tested_in_none(tmp_path: Path) -> None:
    files = {
        "dev2010.en-de": "1\tone\teins",
        "tst2010.zh-en": "2\t二\ttwo",
        "tst2011.en-de": "2\ttwo\tzwei\n3\tthree\tdrei",
    }
    (folder := tmp_path / "text/iwslt17").mkdir(parents=True)
    for name, rows in files.items():
        (folder / f"{name}.tsv").write_text(f"doc\tsrc\ttgt\n{rows}\n", "utf-8")
    assert Split(tmp_path, "dev").ted("de") == ["eins", "zwei"]
    assert Split(tmp_path, "test").ted("en") == ["three"]


def test_a_larger_sample_holds_a_smaller_one() -> None:
    small, large, whole = (sample(range(100), count) for count in (5, 20, None))
    assert len(small) == 5 and set(small) < set(large)
    assert whole == list(range(100))
