"""GPT-2 in the typing pane, on an address that it has not seen. It is downloaded if it is not at hand."""

import time

import numpy as np
from PySide6.QtWidgets import QApplication

import lmexplorer
from benchmarks.measure import brief
from benchmarks.window import painted, window
from lmexplorer.text import sotu
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenize import tokenize
from lmexplorer.topics.keyboard.simulator import SimulationSettings, simulate, written

_MODEL = "hf:openai-community/gpt2"
_SECONDS_A_KEY = 0.12
"""A quick typist's."""


def _address(characters):
    address = next(document for document in sotu.addresses() if "2023" in document.name)
    text = tokenize(address.text, Reading("subwords", "keep"))
    return written(text, text.tokens)[:characters].rpartition(" ")[0]


def gpt2_keystrokes(data, characters=10_000):
    saved = simulate(lmexplorer.load_model(_MODEL), _address(characters), SimulationSettings(learn=False))
    yield "Keystrokes saved on the 2023 address, GPT-2, no learning", f"{saved.savings:.1%}"


def gpt2_typing(data, keys=600):
    text = _address(2500 + keys).encode("ascii", "ignore").decode().replace("\n", " ")
    times = {"the key painted": [], "suggestions after a space": [], "suggestions after a letter": []}
    with window() as app:
        app.use(lmexplorer.corpus_from("a b"))
        app.session.shelf.import_model(_MODEL, print)
        pane = app.window.typing
        app.wait(lambda: pane.named_models)
        pane.editor.load(text[:-keys])
        while not _has_answer(pane):
            _pass_time()
        for character in text[-keys:]:
            began = time.perf_counter()
            times["the key painted"].append(painted(lambda key=character: app.type(pane.editor, key, False)))
            while not pane.strips[0].suggestions and not _has_answer(pane):
                _pass_time()
            QApplication.processEvents()
            if character == " " or character.isalpha():
                kind = "a space" if character == " " else "a letter"
                times[f"suggestions after {kind}"].append(time.perf_counter() - began)
            while time.perf_counter() < began + _SECONDS_A_KEY:
                _pass_time()
    for what, seconds in times.items():
        median, high = np.percentile(seconds, [50, 95])
        yield f"GPT-2 in the pane: {what}", f"{brief(median)}; 95th percentile {brief(high)}"


def _has_answer(pane):
    return pane.state.suggesters[0].forecast().completions is not None


def _pass_time():
    """Unlike QTest.qWait, this lets other Python threads run, as the program's own event loop does."""
    time.sleep(0.001)
    QApplication.processEvents()


ALL = (gpt2_keystrokes, gpt2_typing)
