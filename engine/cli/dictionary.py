"""subloom dictionary: the words and names that the checks leave alone."""

import argparse

from engine import languages
from engine.cli import notify
from engine.correct import dictionary
from engine.errors import UserError

_ACTIONS = {"list": "print the words", "add": "add words or names", "remove": "take words out"}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION", required=True)
    for name, summary in _ACTIONS.items():
        action = actions.add_parser(name, help=summary)
        if name != "list":
            action.add_argument("words", nargs="+", metavar="WORD")
        action.add_argument("--lang", required=True, metavar="L", help="the dictionary's language")


def run(options: argparse.Namespace) -> int:
    language = languages.normalise(options.lang)
    path, words = dictionary.path_of(language), dictionary.read_words(language)
    if options.action == "list":
        print("".join(f"{word}\n" for word in words), end="")
    elif options.action == "add":
        dictionary.change_words(language, add=options.words)
    else:
        present = {word.lower() for word in words}
        if absent := [word for word in options.words if word.lower() not in present]:
            raise UserError(f"{path}: does not have {absent[0]!r}")
        dictionary.change_words(language, remove=options.words)
    notify(f"{path}: words: {len(dictionary.read_words(language))}")
    return 0
