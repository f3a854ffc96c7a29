"""subloom train: a grammar corrector for a language, from clean text."""

import argparse
import math
from pathlib import Path

from engine import languages
from engine.cli import notify
from engine.cli.tune_corrector import add_allowance, positive, require_lines
from engine.correct.learned import stored
from engine.errors import UserError

_FEWEST_LINES = 1000
_MINUTES = 20.0
_BAR = "{l_bar}{bar}| {elapsed}<{remaining}"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", nargs="+", type=Path, metavar="DATA", help="correct text: .txt files or subtitles"
    )
    parser.add_argument("--arch", choices=["corrector"], required=True)
    parser.add_argument("--lang", metavar="L", required=True, help="the language of the text")
    parser.add_argument("--model", metavar="M", help="the name of a BERT or RoBERTa encoder")
    parser.add_argument(
        "--dev", nargs="+", type=Path, metavar="DATA", help="other correct text, to tune on"
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=positive, metavar="N", help=f"default: {_MINUTES:g}")
    length.add_argument("--steps", type=positive, metavar="N", help="of about 30 sentences each")
    add_allowance(parser)
    parser.add_argument(
        "-o", dest="folder", type=Path, metavar="DIR", help="write it here instead of installing it"
    )


def run(options: argparse.Namespace) -> int:
    from engine.correct.clean_text import read_sentences

    language = languages.normalise(options.lang)
    if not languages.has_spaces(language) and languages.base(language) != "zh":
        raise UserError(f"{languages.name(language)} has no spaces, so its words cannot be found")
    texts = read_sentences(options.data, language)
    require_lines(texts, _FEWEST_LINES, options.data[0], "training")
    if options.dev:
        dev = read_sentences(options.dev, language)
        require_lines(dev, _FEWEST_LINES // 5, options.dev[0], "tuning")
    else:
        cut = min(len(texts) // 5, 3000)
        dev, texts = texts[:cut], texts[cut:]
    path = stored.own_path(language)
    path = options.folder / path.name if options.folder else path
    if path.exists():
        raise UserError(f"{path}: exists already; move it away to train another")
    path.parent.mkdir(parents=True, exist_ok=True)
    _train(options, language, texts, dev, path)
    return 0


def _train(
    options: argparse.Namespace, language: str, texts: list[str], dev: list[str], path: Path
) -> None:
    from tqdm import tqdm

    from engine.cli.progress import download_bar
    from engine.correct.learned.making import checkpoint_of, make
    from engine.correct.learned.mending import Corrector
    from engine.correct.learned.reader import Reader
    from engine.correct.learned.recipe import default_encoder
    from engine.correct.learned.training import LEARNING_RATE
    from engine.models.choice import fetch_model
    from engine.train.loop import Schedule
    from engine.tune.corrector import Study

    encoder = options.model or default_encoder(language)
    with download_bar(leave=False, delay=0.5, disable=None) as progress:
        reader = Reader(fetch_model(encoder, notify, progress))
    minutes = options.minutes or (math.inf if options.steps else _MINUTES)
    schedule = Schedule(LEARNING_RATE, options.steps or math.inf, minutes)
    with tqdm(desc="Training", total=100, bar_format=_BAR, leave=False, disable=None) as bar:
        trained = make(
            reader, language, texts, schedule, lambda s: bar.update(100 * s.share_done - bar.n)
        )
    notify(f"Tuning on {len(dev)} lines.")
    study = Study.of(Corrector(reader, trained, stored.Settings()), language, dev, seed=0)
    settings = study.evolve(options.false_alarms)
    figures = study.figures(settings)
    if figures.mended < 1:
        raise UserError(f"{options.data[0]}: too little was learned; train longer or on more text")
    trained.save(path, encoder, settings)
    checkpoint_of(reader, texts, schedule).unlink()
    print(f"{path}: {settings}")
    print(f"on the lines it was tuned on: {figures}")
