"""Speakers and scenes through the pipeline, with a real store."""

from dataclasses import replace

import numpy as np
import pytest

from engine.media.analysis.pooling import Signals
from engine.memory.situation import unpack
from engine.memory.store import Line, Store
from engine.subtitles.cue import State
from engine.translate.lessons import Lessons
from engine.translate.redrafting import redraft
from engine.translate.sentences import groups
from tests.engine.translate.scripted import Scripted, pipeline, timed

PAIR = "en", "de"
ANNA, BEN, CARA = (Signals(speaker_voice=voice) for voice in np.eye(3))
CAVE, FIELD = (Signals(scene=scene) for scene in np.eye(2))
MODEL = {"Where do you live?": "Wo wohnen Sie?", "Are you sure?": "Bist du sicher?"}


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "memory.sqlite") as store:
        yield store


def staged(rows):
    """A row is the signals, a source and perhaps its confirmed translation."""
    cues = timed(*(row[1] for row in rows))
    cues = [
        replace(cue, target=row[2], state=State.CONFIRMED) if row[2:] else cue
        for cue, row in zip(cues, rows, strict=True)
    ]
    return cues, {cue.id: row[0] for cue, row in zip(cues, rows, strict=True) if row[0]}


def confirm(store, *rows):
    cues, signals = staged(rows)
    return store.teach(Lessons(cues, PAIR, "episode 1", signals).lines())


def drafts(store, *rows, script=MODEL):
    cues, signals = staged(rows)
    translating = pipeline(Scripted(script), memory=store, signals=signals)
    return [cue.target for cue in translating.translate(cues)]


def test_each_speaker_keeps_their_form_in_new_lines_and_in_repeats(store):
    confirm(store, (ANNA, "Are you ill?", "Fehlt dir was?"), (BEN, "You lie.", "Sie schwindeln."))
    sources = [*MODEL, "Are you ill?", "You lie."]
    assert [drafts(store, *((who, s) for s in sources)) for who in (ANNA, BEN, CARA, None)] == [
        ["Wo wohnst du?", "Bist du sicher?", "Fehlt dir was?", "Du schwindelst."],
        ["Wo wohnen Sie?", "Sind Sie sicher?", "Fehlt Ihnen was?", "Sie schwindeln."],
        *[[*MODEL.values(), "Fehlt dir was?", "Sie schwindeln."]] * 2,
    ]


def test_a_speaker_of_two_minds_gets_what_was_confirmed_or_the_models_choice(store):
    confirm(store, (ANNA, "Are you ill?", "Fehlt dir was?"), (ANNA, "You lie.", "Sie schwindeln."))
    found = drafts(store, *((ANNA, source) for source in (*MODEL, "You lie.")))
    assert found == [*MODEL.values(), "Sie schwindeln."]


@pytest.mark.parametrize("written", ["<v {}>{}", "{}: {}"])
def test_names_in_the_file_count_without_a_video(store, written):
    def said(name, text):
        return written.format(name, text)

    confirm(store, (None, said("ANNA", "Are you ill?"), said("ANNA", "Fehlt dir was?")))
    found = drafts(store, *((None, said(name, "Where do you live?")) for name in ("Anna", "Ben")))
    assert found == [said("Anna", "Wo wohnst du?"), said("Ben", "Wo wohnen Sie?")]


def test_a_name_outranks_the_voice_and_a_shared_cue_has_no_voice():
    cues, signals = staged([(ANNA, "Yes."), (ANNA, "- Ready?\n- BEN: Not yet.")])
    cues[0] = replace(cues[0], speaker="Cara")
    found = [
        (situation.name, "speaker" in situation.vectors)
        for group in groups(cues, "en", signals)
        for source in ("Yes.", "Ready?", "Not yet.")
        if source in group.source
        for situation in [unpack(group.features_for(source))]
    ]
    assert found == [("cara", True), ("", False), ("ben", False)]


