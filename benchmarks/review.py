"""How quickly the real window underlines a typo, and how quickly its review queue answers.

    python -m benchmarks.review DATA

It needs a screen, as `benchmarks.editor` does. The whole film is still being checked meanwhile.
"""

import argparse
import os
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.editor import key_times, make_subtitles, wait, wait_until
from engine.correct.corrector import open_corrector
from engine.folders import cache_folder, data_folder
from engine.subtitles.cue import State
from engine.subtitles.document import Edit
from gui.application import make_window
from gui.editor.window import EditorWindow


def underline_times(window: EditorWindow, repeats: int) -> Iterator[float]:
    """From the key that completes a typo until it is underlined."""
    session, box = window.session, window.cue_editor.target
    for cue in session.document.cues[100 : 100 + 3 * repeats : 3]:
        session.select(cue.id)
        QTest.keyClicks(box, " becuas")
        wait(300)
        QTest.keyClick(box, "e")
        began = time.perf_counter()
        while not any("“becuase”" in each.tip for each in box.underlines):
            assert time.perf_counter() < began + 300, box.text
            wait(2)
        yield (time.perf_counter() - began) * 1000


def trials(window: EditorWindow, repeats: int) -> Iterator[tuple[str, Iterator[float]]]:
    def pressing(key: Qt.Key, modifier: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier):
        return key_times(lambda _: QTest.keyClick(window.focusWidget(), key, modifier), repeats)

    yield "key to underline", underline_times(window, repeats)
    yield "type", pressing(Qt.Key.Key_X)
    window.registry["queue.open"].trigger()
    yield "skip", pressing(Qt.Key.Key_S)
    yield "reject", pressing(Qt.Key.Key_R)
    yield "undo", pressing(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    yield "accept", pressing(Qt.Key.Key_A)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cues", type=int, nargs="+", default=[3000, 30000])
    parser.add_argument("--repeats", type=int, default=30)
    options = parser.parse_args()
    open_corrector("en")
    models = {"data": data_folder() / "models", "cache": cache_folder() / "models"}
    with TemporaryDirectory() as scratch:
        os.environ["SUBLOOM_HOME"] = scratch  # So that the verdicts are not the user's.
        for name, folder in models.items():
            Path(scratch, name).mkdir()
            Path(scratch, name, "models").symlink_to(folder)
        window = make_window(QApplication([]))
        window.show()
        window.activateWindow()
        wait_until(window.isActiveWindow)
        print("| cues | items | action | median ms | p95 ms |\n|---|---|---|---|---|")
        for count in options.cues:
            session, queue = window.session, window.review.queue
            window.open(make_subtitles(options.data, Path(scratch, f"{count}.de.srt"), count))
            session.configure(source_language="de", target_language="en")
            cues = session.document.cues
            drafts = (replace(c, source="…", target=c.source, state=State.DRAFT) for c in cues)
            session.document.apply(Edit("Translate", tuple(drafts)))
            list(underline_times(window, 1))  # The corrector loads.
            session.revert()
            window.findings.complete()
            for name, trial in trials(window, options.repeats):
                times = list(trial)
                figures = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                shown = " | ".join(f"{ms:.0f}" for ms in figures)
                print(f"| {count:,} | {queue.counts.total():,} | {name} | {shown} |", flush=True)
            session.close()
        window.close()


if __name__ == "__main__":
    main()
