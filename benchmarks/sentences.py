"""The Sentences tab: following a typed sentence, all of BLiMP, and a very long table."""

import numpy as np
from PySide6.QtTest import QTest

import lmexplorer
from benchmarks.feature_inputs import stimuli_file
from benchmarks.measure import LMEXPLORER, brief, run, seconds
from benchmarks.window import Heartbeat, painted, window

SENTENCE = "We must work together to keep the promise of this great country."
ROWS = 100_000
_MODELS = (("add-lambda", {"order": 2}), "witten-bell", "modified-kneser-ney")


def typed_sentence(data):
    with window() as app:
        app.use(lmexplorer.catalogue_corpus("sotu"), *_MODELS)
        editor, times = app.go("sentences/score").editor, []
        for _ in range(data.repeats):
            editor.clear()
            for character in SENTENCE:
                times.append(painted(lambda typed=character: app.type(editor, typed, replace=False)))
                QTest.qWait(10)
        assert len(app.figure.series) == len(_MODELS)
    typical, worst = np.percentile(times, [50, 99])
    yield "A key under Score with three models: median, 99th percentile", f"{brief(typical)}, {brief(worst)}"


def blimp(data):
    pairs, model = data.file("BLiMP.zip"), data.scratch / "blimp-trigram.lmx"
    lmexplorer.train(lmexplorer.catalogue_corpus("sotu"), "modified-kneser-ney").save(model)
    times = [seconds(lambda: run(*LMEXPLORER, "pairs", model, pairs)) for _ in range(data.repeats)]
    yield "All 67,000 pairs of BLiMP with a trigram, whole process", brief(np.median(times))


def long_table(data):
    corpus, path = lmexplorer.catalogue_corpus("sotu"), stimuli_file(data, ROWS)
    with window() as app:
        app.use(corpus, *_MODELS)
        page, heart = app.go("sentences/score"), Heartbeat()
        wait = seconds(lambda: (page.open_file(path), app.figure))
        for view in ("table of sentences", "conditions", "one sentence"):
            page.set_options(page.options.replace(show=view))
            app.settle()
        yield (
            f"{ROWS:,} stimuli under three models: wait, longest stall",
            f"{brief(wait)}, {brief(heart.take())}",
        )


ALL = (typed_sentence, blimp, long_table)
