"""How quickly the window answers. Set DISPLAY to time a real window; otherwise it is drawn off screen."""

import gc
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.measure import brief, race, seconds
from lmexplorer.models.registry import model_type
from lmexplorer.project.jobs import Pool
from lmexplorer.text.loading import Source
from lmexplorer.topics.keyboard.simulator import written
from tests.gui.driver import LEFT, Driver

_SLIDER_STEPS = 20
_EMPTY_PLOT = """
import pyqtgraph
application = pyqtgraph.mkQApp()
plot = pyqtgraph.PlotWidget()
plot.show()
plot.grab()
print(flush=True)
"""
_FIRST_DISTRIBUTION = """
from PySide6.QtCore import QTimer
from lmexplorer.gui.views.next_word.distribution import DistributionPage

def refresh(page, draw=DistributionPage.refresh):
    draw(page)
    page.window().grab()
    print(flush=True)
    QTimer.singleShot(0, page.window().close)

DistributionPage.refresh = refresh
"""
# The hook goes in when the window's modules are imported in any case, so the order of work is the real one.
_LAUNCH = f"""
import lmexplorer.gui.launch as launch
from lmexplorer.__main__ import main
original = launch.open_window
launch.open_window = lambda *args: exec({_FIRST_DISTRIBUTION!r}, {{}}) or original(*args)
main()
"""


class Heartbeat:
    """The longest that the event loop has gone without turning."""

    def __init__(self):
        self.last, self.longest = time.perf_counter(), 0.0
        self.timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._beat)
        self.timer.start()

    def _beat(self):
        now = time.perf_counter()
        self.last, self.longest = now, max(self.longest, now - self.last)

    def take(self):
        self._beat()
        longest, self.longest = self.longest, 0.0
        return longest


@contextmanager
def window():
    application, pool = QApplication.instance() or QApplication([]), Pool()
    app = Driver(pool)
    # As the program itself does when it starts.
    gc.set_threshold(50_000)
    gc.freeze()
    try:
        application.processEvents()
        yield app
        assert not app.crashes, app.crashes[0]
    finally:
        app.close()
        pool.close()


def painted(action):
    """Seconds from an input to the end of the painting that it causes."""

    def both():
        action()
        for _ in range(3):
            QApplication.processEvents()

    return seconds(both)


def typing_times(app, keys=600):
    corpus, editor = app.session.corpus, app.window.typing.editor
    text = written(corpus.text, corpus.parts["test"].tokens()[:14_000]).encode("ascii", "ignore").decode()
    editor.load(text[:60_000])
    QTest.qWait(400)
    times = []
    for character in text[-keys:]:
        times.append(painted(lambda typed=character: app.type(editor, typed, replace=False)))
        QTest.qWait(10)
    return f"{brief(np.percentile(times, 99))}"


def launch(data):
    def until_drawn(script, cold):
        cache = data.scratch / "bytecode"
        shutil.rmtree(cache, ignore_errors=True)
        environment = os.environ | ({"PYTHONPYCACHEPREFIX": str(cache)} if cold else {})
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment
        ) as process:
            assert process.stdout.readline()
            return time.perf_counter() - began

    for name, cold in (("with no bytecode yet", True), ("later", False)):
        work = f"Launch to the first distribution, {name}"
        yield race(
            work, "an empty plot", _LAUNCH, _EMPTY_PLOT, data.repeats, lambda s, c=cold: until_drawn(s, c)
        )


def first_corpus(data):
    with window() as app:
        heart = Heartbeat()
        app.session.start()
        app.settle()
        app.press("Train", app.window.shelf)
        QTest.qWait(12_000)
        yield "Longest stall while the corpus loads and three models train", brief(heart.take())
        job = app.session.project.entries[-1].job
        app.press("Stop", app.window.shelf)
        yield "Cancelling the LSTM", brief(seconds(lambda: app.wait(lambda: not app.pool.process_of(job))))
        app.settle()

        yield from slider_steps(app)

        canvas = app.go("markov/graph").canvas.canvas()
        app.page.set_options(app.page.options.replace(states=50))
        app.settle()
        start = centre(canvas, 0)
        QTest.mousePress(canvas.viewport(), LEFT, pos=start)
        frames = [
            painted(lambda i=i: QTest.mouseMove(canvas.viewport(), start + QPoint(0, i)))
            for i in range(8, 68)
        ]
        QTest.mouseRelease(canvas.viewport(), LEFT, pos=start + QPoint(0, 67))
        yield f"Dragging in a graph of {len(canvas.figure.nodes)} states: median frame, worst", spread(frames)
        shut = [node.key for node in canvas.figure.nodes if node.expandable][:8]
        yield (
            "Expanding a state: median, worst",
            spread([painted(lambda k=key: app.page.clicked(k)) for key in shut]),
        )

        smoothers = ("add-lambda", "witten-bell", "katz", "kneser-ney", "modified-kneser-ney")
        candidates = [{"name": name, "settings": {}} for name in smoothers]
        sweep = {"variable": "order", "values": [1, 2, 3, 4, 5, 6], "candidates": candidates}
        app.session.view_state("perplexity/sweep").update(shown=0, sweeps=[sweep])
        took = seconds(lambda: app.go("perplexity/sweep"))
        assert sum(len(line.x) for line in app.figure.series) >= 30
        yield "A sweep of orders 1 to 6 over five smoothers", brief(took)


def large_slider(data):
    with window() as app:
        app.session.open_corpus(Source.of(data.novels()))
        app.session.shelf.add("modified-kneser-ney")
        app.settle()
        yield from slider_steps(app)


def slider_steps(app):
    work = f"A slider step with the perplexity of {len(app.session.corpus.dev):,} dev tokens"
    for name in ("smoothing/models", "smoothing/methods"):
        page = app.go(name)
        for card in (each for each in page.cards.values() if each.sliders):
            times = []
            for slider in (each.control for each in card.sliders):
                key = Qt.Key.Key_Left if slider.value() >= _SLIDER_STEPS else Qt.Key.Key_Right
                times += [painted(partial(step_and_wait, page, slider, key)) for _ in range(_SLIDER_STEPS)]
            yield f"{work} ({name}, {card.title.text()}): median, worst", spread(times)


def step_and_wait(page, slider, key):
    QTest.keyClick(slider, key)
    while page.is_stepping:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def centre(canvas, node):
    box = canvas.drawing.targets[-1].rects[node]
    return QPoint(*((box[:2] + box[2:]) / 2).astype(int).tolist())


def spread(times):
    return f"{brief(np.median(times))}, {brief(max(times))}"


def typing(data):
    with window() as app:
        app.session.start()
        shelf, entries = app.session.shelf, app.session.project.entries
        # A model's speed depends on its size, not on how long it has trained.
        for name in ("feedforward", "lstm"):
            shelf.add(name, model_type(name).settings_type(epochs=1))
        shelf.add("mixture", members=[entries[0], entries[-1]])
        app.wait(lambda: not any(entry.job or entry.waiting for entry in entries), seconds=900)
        named_models = app.session.project.named_models()

        def each_model(when):
            for named_model in named_models:
                app.window.typing.choose(model=named_model.label)
                work = f"Key to painted suggestions {when}, 99th percentile: {named_model.model.title}"
                yield work, typing_times(app)

        yield from each_model("after 10,000 words")
        shelf.add("lstm", model_type("lstm").settings_type(preset="thorough"))
        yield from each_model("while an LSTM trains")


ALL = (launch, first_corpus, large_slider, typing)