def test_a_repeat_follows_its_scene_and_a_line_with_none_holds_everywhere(store):
    store.add([Line("Are you sure?", "Meinen Sie?", PAIR)])
    confirm(
        store,
        (CAVE, "A bat!", "Eine Fledermaus!"),
        (FIELD, "A bat!", "Ein Schläger!"),
        (FIELD, "A bat!", "Ein Schläger!"),
        (CAVE, "Are you ill?", "Fehlt dir was?"),
    )
    rows = (CAVE, "A bat!"), (FIELD, "A bat!"), (None, "A bat!"), (CAVE, "Are you sure?")
    assert drafts(store, *rows) == ["Eine Fledermaus!", *["Ein Schläger!"] * 2, "Meinen Sie?"]


@pytest.mark.parametrize(
    ("fresh", "expected"),
    [
        ("Der Schläger fliegt.", "Der Schläger fliegt."),
        ("Der Schläger saust.", "Die Fledermaus fliegt."),
    ],
)
def test_a_repeat_from_another_scene_yields_only_in_the_word_that_this_one_has(
    store, fresh, expected
):
    confirm(
        store,
        (CAVE, "The bat flies.", "Die Fledermaus fliegt."),
        (FIELD, "Take the bat.", "Nimm den Schläger."),
        (FIELD, "My bat broke.", "Mein Schläger brach."),
    )
    rows, script = [(FIELD, "The bat flies."), (CAVE, "The bat flies.")], {"The bat flies.": fresh}
    assert drafts(store, *rows, script=script) == [expected, "Die Fledermaus fliegt."]


def test_a_sentence_is_translated_once_for_each_situation_that_the_memory_can_tell(store):
    cues, signals = staged([(ANNA, "Go."), (BEN, "Go."), (ANNA, "Go.")])
    for expected in (1, 2):
        pipeline(translator := Scripted(), memory=store, signals=signals).translate(cues)
        assert len(translator.requests) == expected
        confirm(store, (ANNA, "Stop.", "Halt."))


def test_features_are_added_later_and_never_lost_and_the_users_edit_stays(store):
    cues, signals = staged([(replace(ANNA, scene=CAVE.scene), "Stop.", "Halt.")])
    lessons = Lessons(cues, PAIR, "episode 1")
    [line] = store.teach(lessons.lines())
    store.edit(line.id, target="Stopp.")
    assert lessons.perceive(signals).give(store) == ["Stop."]
    assert lessons.perceive({1: replace(ANNA, speaker_voice=[0.99, 0.1, 0])}).give(store) == []
    assert store.teach(Lessons(cues, PAIR, "episode 1").lines()) == []
    [line] = store.lines(*PAIR)
    assert (line.target, set(unpack(line.features).vectors)) == ("Stopp.", {"speaker", "scene"})


def test_a_confirmed_form_spreads_to_the_speakers_drafts_and_goes_with_its_line(store):
    cues, signals = staged([(ANNA, "Where do you live?"), (BEN, "Where do you live?")])
    translating = pipeline(Scripted(MODEL), memory=store, signals=signals)
    cues = translating.translate(cues)

    def changes(sources):
        return [draft for batch in redraft(translating, cues, sources) for draft in batch.drafts]

    [line] = confirm(store, (ANNA, "Are you ill?", "Fehlt dir was?"))
    [draft] = changes([line.source])
    assert (draft.id, draft.text) == (1, "Wo wohnst du?")
    cues[0] = draft.written_into(cues[0])
    store.delete([line.id])
    assert [draft.text for draft in changes([])] == ["Wo wohnen Sie?"]


def test_a_translation_is_divided_by_the_time_that_is_spoken():
    source = ["we walked and walked and", "walked and walked on and on."]
    script = {" ".join(source): "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf."}

    def words_in_first(first_ms, second_ms):
        cues, signals = staged(
            list(zip((Signals(speech_ms=ms) for ms in (first_ms, second_ms)), source, strict=True))
        )
        return len(pipeline(Scripted(script), signals=signals).translate(cues)[0].target.split())

    assert words_in_first(500, 2000) + 2 < words_in_first(1900, 500)
