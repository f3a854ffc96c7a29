import pytest

from engine.correct import dictionary
from engine.correct.brief import Brief
from engine.correct.proofreader import open_proofreader
from engine.correct.proposal import mended
from engine.errors import UserError
from engine.subtitles.cue import Cue


def spelt(language, *texts, source="", brief=None):
    cues = [Cue(9000 * n, 9000 * n + 2000, source, text, id=n) for n, text in enumerate(texts, 1)]
    found = open_proofreader(language, ["spelling"]).check(cues, brief)
    return [mended(cue.target, [p for p in found if p.cue_id == cue.id]) for cue in cues]


@pytest.mark.parametrize(
    ("language", "written", "meant"),
    [
        ("en", "I dont recieve teh mail.", "I don't receive the mail."),
        ("en", "Becuase it is definately alot.", "Because it is definitely a lot."),
        ("en", "The childs goed home.", "The children went home."),
        ("en", "WE RECIEVE NOTHING.", "WE RECEIVE NOTHING."),
        (
            "en",
            "<i>My <b>fre</b>ind</i>\nspeaks english.",
            "<i>My <b>fri</b>end</i>\nspeaks English.",
        ),
        ("en", "[door slaming]", "[door slamming]"),
        ("de", "Das Fahrad ist warscheinlich weg.", "Das Fahrrad ist wahrscheinlich weg."),
        ("de", "Ich weiß, daß das haus schoen ist.", "Ich weiß, dass das Haus schön ist."),
        (
            "de",
            "Scho\u0308n wa\u0308re das gefa\u0308rlich.",
            "Scho\u0308n wa\u0308re das gefa\u0308hrlich.",
        ),
        ("el", "Ο κανονας.", "Ο κανόνας."),
        ("fr", "C'est cetrainement l'hommme.", "C'est certainement l'homme."),
    ],
)
def test_typos_are_mended(language, written, meant):
    assert spelt(language, written) == [meant]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The colour of the center, the color of the centre."),
        ("en", "Thom, this is Sintel. Ask Mr. Mathew or Jenifer."),
        ("en", "I coulda been doin' it, gonna go, 'cause y'all said sooo."),
        ("en", "Wha-- I'm not su... W-wait."),
        ("en", "Open teh_file or www.teh.org/recieve with PyTorch."),
        ("en", "The tokenizer gives logits to a softmax in pretraining."),
        ("en", "♪ I recieve your love ♪"),
        ("en", "i speak english with no capitals"),
        ("de", "Die Animationsebenengruppe liegt am Fahrradweg."),
        ("de", "Das ist nich so, gibt's nix? Ein- und Ausgang sind gross."),
        ("de", "We should leave this line alone."),
        ("de", "Ein 汉字 und ein łódź."),
    ],
)
def test_names_speech_and_code_are_left_alone(language, text):
    assert spelt(language, text) == [text]


def test_the_source_the_glossary_and_the_dictionary_vouch_for_a_word():
    text, fixed = "It is wierd.", "It is weird."
    assert spelt("en", text, source="Es ist wierd.", brief=Brief((), "de")) == [text]
    assert spelt("en", text, source=text, brief=Brief((), "en")) == [fixed]
    assert spelt("en", text, brief=Brief(("Wierd Sisters",))) == [text]
    dictionary.change_words("en", ["Wierd"])
    assert spelt("en", text) == [text]
    dictionary.change_words("en", remove=["wierd"])
    assert spelt("en", text) == [fixed]


def test_a_word_that_the_film_keeps_using_is_meant_unless_it_is_a_plain_typo():
    assert spelt("en", "It is magick.") == ["It is magic."]
    assert spelt("en", *["It is magick, becuase."] * 3) == ["It is magick, because."] * 3


def test_the_dictionary_is_read_as_people_save_it():
    path = dictionary.path_of("de")
    path.parent.mkdir()
    path.write_bytes(" Gro\u0308\u00dfe \r\n\r\nSynfig  Studio\r\n".encode("utf-16"))
    assert dictionary.read_words("de") == ["Größe", "Synfig Studio"]
    path.write_text("# subloom dictionary, version 2\nWort\n")
    with pytest.raises(UserError, match="newer"):
        dictionary.change_words("de", ["x"])
    assert "Wort" in path.read_text()
