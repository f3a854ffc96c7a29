"""Train the shipped model of sentence ends, on openly licensed text, subtitles and recordings.

python installer/sentence_ends.py DATA PACKAGES

PACKAGES is a folder in which Debian's game texts are unpacked, as for corrector_text.py.
"""

import argparse
import random
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import regex
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import unpunctuated
from benchmarks.unpunctuated import Sample, as_recognised, without_marks, without_stops
from engine.subtitles.cue import Cue
from engine.translate import punctuation
from engine.translate.sentence_ends import PATH, SLOTS, STEP, EndModel, slots
from installer.corrector_text import WESNOTH, Library, catalogues, endless_sky, table

# Each with the most passages to take in each language. Talk in games is the nearest to dialogue.
SOURCES = (
    (table("tatoeba/train.*"), {"en": 14_000, "zh": 20_000}),
    (table("wmt20-chat/train.*"), {"en": 3000, "de": 3000}),
    (table("flores200/*en-de*"), {"en": 1000, "de": 1000}),
    (table("flores200/*"), {"zh": 1000, "fr": 1000, "es": 1000}),
    (table("python-docs/train.*"), {"en": 1500, "zh": 2000}),
    (catalogues(*WESNOTH), {"en": 6000, "zh": 9000, "de": 3000}),
    (catalogues("cataclysm-dda-data"), {"en": 5000, "zh": 9000}),
    (catalogues("freedroidrpg-data"), {"en": 4000, "de": 2000}),
    (endless_sky, {"en": 4000}),
)
_PASSAGES_A_SAMPLE = 40
_CODE = regex.compile(r"[`$%<>{}_|=*\[\]()（）\n]")


def cut_text(library: Library, chance: random.Random) -> Iterator[Sample]:
    for read, counts in SOURCES:
        for language, count in counts.items():
            texts = sorted({text.strip() for text in read(library, language)})
            texts = [t for t in texts if punctuation.is_closed(t) and not _CODE.search(t)]
            # Talk of "I" and "you" first, since games also describe their items at length.
            chance.shuffle(texts)
            texts.sort(key=lambda text: not regex.search(r"[我你]|\b(?:I|you|[Ii]ch|du)\b", text))
            chosen = iter(chance.sample(texts[:count], min(count, len(texts))))
            while passages := list(islice(chosen, _PASSAGES_A_SAMPLE)):
                width = chance.choice((14, 16, 20) if language == "zh" else (32, 42, 50, 70, 84))
                by_hand = chance if language == "zh" or chance.random() < 0.8 else None
                said = (Cue(0, 0, passage) for passage in passages)
                cues = (
                    c
                    for cue in said
                    for c in unpunctuated.subdivided(cue, language, width, by_hand)
                )
                yield unpunctuated.labelled(language, cues).edited()


def fit_words(samples: Iterable[Sample], chance: random.Random) -> np.ndarray:
    rows, ends = [], []
    for sample in samples:
        write = chance.choice([as_recognised] * 3 + [without_marks, without_stops])
        # Some pass for an unknown language, so that the features of any language can stand alone.
        is_unknown = sample.language != "zh" and chance.random() < 0.08
        for words, _, is_end in (replace(sample, language="eo") if is_unknown else sample).examples(
            write
        ):
            rows.append(slots(words))
            ends.append(is_end)
    starts = np.cumsum([0, *map(len, rows)])
    features = csr_matrix((np.ones(starts[-1]), np.concatenate(rows), starts), (len(rows), SLOTS))
    fitted = LogisticRegression(C=0.15, fit_intercept=False, solver="liblinear").fit(features, ends)
    print(f"words: {len(rows):,} gaps, {np.mean(ends):.0%} of them ends")
    return (fitted.coef_[0] / STEP).round().clip(-127, 127).astype(np.int8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/, films/ and media/")
    parser.add_argument("packages", type=Path)
    parser.add_argument("--signals-only", action="store_true", help="keep the words' weights")
    options, chance = parser.parse_args(), random.Random(0)
    options.packages.mkdir(parents=True, exist_ok=True)
    if options.signals_only:
        model = EndModel.load(PATH)
    else:
        texts = cut_text(Library(options.data, options.packages), chance)
        model = EndModel(fit_words(texts, chance), ())
    timed = [*unpunctuated.films(options.data, training=True), *unpunctuated.clips(options.data)]
    model = unpunctuated.fit_signals(model, unpunctuated.timed_examples(timed))
    model.save(PATH)
    print(f"weights: {model.weights}\n{PATH}: {PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
