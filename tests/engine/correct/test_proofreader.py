"""Cues to sentences and back. A scripted corrector puts corrections exactly where they are hard."""

import re
import sqlite3
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.correct import verdicts
from engine.correct.brief import Brief
from engine.correct.correction import Correction
from engine.correct.passages import passages
from engine.correct.proofreader import Proofreader
from engine.correct.proposal import mended
from engine.correct.speller import open_speller
from engine.correct.splices import carry, spliced
from engine.errors import UserError
from engine.folders import data_folder
from engine.subtitles.cue import Cue
from engine.subtitles.markup import TAG, plain


class Scripted:
    def __init__(self, rules):
        self.rules, self.read, self.taught = rules, [], []

    def teach(self, verdicts):
        self.taught = verdicts

    def correct(self, sentences):
        self.read += [sentence.text for sentence in sentences]
        return [
            [
                Correction(*found.span(), new, "form")
                for pattern, new in self.rules.items()
                for found in re.finditer(pattern, sentence.text)
                if not any(a < found.end() and found.start() < b for a, b in sentence.kept)
            ]
            for sentence in sentences
        ]


def film(*texts):
    return [Cue(2000 * n, 2000 * n + 1900, "", text, id=n) for n, text in enumerate(texts, 1)]


def reader(rules, language="en"):
    return Proofreader(language, Scripted(rules), open_speller(language))


def fixed(checker, *texts, brief=None):
    found = checker.check(cues := film(*texts), brief)
    return [mended(cue.target, [p for p in found if p.cue_id == cue.id]) for cue in cues]


@pytest.mark.parametrize(
    ("language", "texts", "read"),
    [
        (
            "en",
            ["The man who\nlives here", "<i>is old.</i> Go."],
            ["The man who lives here is old.", "Go."],
        ),
        ("en", ["I was...", "...going home."], ["I was going home."]),
        ("en", ["-Who?\n-JOHN: He (sighs) is."], ["Who?", "He is."]),
        ("en", ["♪ He don't", "She don't care.", "No ♪", "Fine."], ["Fine."]),
        ("en", ["HE AND I SAW LONDON."], ["He and I saw London."]),
        ("zh", ["如果你来 我就走\nIf you come, I go."], ["如果你来，我就走"]),
    ],
)
def test_the_corrector_reads_whole_sentences_of_speech(language, texts, read):
    checker = reader({}, language)
    fixed(checker, *texts)
    assert checker.corrector.read == read


@pytest.mark.parametrize(
    ("rules", "before", "after"),
    [
        ({"go": "goes"}, ["{\\an8}He <i>go</i>", "home."], ["{\\an8}He <i>goes</i>", "home."]),
        ({"(?=cat)": "the "}, ["I saw", "<i>cat.</i>"], ["I saw", "<i>the cat.</i>"]),
        ({"(?<=saw)": " the"}, ["I saw\ncat."], ["I saw\nthe cat."]),
        ({" to": ""}, ["I must to\ngo."], ["I must\ngo."]),
        ({"to ": ""}, ["I must", "<i>to go.</i>"], ["I must", "<i>go.</i>"]),
        ({"to ": ""}, ["I must", "to", "go."], ["I must", "to", "go."]),
        ({"go always": "always go"}, ["We go\nalways there."], ["We always\ngo there."]),
        ({"go always": "always go"}, ["We go", "always there."], ["We go", "always there."]),
        ({"go": "goes", "(?=shop)": "the "}, ["He go to shop."], ["He goes to the shop."]),
        ({"café": "cafes"}, ["Two cafe\u0301."], ["Two cafes."]),
        ({"go": "goes"}, ["HE GO HOME."], ["HE GOES HOME."]),
        ({"(?<=to)$": " it"}, ["I want to"], ["I want to"]),
        ({"goed": "gone"}, ["He has goed."], ["He has gone."]),
        ({r"friend\b": "friends"}, ["My two freind."], ["My two friends."]),
        ({"(?<=friend )go": "goes"}, ["Teh freind go home."], ["The friend goes home."]),
    ],
)
def test_corrections_land_in_their_cues(rules, before, after):
    assert fixed(reader(rules), *before) == after


