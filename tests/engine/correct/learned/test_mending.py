from pathlib import Path

import pytest
from huggingface_hub import snapshot_download

from engine.correct import corrector
from engine.correct.correction import Sentence, Verdict
from engine.correct.learned import stored
from engine.correct.learned.mending import Corrector
from engine.correct.learned.reader import Reader
from engine.correct.learned.trained import Trained
from engine.errors import UserError


def shipped(language):
    label = stored.read_label(path := corrector.path_of(language))
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    folder = Path(snapshot_download(label.encoder, allow_patterns=files))
    return Corrector(Reader(folder), Trained.load(path), label.settings)


@pytest.fixture(scope="module")
def english():
    return shipped("en")


def mended(checker, texts):
    results = []
    for text, found in zip(texts, checker.correct([Sentence(t) for t in texts]), strict=True):
        for correction in reversed(found):
            text = correction.applied_to(text)
        results.append(text)
    return results


def test_english_errors_of_each_kind_are_mended(english):
    pairs = {
        "My sister work in a hospital.": "My sister works in a hospital.",
        "I have never saw such a thing.": "I have never seen such a thing.",
        "We bought three ticket for the show.": "We bought three tickets for the show.",
        "She ate a apple for lunch.": "She ate an apple for lunch.",
        "It depends of the weather.": "It depends on the weather.",
        "Please give the book to she.": "Please give the book to her.",
        "I want go to the beach.": "I want to go to the beach.",
        "You must to leave now.": "You must leave now.",
        "Close the the door, please.": "Close the door, please.",
        "He is taller then his brother.": "He is taller than his brother.",
        "They was late, and we have to waited an hour for the the bus.": (
            "They were late, and we had to wait an hour for the bus."
        ),
    }
    assert mended(english, list(pairs)) == list(pairs.values())


def test_speech_names_and_odd_text_are_left_alone(english):
    texts = [
        "You coming?",
        "I'm gonna be late.",
        "Gotta go.",
        "We met Bill Gates.",
        "",
        "...",
        "😀",
    ]
    texts += ["😀", "Scales?", "x" * 5000, "\u200b", "The boat left at noon. " * 60]
    assert mended(english, texts) == texts
    assert english.correct([Sentence("My sister work in a hospital.", ((3, 14),))]) == [[]]


def test_a_proposal_does_not_depend_on_the_sentences_beside_it(english):
    sentences = [Sentence(t) for t in ("They was late.", "Hello there.", "I has two cat at home.")]
    alone = [english.correct([sentence])[0] for sentence in sentences]
    for together, single in zip(english.correct(sentences), alone, strict=True):
        assert [(c.start, c.replacement) for c in together] == [
            (c.start, c.replacement) for c in single
        ]


def test_verdicts_move_like_proposals_and_no_others(english):
    texts = ["We was late again.", "We was hungry all day.", "She ate a apple for lunch."]

    def confidences():
        found = english.correct([Sentence(text) for text in texts])
        return [each[0].confidence if each else 0 for each in found]

    before, [[proposal]] = confidences(), english.correct([Sentence(texts[0])])
    try:
        english.teach([Verdict(texts[0], proposal, accepted=False)])
        _, like, unlike = confidences()
        assert like < before[1] - 0.1 and unlike == before[2]
        english.teach([Verdict(texts[0], proposal, accepted=True)])
        assert confidences()[1] > before[1]
    finally:
        english.teach([])
    assert confidences() == before


@pytest.mark.parametrize(
    ("language", "pairs"),
    [
        (
            "zh",
            {
                "他跑的很快。": "他跑得很快。",
                "我们明天在见。": "我们明天再见。",
                "我买了一条书。": "我买了一本书。",
                "这是我的的朋友。": "这是我的朋友。",
                "走吧 别等他了": "走吧 别等他了",
            },
        ),
        (
            "de",
            {
                "Ich fahre mit den Zug nach Berlin.": "Ich fahre mit dem Zug nach Berlin.",
                "Wir geht heute ins Kino.": "Wir gehen heute ins Kino.",
                "Wir warten schon seid drei Stunden.": "Wir warten schon seit drei Stunden.",
                "Hab ich doch gesagt.": "Hab ich doch gesagt.",
            },
        ),
    ],
)
def test_the_other_shipped_languages(language, pairs):
    assert mended(shipped(language), list(pairs)) == list(pairs.values())


def test_an_unknown_language_and_a_damaged_file_are_named():
    with pytest.raises(UserError, match="no grammar corrector for Finnish"):
        corrector.open_corrector("fi")
    path = stored.own_path("fi")
    path.parent.mkdir()
    path.write_bytes(corrector.path_of("en").read_bytes()[:100_000])
    with pytest.raises(UserError, match=r"fi\.safetensors: is damaged"):
        corrector.open_corrector("fi")
