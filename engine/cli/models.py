"""subloom models: the models on this computer, and those to be had."""

import argparse
from pathlib import Path

from engine import languages
from engine.cli import notify
from engine.errors import UserError
from engine.models import catalogue, shelf
from engine.models.layout import DETECTORS


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    listing = actions.add_parser("list", help="show the installed models and the catalogue")
    listing.add_argument("--from", dest="source", metavar="L", help="only from this language")
    listing.add_argument("--to", dest="target", metavar="L", help="only into this language")
    listing.set_defaults(action=_list)

    get = actions.add_parser("get", help="download models, from HF_ENDPOINT if that is set")
    get.add_argument("names", nargs="+", metavar="NAME", help="a catalogue or hub name")
    get.set_defaults(action=_get)

    bring = actions.add_parser("import", help="install a copy of a model's folder")
    bring.add_argument("folder", type=Path, metavar="FOLDER")
    bring.add_argument("--name", help="what to call it, such as opus-mt-zh-en (default: FOLDER's)")
    bring.set_defaults(action=_import)

    remove = actions.add_parser("remove", help="delete installed models")
    remove.add_argument("names", nargs="+", metavar="NAME")
    remove.set_defaults(action=_remove)


def run(options: argparse.Namespace) -> int:
    options.action(options)
    return 0


def _list(options: argparse.Namespace) -> None:
    source, target = (
        code and languages.base(languages.normalise(code))
        for code in (options.source, options.target)
    )
    installed = {model.name: model for model in shelf.installed()}
    rows = [
        (name, "", f"{model.megabytes} MB", "", "installed")
        for name, model in installed.items()
        if not catalogue.find(name)
    ]
    rows += [
        (
            entry.repository,
            entry.purpose or f"{_side(entry.sources)} > {_side(entry.targets)}",
            f"{entry.megabytes} MB",
            entry.licence,
            "installed" if entry.repository in installed else "",
        )
        for entry in catalogue.entries()
        if source in (None, *entry.sources) and target in (None, *entry.targets)
    ]
    rows.sort(key=lambda row: not row[-1])
    rows.insert(0, ("model", "for", "size", "licence", ""))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _side(codes: tuple[str, ...]) -> str:
    return ",".join(codes) if len(codes) < 5 else f"{len(codes)} languages"


def _get(options: argparse.Namespace) -> None:
    from engine.cli.progress import download_bar
    from engine.models.choice import fetch_model

    for name in options.names:
        with download_bar(leave=False, delay=0.5, disable=None) as progress:
            fetch_model(name, notify, progress)
        notify(f"{shelf.full_name(name)} is installed.")


def _import(options: argparse.Namespace) -> None:
    if not options.folder.is_dir():
        raise UserError(f"{options.folder}: is not a folder")
    name = shelf.import_folder(options.folder, options.name)
    use = "" if catalogue.find(name) else f" Use it with: --model {name}"
    if use and shelf.Installed(name, options.folder).is_one_of(DETECTORS):
        use = " Videos are now analysed with it."
    notify(f"{name} is installed.{use}")


def _remove(options: argparse.Namespace) -> None:
    for name in options.names:
        shelf.remove(name)
        notify(f"{shelf.full_name(name)} is removed.")
