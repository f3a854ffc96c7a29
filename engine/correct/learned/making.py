"""From clean sentences to a trained corrector."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from engine.correct.learned.fitting import fit
from engine.correct.learned.reader import Reader
from engine.correct.learned.recipe import Recipe
from engine.correct.learned.slips import SlipMaker
from engine.correct.learned.trained import Trained
from engine.correct.learned.training import train_tagger
from engine.folders import cache_folder
from engine.models.layout import fingerprint
from engine.train.loop import Schedule, Step
from engine.train.lora import learned

_MOST_HELD_OUT = 6000
# So that a short run is not followed by a long wait.
_HELD_OUT_A_MINUTE = 300


def held_out(texts: Sequence[str], schedule: Schedule) -> int:
    """How many sentences at the end of the text the tagger is not to see."""
    by_time = _HELD_OUT_A_MINUTE * max(min(schedule.minutes, schedule.steps / 100), 1)
    return int(min(_MOST_HELD_OUT, len(texts) // 5, by_time))


def checkpoint_of(reader: Reader, texts: Sequence[str], schedule: Schedule) -> Path:
    """The same command finds the same file, and so goes on where it was stopped."""
    run = "\n".join([fingerprint(reader.folder), repr(schedule), *texts])
    (folder := cache_folder() / "training").mkdir(exist_ok=True)
    return folder / f"corrector-{hashlib.sha256(run.encode()).hexdigest()[:16]}.pt"


def make(
    reader: Reader,
    language: str,
    texts: Sequence[str],
    schedule: Schedule,
    report: Callable[[Step], object],
) -> Trained:
    recipe, count = Recipe(language, texts), held_out(texts, schedule)
    checkpoint = checkpoint_of(reader, texts, schedule)
    state = learned(train_tagger(reader, recipe, texts[:-count], schedule, checkpoint, report))
    maker = SlipMaker(recipe, reader, seed=0)
    unseen = [maker.spoken(text) for text in texts[-count:]]
    return fit(reader, state, recipe.lexicon, maker.examples(unseen), maker.examples(unseen, 0))
