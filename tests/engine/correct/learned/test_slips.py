import pytest

from engine.correct.learned.reader import Reader
from engine.correct.learned.recipe import Recipe
from engine.correct.learned.slips import SlipMaker
from engine.correct.learned.words import Operation, join, split
from tests import encoders

TEXTS = {
    "en": ["Their children were listening to an old song.", "I think that she has gone home."],
    "de": ["Ich weiß, dass er den großen Hund gesehen hat.", "Wir fahren mit dem Zug nach Hause."],
    "zh": ["他跑得很快，我们都追不上他。", "我在书店买了一本很好的书。"],
    "fr": ["Les enfants sont dans le jardin de la maison.", "Elle a vu les chats de la voisine."],
}


@pytest.mark.parametrize("language", TEXTS)
def test_every_made_up_error_is_undone_by_a_repair_that_the_lexicon_offers(language, tmp_path):
    texts = TEXTS[language] * 150
    recipe = Recipe(language, texts + [f"word{n}" for n in range(200_000)])
    reader, lexicon = Reader(encoders.tiny(tmp_path / "e", "bert", texts)), recipe.lexicon
    examples, operations = SlipMaker(recipe, reader, 0).examples(texts), set()
    for text, example in zip(texts, examples, strict=True):
        words = example.words
        assert (join(words) != text) == bool(example.repairs)
        for at, (kind, repair) in sorted(example.repairs.items(), reverse=True):
            operations.add(repair.operation)
            if repair.operation == Operation.REPLACE:
                assert repair.text in lexicon.rivals(words, at)
            if repair.operation == Operation.INSERT:
                assert repair.text in lexicon.missing
            if kind == "extra":
                assert words[at].text in lexicon.extra
            words = repair.applied_to(words)
        assert [word.text for word in words] == [word.text for word in split(text)]
    assert operations >= {Operation.REPLACE, Operation.INSERT, Operation.DELETE}


def test_an_error_that_is_good_english_is_not_made(roberta_folder):
    texts = ["I saw the cats.", "The keys are here."] * 200
    recipe = Recipe("en", texts + [f"word{n}" for n in range(200_000)])
    made = {join(e.words) for e in SlipMaker(recipe, Reader(roberta_folder), 0).examples(texts)}
    assert "The keys is here." in made and "I saw the cat." not in made
