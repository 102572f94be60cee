"""Every page and command, on small and large corpora, and how time grows with the text."""

import random

from PySide6.QtTest import QTest

from benchmarks.measure import LMEXPLORER, brief, run, seconds, timed
from benchmarks.ngrams import FIVE_GRAM, train
from benchmarks.window import Heartbeat, painted, typing_times, window
from lmexplorer.core.files import bundled
from lmexplorer.gui.views.tabs import TABS, views_of
from lmexplorer.models.registry import MODELS, model_type
from lmexplorer.text.loading import Source


def _corpora(data):
    yield "three lines", bundled("corpora") / "toy.txt"
    yield "one novel", data.file("books/pg1342-pride-and-prejudice.txt")
    yield "Chinese", data.file("books/pg23962-xiyouji.txt")
    yield "100 novels", data.novels()


def _worst(times, how_many=3):
    return ", ".join(f"{name} {brief(times[name])}" for name in sorted(times, key=times.get)[::-1][:how_many])


def pages(data):
    for name, path in _corpora(data):
        with window() as app:
            session, saved = app.session, data.scratch / "project.lmxp"
            heart, waits, stalls = Heartbeat(), {}, {}

            def step(title, action, app=app, heart=heart, waits=waits, stalls=stalls):
                heart.take()
                waits[title] = seconds(lambda: (action(), app.settle()))
                stalls[title] = heart.take()

            step("opening", lambda s=session, p=path: s.open_corpus(Source.of(p)))
            step(
                "5-gram",
                lambda s=session: s.shelf.add(
                    "modified-kneser-ney", model_type("modified-kneser-ney").settings_type(order=5)
                ),
            )
            step("Why?", lambda a=app: a.window.services.follow(a.figure.series[0].keys[0]))
            step("export", lambda a=app: a.export(data.scratch / f"{id(a)}.pdf"))
            for each in (each for tab in TABS for each in views_of(tab)):
                step(each.name, lambda a=app, n=each.name: a.window.tabs.go(n))
            app.go("next-word/distribution")
            step("saving", lambda s=session, p=saved: s.save(p))
            step("reopening", lambda s=session, p=saved: s.open_project(p))
            yield f"Every page on {name}: longest waits", _worst(waits, 4)
            yield "The same: longest stalls", _worst(stalls)
            if name == "100 novels":
                training = session.shelf.add("maxent")
                QTest.qWait(1000)
                yield "Typing while another model trains, 99th percentile", typing_times(app, 300)
                assert training.job or training.problem, "it has finished too soon"
                redraw = painted(lambda s=session: s.set_context("in the midst of"))
                yield "A new context on the same", brief(redraw)


def commands(data):
    model, out = data.scratch / "model.lmx", data.scratch / "out"
    text = data.file("books/pg11-alice.txt")
    for name, path in _corpora(data):
        smoothers = [each for each, module in MODELS.items() if module.startswith("ngram")]
        times = {each: seconds(lambda m=each, p=path: train(p, model, "--model", m)) for each in smoothers}
        yield f"Training each trigram on {name}: slowest", _worst(times)
        train(path, model, "--model", "modified-kneser-ney")
        lines = {
            "eval": (model, text),
            "predict": (model, "of the"),
            "explain": (model, "of the", "world"),
            "generate": (model,),
            "plot": ("markov", model, "--out", out.with_suffix(".png")),
            "arpa": (model, "--out", out.with_suffix(".arpa")),
        }
        times = {
            each: seconds(lambda c=each, a=args: run(*LMEXPLORER, c, *a)) for each, args in lines.items()
        }
        times["ARPA import"] = seconds(lambda: run(*LMEXPLORER, "predict", out.with_suffix(".arpa"), "of"))
        yield "The other commands on it", _worst(times, len(times))


def growth(data):
    """Whole `train` processes, on a text and on ten times as much."""
    novels, rng = data.novels().read_text("utf-8"), random.Random(0)
    texts = {
        "prose": novels[:50_000_000],
        "a single line": " ".join(novels[:52_000_000].split()),
        "words that are all different": " ".join(
            f"w{number:x}" for number in rng.sample(range(10**9), 3_000_000)
        ),
    }
    for name, text in texts.items():
        costs = []
        for size in (len(text) // 10, len(text)):
            (path := data.scratch / "grown.txt").write_text(text[:size], "utf-8")
            costs.append(timed(train, path, data.scratch / "grown.lmx", *FIVE_GRAM[:4], "--min-count", 1))
        (small_peak, small), (peak, large) = costs
        ours = f"{large / small:.1f}× the time ({brief(large)}), {peak / small_peak:.1f}× the memory"
        yield f"Ten times the text ({len(text) / 1e6:.0f} MB), as {name}", ours


ALL = (pages, commands, growth)