def test_chinese_keeps_its_spaces_and_its_english_line():
    checker = reader({"(?<=跑)的": "得", "(?<=我)(?=书)": "的", "，": ""}, "zh")
    assert fixed(checker, "他跑的快 是我书\nHe runs fast.") == ["他跑得快 是我的书\nHe runs fast."]


def test_a_term_is_read_but_not_changed():
    assert fixed(reader({"go": "goes"}), "He go go.", brief=Brief(("go go",))) == ["He go go."]


def test_proposals_can_be_accepted_one_after_another():
    found = reader({"go": "goes", " to(?= to)": "", "(?=shop)": "the "}).check(
        film("He go to to\n<i>shop</i> tomorow.")
    )
    while len(found) > 1:
        accepted = found.pop(len(found) // 2)
        found = [each.after(accepted) for each in found]
    assert found[0].fixed == "He goes to\n<i>the shop</i> tomorrow."


WORDS = st.sampled_from(["we", "go", "to", "see", "the", "sea"])


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.data())
def test_any_change_of_words_keeps_markup_and_comes_out_as_meant(data):
    words = data.draw(st.lists(WORDS, min_size=3, max_size=6))
    joints = st.sampled_from([" ", "\n", " <b>", "</b> ", "</i>\n<i>"])
    text = "".join(word + data.draw(joints) for word in words) + "now."
    [(_, [passage])] = passages(film(text), [0], "en")
    first = data.draw(st.integers(0, len(words)))
    last = data.draw(st.integers(first, len(words)))
    new = data.draw(st.lists(WORDS, max_size=3).filter(lambda new: new != words[first:last]))
    start, end = (sum(len(word) + 1 for word in words[:n]) for n in (first, last))
    _, splice = carry(passage, Correction(start, end, "".join(f"{w} " for w in new), "form"))
    result = spliced(text, [splice])
    assert re.split("[ \n]", TAG.sub("", result)) == [*words[:first], *new, *words[last:], "now."]
    assert TAG.findall(result) == TAG.findall(text)
    assert plain(text[splice.start : splice.end])


def test_a_rejection_holds_where_the_sentence_has_changed_and_not_for_other_words():
    rules = {"go": "goes"}
    grammar, typo = reader(rules).check(film("Now he go home to his wierd cat."))
    verdicts.record("en", [grammar.verdict(False), typo.verdict(False)])
    checker = reader(rules)
    quiet = ["Then he go home, sadly.", "Now he go back to his wierd cat.", "How wierd."]
    assert fixed(checker, *quiet, "She go away.") == [*quiet, "She goes away."]
    assert checker.corrector.taught == verdicts.all_verdicts("en") == [grammar.verdict(False)]
    assert verdicts.stored("de") == []
    verdicts.record("en", [], [verdicts.key_of(grammar.sentence, grammar.correction)])
    assert fixed(checker, quiet[0]) == ["Then he goes home, sadly."]
    assert checker.corrector.taught == []


def test_a_project_carries_its_rejections_to_another_computer():
    checker, [cue] = reader({}), film("How wierd.")
    [typo] = checker.check([cue])
    assert checker.check([replace(cue, waived=(typo.waiver,))]) == []


def test_verdicts_of_a_newer_version_or_damaged_ones_are_refused():
    path = data_folder() / "verdicts.sqlite"
    database = sqlite3.connect(path)
    database.execute("PRAGMA user_version = 2")
    database.close()
    with pytest.raises(UserError, match="newer"):
        verdicts.stored("en")
    path.write_text("not a database" * 100)
    with pytest.raises(UserError, match="cannot be used"):
        verdicts.record("en", [])
