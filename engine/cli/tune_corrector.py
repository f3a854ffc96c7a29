"""subloom tune corrector: fit the corrector's GRNN and threshold to your own kind of text."""

import argparse
import math
from pathlib import Path

from engine import languages
from engine.cli import notify
from engine.cli.learn import add_memory_options
from engine.correct import corrector
from engine.correct.learned import stored
from engine.errors import UserError
from engine.memory.series import open_memory

_FEWEST_LINES = 600


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="*",
        type=Path,
        metavar="DATA",
        help="correct text: .txt files or subtitles (default: the lines you have confirmed)",
    )
    parser.add_argument("--lang", metavar="L", required=True, help="the language of the text")
    add_memory_options(parser)
    add_allowance(parser)


def add_allowance(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--false-alarms",
        type=positive,
        default=stored.FALSE_ALARMS,
        metavar="N",
        help="how many of 100 correct lines may get a proposal (default: %(default)s)",
    )


def positive(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return number


def require_lines(texts: list[str], fewest: int, origin: object, purpose: str) -> None:
    if len(texts) < fewest:
        raise UserError(f"{origin}: {purpose} needs {fewest} different sentences, not {len(texts)}")


def run(options: argparse.Namespace) -> int:
    language = languages.normalise(options.lang)
    label = stored.read_label(corrector.path_of(language))
    if options.reset:
        stored.keep_settings(language, label, None)
        print(f"{language}: back to {label.settings}")
        return 0
    texts = _clean_text(options, language)

    from tqdm import tqdm

    from engine.cli.progress import download_bar
    from engine.tune.corrector import GENERATIONS, tune_corrector

    with download_bar(leave=False, delay=0.5, disable=None) as progress:
        opened = corrector.open_corrector(language, notify, progress)
    with tqdm(total=GENERATIONS, unit="generation", leave=False, disable=None) as bar:
        allowed, seed = options.false_alarms, options.seed
        outcome = tune_corrector(opened, language, texts, allowed, seed, lambda *_: bar.update())
    if outcome.is_better:
        stored.keep_settings(language, label, outcome.found)
    print(f"{language}: on {outcome.checked_lines} lines that the search did not see")
    print(f"present  {outcome.present_figures}  {outcome.present}")
    print(f"found    {outcome.found_figures}  {outcome.found}")
    print(f"kept the {'new' if outcome.is_better else 'present'} settings")
    return 0


def _clean_text(options: argparse.Namespace, language: str) -> list[str]:
    from engine.correct.clean_text import distinct, read_sentences

    if options.data:
        texts, origin = read_sentences(options.data, language), options.data[0]
    else:
        with open_memory(options.memory, options.series) as store:
            pairs = sorted({o.languages for o in store.origins() if o.languages[1] == language})
            texts = distinct(line.target for pair in pairs for line in store.lines(*pair))
            origin = store.path
    require_lines(texts, _FEWEST_LINES, origin, "tuning")
    return texts
