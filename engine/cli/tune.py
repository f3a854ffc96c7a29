"""subloom tune: fit the memory's GRNN to your own confirmed lines, or the corrector's."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from engine import languages
from engine.cli import notify, tune_corrector
from engine.cli.learn import add_memory_options
from engine.errors import UserError
from engine.memory.series import open_memory
from engine.memory.store import Languages, Store

if TYPE_CHECKING:
    from engine.memory.steering import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    targets = parser.add_subparsers(title="what to tune", metavar="TARGET", required=True)
    memory = targets.add_parser("memory", help="the GRNN's settings and the signals' weights")
    add_memory_options(memory)
    memory.add_argument("--from", dest="source", metavar="L", help="default: the largest pair's")
    memory.add_argument("--to", dest="target", metavar="L")
    memory.add_argument("--model", metavar="M", help="the model that you translate with")
    corrector = targets.add_parser("corrector", help="its GRNN's sigma and lambda, and threshold")
    tune_corrector.configure(corrector)
    for target, tune in (memory, _tune_memory), (corrector, tune_corrector.run):
        target.add_argument("--seed", type=_natural, default=0, metavar="N")
        target.add_argument("--reset", action="store_true", help="go back to the shipped settings")
        target.set_defaults(tune=tune)


def run(options: argparse.Namespace) -> int:
    return options.tune(options)


def _tune_memory(options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from engine.translate.loading import open_translator

    with open_memory(options.memory, options.series) as store:
        pair = _largest_pair(store, options.source, options.target)
        learner = open_translator(*pair, model=options.model, memory=store, notify=notify).memory
        assert learner
        if options.reset:
            learner.keep_settings(None)
            store.keep_weights(pair, None)
            print(f"{'-'.join(pair)}: back to {_describe(learner.settings)}")
            return 0
        from engine.tune.memory import GENERATIONS, tune_memory

        with tqdm(total=GENERATIONS, unit="generation", leave=False, disable=None) as bar:
            outcome = tune_memory(learner, options.seed, lambda *_: bar.update())
    print(f"{'-'.join(pair)}: loss on {outcome.checked_lines} lines that the search did not see")
    for name, loss, tuning in (
        ("present", outcome.present_loss, outcome.present),
        ("found", outcome.found_loss, outcome.found),
    ):
        weights = "".join(f", {s} {getattr(tuning.weights, s):g}" for s in outcome.signals)
        print(f"{name:8} {loss:.4f}  {_describe(tuning.settings)}{weights}")
    print(f"kept the {'new' if outcome.is_better else 'present'} settings")
    return 0


def _natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 0")
    return int(text)


def _largest_pair(store: Store, source: str | None, target: str | None) -> Languages:
    source, target = (code and languages.normalise(code) for code in (source, target))
    pairs = {origin.languages for origin in store.origins()}
    fitting = sorted(p for p in pairs if source in (None, p[0]) and target in (None, p[1]))
    if not fitting:
        which = " in those languages" if source or target else ""
        raise UserError(f"{store.path}: has no lines{which} to tune on")
    return max(fitting, key=lambda pair: len(store.line_ids(*pair)))


def _describe(settings: "Settings") -> str:
    return ", ".join(f"{name.rstrip('_')} {value:g}" for name, value in asdict(settings).items())
