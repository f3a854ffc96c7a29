"""The commands. Each is a module with `configure(parser)` and `run(arguments) -> exit status`."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from engine.errors import UserError

# A command's module is imported only when it runs, so that the quick ones start quickly.
COMMANDS = {
    "convert": "convert a subtitle file to another format",
    "translate": "translate subtitle files",
    "check": "check the grammar, spelling and style of subtitles",
    "dictionary": "list, add or remove words that the checks leave alone",
    "transcribe": "make subtitles from a video's speech",
    "sync": "put subtitles in time with a video's speech",
    "export": "write a video with subtitles, as a track or burnt in",
    "learn": "teach the memory from earlier translations",
    "memory": "list, search, edit, import, export or forget confirmed lines",
    "tune": "tune the memory or the corrector on your own lines",
    "train": "train a grammar corrector for a language, from correct text",
    "models": "list, download, import or remove translation models",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def is_command(arguments: Sequence[str]) -> bool:
    """Anything else is a list of files for the editor."""
    return bool(arguments) and (arguments[0] in COMMANDS or arguments[0].startswith("-"))


def notify(message: str) -> None:
    print(message, file=sys.stderr)


def run(arguments: Sequence[str]) -> int:
    # Subtitles are in every script, and Windows would write a redirected result in its code page.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = _Parser(
        prog="subloom",
        usage="subloom [FILE...]\n       subloom COMMAND [options]",
        description="With no command, opens the editor on a video, subtitles or a project.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, prog=f"subloom {name}", help=summary, description=f"{summary.capitalize()}."
        )
        if name == arguments[0]:
            module = importlib.import_module(f"{__name__}.{name}")
            module.configure(command)
    options = parser.parse_args(arguments)
    try:
        return int(module.run(options))
    except UserError as error:
        notify(f"subloom: {error}")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again as it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        notify(f"subloom: {error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 2
