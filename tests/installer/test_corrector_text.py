from pathlib import Path

import pytest

from installer.corrector_text import NEVER_TRAINED_ON, held_out, sentences
from installer.tidy_text import fingerprint, is_tidy

WORDS = {"glaube", "dass", "er", "daß", "kommt", "don't", "know", "the", "way", "i", "thou"}


@pytest.mark.parametrize(
    ("language", "tidy", "untidy"),
    [
        ("en", "I don't know the way.", "I don't knwo the way."),
        ("en", "I know the way.", "I know the the way."),
        ("en", "I know the way.", "I know the $place way."),
        ("en", "I know the way.", "Know The Way"),
        ("de", "Ich glaube, dass er kommt.", "Ich glaube dass er kommt."),
        ("de", "Ich glaube, dass er kommt.", "Ich glaube, daß er kommt."),
        ("zh", "他跑得很快。", "他跑的很快。"),
        ("zh", "她慢慢地走了。", "她慢慢的走了。"),
        ("zh", "我们说话吧。", "我們說話吧。"),
        ("zh", "你打中了那个敌人。", "你打中了那个%s敌人。"),
    ],
)
def test_only_tidy_lines_are_taken(language: str, tidy: str, untidy: str) -> None:
    assert is_tidy(tidy, language, WORDS)
    assert not is_tidy(untidy, language, WORDS)


def test_paragraphs_become_plain_sentences() -> None:
    assert list(sentences("It’s Dr. Lee.  Come in!", "en")) == ["It's Dr. Lee.", "Come in!"]
    assert list(sentences("你好, 请进。 坐吧!", "zh")) == ["你好，请进。", "坐吧！"]


def test_each_sentence_of_a_benchmark_is_held_out(tmp_path: Path) -> None:
    for name in NEVER_TRAINED_ON:
        (tmp_path / "text" / name).mkdir(parents=True)
    (tmp_path / "text/jfleg/dev.en.tsv").write_text("src\tref0\nHe go. So do I\tHe goes.\n")
    (tmp_path / "films").mkdir()
    (tmp_path / "films/a.en.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\n<i>Run, Sam</i>\n")
    barred = held_out(tmp_path)
    for line in ("So do I!", "he goes", "Run, Sam!", "I have never seen anything like it."):
        assert fingerprint(line) in barred
    assert fingerprint("He went.") not in barred
