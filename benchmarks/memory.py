"""What a long session costs: memory over many random actions, and the recovery copies."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from PySide6.QtTest import QTest

from benchmarks.feature_inputs import stimuli_file
from benchmarks.measure import brief, seconds
from benchmarks.window import Heartbeat, window
from lmexplorer.gui.views.tabs import TABS, views_of
from lmexplorer.models.registry import model_type
from lmexplorer.text.loading import Source
from tests.gui.monkey import Monkey
from tests.helpers import no_downloads


def _own_bytes(process):
    """Resident, without the mapped files, which the processes share and the system can take back."""
    with suppress(psutil.Error):
        info = process.memory_info()
        return info.rss - getattr(info, "shared", 0)
    return 0


def memory(data, thousands=12):
    """In a process of its own, which the other benchmarks have left nothing in."""
    command = [sys.executable, "-m", "benchmarks.memory", data.scratch / "monkey", str(thousands)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            yield line.rstrip().split("\t")
    assert not process.returncode


def _random_actions(folder, thousands):
    folder.mkdir()
    (folder / "toy.txt").write_text("red fox runs\nblue fox sleeps\nred hen runs\n")
    raised, process = [], psutil.Process()
    with no_downloads(), window() as app:
        sys.excepthook = lambda *error: raised.append(error) or sys.__excepthook__(*error)
        app.session.start()
        app.settle()
        clicker = Monkey(app, folder, seed=0)
        # A page is made when it is first opened, which would pass for a slow leak.
        for view in (view for tab in TABS for view in views_of(tab)):
            app.go(view.name)
        for done in range(thousands + 1):
            clicker.run(1000 if done else 0)
            project, workers = app.session.own_project, sum(map(_own_bytes, process.children()))
            yield (
                f"Every page, then {1000 * done:,} random clicks and keys, which leave "
                f"{len(project.corpora)} corpora and {len(project.entries)} models",
                f"{process.memory_info().rss / 1e6:.0f} MB resident, {_own_bytes(process) / 1e6:.0f} MB "
                f"without mapped files; {workers / 1e6:.0f} MB in workers; {len(raised)} exceptions",
            )


def _files(folder):
    """The size of each file but the transfer files, by its path and its time of writing."""
    found = [each for each in folder.rglob("*") if each.is_file() and each.parent.name != "transfers"]
    return {(each, each.stat().st_mtime_ns): each.stat().st_size for each in found}


def recovery(data, corpus=None):
    with window() as app:
        session, folder = app.session, app.pool.working_folder

        def has_copied(text):
            return folder.recovery.exists() and text.encode() in folder.recovery.read_bytes()

        def type_and_wait(text):
            app.type(app.window.typing.editor, text)
            QTest.qWait(50)
            heart.take()
            app.wait(lambda: has_copied(text), seconds=600)
            app.settle()

        heart = Heartbeat()
        session.open_corpus(Source.of(corpus or data.novels()))
        session.shelf.add("modified-kneser-ney", model_type("modified-kneser-ney").settings_type(order=5))
        app.settle()
        app.go("sentences/score").open_file(stimuli_file(data, 100_000))
        app.settle()
        app.go("next-word/distribution")
        type_and_wait("the first words")
        before = _files(folder.folder)
        work = "The first recovery copy of the novels, a 5-gram and 100,000 stimuli"
        yield work, f"{sum(before.values()) / 1e6:.0f} MB; longest stall {brief(heart.take())}"
        wait = seconds(lambda: type_and_wait("a few more keys"))
        stall = heart.take()
        written = sum(size for file, size in _files(folder.folder).items() if file not in before)
        yield (
            "The next, after a few keys",
            f"{written:,} bytes, {brief(wait)} later; longest stall {brief(stall)}",
        )


ALL = (memory, recovery)

if __name__ == "__main__":
    for row in _random_actions(Path(sys.argv[1]), int(sys.argv[2])):
        print(*row, sep="\t", flush=True)
